//! What each view shows: its colour map and the numbers at the ends, for the shader and the legend alike.

use super::params::{COLOURS, EXPOSURE, SENSITIVITY, VIEW};
use crate::gpu::wgsl::gas::colour;
use crate::render::Colour;
use crate::sims::{Legend, Params};

/// The density at the top of the scale, at an exposure of 1.
const FULL_DENSITY: f64 = 10.0;
/// The tops of the vorticity and schlieren scales, as multiples of [`full_speed`].
const VORTICITY_SCALE: f64 = 0.1;
const SCHLIEREN_SCALE: f64 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum View {
    Classic = colour::CLASSIC,
    Density = colour::DENSITY,
    Speed = colour::SPEED,
    Direction = colour::DIRECTION,
    Vorticity = colour::VORTICITY,
    Schlieren = colour::SCHLIEREN,
    Dye = colour::DYE_VIEW,
}

#[derive(Clone, Copy)]
pub enum Ramp {
    Classic,
    Inferno,
    Viridis,
    Hues,
    Diverging,
    Greys,
}

impl Ramp {
    pub const ALL: [Self; 6] =
        [Self::Classic, Self::Inferno, Self::Viridis, Self::Hues, Self::Diverging, Self::Greys];
    /// The density at which the classic colours reach white.
    const CLASSIC_WHITE: f64 = 21.6;

    pub fn colours(self) -> impl Iterator<Item = Colour> {
        (0..=255).map(move |level| self.colour(f64::from(level) / 255.0))
    }

    fn colour(self, share: f64) -> Colour {
        let dark = Colour::hex(0x090b12);
        match self {
            Self::Classic => {
                // Red saturates first, then green, then blue, as in a glowing body.
                let density = share * Self::CLASSIC_WHITE;
                let green = 0.05 * density * density;
                let blue = 0.0001 * density * density * density;
                Colour([density, green, blue, 1.0].map(|level| (255.0 * level).round() as u8))
            }
            Self::Inferno => colorous::INFERNO.eval_continuous(share).into(),
            Self::Viridis => colorous::VIRIDIS.eval_continuous(share).into(),
            Self::Hues => colorous::SINEBOW.eval_continuous((share + 0.5) % 1.0).into(),
            Self::Diverging => {
                let size = (2.0 * share - 1.0).abs();
                let [hue, pale] =
                    if share < 0.5 { [0x1e7fe8, 0xc8f4ff] } else { [0xf0501e, 0xfff0b4] }.map(Colour::hex);
                if size < 0.5 { dark.mix(hue, 2.0 * size) } else { hue.mix(pale, 2.0 * size - 1.0) }
            }
            Self::Greys => dark.mix(Colour::hex(0xf2f6ff), share.sqrt()),
        }
    }
}

pub struct Scale {
    pub view: View,
    pub ramp: Ramp,
    pub range: [f64; 2],
    title: &'static str,
}

impl Scale {
    pub fn new(params: &Params) -> Self {
        let per_exposure = 1.0 / params.real(&EXPOSURE).max(1e-6);
        let density = FULL_DENSITY * per_exposure;
        let speed = full_speed(params);
        let vorticity = VORTICITY_SCALE * speed;
        let gradient = SCHLIEREN_SCALE * speed;
        let (view, ramp, range, title) = match (params.text(&VIEW).as_str(), params.text(&COLOURS).as_str()) {
            ("speed", _) => (View::Speed, Ramp::Viridis, [0.0, speed], "speed, cells/step"),
            ("direction", _) => (View::Direction, Ramp::Hues, [-180.0, 180.0], "direction, degrees"),
            ("vorticity", _) => {
                (View::Vorticity, Ramp::Diverging, [-vorticity, vorticity], "vorticity, per step")
            }
            ("schlieren", _) => {
                (View::Schlieren, Ramp::Greys, [0.0, gradient], "change in density, per cell")
            }
            ("dye", _) => (View::Dye, Ramp::Greys, [0.0, 1.0], "dye"),
            (_, "inferno") => (View::Density, Ramp::Inferno, [0.0, density], "density"),
            (_, "viridis") => (View::Density, Ramp::Viridis, [0.0, density], "density"),
            _ => (View::Classic, Ramp::Classic, [0.0, Ramp::CLASSIC_WHITE * per_exposure], "density"),
        };
        Self { view, ramp, range, title }
    }

    /// Dye is its own colour, and needs none.
    pub fn legend(&self) -> Option<Legend> {
        if self.view == View::Dye {
            return None;
        }
        Some(Legend { title: self.title, colours: self.ramp.colours().collect(), range: self.range })
    }
}

/// The speed at the top of the scale, and of an arrow at full length.
pub fn full_speed(params: &Params) -> f64 {
    1.0 / params.real(&SENSITIVITY)
}
