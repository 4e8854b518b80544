//! Wall time into whole steps, whatever the refresh rate, and the rates that result.

/// Frames later than this are not made up for.
const MAX_CATCH_UP_SECONDS: f64 = 0.1;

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
    rate: Option<f64>,
}

impl RateMeter {
    pub fn add(&mut self, events: u64, elapsed_seconds: f64) {
        self.events += events;
        self.seconds += elapsed_seconds;
        // A span that ends on an event holds a whole number of them.
        if self.seconds >= 1.0 && events > 0 {
            *self = Self { rate: Some(self.rate()), ..Self::default() };
        }
    }

    pub fn rate(&self) -> f64 {
        let so_far = self.events as f64 / self.seconds.max(1e-3);
        self.rate.filter(|_| self.seconds < 1.0 || self.events == 0).unwrap_or(so_far)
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
