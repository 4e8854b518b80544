// What physics needs to know of a material. `table.rs` packs it.

import package::powder::bits::SUBSTANCE_ROW;
import package::powder::cells::look_up;

const EMPTY = 0u;
const FIXED = 1u;
const SOLID = 2u;
const GRAIN = 3u;
const LIQUID = 4u;
const GAS = 5u;

// Masses are kept within a range that the pressure solver can bear.
const WATER_MASS = 256;
const LEAST_MASS = 64;
const MOST_MASS = 8191;
// The weight of all but a gas, in parts of gravity.
const FULL_WEIGHT = 64;

const PHASE_SHIFT = 13u;
const THICKNESS_SHIFT = 16u;
// The top byte is friction, or a gas's weight.
const FRICTION_SHIFT = 24u;

struct Substance {
    phase: u32,
    mass: i32,
    // Its square, over 65,536, is the share of its velocity that supported matter loses in a step.
    thickness: i32,
    // Coulomb's coefficient, in 64ths.
    friction: i32,
    weight: i32,
}

fn substance_of(cell: u32) -> Substance {
    let entry = look_up(cell, SUBSTANCE_ROW);
    let phase = (entry >> PHASE_SHIFT) & 7u;
    return Substance(
        phase,
        i32(entry) & MOST_MASS,
        i32((entry >> THICKNESS_SHIFT) & 0xffu),
        select(i32(entry >> FRICTION_SHIFT), 0, phase == GAS),
        select(FULL_WEIGHT, bitcast<i32>(entry) >> FRICTION_SHIFT, phase == GAS),
    );
}

fn is_loose(substance: Substance) -> bool {
    return substance.phase > FIXED;
}
