// Ageing and reactions, all by table.

// An entry for two neighbours: a product for each, whether each is a source, and the chance.
const FIRST_COPIES = 0x10000u;
const SECOND_COPIES = 0x20000u;
const CHANCE_SHIFT = 18u;
const CERTAIN = 0x3fffu;

// A new particle, with a random direction and a small random age.
fn born(material: u32, bits: u32) -> u32 {
    return select(material | (bits & (RIGHTWARD | (7u << AGE_SHIFT))), AIR, material == AIR);
}

// `bits` are 16 random ones.
fn aged(cell: u32, traits: u32, bits: u32) -> u32 {
    let ageing = traits >> AGEING_SHIFT;
    // A tiny float, for the 65,536ths of a stage that it ages in a step.
    let rate = select((32u + (ageing & 31u)) << (ageing >> 5u), 0u, ageing == 0u);
    let older = cell + (((rate + bits) >> 16u) << AGE_SHIFT);
    is_stirred |= ageing != 0u;
    return select(older, born((traits >> REMAINS_SHIFT) & MATERIAL, bits << 9u), older > 0xffffu);
}

// A source and its neighbour. One that has nothing to copy yet takes it from the neighbour.
fn copied(source: u32, other: u32, other_copies: bool, bits: u32) -> vec2<u32> {
    let memory = source >> 8u;
    let offered = select(other & MATERIAL, other >> 8u, other_copies);
    return vec2(select(source, source | (offered << 8u), memory == 0u), select(other, born(memory, bits), other == AIR));
}

fn reacted(pair: vec2<u32>, may_react: bool, bits: u32) -> vec2<u32> {
    let entry = select(0u, look_up(pair.x, pair.y & MATERIAL), may_react);
    let products = vec2(entry, entry >> 8u) & vec2(MATERIAL);
    var outcome = select(vec2(born(products.x, bits), born(products.y, bits << 5u)), pair, products == (pair & vec2(MATERIAL)));
    let copies = (vec2(entry) & vec2(FIRST_COPIES, SECOND_COPIES)) != vec2(0u);
    let second_leads = copies.y & (!copies.x | (pair.y < 0x100u));
    let ordered = select(pair, pair.yx, second_leads);
    let copy = copied(ordered.x, ordered.y, all(copies), bits);
    outcome = select(outcome, select(copy, copy.yx, second_leads), any(copies));

    let chance = entry >> CHANCE_SHIFT;
    is_stirred |= (chance != 0u) & any(outcome != pair);
    return select(pair, outcome, (bits >> CHANCE_SHIFT < chance) | (chance == CERTAIN));
}
