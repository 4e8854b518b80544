//! What each view shows: its colour map and the numbers at the ends, for the shader and the legend alike.

use super::params::{COLOURS, EXPOSURE, SENSITIVITY, VIEW};
use crate::render::Colour;
use crate::sims::{Legend, Params};

/// As in `colour.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Classic,
    Density,
    Speed,
    Direction,
    Vorticity,
    Schlieren,
    Dye,
}

#[derive(Clone, Copy)]
pub enum Ramp {
    Classic,
    Inferno,
    Viridis,
    Hues,
    TwoWays,
    Greys,
}

impl Ramp {
    pub const ALL: [Self; 6] =
        [Self::Classic, Self::Inferno, Self::Viridis, Self::Hues, Self::TwoWays, Self::Greys];
    /// The density at which the classic colours reach white.
    const CLASSIC_WHITE: f64 = 21.6;

    pub fn colours(self) -> impl Iterator<Item = Colour> {
        (0..=255).map(move |level| self.colour(f64::from(level) / 255.0))
    }

    fn colour(self, share: f64) -> Colour {
        let dark = Colour::hex(0x090b12);
        match self {
            Self::Classic => {
                let d = share * Self::CLASSIC_WHITE;
                Colour([d, 0.05 * d * d, 0.0001 * d * d * d, 1.0].map(|level| (255.0 * level).round() as u8))
            }
            Self::Inferno => colorous::INFERNO.eval_continuous(share).into(),
            Self::Viridis => colorous::VIRIDIS.eval_continuous(share).into(),
            Self::Hues => colorous::SINEBOW.eval_continuous((share + 0.5) % 1.0).into(),
            Self::TwoWays => {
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
        let (per_exposure, speed) = (1.0 / params.real(&EXPOSURE).max(1e-6), full_speed(params));
        let (view, ramp, range, title) = match (params.text(&VIEW).as_str(), params.text(&COLOURS).as_str()) {
            ("speed", _) => (View::Speed, Ramp::Viridis, [0.0, speed], "speed, cells/step"),
            ("direction", _) => (View::Direction, Ramp::Hues, [-180.0, 180.0], "direction, degrees"),
            ("vorticity", _) => {
                (View::Vorticity, Ramp::TwoWays, [-0.1 * speed, 0.1 * speed], "vorticity, per step")
            }
            ("schlieren", _) => {
                (View::Schlieren, Ramp::Greys, [0.0, 0.4 * speed], "change in density, per cell")
            }
            ("dye", _) => (View::Dye, Ramp::Greys, [0.0, 1.0], "dye"),
            (_, "inferno") => (View::Density, Ramp::Inferno, [0.0, 10.0 * per_exposure], "density"),
            (_, "viridis") => (View::Density, Ramp::Viridis, [0.0, 10.0 * per_exposure], "density"),
            _ => (View::Classic, Ramp::Classic, [0.0, Ramp::CLASSIC_WHITE * per_exposure], "density"),
        };
        Self { view, ramp, range, title }
    }

    /// Dye is its own colour, and needs none.
    pub fn legend(&self) -> Option<Legend> {
        (self.view != View::Dye).then(|| Legend {
            title: self.title,
            colours: self.ramp.colours().collect(),
            range: self.range,
        })
    }
}

/// The speed at the top of the scale, and of an arrow at full length.
pub fn full_speed(params: &Params) -> f64 {
    1.0 / params.real(&SENSITIVITY)
}
