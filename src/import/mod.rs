//! From a user's logs, metrics and config files to a scenario. The parsers need the `import` feature.

mod choices;
pub mod config;
#[cfg(feature = "import")]
mod files;
#[cfg(feature = "import")]
mod fit;
#[cfg(feature = "import")]
mod logs;
mod preview;
#[cfg(feature = "import")]
mod scenario;
#[cfg(feature = "import")]
mod takes;

pub use choices::{Choices, Question, Stop, Topic};
#[cfg(feature = "import")]
pub use files::{Imported, Input, import, import_with_pauses};
pub use preview::{Comparison, Figures, Gaps, Preview, Timing};
