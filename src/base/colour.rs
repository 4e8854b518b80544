//! Colours as the bytes that reach the screen: nothing converts them on the way.

use std::str::FromStr;

/// Red, green, blue and unmultiplied alpha.
#[repr(transparent)]
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    bytemuck::Pod,
    bytemuck::Zeroable,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    /// What lies around a simulation.
    pub const BACKDROP: Self = Self::hex(0x15171c);
    /// The inside of an empty container, and its walls.
    pub const VESSEL: Self = Self::hex(0x0b0e14);
    pub const RIM: Self = Self::hex(0x5b6578);

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    pub fn with_alpha(mut self, alpha: f64) -> Self {
        self.0[3] = (alpha * 255.0).round() as u8;
        self
    }

    /// Red, green and blue from 0 to 1.
    pub fn rgb(self) -> glam::Vec3 {
        glam::Vec3::from_array([0, 1, 2].map(|channel| f32::from(self.0[channel]) / 255.0))
    }

    /// `share` of the way from this colour to `other`.
    pub fn mix(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f64::from(self.0[channel]), f64::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }
}

impl From<colorous::Color> for Colour {
    fn from(colour: colorous::Color) -> Self {
        Self([colour.r, colour.g, colour.b, 255])
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Self::hex)
            .ok_or_else(|| format!("`{text}` is not a colour; write it like \"#e0b060\""))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue, _]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
