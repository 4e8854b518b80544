//! Packs the materials into the table that `cells.wgsl` and `reactions.wgsl` describe.

use super::materials::{AIR, Kind, Material, Materials};

const FLUID: u32 = 1;
const SINKS: u32 = 2;
const RESTS: u32 = 4;
const FLOWS: u32 = 8;
const SLIDES: u32 = 16;
const DRIFTS: u32 = 32;
const CERTAIN: f64 = 16383.0;
/// How often a source fills an empty cell beside it.
const SOURCE_CHANCE: f64 = 0.3;
/// A particle is born with an age of 0 to 7, and dies at 32.
const MEAN_STAGES: f64 = 28.5;

pub type Row = [u32; 256];

pub fn pack(materials: &Materials) -> Vec<Row> {
    let mut rows = reactions(materials);
    let mut row = |entry: &dyn Fn(&Material) -> u32| {
        rows.push(std::array::from_fn(|id| materials.with_id(id as u8).map_or(0, entry)));
    };
    row(&|material| traits(material, materials));
    row(&|material| u32::from_le_bytes(material.colour.with_alpha(graininess(material.kind)).0));
    row(&|material| {
        u32::from_le_bytes(material.old_colour.unwrap_or(material.colour).with_alpha(material.glow).0)
    });
    rows
}

fn graininess(kind: Kind) -> f64 {
    match kind {
        Kind::Air | Kind::Source => 0.0,
        Kind::Liquid | Kind::Gas => 0.08,
        Kind::Wall => 0.14,
        Kind::Solid | Kind::Semisolid => 0.24,
    }
}

fn traits(material: &Material, materials: &Materials) -> u32 {
    let flags = match material.kind {
        Kind::Wall | Kind::Source => 0,
        Kind::Air | Kind::Gas => SINKS | FLUID | DRIFTS,
        Kind::Solid => SINKS | RESTS,
        Kind::Semisolid => SINKS | RESTS | SLIDES,
        Kind::Liquid => SINKS | RESTS | FLUID | FLOWS,
    };
    let rank = materials.all.iter().filter(|other| other.density < material.density).count() as u32;
    let ageing = material.lifetime.map_or(0, |lifetime| {
        let rate = (MEAN_STAGES * 65536.0 / lifetime) as u32;
        let exponent = rate.ilog2() - 5;
        exponent << 5 | (rate >> exponent & 31)
    });
    flags | rank << 7 | u32::from(material.becomes) << 15 | ageing << 23
}

/// Row j, column i is what happens to material i beside material j.
fn reactions(materials: &Materials) -> Vec<Row> {
    let mut rows = vec![[0; 256]; 256];
    let mut enter = |pair: [u8; 2], products: [u8; 2], copies: [bool; 2], chance: f64| {
        for [first, second] in [[1, 0], [0, 1]] {
            let flags = u8::from(copies[first]) | u8::from(copies[second]) << 1;
            let entry = u32::from_le_bytes([products[first], products[second], flags, 0]);
            rows[usize::from(pair[second])][usize::from(pair[first])] =
                entry | ((chance * CERTAIN).round() as u32) << 18;
        }
    };
    for source in materials.all.iter().filter(|material| material.kind == Kind::Source) {
        for other in materials.all.iter().filter(|material| material.kind != Kind::Wall) {
            let pair = [source.id, other.id];
            enter(
                pair,
                pair,
                [true, other.kind == Kind::Source],
                if other.id == AIR { SOURCE_CHANCE } else { 1.0 },
            );
        }
    }
    // A reaction that names its neighbour wins over one for anything loose.
    let mut in_order = materials.reactions.clone();
    in_order.sort_by_key(|reaction| reaction.neighbour.is_some());
    for reaction in in_order {
        let is_meant = |other: &&Material| {
            reaction
                .neighbour
                .map_or(other.kind.is_loose() && other.id != reaction.material, |id| id == other.id)
        };
        for other in materials.all.iter().filter(is_meant) {
            let pair = [reaction.material, other.id];
            enter(
                pair,
                [0, 1].map(|side| reaction.products[side].unwrap_or(pair[side])),
                [false; 2],
                reaction.chance,
            );
        }
    }
    rows
}
