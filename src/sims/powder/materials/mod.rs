//! The materials: the built-in table, with a user's file laid over it.

mod reader;

use anyhow::Result;

use crate::gpu::wgsl::powder::bits;
use crate::render::Colour;

const BUILT_IN: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/materials.toml"));
pub const AIR: u8 = bits::AIR as u8;
pub const WALL: u8 = bits::WALL as u8;
pub const FIRST_USER_ID: u8 = 128;
/// In Pa·s.
pub const WATER_VISCOSITY: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Kind {
    Air,
    Wall,
    Source,
    Solid,
    Semisolid,
    Liquid,
    Gas,
}

impl Kind {
    /// Whether it is a material that moves.
    pub fn is_loose(self) -> bool {
        !matches!(self, Self::Air | Self::Wall | Self::Source)
    }
}

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    pub id: u8,
    pub kind: Kind,
    pub density: f64,
    /// Of a liquid, in Pa·s.
    pub viscosity: f64,
    /// Of grains: roughly the slope at which they heap.
    pub friction: f64,
    pub colour: Colour,
    pub old_colour: Option<Colour>,
    pub glow: f64,
    pub description: String,
    /// Its mean life in steps, and what it then becomes.
    pub lifetime: Option<f64>,
    pub becomes: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    /// The material that declares it, and its neighbour: none for anything loose.
    pub material: u8,
    pub neighbour: Option<u8>,
    /// None for no change.
    pub products: [Option<u8>; 2],
    pub chance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Materials {
    /// In order of id.
    pub all: Vec<Material>,
    /// Of two for the same pair, the later counts.
    pub reactions: Vec<Reaction>,
}

impl Materials {
    /// The built-in ones, changed and added to by the text of a user's file.
    pub fn new(custom: Option<&str>) -> Result<Self> {
        let mut materials = Self::default();
        materials.read(BUILT_IN, 0)?;
        if let Some(text) = custom {
            materials.read(text, FIRST_USER_ID)?;
        }
        Ok(materials)
    }

    pub fn named(&self, name: &str) -> Option<&Material> {
        self.all.iter().find(|material| material.name.eq_ignore_ascii_case(name))
    }

    /// Whether ageing or a reaction can leave a source, as when a file has turned stone into one.
    pub(super) fn makes_sources(&self) -> bool {
        let remains = self.all.iter().map(|material| material.becomes);
        let mut products =
            self.reactions.iter().flat_map(|reaction| reaction.products).flatten().chain(remains);
        products.any(|id| self.with_id(id).is_some_and(|material| material.kind == Kind::Source))
    }

    /// By id, whether a material has it.
    pub(super) fn known_ids(&self) -> [bool; 256] {
        std::array::from_fn(|id| self.with_id(id as u8).is_some())
    }

    pub fn with_id(&self, id: u8) -> Option<&Material> {
        self.all.iter().find(|material| material.id == id)
    }
}
