//! What each view shows: its quantity, its colour map, and the numbers at the ends of that.

use super::fit::{Fit, Span};
use super::ramps::Ramp;
use crate::gpu::wgsl::gas::{colour, quantity};
use crate::sims::gas::params::*;
use crate::sims::{Legend, Params};

/// The density at the top of the fixed scale, at an exposure of 1.
const FULL_DENSITY: f64 = 10.0;
/// The tops of the fixed scales at a sensitivity of 1. That of speed is 1.
const FULL_VORTICITY: f64 = 0.1;
const FULL_GRADIENT: f64 = 0.4;
const FULL_MACH_NUMBER: f64 = 2.0;
/// The classic colours run from black through red to yellow up to this density, and then fade to white.
const CLASSIC_YELLOW: f64 = 4.5;
/// Black takes up little of them, so this share of a fitted span is left below it.
const BELOW_BLACK: f64 = 0.12;
/// They are fitted only as the gas evens out: as its least density rises between these shares of its greatest.
const EVENNESS: [f64; 2] = [0.05, 0.35];

/// How the shader works out a cell's colour.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Style {
    Classic = colour::CLASSIC,
    Own = colour::OWN,
    Derived = colour::DERIVED,
    Direction = colour::DIRECTION,
    Dyed = colour::DYED,
}

/// How a scale follows its quantity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FromZero,
    AboutZero,
    LeastToMost,
    /// So that the middle colour is that of the undisturbed gas.
    AboutMedian,
}

pub struct Scale {
    pub style: Style,
    /// One of those in `quantity.wgsl`.
    pub quantity: u32,
    pub extent: Extent,
    pub ramp: Ramp,
    pub range: [f64; 2],
    /// The speed of an arrow at full length.
    pub full_speed: f64,
    title: &'static str,
}

impl Scale {
    /// The fixed scale, before `sensitivity`.
    fn plain(params: &Params) -> Self {
        use Extent::*;
        let scale = |style, quantity, extent, ramp, top: f64, title| {
            let range = if extent == AboutZero { [-top, top] } else { [0.0, top] };
            Self { style, quantity, extent, ramp, range, full_speed: 1.0, title }
        };
        let per_exposure = 1.0 / params.real(&EXPOSURE).max(1e-6);
        let density = |style, ramp, top| {
            scale(style, quantity::DENSITY, LeastToMost, ramp, top * per_exposure, "density")
        };
        let pressure = (2.0 * gas_constant(params)).max(1e-12);
        match (params.text(&VIEW).as_str(), params.text(&COLOURS).as_str()) {
            ("speed", _) => {
                scale(Style::Own, quantity::SPEED, FromZero, Ramp::Viridis, 1.0, "speed, cells/step")
            }
            ("direction", _) => {
                scale(Style::Direction, quantity::SPEED, AboutZero, Ramp::Hues, 180.0, "direction, degrees")
            }
            ("vorticity", _) => scale(
                Style::Derived,
                quantity::VORTICITY,
                AboutZero,
                Ramp::Diverging,
                FULL_VORTICITY,
                "vorticity, per step",
            ),
            ("schlieren", _) => scale(
                Style::Derived,
                quantity::SCHLIEREN,
                FromZero,
                Ramp::Greys,
                FULL_GRADIENT,
                "change in density, per cell",
            ),
            ("pressure", _) => {
                scale(Style::Own, quantity::PRESSURE, AboutMedian, Ramp::Diverging, pressure, "pressure")
            }
            ("temperature", _) => {
                scale(Style::Own, quantity::TEMPERATURE, LeastToMost, Ramp::Inferno, 2.0, "temperature")
            }
            ("mach", _) => {
                scale(Style::Own, quantity::MACH, FromZero, Ramp::Plasma, FULL_MACH_NUMBER, "Mach number")
            }
            ("dye", _) => density(Style::Dyed, Ramp::Dim, FULL_DENSITY),
            (_, "inferno") => density(Style::Own, Ramp::Inferno, FULL_DENSITY),
            (_, "viridis") => density(Style::Own, Ramp::Viridis, FULL_DENSITY),
            _ => density(Style::Classic, Ramp::Classic, colour::CLASSIC_WHITE),
        }
    }

    /// `fit` is None until the gas has been surveyed.
    pub fn new(params: &Params, fit: Option<&Fit>) -> Self {
        let mut scale = Self::plain(params);
        let fit = fit.filter(|fit| fit.quantity == scale.quantity);
        let sensitivity = params.real(&SENSITIVITY);
        let speeds = fit.and_then(|fit| fit.speeds).filter(|_| Self::fits_speeds(params));
        scale.full_speed = speeds.map_or(1.0, |speeds| speeds.high) / sensitivity;
        if scale.style == Style::Direction {
            return scale;
        }
        let span = fit.and_then(|fit| fit.values).filter(|_| Self::is_fitted(params));
        if let Some(span) = span {
            scale.range =
                if scale.style == Style::Classic { classic_range(span) } else { [span.low, span.high] };
        }
        if scale.quantity != quantity::DENSITY {
            let [low, high] = scale.range;
            let anchor = if scale.extent == Extent::FromZero { 0.0 } else { low.midpoint(high) };
            scale.range = [low, high].map(|end| anchor + (end - anchor) / sensitivity);
        }
        scale
    }

    fn fits_speeds(params: &Params) -> bool {
        match params.text(&SCALE).as_str() {
            "auto" => params.real(&SENSITIVITY) == 1.0,
            mode => mode == "fitted",
        }
    }

    /// An exposure is a scale of the user's own, and the classic rule keeps its classic colours.
    pub fn can_be_fitted(params: &Params) -> bool {
        let scale = Self::plain(params);
        let is_classic = scale.style == Style::Classic && !has_pressure(params);
        scale.quantity != quantity::DENSITY || params.real(&EXPOSURE) == 1.0 && !is_classic
    }

    fn is_fitted(params: &Params) -> bool {
        let wants_it = match Self::plain(params).quantity {
            quantity::SPEED | quantity::VORTICITY | quantity::SCHLIEREN => Self::fits_speeds(params),
            _ => params.text(&SCALE) != "fixed",
        };
        wants_it && Self::can_be_fitted(params)
    }

    pub fn needs_survey(params: &Params) -> bool {
        let shows_speeds = params.switch(&ARROWS) || params.switch(&TRACERS);
        Self::is_fitted(params) || shows_speeds && Self::fits_speeds(params)
    }

    pub fn heeds_sensitivity(params: &Params) -> bool {
        Self::plain(params).quantity != quantity::DENSITY || params.switch(&ARROWS) || params.switch(&TRACERS)
    }

    /// Dye is its own colour, and needs none.
    pub fn legend(&self) -> Option<Legend> {
        if self.style == Style::Dyed {
            return None;
        }
        Some(Legend { title: self.title, colours: self.ramp.colours().collect(), range: self.range })
    }
}

fn classic_range(span: Span) -> [f64; 2] {
    let [least, most] = EVENNESS;
    let weight = ((span.low / span.high - least) / (most - least)).clamp(0.0, 1.0);
    let black = weight * (span.low + BELOW_BLACK * (span.high - span.low));
    let yellow = CLASSIC_YELLOW + weight * (span.high - CLASSIC_YELLOW);
    [black, black + (yellow - black) * colour::CLASSIC_WHITE / CLASSIC_YELLOW]
}
