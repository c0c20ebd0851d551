//! A change of size or platform writes down what the app's times were measured on, so that they scale. That is taken
//! back once it says nothing, and when the user gives a time for the setup that is on screen.

use serde_json::Value;

use super::{Workspace, own_value};
use crate::platform::PlatformKind;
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
        let document = &self.document;
        let gives_way = |implied: &mut String| {
            document.get(implied).is_some() && (path == "app.startup" || is_request_time && implied == MEASURED_ON)
        };
        let ended: Vec<String> = self.implied.extract_if(.., gives_way).collect();
        if !ended.is_empty() || path == MEASURED_ON {
            self.set_aside
                .iter_mut()
                .filter(|(slot, _)| slot.path == MEASURED_ON)
                .for_each(|(_, size)| *size = Value::Null);
        }
        ended.iter().for_each(|path| self.document.write(Scope::Base, path, Value::Null));
        self.notice.extend(ended.first().map(|_| "The app's times now count as measured on this setup.".into()));
    }

    /// After a move of the base. A platform that comes back has the times that it had.
    pub(super) fn exchange_measurements(&mut self, old: PlatformKind, new: PlatformKind, before: &Document) {
        let is_the_users = before.get(MEASURED_ON).is_some() && !self.implied.iter().any(|path| path == MEASURED_ON);
        self.implied.retain(|path| path != MEASURED_ON);
        if is_the_users {
            return;
        }
        self.put_aside(self.slot(Scope::Base, MEASURED_ON, old.name()), own_value(before, Scope::Base, MEASURED_ON));
        if let Some(size) = self.take_back(&self.slot(Scope::Base, MEASURED_ON, new.name())) {
            self.document.write(Scope::Base, MEASURED_ON, size);
        }
        self.implied.extend(self.document.get(MEASURED_ON).map(|_| MEASURED_ON.into()));
    }

    pub(super) fn drop_needless_measurements(&mut self) {
        let measured = |document: &Document| {
            let setup = document.setup().ok()?;
            Some(((setup.workload.measured_on.0 * 1e4).round(), setup.platform.measured_under()))
        };
        for path in
            self.implied.clone().into_iter().filter(|path| self.document.get(path).is_some()).collect::<Vec<_>>()
        {
            let mut without = self.document.clone();
            without.write(Scope::Base, &path, Value::Null);
            if measured(&without).is_some_and(|it| Some(it) == measured(&self.document)) {
                self.document = without;
                self.implied.retain(|implied| *implied != path);
            }
        }
    }
}
