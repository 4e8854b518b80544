//! A card over the picture for work that takes a while: a replay, a load or a save, each with a way to cancel it.

use egui::{Align, Align2, Button, Id, Label, Layout, ProgressBar, Rect, RichText, Ui, vec2};

use super::notices::card;
use super::theme::{ACCENT, MUTED};
use super::widgets::readable;
use crate::app::deck::Deck;
use crate::app::documents::file_name;
use crate::app::request::Request;
use crate::base::job::Progress;
use crate::run::history::Activity;
use crate::sims::Value;

/// Work that is over sooner than this shows no card, which would only flicker.
const QUIET_SECONDS: f64 = 0.3;
const WIDTH: f32 = 300.0;

struct Row {
    title: String,
    progress: Option<Progress>,
    cancel: Request,
}

pub fn show(deck: &mut Deck, context: &egui::Context, viewport: Rect) {
    let rows = rows(deck);
    let now = context.input(|input| input.time);
    let since = context.data_mut(|data| {
        let since = data.get_temp_mut_or(Id::unique("busy since"), None);
        *since = (!rows.is_empty()).then(|| since.unwrap_or(now));
        *since
    });
    if since.is_some_and(|since| now - since >= QUIET_SECONDS) {
        card(context, "progress", Align2::RIGHT_BOTTOM, viewport.right_bottom() - vec2(14.0, 8.0), |ui| {
            ui.set_width(WIDTH);
            for row in rows {
                if show_row(ui, &row) {
                    deck.requests.push(row.cancel);
                }
            }
        });
    }
}

fn rows(deck: &Deck) -> Vec<Row> {
    let opening = |name: &str, progress, cancel| Row { title: format!("Opening {name}"), progress, cancel };
    let mut rows = Vec::new();
    rows.extend(
        deck.documents
            .reads
            .front()
            .map(|read| opening(&read.name, read.job.progress(), Request::CancelOpening)),
    );
    rows.extend(
        deck.tabs.arriving.as_ref().map(|tab| opening(&tab.name, tab.job.progress(), Request::CancelOpening)),
    );
    let history = &deck.tabs.current.history;
    let going_back = |progress| Row {
        title: format!("Going to step {}", readable(&Value::Whole(history.present().step as i64))),
        progress,
        cancel: Request::CancelReplay,
    };
    match history.activity() {
        Some(Activity::Loading(progress)) if !history.is_showing_this_start() => {
            rows.push(opening(&history.start().presentation.name, progress, Request::CancelReplay));
        }
        Some(Activity::Loading(progress)) => rows.push(going_back(progress)),
        Some(Activity::Replaying(share)) => {
            rows.push(going_back(Some(Progress { stage: "Replaying", share })))
        }
        Some(Activity::Editing) | None => {}
    }
    for save in deck.tabs.iter().flat_map(|tab| &tab.saves) {
        let title = format!("Saving {}", file_name(&save.path));
        rows.push(Row { title, progress: save.progress(), cancel: Request::CancelSave(save.path.clone()) });
    }
    rows
}

/// Returns whether it was cancelled.
fn show_row(ui: &mut Ui, row: &Row) -> bool {
    let heading = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let cancel = ui.add(Button::new("Cancel"));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(&row.title).truncate())
            });
            cancel.clicked()
        })
        .inner
    });
    let Progress { stage, share } = row.progress.unwrap_or(Progress { stage: "Getting ready", share: 0.0 });
    ui.add(ProgressBar::new(share).desired_height(6.0).fill(ACCENT));
    ui.label(RichText::new(stage).small().color(MUTED));
    heading.inner
}
