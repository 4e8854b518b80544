// Ageing and reactions, all by table.

import super::bits::{AGEING, AGEING_SHIFT, AGE_SHIFT, AIR, IS_SOURCE_ROW, MATERIAL, REMAINS_SHIFT, RIGHTWARD};
import super::cells::look_up;
import super::tiles::is_stirred;

override MAKES_SOURCES = false;

// An entry for two neighbours: a product for each, whether each is a source, and the chance.
const FIRST_COPIES = 0x10000u;
const SECOND_COPIES = 0x20000u;
const CHANCE_SHIFT = 18u;
const CERTAIN = 0x3fffu;

// A new particle, with a random direction and a small random age.
fn new_particle(material: u32, bits: u32) -> u32 {
    // A source would take those bits for a material to copy.
    if MAKES_SOURCES && look_up(material, IS_SOURCE_ROW) != 0u {
        return material;
    }
    return select(material | (bits & (RIGHTWARD | (7u << AGE_SHIFT))), AIR, material == AIR);
}

// `bits` are 16 random ones.
fn age_cell(cell: u32, traits: u32, bits: u32) -> u32 {
    let ageing = (traits >> AGEING_SHIFT) & AGEING;
    // A tiny float, for the 65,536ths of a stage that it ages in a step.
    let rate = select((32u + (ageing & 31u)) << (ageing >> 5u), 0u, ageing == 0u);
    let older = cell + (((rate + bits) >> 16u) << AGE_SHIFT);
    is_stirred |= ageing != 0u;
    return select(older, new_particle((traits >> REMAINS_SHIFT) & MATERIAL, bits << 9u), older > 0xffffu);
}

// A source and its neighbour. One that has nothing to copy yet takes it from the neighbour.
fn copy_material(source: u32, other: u32, other_copies: bool, bits: u32) -> vec2<u32> {
    let memory = source >> 8u;
    let offered = select(other & MATERIAL, other >> 8u, other_copies);
    let new_source = select(source, source | (offered << 8u), memory == 0u);
    return vec2(new_source, select(other, new_particle(memory, bits), other == AIR));
}

fn react(pair: vec2<u32>, may_react: bool, bits: u32) -> vec2<u32> {
    let entry = select(0u, look_up(pair.x, pair.y & MATERIAL), may_react);
    let products = vec2(entry, entry >> 8u) & vec2(MATERIAL);
    let fresh = vec2(new_particle(products.x, bits), new_particle(products.y, bits << 5u));
    var outcome = select(fresh, pair, products == (pair & vec2(MATERIAL)));

    let copies = (vec2(entry) & vec2(FIRST_COPIES, SECOND_COPIES)) != vec2(0u);
    let second_leads = copies.y & (!copies.x | (pair.y < 0x100u));
    let ordered = select(pair, pair.yx, second_leads);
    let copy = copy_material(ordered.x, ordered.y, all(copies), bits);
    outcome = select(outcome, select(copy, copy.yx, second_leads), any(copies));

    let chance = entry >> CHANCE_SHIFT;
    is_stirred |= (chance != 0u) & any(outcome != pair);
    return select(pair, outcome, (bits >> CHANCE_SHIFT < chance) | (chance == CERTAIN));
}
