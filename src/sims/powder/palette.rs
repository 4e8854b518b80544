//! Which material each pixel of an image becomes.

use std::collections::{BTreeSet, HashMap};

use image::{Rgba, RgbaImage};

use super::materials::{AIR, FIRST_USER_ID, Kind, Material, Materials, WALL};
use crate::formats::resample;
use crate::render::Colour;
use crate::sims::ImageRule;

/// The built-in materials that version 1 had are those below this.
const FIRST_LATER_ID: u8 = 28;
const BLACK: Colour = Colour::hex(0x000000);
/// Each channel of paper is above this.
const DARKEST_PAPER: u8 = 150;
/// How far from the paper's colour its shadows, and a line's soft edges, reach. Each channel runs from 0 to 1.
const PAPER_TOLERANCE: f32 = 0.4;
/// How far from black a backdrop may be. It takes in the colour of air.
const DARK_TOLERANCE: f32 = 0.15;

/// A pixel becomes the material nearest in colour among some choices.
pub struct Palette {
    choices: Vec<(Colour, u8)>,
    /// What is near this colour is air, unless it is exactly one of the choices.
    paper: Option<Colour>,
    known: HashMap<Rgba<u8>, u8>,
}

impl Palette {
    pub fn for_image(materials: &Materials, image: &RgbaImage, rule: ImageRule) -> Self {
        let choices_where = |is_chosen: &dyn Fn(&Material) -> bool| -> Vec<_> {
            let chosen = materials.all.iter().filter(|material| is_chosen(material));
            chosen.map(|material| (material.colour, material.id)).collect()
        };
        if rule == ImageRule::Version1 {
            let choices = choices_where(&|material| !(FIRST_LATER_ID..FIRST_USER_ID).contains(&material.id));
            return Self { choices, paper: None, known: HashMap::new() };
        }
        let background = resample::background_of(image);
        let is_light = |pixel: &Rgba<u8>| pixel.0.iter().all(|level| *level > DARKEST_PAPER);
        let paper = background.filter(is_light).map(|pixel| Colour(pixel.0));
        let mut choices = match materials_drawn_with(materials, image, paper) {
            Some(used) => {
                let mut choices =
                    choices_where(&|material| material.id == AIR || used.contains(&material.id));
                choices.push((Colour::WHITE, AIR));
                choices
            }
            None => choices_where(&|material| stays_put(material, materials)),
        };
        // On paper or on nothing, black is ink. Elsewhere it is the dark of empty space.
        if paper.is_some() || background.is_some_and(is_clear) {
            choices.retain(|&(colour, id)| id != AIR || colour == Colour::WHITE);
            choices.push((BLACK, WALL));
        }
        // Air's own colour is air on any background.
        let air = materials.with_id(AIR).map(|air| (Rgba(air.colour.0), AIR));
        Self { choices, paper, known: air.into_iter().collect() }
    }

    /// Air for a pixel that is mostly clear.
    pub fn material_of(&mut self, pixel: Rgba<u8>) -> u8 {
        if is_clear(pixel) {
            return AIR;
        }
        let colour = Colour(pixel.0);
        *self.known.entry(pixel).or_insert_with(|| {
            let remoteness = |other: Colour| (other.rgb().distance_squared(colour.rgb()) * 1e6) as u32;
            match self.choices.iter().min_by_key(|(other, _)| remoteness(*other)) {
                Some(&(other, id)) if remoteness(other) == 0 || !is_on(self.paper, colour) => id,
                _ => AIR,
            }
        })
    }
}

fn is_clear(pixel: Rgba<u8>) -> bool {
    pixel[3] < 128
}

fn distance(a: Colour, b: Colour) -> f32 {
    a.rgb().distance(b.rgb())
}

fn is_on(paper: Option<Colour>, colour: Colour) -> bool {
    paper.is_some_and(|paper| distance(paper, colour) < PAPER_TOLERANCE)
}

/// The materials whose exact colours the image has, if they are two thirds of what is drawn. The rest is soft edges.
///
/// White and black count for nothing: they are paper and ink, though white is also the colour of an explosion.
fn materials_drawn_with(
    materials: &Materials,
    image: &RgbaImage,
    paper: Option<Colour>,
) -> Option<BTreeSet<u8>> {
    let mut used = BTreeSet::new();
    let mut exact = 0;
    let mut inexact = 0;
    for run in image.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
        let colour = Colour(run[0]).with_alpha(1.0);
        if is_clear(Rgba(run[0])) || colour == Colour::WHITE {
            continue;
        }
        if let Some(material) =
            materials.all.iter().find(|material| material.colour == colour && material.id != AIR)
        {
            used.insert(material.id);
            exact += run.len();
        } else if !is_on(paper, colour) && distance(colour, BLACK) > DARK_TOLERANCE {
            inexact += run.len();
        }
    }
    (exact >= 2 * inexact).then_some(used)
}

/// Whether it is air, or a lasting wall that leaves alone whatever touches it and does nothing beside another such.
fn stays_put(material: &Material, materials: &Materials) -> bool {
    let is_still =
        |material: &Material| matches!(material.kind, Kind::Air | Kind::Wall) && material.lifetime.is_none();
    let mut own_reactions = materials.reactions.iter().filter(|reaction| reaction.material == material.id);
    let acts = own_reactions
        .any(|reaction| reaction.neighbour.and_then(|id| materials.with_id(id)).is_none_or(is_still));
    material.id == AIR || is_still(material) && !acts
}
