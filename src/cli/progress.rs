//! Progress on standard error, shown only on a terminal and only for work that takes a while.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} {msg}, {eta} left";
const SHOW_AFTER: Duration = Duration::from_millis(300);

pub struct Progress {
    bar: ProgressBar,
    may_show: bool,
}

impl Progress {
    /// `unit` names what is counted, in the plural.
    pub fn new(total: u64, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Self { bar, may_show: true }
    }

    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), may_show: false }
    }

    pub fn add(&self, done: u64) {
        if self.may_show && self.bar.is_hidden() && self.bar.elapsed() > SHOW_AFTER {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(done);
    }

    /// Prints a line to standard output without tearing the bar.
    pub fn print(&self, line: impl std::fmt::Display) -> anyhow::Result<()> {
        self.bar.suspend(|| super::print(line))
    }
}
