//! The knobs that an embed can offer its readers.

use tepid::knob::Kind;
use tepid::scenario::{Document, Field, Scope};
use tepid::workspace::Workspace;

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

    /// The ids of what a new embed starts with: the amount of traffic, and the start-up time where instances boot.
    pub fn first_sliders(document: &Document) -> Vec<String> {
        const AMOUNTS: [&str; 5] = ["rate", "peak", "to", "tasks", "items"];
        let is_amount =
            |it: &&Self| it.id.starts_with("traffic.") && it.field.knob.main && AMOUNTS.contains(&it.field.knob.key);
        let boots = document.platform_kind().is_ok_and(|kind| kind.about().ping_every.is_some());
        let amount = Self::all(document).iter().find(is_amount).map(|it| it.id.clone());
        amount.into_iter().chain([if boots { "app.startup" } else { "app.duration" }.into()]).collect()
    }

    /// Its slider's, without those at either end at which an option would be refused.
    pub fn stops(&self, workspace: &Workspace) -> Vec<(f64, String)> {
        let refused =
            |workspace: &Workspace| workspace.document().runnable().map_or(usize::MAX, |it| it.refusals.len());
        let (Field { path, knob, .. }, already) = (&self.field, refused(workspace));
        let runs = |(_, stop): &(f64, String)| {
            let mut moved = workspace.clone();
            moved.slide(self.scope, path, stop);
            refused(&moved) <= already
        };
        let own = knob.magnitude(&self.field.value(workspace.document().seen_by(self.scope).get(path)));
        let stops = knob.stops();
        let (below, above) = stops.split_at(stops.partition_point(|(at, _)| Some(*at) < own));
        [&below[below.partition_point(|it| !runs(it))..], &above[..above.partition_point(runs)]].concat()
    }

    pub fn label(&self) -> String {
        let label = self.field.knob.label;
        self.owner.as_ref().map_or(label.into(), |owner| format!("{owner}: {label}"))
    }
}
