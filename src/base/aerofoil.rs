//! The outlines of wing sections. Each runs from the trailing edge over the top, and has its nose on the left.

use std::f64::consts::PI;

use glam::{DVec2, dvec2};

use super::error::Usage;
use super::geometry::Rect;

const POINTS_PER_SIDE: u32 = 40;
/// Of √x, x, x², x³ and x⁴ in the half-thickness of a section 20% thick. The last closes the trailing edge.
const THICKNESS_TERMS: [f64; 5] = [0.2969, -0.1260, -0.3516, 0.2843, -0.1036];

/// A NACA four-digit section. All three are shares of the chord.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Naca {
    pub camber: f64,
    /// Where the camber is greatest.
    pub crest: f64,
    pub thickness: f64,
}

impl Naca {
    /// Reads digits such as `2412`, with or without `NACA` before them.
    pub fn named(name: &str) -> Result<Self, Usage> {
        let digits = name.trim().to_lowercase();
        let digits = digits.trim_start_matches("naca").trim_start_matches([' ', '-']);
        let number = digits.parse::<u32>().ok().filter(|_| digits.len() == 4 && !digits.starts_with('+'));
        let Some(number) = number else {
            return Err(Usage(format!("a NACA section is four digits, such as \"2412\", not `{name}`")));
        };
        let section = Self {
            camber: f64::from(number / 1000) / 100.0,
            crest: f64::from(number / 100 % 10) / 10.0,
            thickness: f64::from(number % 100) / 100.0,
        };
        if section.thickness == 0.0 {
            return Err(Usage(format!("NACA {digits} has no thickness, which its last two digits give")));
        }
        if section.camber > 0.0 && section.crest == 0.0 {
            return Err(Usage(format!("NACA {digits} has camber, so its second digit must say where")));
        }
        Ok(section)
    }

    /// With a chord from (0, 0) to (1, 0). Cosine spacing puts most points where it curves most.
    pub fn outline(self) -> Vec<DVec2> {
        let station = |index: u32| 0.5 - 0.5 * (PI * f64::from(index) / f64::from(POINTS_PER_SIDE)).cos();
        let upper = (0..=POINTS_PER_SIDE).rev().map(|index| self.surface(station(index), 1.0));
        let lower = (1..POINTS_PER_SIDE).map(|index| self.surface(station(index), -1.0));
        upper.chain(lower).collect()
    }

    /// The thickness is laid off at right angles to the camber line, which is two parabolas.
    fn surface(self, x: f64, side: f64) -> DVec2 {
        let span = if x < self.crest { self.crest } else { 1.0 - self.crest };
        let from_crest = (x - self.crest) / span;
        let height = self.camber * (1.0 - from_crest * from_crest);
        let slope = -2.0 * self.camber * from_crest / span;
        let powers = [x.sqrt(), x, x * x, x * x * x, x * x * x * x];
        let profile: f64 = THICKNESS_TERMS.iter().zip(powers).map(|(term, power)| term * power).sum();
        let normal = dvec2(-slope, 1.0).normalize();
        dvec2(x, height) + side * 5.0 * self.thickness * profile * normal
    }
}

/// `outline`, scaled to be `chord` long, with the middle of its bounds at `centre`.
pub fn placed(outline: &[DVec2], centre: DVec2, chord: f64) -> Vec<DVec2> {
    let bounds = Rect::around(outline.iter().copied());
    let scale = chord / bounds.size().x;
    outline.iter().map(|point| centre + (*point - bounds.centre()) * scale).collect()
}
