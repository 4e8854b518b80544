//! A fixed-timestep accumulator, which turns wall time into whole steps at any refresh rate, and a rate meter.

/// Frames later than this are not made up for.
const MAX_CATCH_UP_SECONDS: f64 = 0.1;

/// The least time that a rate is averaged over.
const WINDOW_SECONDS: f64 = 1.0;

/// Counts the steps that wall time has earned.
#[derive(Default)]
pub struct Clock {
    /// The part of a step earned and not yet taken.
    fraction: f64,
}

impl Clock {
    pub fn steps_due(&mut self, elapsed_seconds: f64, steps_per_second: f64) -> u64 {
        let earned = self.fraction + elapsed_seconds.min(MAX_CATCH_UP_SECONDS) * steps_per_second;
        self.fraction = earned.fract();
        earned as u64
    }

    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

/// Events per second, averaged over about a second.
#[derive(Default)]
pub struct RateMeter {
    events: u64,
    seconds: f64,
    /// The rate over the last complete window.
    last_rate: Option<f64>,
}

impl RateMeter {
    pub fn add(&mut self, events: u64, elapsed_seconds: f64) {
        self.events += events;
        self.seconds += elapsed_seconds;
        // A window ends on an event, so that it holds a whole number of intervals.
        if self.is_window_complete() {
            *self = Self { last_rate: Some(self.rate()), ..Self::default() };
        }
    }

    pub fn rate(&self) -> f64 {
        match self.last_rate {
            Some(rate) if !self.is_window_complete() => rate,
            _ => self.events as f64 / self.seconds.max(1e-3),
        }
    }

    fn is_window_complete(&self) -> bool {
        self.seconds >= WINDOW_SECONDS && self.events > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_does_not_depend_on_the_refresh_rate() {
        for frames_per_second in [24, 60, 144] {
            let mut clock = Clock::default();
            let frames = 0..10 * frames_per_second;
            let steps: u64 = frames.map(|_| clock.steps_due(1.0 / f64::from(frames_per_second), 30.05)).sum();
            assert_eq!(steps, 300);
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        assert_eq!(Clock::default().steps_due(3600.0, 60.0), 6);
    }
}
