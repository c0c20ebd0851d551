//! The scenario as YAML: edit it, open a file, save one.

use leptos::html::{self, Input, Pre, Textarea};
use leptos::prelude::*;
use tepid::errand::{Reply, Request};
use tepid::knob::Problem;
use tepid::scenario::Document;
use web_sys::{File, HtmlTextAreaElement};

use super::note::{Note, Notes};
use crate::browser::download_text;
use crate::errand::Errands;
use crate::import::{Import, listed, traces};
use crate::state::State;
use crate::widgets::{Dialog, sentence};

/// Where the text comes from.
#[derive(Clone, Copy, Default, PartialEq)]
enum Showing {
    #[default]
    Scenario,
    Draft,
    RefusedFile,
}

/// The scenario that a text holds, if any option of it can run, and its first problem.
type Checked = (Option<Document>, Option<Problem>);

#[derive(Clone, Copy)]
pub struct Editor {
    state: State,
    notes: Notes,
    errands: Errands,
    dialog: NodeRef<html::Dialog>,
    picker: NodeRef<Input>,
    text: RwSignal<String>,
    showing: RwSignal<Showing>,
    /// None while it is being worked out.
    checked: RwSignal<Option<Checked>>,
    /// Text that was typed and not applied, with the scenario that was on screen when it was begun.
    draft: RwSignal<Option<(String, Document)>>,
}

impl Editor {
    pub fn new(state: State, notes: Notes) -> Self {
        let (dialog, picker, text, showing, checked, draft) = Default::default();
        Self { state, notes, errands: Errands::new(), dialog, picker, text, showing, checked, draft }
    }

    /// Opens on the draft, if there is one.
    pub fn show(self) {
        match self.draft.get_untracked() {
            Some((text, _)) => self.put(Showing::Draft, text),
            None => self.show_scenario(),
        }
    }

    fn show_scenario(self) {
        let request = self.request_for(self.state.document.get_untracked());
        self.fetch_text(&request, &[], move |text| self.put(Showing::Scenario, text));
    }

    fn request_for(self, document: Document) -> Request {
        Request::WriteYaml(document, self.state.workspace.read_untracked().yaml.clone())
    }

    fn put(self, showing: Showing, text: String) {
        self.showing.set(showing);
        self.check(text, || ());
        self.open();
    }

    fn type_in(self, text: String) {
        let begun = self.draft.get_untracked().filter(|_| self.showing.get_untracked() == Showing::Draft);
        self.draft.set(Some((text.clone(), begun.map_or_else(|| self.state.document.get_untracked(), |it| it.1))));
        self.put(Showing::Draft, text);
    }

    pub fn pick_file(self) {
        self.picker.get_untracked().inspect(|picker| picker.click());
    }

    /// A valid file replaces the scenario. Any other opens in the editor, at its problem.
    fn open_file(self, file: File) {
        self.fetch_text(&Request::OpenYaml, &[file], move |text| {
            self.showing.set(Showing::RefusedFile);
            self.check(text, move || if self.is_valid() { self.apply() } else { self.open() });
        });
    }

    pub fn save_scenario(self) {
        self.fetch_text(&self.request_for(self.state.document.read_untracked().pinned()), &[], move |text| {
            self.errands.stop();
            self.save(&text);
            traces::save(&self.state.document.read_untracked());
        });
    }

    fn save(self, text: &str) {
        download_text(&format!("{}.yaml", self.state.file_stem()), text, "application/yaml");
    }

    fn fetch_text(self, request: &Request, files: &[File], then: impl Fn(String) + 'static) {
        self.errands.ask(request, files, move |reply| match reply {
            Reply::Yaml(text) => then(text),
            Reply::Failed(problem) => {
                self.errands.stop();
                self.notes.show(Note::Failed(problem.to_string()));
            }
            _ => {}
        });
    }

    fn check(self, text: String, then: impl Fn() + 'static) {
        self.checked.set(None);
        self.text.set(text.clone());
        self.errands.ask(&Request::ReadYaml(text), &[], move |reply| {
            self.checked.set(Some(match reply {
                Reply::Scenario(document, problem) => (Some(document), problem),
                Reply::Failed(problem) => (None, Some(problem)),
                _ => return,
            }));
            untrack(&then);
        });
    }

    fn is_valid(self) -> bool {
        matches!(*self.checked.read(), Some((Some(_), _)))
    }

    fn apply(self) {
        if let Some((Some(document), _)) = self.checked.get_untracked() {
            if self.showing.get_untracked() == Showing::Draft {
                self.draft.set(None);
            }
            self.state.open_with(|workspace| workspace.apply_yaml(document, self.text.get_untracked()));
            self.close();
        }
    }

    fn open(self) {
        self.dialog.get_untracked().filter(|dialog| !dialog.open()).map(|dialog| dialog.show_modal());
    }

    fn close(self) {
        self.errands.stop();
        self.dialog.get_untracked().inspect(|dialog| dialog.close());
    }
}

/// Selects a line, counted from 1, and scrolls to it.
fn select_line(area: &HtmlTextAreaElement, line: u64) {
    let lengths: Vec<u32> = area.value().split('\n').map(|line| line.encode_utf16().count() as u32 + 1).collect();
    let start_of = |line: u64| lengths.iter().take(line as usize).sum::<u32>();
    area.focus().ok();
    area.set_selection_range(start_of(line.saturating_sub(1)), start_of(line).saturating_sub(1)).ok();
    let middle = f64::from(area.scroll_height()) * line as f64 / lengths.len() as f64;
    area.set_scroll_top(middle as i32 - area.client_height() / 2);
}

#[component]
pub fn EditorDialog(editor: Editor) -> impl IntoView {
    let (area, gutter) = (NodeRef::<Textarea>::new(), NodeRef::<Pre>::new());
    let import = Import::get();
    // The last problem stays while the next check runs, so that it does not flicker.
    let problem = Memo::new(move |shown: Option<&Option<Problem>>| match editor.checked.get() {
        Some((_, problem)) => problem,
        None => shown.cloned().flatten(),
    });
    let line = Memo::new(move |_| problem.get()?.line);
    let line_count = Memo::new(move |_| editor.text.read().split('\n').count() as u64);
    let numbers = move || {
        let list = |from: u64, to: u64| (from..to).map(|number| format!("{number}\n")).collect::<String>();
        let end = line_count.get() + 1;
        let marked = line.get().unwrap_or(end).min(end);
        view! { {list(1, marked)}<mark>{list(marked, end.min(marked + 1))}</mark>{list(marked + 1, end)} }
    };
    let go_to_line =
        move |_| area.get_untracked().zip(line.get_untracked()).map_or((), |(it, line)| select_line(&it, line));
    let is_on_scenario = move || editor.showing.get() == Showing::Scenario;
    let standing = move || match (editor.showing.get(), &*editor.draft.read()) {
        (Showing::Scenario, _) => "This is the scenario on screen. ",
        (Showing::RefusedFile, _) => "This file was not opened, and your scenario is as it was. ",
        (_, Some((_, begun))) if *begun != *editor.state.document.read() => {
            "This text is not applied, and lacks what you have changed in the form since. "
        }
        _ => "This text is not applied yet. ",
    };
    view! {
        <input node_ref=editor.picker type="file" aria-label="Scenario file" accept=".yaml,.yml,.json,.trace" multiple hidden
            on:change:target=move |event| {
                let picker = event.target();
                match &listed(picker.files())[..] {
                    [] => {}
                    [file] if !file.name().ends_with(".trace") => editor.open_file(file.clone()),
                    with_trace => import.add(with_trace.into()),
                }
                // So that choosing the same file again is a change.
                picker.set_value("");
            } />
        <Dialog node=editor.dialog title="Scenario as YAML" class="editor" on_dismiss=move || editor.close()>
            <p class="hint standing">
                {standing}
                <button class="link" hidden=move || is_on_scenario() && editor.draft.read().is_none()
                    on:click=move |_| if untrack(is_on_scenario) { editor.show() } else { editor.show_scenario() }>
                    {move || if is_on_scenario() { "Back to the text that is not applied" } else { "Show the scenario on screen" }}
                </button>
            </p>
            <div class="code">
                <pre node_ref=gutter aria-hidden="true">{numbers}</pre>
                <textarea node_ref=area aria-label="YAML" wrap="off" spellcheck="false" autocapitalize="off"
                    aria-invalid=move || problem.read().is_some().to_string()
                    prop:value=editor.text
                    on:input:target=move |event| editor.type_in(event.target().value())
                    on:scroll:target=move |event| gutter.get_untracked().map_or((), |it| it.set_scroll_top(event.target().scroll_top()))
                />
            </div>
            <p class="problem">
                <span role="alert">{move || problem.get().map(|problem| sentence(&problem.to_string()))}</span>
                <button class="link" hidden=move || line.read().is_none() on:click=go_to_line>"Go to the line"</button>
            </p>
            <div class="actions">
                <a class="hint" href="scenario.schema.json" target="_blank">"JSON Schema for your own editor"</a>
                <button on:click=move |_| editor.save(&editor.text.read_untracked())>"Save this text"</button>
                <button class="primary" disabled=move || !editor.is_valid() on:click=move |_| editor.apply()>"Apply"</button>
            </div>
        </Dialog>
    }
}
