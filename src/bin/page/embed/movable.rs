//! The knobs that an embed can offer its readers.

use tepid::knob::Kind;
use tepid::scenario::{Document, Field, Scope};

#[derive(Clone, PartialEq)]
pub struct Movable {
    /// Its name in a link.
    pub id: String,
    pub scope: Scope,
    pub field: Field,
    /// The option or layer that it belongs to, where that needs saying.
    pub owner: Option<String>,
    pub is_written: bool,
}

impl Movable {
    /// Every knob of the base, and those that an option sets.
    pub fn all(document: &Document) -> Vec<Self> {
        let fields = |scope| {
            let fields = document.seen_by(scope).all_fields().into_iter();
            fields.filter(|field| field.applies && !matches!(field.knob.kind, Kind::Text | Kind::Data))
        };
        let has_layers = document.layer_names().len() > 1;
        let of_base = |field: Field| {
            let layer = field.path.strip_prefix("traffic.").and_then(|rest| rest.split('.').next());
            let (owner, is_written) =
                (layer.filter(|_| has_layers).map(String::from), document.get(&field.path).is_some());
            Self { id: field.path.clone(), scope: Scope::Base, owner, is_written, field }
        };
        let mut all: Vec<_> = fields(Scope::Base).map(of_base).collect();
        for (index, variant) in document.variants().unwrap_or_default().iter().enumerate() {
            let scope = Scope::Option(index);
            all.extend(fields(scope).filter(|field| variant.value_at(&field.path).is_some()).map(|field| Self {
                id: format!("options.{index}.{}", field.path),
                scope,
                field,
                owner: Some(variant.name.clone()),
                is_written: true,
            }));
        }
        all
    }

    pub fn label(&self) -> String {
        let label = self.field.knob.label;
        self.owner.as_ref().map_or(label.into(), |owner| format!("{owner}: {label}"))
    }
}
