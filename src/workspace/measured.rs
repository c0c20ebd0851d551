//! A change of size or platform writes down what the app's times were measured on, so that they scale. That is taken
//! back once it says nothing, and when the user gives a time for the setup that is on screen.

use serde_json::Value;

use super::Workspace;
use crate::scenario::{Document, Scope};
use crate::units::Vcpus;

pub const MEASURED_ON: &str = "app.measured_on";

impl Workspace {
    /// What the app's times were measured on and what the base runs on, where that makes them differ.
    pub fn measured_elsewhere(&self) -> Option<[Vcpus; 2]> {
        let setup = self.document.get(MEASURED_ON).and_then(|_| self.document.setup().ok())?;
        let sizes = [setup.workload.measured_on, setup.platform.size().cpu];
        // A request uses one core at most.
        ((sizes[0].0.min(1.0) - sizes[1].0.min(1.0)).abs() > 0.001).then_some(sizes)
    }

    /// After an edit of the base at `path`.
    pub(super) fn follow_measurements(&mut self, path: &str, before: &Document) {
        self.implied.retain(|implied| implied != path);
        if path.starts_with("platform") {
            let own = self.document.setup().ok().and_then(|setup| setup.platform.measured_under());
            let paths = own.map(|(path, _)| path).into_iter().chain([MEASURED_ON]);
            let is_new = |it: &&str| *it != path && before.get(it).is_none() && self.document.get(it).is_some();
            let new: Vec<String> = paths.filter(is_new).map(String::from).collect();
            self.implied.extend(new);
            return;
        }
        let is_request_time = path == "app.duration" || path.starts_with("traffic.") && path.ends_with(".duration");
        let gives_way = |implied: &mut String| path == "app.startup" || is_request_time && implied == MEASURED_ON;
        let ended: Vec<String> = self.implied.extract_if(.., gives_way).collect();
        ended.iter().for_each(|path| self.document.write(Scope::Base, path, Value::Null));
        self.notice.extend(ended.first().map(|_| "The app's times now count as measured on this setup.".into()));
    }

    pub(super) fn drop_needless_measurements(&mut self) {
        let measured = |document: &Document| {
            let setup = document.setup().ok()?;
            Some(((setup.workload.measured_on.0 * 1e4).round(), setup.platform.measured_under()))
        };
        for path in std::mem::take(&mut self.implied) {
            let mut without = self.document.clone();
            without.write(Scope::Base, &path, Value::Null);
            if measured(&without).is_some_and(|it| Some(it) == measured(&self.document)) {
                self.document = without;
            } else {
                self.implied.push(path);
            }
        }
    }
}
