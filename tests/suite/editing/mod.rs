//! The page's edits: each changes what it names, and a change of mind loses nothing.

mod comments;
mod steps;
mod walk;

use serde_json::Value;
use tepid::scenario::{Document, Scope, gallery};
use tepid::workspace::Workspace;

fn example(name: &str) -> Workspace {
    Workspace::new(gallery::all()[name].clone())
}

fn names(document: &Document) -> Vec<String> {
    document.variants().unwrap().into_iter().map(|variant| variant.name).collect()
}

/// What the form shows at `path`.
fn shown(work: &Workspace, scope: Scope, path: &str) -> Option<String> {
    let seen = work.document().seen_by(scope);
    let field = seen.all_fields().into_iter().find(|field| field.path == path && field.applies)?;
    Some(field.knob.spelled(&field.value(seen.get(path))))
}

fn written<'a>(work: &'a Workspace, path: &str) -> &'a Value {
    work.document().get(path).unwrap_or(&Value::Null)
}
