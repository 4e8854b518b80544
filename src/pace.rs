//! Sizes batches of steps to a span of wall time, for frames and progress bars alike.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::Run;

#[derive(Default)]
pub struct Pace {
    /// The size and duration of the latest batch.
    latest: Option<(u64, Duration)>,
}

impl Pace {
    /// Takes at least one and at most `wanted` steps, aiming to be back within `span`. Returns the time spent.
    pub fn advance(&mut self, run: &mut Run, wanted: u64, span: Duration) -> Result<Duration> {
        // Growth is capped, since one quick batch says little about a much larger one.
        let affordable =
            self.latest.map_or(1.0, |(steps, took)| steps as f64 * span.div_duration_f64(took).min(8.0));
        let steps = wanted.min(affordable as u64).max(1);
        let began = Instant::now();
        run.advance(steps)?;
        let took = began.elapsed();
        self.latest = Some((steps, took));
        Ok(took)
    }
}
