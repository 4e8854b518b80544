//! The pages of parameters.

use egui::{Button, CollapsingHeader, Ui, vec2};

use super::param_row::Row;
use super::widgets::heading;
use crate::app::deck::Deck;
use crate::app::request::Request;
use crate::sims::{Param, Params, Stage};

const STAGES: [(Stage, &str); 3] = [(Stage::Live, "Live"), (Stage::View, "View"), (Stage::Start, "Start")];
/// With more parameters than this, one stage shows at a time.
const MAX_UNPAGED_PARAMS: usize = 14;

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let params = deck.tabs.current.run().kind().params;
    if params.len() > MAX_UNPAGED_PARAMS {
        page_buttons(deck, ui);
        rows(deck, ui, deck.chrome.page);
        return;
    }
    // A snapshot or a trace has no start left to shape.
    let is_resumed = deck.tabs.current.history.start().resume().is_some();
    for (stage, title) in STAGES {
        let has_params = params.iter().any(|param| param.stage == stage);
        let is_hidden = is_resumed && stage == Stage::Start;
        if has_params && !is_hidden {
            heading(ui, title);
            rows(deck, ui, stage);
        }
    }
}

/// The few that stand apart, at the top of the panel.
pub fn headlines(deck: &mut Deck, ui: &mut Ui) {
    let params = deck.tabs.current.history.params().into_owned();
    for param in deck.tabs.current.run().kind().params.iter().filter(|param| param.is_headline) {
        row(deck, ui, param, &params);
    }
}

fn page_buttons(deck: &mut Deck, ui: &mut Ui) {
    ui.add_space(6.0);
    ui.columns(STAGES.len(), |columns| {
        for (ui, (stage, title)) in columns.iter_mut().zip(STAGES) {
            let page = Button::new(title).selected(stage == deck.chrome.page);
            if ui.add_sized(vec2(ui.available_width(), 22.0), page).clicked() {
                deck.chrome.page = stage;
            }
        }
    });
}

fn rows(deck: &mut Deck, ui: &mut Ui, stage: Stage) {
    let params = deck.tabs.current.history.params().into_owned();
    let run = deck.tabs.current.run();
    let kind = run.kind();
    let of_parts: Vec<_> = kind.part_params.iter().filter(|param| param.stage == stage).collect();
    let parts = run.sim().parts().filter(|_| !of_parts.is_empty()).map(|parts| parts.part_names());
    for (index, part) in parts.unwrap_or_default().into_iter().enumerate() {
        CollapsingHeader::new(&part).default_open(index == 0).show(ui, |ui| {
            for param in &of_parts {
                row(deck, ui, param.of_part(&part), &params);
            }
        });
    }
    for param in kind.params.iter().filter(|param| param.stage == stage && !param.is_headline) {
        row(deck, ui, param, &params);
    }
}

fn row(deck: &mut Deck, ui: &mut Ui, param: &'static Param, values: &Params) {
    let tab = &deck.tabs.current;
    let changed = ui.push_id(param.name, |ui| {
        let start = tab.history.start();
        if start.is_fixed(param.name) || param.is_for_fresh_start && start.state().is_some() {
            ui.disable();
        }
        Row { param, values, original: tab.settings.original.get(param), sim: tab.run().sim() }.show(ui)
    });
    deck.requests.extend(changed.inner.map(|value| Request::Set(param, value)));
}
