//! A traffic curve, drawn with the pointer or typed as points.

use leptos::ev::PointerEvent;
use leptos::prelude::*;
use serde_json::{Value, json};
use tepid::knob::{Setting, text_of};
use tepid::traffic::Points;
use tepid::units::{Quantity, Rate, Time};

use super::control::{Binding, Inputs};
use crate::state::Source;

/// Room above the highest point, so that a curve can be drawn taller.
const HEADROOM: f64 = 1.3;

fn as_lines(value: &Value) -> String {
    let line = |point: &Value| point.as_array().into_iter().flatten().flat_map(text_of).collect::<Vec<_>>().join(": ");
    value.as_array().into_iter().flatten().map(line).collect::<Vec<_>>().join("\n")
}

pub fn inputs(binding: Binding) -> Inputs {
    let points =
        Memo::new(move |_| Points::from_value(&binding.value.read(), binding.knob()).map_or(Vec::new(), |it| it.0));
    let end = move || points.read().last().map_or(Time::DAY, |(time, _)| *time);
    // The scale holds still during a stroke.
    let stroke_top = RwSignal::new(None::<f64>);
    let top = move || {
        let highest = points.read().iter().map(|(_, rate)| *rate).fold(0.0, f64::max);
        stroke_top.get().unwrap_or(if highest > 0.0 { highest * HEADROOM } else { 1.0 })
    };
    let outline = move || {
        let corner =
            |(time, rate): &(Time, f64)| format!("{:.1},{:.1} ", 100.0 * time.per(end()), 100.0 * (1.0 - rate / top()));
        format!("0,100 {}100,100", points.read().iter().map(corner).collect::<String>())
    };
    let draw = move |event: PointerEvent| {
        let Some(top) = stroke_top.get_untracked() else { return };
        let pad = event_target::<web_sys::Element>(&event).get_bounding_client_rect();
        let at = untrack(end).as_micros() * (f64::from(event.client_x()) - pad.left()) / pad.width();
        let height = ((pad.bottom() - f64::from(event.client_y())) / pad.height()).clamp(0.0, 1.0);
        let nearest = points
            .read_untracked()
            .iter()
            .enumerate()
            .min_by_key(|(_, (time, _))| (time.0 - at as i64).abs())
            .map(|it| it.0);
        if let Some(index) = nearest {
            let mut value = binding.value.get_untracked();
            value[index][1] = json!(Rate::about(height * top).spelled().replace(',', ""));
            binding.edit(Source::Drag(binding.id()), |workspace, scope, path| workspace.set(scope, path, value));
        }
    };
    let begin = move |event: PointerEvent| {
        event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()).ok();
        stroke_top.set(Some(untrack(top)));
        draw(event);
    };
    let under = view! {
        <div class="pad" on:pointerdown=begin on:pointermove=draw on:lostpointercapture=move |_| stroke_top.set(None)>
            <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true"><polygon points=outline /></svg>
            <span>{move || format!("Draw here: up to {}, over {}", Rate::about(top()).spelled(), end().spelled())}</span>
        </div>
        {binding.text_area(3, move || as_lines(&binding.value.read()))}
        <p class="hint">"Or type a point on each line, as “9h: 20/s”."</p>
    };
    (().into_any(), under.into_any())
}
