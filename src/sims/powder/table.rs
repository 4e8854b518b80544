//! Packs the materials into the table that `bits.wgsl`, `reactions.wgsl` and `substance.wgsl` describe.

use super::materials::{AIR, Kind, Material, Materials, WATER_VISCOSITY};
use super::picture::Measure;
use crate::gpu::wgsl::physics::substance::{
    self, FRICTION_SHIFT, FULL_WEIGHT, LEAST_MASS, MOST_MASS, PHASE_SHIFT, THICKNESS_SHIFT, WATER_MASS,
};
use crate::gpu::wgsl::powder::bits::{
    AGEING_SHIFT, COLOUR_ROW, DRIFTS, FLOWS, IMPASSABLE, IS_SOURCE_ROW, OLD_COLOUR_ROW, PRESSURE_COLOURS_ROW,
    RANK_SHIFT, REACTIVE, REMAINS_SHIFT, RESTS, SINKS, SLIDES, SUBSTANCE_ROW, TRAITS_ROW,
};
use crate::gpu::wgsl::powder::reactions::{CERTAIN, CHANCE_SHIFT, FIRST_COPIES, SECOND_COPIES};

/// How often a source fills an empty cell beside it.
const SOURCE_CHANCE: f64 = 0.3;
/// A particle is born with an age of 0 to 7, and dies at 32.
const MEAN_STAGES: f64 = 28.5;
/// In kg/m³.
const WATER_DENSITY: f64 = 1000.0;
const WATER_THICKNESS: f64 = 11.0;
const MOST_THICKNESS: f64 = 240.0;
const GRAIN_THICKNESS: u8 = 38;
/// The kernels' coefficient of friction for a heap whose slope is 1. Their other friction does the rest.
const FRICTION_PER_SLOPE: f64 = 40.0;
/// A gas rises faster than its density alone would have it, so that smoke clears.
const BUOYANCY: f64 = 3.5;

pub type Row = [u32; 256];

pub fn pack(materials: &Materials) -> Vec<Row> {
    let mut rows = reactions(materials);
    let row = |unknown: u32, entry: &dyn Fn(&Material) -> u32| -> Row {
        std::array::from_fn(|id| materials.with_id(id as u8).map_or(unknown, entry))
    };
    let traits = row(IMPASSABLE, &|material| traits(material, materials, &rows));
    let young =
        row(0, &|material| u32::from_le_bytes(material.colour.with_alpha(graininess(material.kind)).0));
    let old = row(0, &|material| {
        u32::from_le_bytes(material.old_colour.unwrap_or(material.colour).with_alpha(material.glow).0)
    });
    rows.resize(PRESSURE_COLOURS_ROW as usize + 1, [0; 256]);
    rows[TRAITS_ROW as usize] = traits;
    rows[COLOUR_ROW as usize] = young;
    rows[OLD_COLOUR_ROW as usize] = old;
    rows[IS_SOURCE_ROW as usize] = row(0, &|material| (material.kind == Kind::Source).into());
    rows[SUBSTANCE_ROW as usize] =
        row(substance::FIXED << PHASE_SHIFT, &|material| substance_of(material, materials));
    for measure in Measure::ALL {
        rows[measure.row() as usize] =
            std::array::from_fn(|level| u32::from_le_bytes(measure.colour(level as u8).0));
    }
    rows
}

fn substance_of(material: &Material, materials: &Materials) -> u32 {
    let (phase, thickness, top_byte) = match material.kind {
        Kind::Air => return substance::EMPTY << PHASE_SHIFT,
        Kind::Wall | Kind::Source => return substance::FIXED << PHASE_SHIFT,
        Kind::Solid => (substance::SOLID, 0, u8::MAX),
        Kind::Semisolid => {
            (substance::GRAIN, GRAIN_THICKNESS, (material.friction * FRICTION_PER_SLOPE).round() as u8)
        }
        Kind::Liquid => (substance::LIQUID, thickness_of(material.viscosity), 0),
        Kind::Gas => (substance::GAS, 0, gas_weight(material, materials).cast_unsigned()),
    };
    let mass = ((material.density / WATER_DENSITY * f64::from(WATER_MASS)).round() as i32)
        .clamp(LEAST_MASS, MOST_MASS);
    mass as u32
        | phase << PHASE_SHIFT
        | u32::from(thickness) << THICKNESS_SHIFT
        | u32::from(top_byte) << FRICTION_SHIFT
}

/// Real viscosities span too much to watch, so the drag goes as their 0.4th power, and this as its root.
fn thickness_of(viscosity: f64) -> u8 {
    // Square roots alone, which every machine rounds alike: 13/64 is about a fifth.
    let root = (0..6).fold(viscosity / WATER_VISCOSITY, |value, _| value.sqrt());
    (0..13).fold(WATER_THICKNESS, |value, _| value * root).round().min(MOST_THICKNESS) as u8
}

/// Negative for a gas that rises.
fn gas_weight(gas: &Material, materials: &Materials) -> i8 {
    let air = materials.with_id(AIR).map_or(0.0, |air| air.density).max(f64::MIN_POSITIVE);
    (BUOYANCY * f64::from(FULL_WEIGHT) * (gas.density / air - 1.0)).round() as i8
}

/// Of two materials that react, the one with the higher id is marked, which leaves the classic ones clear.
fn is_reactive(material: &Material, reactions: &[Row]) -> bool {
    let id = usize::from(material.id);
    material.lifetime.is_some() || reactions[id][..=id].iter().any(|entry| *entry != 0)
}

fn graininess(kind: Kind) -> f64 {
    match kind {
        Kind::Air | Kind::Source => 0.0,
        Kind::Liquid | Kind::Gas => 0.08,
        Kind::Wall => 0.14,
        Kind::Solid | Kind::Semisolid => 0.24,
    }
}

fn traits(material: &Material, materials: &Materials, reactions: &[Row]) -> u32 {
    let flags = match material.kind {
        Kind::Wall | Kind::Source => IMPASSABLE,
        Kind::Air | Kind::Gas => SINKS | DRIFTS,
        Kind::Solid => IMPASSABLE | SINKS | RESTS,
        Kind::Semisolid => IMPASSABLE | SINKS | RESTS | SLIDES,
        Kind::Liquid => SINKS | RESTS | FLOWS,
    };
    let rank = materials.all.iter().filter(|other| other.density < material.density).count() as u32;
    let ageing = material.lifetime.map_or(0, |lifetime| {
        let rate = (MEAN_STAGES * 65536.0 / lifetime) as u32;
        let exponent = rate.ilog2() - 5;
        exponent << 5 | (rate >> exponent & 31)
    });
    let reactive = if is_reactive(material, reactions) { REACTIVE } else { 0 };
    flags
        | reactive
        | u32::from(material.becomes) << REMAINS_SHIFT
        | ageing << AGEING_SHIFT
        | rank << RANK_SHIFT
}

/// Row j, column i is what happens to material i beside material j.
fn reactions(materials: &Materials) -> Vec<Row> {
    let mut rows = vec![[0; 256]; 256];
    let mut enter = |pair: [u8; 2], products: [u8; 2], copies: [bool; 2], chance: f64| {
        for [first, second] in [[1, 0], [0, 1]] {
            let flags =
                (u32::from(copies[first]) * FIRST_COPIES) | (u32::from(copies[second]) * SECOND_COPIES);
            let products = u32::from_le_bytes([products[first], products[second], 0, 0]);
            let chance = (chance * f64::from(CERTAIN)).round() as u32;
            rows[usize::from(pair[second])][usize::from(pair[first])] =
                products | flags | chance << CHANCE_SHIFT;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_skips_reactions_for_the_classic_materials_and_for_no_pair_that_has_one() {
        let rows = pack(&Materials::new(None).unwrap());
        let is_marked = |id: usize| rows[256][id] & REACTIVE != 0;
        assert!(!(0..5).any(is_marked));
        for (first, reactions) in rows[..256].iter().enumerate() {
            for (second, entry) in reactions.iter().enumerate() {
                assert!(*entry == 0 || is_marked(first) || is_marked(second), "{first} beside {second}");
            }
        }
    }
}
