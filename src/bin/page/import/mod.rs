//! Brings in the user's own logs, counts and config: drop, pick or paste, check the preview, then apply.

mod choices;
mod layer;
mod preview;
mod store;
pub mod traces;

pub use layer::RecordedNote;
use leptos::ev;
use leptos::html::{self, Input};
use leptos::prelude::*;
use tepid::errand::{Reply, Request};
use tepid::import::{Choices, Preview, Question, Topic};
use tepid::scenario::{Document, gallery};
use tepid::traffic::Trace;
use web_sys::{DragEvent, File, FileList};

use crate::errand::Errands;
use crate::state::State;
use crate::widgets::{Dialog, sentence};

#[derive(Clone, Default)]
enum Phase {
    #[default]
    Empty,
    Reading,
    Cancelled,
    Unclear(Question),
    Failed(String),
    Ready,
}

#[derive(Clone, Copy)]
pub struct Import {
    state: State,
    errands: Errands,
    dialog: NodeRef<html::Dialog>,
    files: RwSignal<Vec<File>, LocalStorage>,
    pasted: RwSignal<String>,
    choices: RwSignal<Choices>,
    keeps_scenario: RwSignal<bool>,
    phase: RwSignal<Phase>,
    /// It stays while a choice under it is being worked out, and if that fails.
    preview: RwSignal<Option<Box<Preview>>>,
    /// Apply was pressed before such a choice had been worked out.
    applies_when_read: StoredValue<bool>,
    progress: RwSignal<f64>,
    /// What applying would put in place. The scenario is not touched until then.
    result: StoredValue<Option<(Document, Vec<u8>)>>,
    /// The browser refused to keep a trace.
    unkept: RwSignal<bool>,
}

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.map_or(Vec::new(), |files| (0..files.length()).filter_map(|index| files.get(index)).collect())
}

fn holds_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

impl Import {
    pub fn start(state: State) -> Self {
        let (dialog, pasted, choices, keeps_scenario, phase, progress, result, unkept) = Default::default();
        let (errands, files) = (Errands::new(), RwSignal::new_local(Vec::new()));
        let (preview, applies_when_read) = Default::default();
        traces::follow(state);
        Self {
            state,
            errands,
            dialog,
            files,
            pasted,
            choices,
            keeps_scenario,
            phase,
            preview,
            applies_when_read,
            progress,
            result,
            unkept,
        }
    }

    /// Files can then be dropped anywhere on the page.
    fn take_drops(self) {
        window_event_listener(ev::dragover, |event| {
            if holds_files(&event) {
                event.prevent_default()
            }
        });
        window_event_listener(ev::drop, move |event| {
            if holds_files(&event) {
                event.prevent_default();
                self.add(listed(event.data_transfer().and_then(|data| data.files())));
            }
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn show(self) {
        if let Some(dialog) = self.dialog.get_untracked().filter(|dialog| !dialog.open()) {
            let document = self.state.document.get_untracked();
            let is_own = self.state.broken_link.read_untracked().is_none()
                && !gallery::all().values().any(|it| it.pinned() == document.pinned());
            self.keeps_scenario.set(is_own);
            dialog.show_modal().ok();
        }
    }

    pub fn add(self, new: Vec<File>) {
        self.show();
        let identity = |file: &File| (file.name(), file.size(), file.last_modified());
        self.files.update(|files| {
            files.retain(|old| new.iter().all(|file| identity(file) != identity(old)));
            files.extend(new);
        });
        self.read_other_files();
    }

    /// Answers about one file say nothing of the next, unlike those about the app.
    fn read_other_files(self) {
        self.choices.write().answers.retain(|topic, _| *topic == Topic::Startup);
        self.preview.set(None);
        self.read();
    }

    fn read(self) {
        self.errands.stop();
        self.result.set_value(None);
        self.applies_when_read.set_value(false);
        let (mut files, pasted) = (self.files.get_untracked(), self.pasted.get_untracked());
        if !pasted.trim().is_empty() {
            files.extend(File::new_with_str_sequence(&js_sys::Array::of1(&pasted.into()), "the pasted text"));
        }
        self.progress.set(0.0);
        self.phase.set(if files.is_empty() { Phase::Empty } else { Phase::Reading });
        let runnable = self.state.plan.get_untracked().map(|plan| plan.document);
        let base = self
            .keeps_scenario
            .get_untracked()
            .then(|| runnable.unwrap_or_else(|_| self.state.document.get_untracked()));
        if !files.is_empty() {
            self.errands
                .ask(&Request::Import(base, self.choices.get_untracked()), &files, move |reply| self.receive(reply));
        }
    }

    fn receive(self, reply: Reply) {
        let phase = match reply {
            Reply::Progress(done) => return self.progress.set(done),
            Reply::Unclear(question) => {
                self.preview.set(None);
                Phase::Unclear(question)
            }
            Reply::Failed(problem) => Phase::Failed(problem.to_string()),
            Reply::Imported { document, preview, trace } => {
                self.result.set_value(Some((document, trace)));
                self.preview.set(Some(preview));
                Phase::Ready
            }
            _ => return,
        };
        // The memory of a wasm worker never shrinks.
        self.errands.stop();
        self.phase.set(phase);
        if self.applies_when_read.get_value() {
            self.apply();
        }
    }

    fn cancel(self) {
        self.errands.stop();
        self.phase.set(Phase::Cancelled);
    }

    fn apply(self) {
        let Some((mut document, trace)) = self.result.write_value().take() else {
            return self.applies_when_read.set_value(true);
        };
        // The import was given only the options that can run.
        let refusals =
            self.state.plan.get_untracked().ok().filter(|_| self.keeps_scenario.get_untracked()).map(|it| it.refusals);
        for refusal in refusals.into_iter().flatten() {
            document.add_option(self.state.options.read_untracked()[refusal.position].clone());
        }
        if let Ok(trace) = Trace::from_bytes(trace) {
            traces::keep(trace, move |is_kept| self.unkept.set(!is_kept));
        }
        self.state.open_with(|workspace| {
            let yaml = workspace.yaml.take().filter(|_| self.keeps_scenario.get_untracked());
            workspace.open(document);
            workspace.yaml = yaml;
        });
        self.close();
    }

    fn close(self) {
        self.files.write().clear();
        self.pasted.set(String::new());
        self.choices.set(Choices::default());
        self.read_other_files();
        self.dialog.get_untracked().inspect(|dialog| dialog.close());
    }

    fn file_list(self) -> AnyView {
        const MOST_NAMED: usize = 6;
        let files = self.files.get();
        let chip = |(label, range): (String, std::ops::Range<usize>)| {
            let (name, remove) = (format!("Remove {label}"), move |_| {
                self.files.write().drain(range.clone());
                self.read_other_files();
            });
            view! { <li><span>{label}</span><button class="icon" aria-label=name on:click=remove>"×"</button></li> }
        };
        let named = files.iter().take(MOST_NAMED).enumerate().map(|(index, file)| (file.name(), index..index + 1));
        let rest =
            (files.len() > MOST_NAMED).then(|| (format!("{} more", files.len() - MOST_NAMED), MOST_NAMED..files.len()));
        named.chain(rest).map(chip).collect_view().into_any()
    }

    fn outcome(self) -> AnyView {
        match self.phase.get() {
            Phase::Empty | Phase::Ready => ().into_any(),
            Phase::Reading => view! {
                <div class="reading">
                    <span>{move || if self.progress.get() < 0.999 { "Reading" } else { "Making the preview" }}</span>
                    <progress aria-label="Reading" value=move || self.progress.get() />
                    <button on:click=move |_| self.cancel()>"Cancel"</button>
                </div>
            }
            .into_any(),
            Phase::Cancelled => view! {
                <div class="notice" role="alert">"Cancelled. Your scenario is as it was."<button on:click=move |_| self.read()>"Read again"</button></div>
            }
            .into_any(),
            Phase::Failed(message) => {
                let has_choices = *self.choices.read_untracked() != Choices::default();
                let undo = move |_| self.choose(|choices| *choices = Choices::default());
                view! {
                    <div class="notice error" role="alert">
                        {sentence(&message)}" Your scenario is as it was."
                        <button hidden=!has_choices on:click=undo>"Undo my choices"</button>
                        <button on:click=move |_| self.read()>"Read again"</button>
                    </div>
                }
                .into_any()
            }
            Phase::Unclear(question) => choices::ask(self, question),
        }
    }

    fn choose(self, change: impl FnOnce(&mut Choices)) {
        self.choices.update(change);
        self.read();
    }
}

/// The header's button, and its dialog.
#[component]
pub fn ImportDialog() -> impl IntoView {
    let (import, picker) = (Import::get(), NodeRef::<Input>::new());
    import.take_drops();
    let is_empty = move || matches!(*import.phase.read(), Phase::Empty);
    let has_preview = Memo::new(move |_| import.preview.read().is_some());
    let preview =
        move |it: Box<Preview>| preview::view(&it, choices::open_questions(import, &it), choices::view(import, &it));
    let can_apply = move || has_preview.get() && matches!(*import.phase.read(), Phase::Ready | Phase::Reading);
    let hint =
        || view! { <p class="hint">"Nothing leaves your browser, and only times and numbers are kept."</p> }.into_any();
    // Under a preview the outcome takes the hint's place, so that nothing moves from under the pointer.
    let outcome_or_hint = move || match has_preview.get() && !matches!(*import.phase.read(), Phase::Ready) {
        true => import.outcome(),
        false => hint(),
    };
    let keep = move |event| {
        import.keeps_scenario.set(event_target_checked(&event));
        import.read();
    };
    view! {
        <button on:click=move |_| import.show()>"Import"</button>
        <Dialog node=import.dialog title="Import your app" class="import" on_dismiss=move || import.close()>
            <div class="sources" class:empty=is_empty>
                <button class="drop" autofocus on:click=move |_| picker.get_untracked().map_or((), |picker| picker.click())>
                    <strong>"Drop files, or choose them…"</strong>
                    <span hidden=move || !is_empty()>
                        "Access logs, ALB, CloudFront, Cloud Logging, Lambda reports, tables of requests or counts, and \
                        config such as app.yaml or serverless.yml. Plain, gzipped, zipped or xlsx."
                    </span>
                </button>
                <textarea aria-label="Paste a log, a table or config" placeholder="Or paste here" wrap="off" spellcheck="false"
                    prop:value=import.pasted
                    on:input:target=move |event| {
                        import.pasted.set(event.target().value());
                        import.read_other_files();
                    } />
            </div>
            <input node_ref=picker type="file" multiple hidden aria-label="Files to import"
                on:change:target=move |event| {
                    import.add(listed(event.target().files()));
                    event.target().set_value("");
                } />
            <ul class="files">{move || import.file_list()}</ul>
            {move || import.preview.get().map_or_else(|| import.outcome(), preview)}
            <div class="actions">
                {outcome_or_hint}
                <label><input type="checkbox" prop:checked=import.keeps_scenario on:change=keep />"Keep my other settings"</label>
                <button class="primary" disabled=move || !can_apply() on:click=move |_| import.apply()>
                    "Apply"
                </button>
            </div>
        </Dialog>
    }
}
