//! Which material each pixel of an image becomes.

use std::collections::HashMap;

use image::{Rgba, RgbaImage};

use super::materials::{AIR, FIRST_USER_ID, Kind, Material, Materials};
use crate::render::Colour;
use crate::sims::ImageRule;

/// The built-in materials that version 1 had are those below this.
const FIRST_LATER_ID: u8 = 28;

/// A pixel becomes the material nearest in colour among some choices.
pub struct Palette {
    choices: Vec<(Colour, u8)>,
    known: HashMap<Rgba<u8>, u8>,
}

impl Palette {
    pub fn for_image(materials: &Materials, image: &RgbaImage, rule: ImageRule) -> Self {
        let choices_where = |is_chosen: &dyn Fn(&Material) -> bool| -> Vec<_> {
            let chosen = materials.all.iter().filter(|material| is_chosen(material));
            chosen.map(|material| (material.colour, material.id)).collect()
        };
        let choices = if rule == ImageRule::Version1 {
            choices_where(&|material| !(FIRST_LATER_ID..FIRST_USER_ID).contains(&material.id))
        } else {
            // White is the paper that a drawing is on, though it is also the colour of an explosion.
            let mut all = vec![(Colour::WHITE, AIR)];
            all.extend(choices_where(&|_| true));
            if is_drawn_with(&all, image) {
                all
            } else {
                choices_where(&|material| stays_put(material, materials))
            }
        };
        Self { choices, known: HashMap::new() }
    }

    /// Air for a pixel that is mostly clear.
    pub fn material_of(&mut self, pixel: Rgba<u8>) -> u8 {
        if is_clear(pixel) {
            return AIR;
        }
        let distance =
            |(colour, _): &&(Colour, u8)| (colour.rgb().distance_squared(Colour(pixel.0).rgb()) * 1e6) as u32;
        let nearest = || self.choices.iter().min_by_key(distance).map_or(AIR, |(_, id)| *id);
        *self.known.entry(pixel).or_insert_with(nearest)
    }
}

fn is_clear(pixel: Rgba<u8>) -> bool {
    pixel[3] < 128
}

fn is_drawn_with(choices: &[(Colour, u8)], image: &RgbaImage) -> bool {
    image
        .pixels()
        .all(|pixel| is_clear(*pixel) || choices.iter().any(|(colour, _)| colour.0[..3] == pixel.0[..3]))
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
