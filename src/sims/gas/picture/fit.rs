//! Fits a scale to the values in a survey. It widens at once and narrows slowly, so that it does not flicker.

use super::survey::Survey;
use super::views::Extent;
use crate::gpu::wgsl::gas::quantity;

/// The share of the values that may fall off each end of a scale.
const OUTLIERS: f64 = 0.004;
/// More of the vorticity may, or the thin layers on obstacles would leave the wake dark.
const OUTLIERS_ABOUT_ZERO: f64 = 0.012;
/// If all but the outliers are nearly alike, it is those that there is to see: this share of their spread.
const LEAST_SHARE_OF_SPREAD: f64 = 0.05;
/// A spread under this share of the values, or a value under this, is only rounding.
const LEAST_SPREAD: f64 = 2e-5;
const LEAST_VALUE: f64 = 1e-7;
/// Gas that is thinner than this share of the mean does not show its motion or temperature.
const LEAST_DENSITY_SHARE: f64 = 0.01;
/// A scale narrows toward its values by a factor of e in this many steps.
const STEPS_TO_NARROW: f64 = 60.0;

#[derive(Clone, Copy)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// None if the values are all alike.
    fn of(mut values: Vec<f32>, extent: Extent) -> Option<Self> {
        values.retain(|value| value.is_finite());
        if extent == Extent::AboutZero {
            values = values.into_iter().map(f32::abs).collect();
        }
        let last = values.len().checked_sub(1)?;
        let outliers = if extent == Extent::AboutZero { OUTLIERS_ABOUT_ZERO } else { OUTLIERS };
        let skipped = (outliers * last as f64) as usize;
        let mut ranked = |rank| f64::from(*values.select_nth_unstable_by(rank, f32::total_cmp).1);
        let [least, low, median, high, most] = [0, skipped, last / 2, last - skipped, last].map(&mut ranked);
        if matches!(extent, Extent::FromZero | Extent::AboutZero) {
            let high = high.max(LEAST_SHARE_OF_SPREAD * most);
            return (high > LEAST_VALUE)
                .then_some(Self { low: if extent == Extent::AboutZero { -high } else { 0.0 }, high });
        }
        let mut span = if high - low >= LEAST_SHARE_OF_SPREAD * (most - least) {
            Self { low, high }
        } else {
            Self { low: low + 0.25 * (least - low), high: high + 0.25 * (most - high) }
        };
        if extent == Extent::AboutMedian {
            let reach = (span.high - median).max(median - span.low);
            span = Self { low: (median - reach).max(0.0), high: median + reach };
        }
        (span.high - span.low > LEAST_SPREAD * span.high).then_some(span)
    }

    /// This span, with `memory` of whatever `earlier` had beyond it.
    fn after(self, earlier: Option<Self>, memory: f64) -> Self {
        let earlier = earlier.unwrap_or(self);
        Self {
            low: self.low + memory * (earlier.low - self.low).min(0.0),
            high: self.high + memory * (earlier.high - self.high).max(0.0),
        }
    }
}

pub struct Fit {
    pub quantity: u32,
    pub values: Option<Span>,
    pub speeds: Option<Span>,
    pub mean_density: f64,
    step: u64,
}

/// How much of what was seen at one step still counts at another. After a rewind, nothing does.
pub fn memory(earlier_step: u64, step: u64) -> f64 {
    match step.checked_sub(earlier_step) {
        Some(steps) if steps > 0 => (-(steps as f64) / STEPS_TO_NARROW).exp(),
        _ => 0.0,
    }
}

impl Fit {
    pub fn new(survey: &Survey, quantity: u32, extent: Extent, step: u64, earlier: Option<&Self>) -> Self {
        let filled = || survey.points.iter().filter(|point| point.density > 0.0);
        let mean_density =
            filled().map(|point| f64::from(point.density)).sum::<f64>() / filled().count().max(1) as f64;
        let visible =
            || filled().filter(|point| f64::from(point.density) >= LEAST_DENSITY_SHARE * mean_density);
        let shows_thin_gas = [quantity::DENSITY, quantity::PRESSURE].contains(&quantity);
        let values = if shows_thin_gas {
            filled().map(|point| point.value).collect()
        } else {
            visible().map(|point| point.value).collect()
        };
        let speeds = visible().map(|point| point.velocity.length()).collect();

        let earlier = earlier.filter(|earlier| earlier.quantity == quantity);
        let memory = earlier.map_or(0.0, |earlier| memory(earlier.step, step));
        Self {
            quantity,
            values: Span::of(values, extent)
                .map(|span| span.after(earlier.and_then(|fit| fit.values), memory)),
            speeds: Span::of(speeds, Extent::FromZero)
                .map(|span| span.after(earlier.and_then(|fit| fit.speeds), memory)),
            mean_density,
            step,
        }
    }
}
