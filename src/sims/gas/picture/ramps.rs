//! The colour maps, for the shader and the legend alike.

use crate::gpu::wgsl::gas::colour::CLASSIC_WHITE;
use crate::render::Colour;

#[derive(Clone, Copy)]
pub enum Ramp {
    Classic,
    Inferno,
    Viridis,
    Hues,
    Diverging,
    Greys,
    Plasma,
    Dim,
}

impl Ramp {
    pub const ALL: [Self; 8] = [
        Self::Classic,
        Self::Inferno,
        Self::Viridis,
        Self::Hues,
        Self::Diverging,
        Self::Greys,
        Self::Plasma,
        Self::Dim,
    ];

    pub fn colours(self) -> impl Iterator<Item = Colour> {
        (0..=255).map(move |level| self.colour(f64::from(level) / 255.0))
    }

    fn colour(self, share: f64) -> Colour {
        let dark = Colour::hex(0x090b12);
        match self {
            Self::Classic => {
                // Red saturates first, then green, then blue, as in a glowing body.
                let density = share * CLASSIC_WHITE;
                let green = 0.05 * density * density;
                let blue = 0.0001 * density * density * density;
                Colour([density, green, blue, 1.0].map(|level| (255.0 * level).round() as u8))
            }
            Self::Inferno => colorous::INFERNO.eval_continuous(share).into(),
            Self::Viridis => colorous::VIRIDIS.eval_continuous(share).into(),
            Self::Plasma => colorous::PLASMA.eval_continuous(share).into(),
            Self::Dim => dark.mix(Colour::hex(0x3a4668), share),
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
