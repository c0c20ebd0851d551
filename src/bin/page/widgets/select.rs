//! A drop-down menu.

use leptos::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub value: String,
    pub label: String,
    /// Entries of one group go together, under its name.
    pub group: Option<String>,
}

impl Entry {
    pub fn new(value: &str, label: &str) -> Self {
        Self { value: value.into(), label: label.into(), group: None }
    }
}

#[component]
pub fn Select(
    #[prop(into)] entries: Signal<Vec<Entry>>,
    /// The chosen entry's value. Without it the menu is one of actions, and goes back to its prompt after each.
    #[prop(optional, into)]
    chosen: Option<Signal<String>>,
    #[prop(into)] on_pick: Callback<(String,)>,
    /// Shown while no entry is chosen.
    #[prop(optional)]
    prompt: Option<&'static str>,
    /// For a menu that no `<label>` names.
    #[prop(optional, into)]
    label: Option<Signal<String>>,
    #[prop(optional)] id: Option<String>,
    #[prop(optional)] described_by: Option<String>,
    #[prop(optional)] class: &'static str,
) -> impl IntoView {
    let entries = Memo::new(move |_| entries.get());
    let is_chosen = move |value: &str| chosen.is_some_and(|chosen| *chosen.read() == value);
    let option = move |entry: &Entry| {
        let (value, label) = (entry.value.clone(), entry.label.clone());
        // A menu of actions can be long, and needs no effect for each entry.
        match chosen {
            Some(_) => view! { <option value=value.clone() prop:selected=move || is_chosen(&value)>{label}</option> }
                .into_any(),
            None => view! { <option value=value>{label}</option> }.into_any(),
        }
    };
    let groups = move || {
        let entries = entries.read();
        let opens_group = |(index, it): &(usize, &Entry)| entries[..*index].iter().all(|other| other.group != it.group);
        let group = |(_, first): (usize, &Entry)| {
            let options = entries.iter().filter(|it| it.group == first.group).map(option).collect_view();
            match first.group.clone() {
                Some(name) => view! { <optgroup label=name>{options}</optgroup> }.into_any(),
                None => options.into_any(),
            }
        };
        entries.iter().enumerate().filter(opens_group).map(group).collect_view()
    };
    let prompt = prompt.map(|text| {
        view! { <option value="" hidden prop:selected=move || !entries.read().iter().any(|it| is_chosen(&it.value))>{text}</option> }
    });
    let on_change = move |event| {
        let value = event_target_value(&event);
        if chosen.is_none() {
            event_target::<web_sys::HtmlSelectElement>(&event).set_selected_index(0);
        }
        on_pick.run((value,));
    };
    view! {
        <select id=id class=class aria-label=move || label.get() aria-describedby=described_by on:change=on_change>
            {prompt}
            {groups}
        </select>
    }
    .into_any()
}
