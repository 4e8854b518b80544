//! The material table: read from TOML, and packed for the shaders.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::render::Colour;

/// The built-in table.
const BUILT_IN: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/materials.toml"));
pub const AIR: u8 = 0;
pub const WALL: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Air,
    Wall,
    Solid,
    Semisolid,
    Liquid,
}

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    #[serde(skip)]
    pub name: String,
    pub id: u8,
    pub kind: Kind,
    #[serde(default)]
    pub density: f64,
    pub colour: Colour,
    pub description: String,
}

/// In order of id.
pub struct Materials(pub Vec<Material>);

impl Materials {
    pub fn built_in() -> Result<Self> {
        let named: BTreeMap<String, Material> = toml::from_str(BUILT_IN)?;
        let mut all: Vec<_> =
            named.into_iter().map(|(name, material)| Material { name, ..material }).collect();
        all.sort_by_key(|material| material.id);
        Ok(Self(all))
    }

    /// A row of traits and a row of colours, each indexed by id, as `cells.wgsl` reads them.
    pub fn packed(&self) -> [[u32; 256]; 2] {
        const FLUID: u32 = 1;
        const FALLS: u32 = 2;
        const FLOWS: u32 = 4;
        const SLIDES: u32 = 8;
        let mut rows = [[0; 256]; 2];
        for material in &self.0 {
            let (flags, graininess) = match material.kind {
                Kind::Air => (FLUID, 0.0),
                Kind::Wall => (0, 0.08),
                Kind::Solid => (FALLS, 0.3),
                Kind::Semisolid => (FALLS | SLIDES, 0.24),
                Kind::Liquid => (FLUID | FALLS | FLOWS, 0.08),
            };
            let rank = self.0.iter().filter(|other| other.density < material.density).count() as u32;
            rows[0][usize::from(material.id)] = rank << 8 | flags;
            rows[1][usize::from(material.id)] = u32::from_le_bytes(material.colour.with_alpha(graininess).0);
        }
        rows
    }
}
