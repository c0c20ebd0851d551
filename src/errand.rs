//! The messages between the page and the importer: a worker, loaded on demand, that holds the heavy parsers.

use serde::{Deserialize, Serialize};

use crate::import::{Choices, Preview, Question};
use crate::knob::Problem;
use crate::scenario::Document;

/// It travels as JSON text, in an array with its id before it and any files after it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Check this text as a scenario.
    ReadYaml(String),
    /// Give the text of the scenario file sent with this request.
    OpenYaml,
    /// Write the scenario, into this earlier text of it if there is one.
    WriteYaml(Document, Option<String>),
    /// Import the files sent with this request, into this scenario or a new one.
    Import(Option<Document>, Choices),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The share done so far. Any other reply ends the request.
    Progress(f64),
    Failed(Problem),
    /// With the problem of the first option that cannot run, where others can.
    Scenario(Document, Option<Problem>),
    Yaml(String),
    Unclear(Question),
    Imported {
        document: Document,
        preview: Box<Preview>,
        /// A trace file, or nothing. It travels as bytes, after the JSON.
        #[serde(skip)]
        trace: Vec<u8>,
    },
}

impl Reply {
    /// The bytes that travel beside the JSON.
    pub fn attachment(&mut self) -> Option<&mut Vec<u8>> {
        if let Self::Imported { trace, .. } = self { Some(trace) } else { None }
    }
}
