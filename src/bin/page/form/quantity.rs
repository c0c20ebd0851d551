//! A number with a unit: a field and a slider.

use leptos::prelude::*;
use serde_json::json;
use tepid::knob::{Preset, text_of};
use tepid::workspace;

use super::control::{Binding, Inputs};
use crate::state::Source;
use crate::widgets::{Entry, Select};

pub fn inputs(binding: Binding) -> Inputs {
    let text = Memo::new(move |_| text_of(&binding.value.read()).unwrap_or_default());
    let input = binding.text_input(workspace::Entry::Value, move || binding.knob().spelled(&binding.value.read()));
    (input, view! { {slider(binding, text)} {presets(binding)} }.into_any())
}

/// Steps through the knob's round values, with its word at one end.
pub fn slider(binding: Binding, text: Memo<String>) -> AnyView {
    let knob = binding.knob();
    let mut stops = binding.stops.get_value();
    if let Some(word) = knob.word {
        stops.insert(if knob.word_is_low { 0 } else { stops.len() }, (f64::NAN, word.into()));
    }
    let (last, stops) = (stops.len().saturating_sub(1), StoredValue::new(stops));
    let position = Memo::new(move |previous: Option<&usize>| {
        let (stops, text) = (stops.read_value(), text.read());
        let magnitude = knob.unit().and_then(|unit| unit.read(&text).ok()).map(|(magnitude, _)| magnitude);
        let distance = |(stop, word): &(f64, String)| match magnitude {
            Some(magnitude) => Some((stop - magnitude).abs()).filter(|distance| !distance.is_nan()),
            None => word.eq_ignore_ascii_case(&text).then_some(0.0),
        };
        let distances = stops.iter().enumerate().filter_map(|(index, stop)| Some((distance(stop)?, index)));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(previous.copied().unwrap_or(0), |(_, index)| index)
    });
    let on_input = move |event| {
        let stop =
            event_target_value(&event).parse().ok().and_then(|index: usize| stops.read_value().get(index).cloned());
        if let Some((_, text)) = stop {
            binding.edit(Source::Drag(binding.id()), |workspace, scope, path| workspace.slide(scope, path, &text));
        }
    };
    view! {
        <input
            type="range"
            min="0"
            max=last
            aria-label=format!("{} slider", knob.label)
            aria-valuetext=move || knob.spelled(&json!(text.get()))
            style:--filled=move || (position.get() as f64 / last.max(1) as f64).to_string()
            prop:value=move || position.get().to_string()
            on:input=on_input
        />
    }
    .into_any()
}

/// A menu of known values, for a knob that has any.
pub fn presets(binding: Binding) -> Option<AnyView> {
    let presets = binding.field.read_value().presets;
    let entry = |it: &Preset| Entry::new(&it.name, &format!("{}: {}", it.label, binding.knob().spelled(&it.value)));
    (!presets.is_empty()).then(|| {
        let entries: Vec<_> = presets.iter().map(entry).collect();
        let chosen = Signal::derive(move || {
            presets.iter().find(|it| it.value == *binding.value.read()).map(|it| it.name.clone()).unwrap_or_default()
        });
        let label = format!("Known values for {}", binding.knob().label);
        view! { <Select class="quiet" label prompt="Pick a known value…" entries chosen on_pick=move |name: String| binding.set(json!(name)) /> }
            .into_any()
    })
}
