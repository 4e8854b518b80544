// Poisson's equation for the change in pressure that takes the divergence out of the flow. At each active
// cell, the sum of weight × (own change − neighbour's change) is the source. Elsewhere the change is 0.
//
// A coarser level joins 4×4 cells into one (aggregation multigrid), and has equations of the same form.

// Whether the equations that are read are the grid's own, which are packed into one word each.
override FINEST = false;

const COARSENING = 4;
const MOST_INFLOW = 16383;
const SOURCE_PER_INFLOW = 128;

const DOWN_SHIFT = 8u;
const INFLOW_SHIFT = 16u;
const BEARS_SUCTION = 0x80000000u;

struct Equation {
    is_active: bool,
    // The weights of two of its faces, up to 255. Its neighbours hold the others.
    left: i32,
    down: i32,
    // The weight of the faces, within it or round it, between finer cells that are active and those that are not.
    ground: i32,
    source: i32,
}

@group(0) @binding(6) var equations: texture_2d<u32>;

fn is_within(place: vec2<i32>, size: vec2<u32>) -> bool {
    return all(bitcast<vec2<u32>>(place) < size);
}

fn pack_finest(equation: Equation, bears_suction: bool) -> vec4<u32> {
    let inflow = select(0, equation.source / SOURCE_PER_INFLOW + MOST_INFLOW + 1, equation.is_active);
    let word = u32(equation.left | (equation.down << DOWN_SHIFT) | (inflow << INFLOW_SHIFT));
    return vec4(word | select(0u, BEARS_SUCTION, bears_suction));
}

fn unpack_finest(word: u32) -> Equation {
    let inflow = i32((word & ~BEARS_SUCTION) >> INFLOW_SHIFT);
    let source = (inflow - MOST_INFLOW - 1) * SOURCE_PER_INFLOW;
    return Equation(inflow != 0, i32(word & 0xffu), i32((word >> DOWN_SHIFT) & 0xffu), 0, source);
}

fn pack_coarse(equation: Equation) -> vec4<u32> {
    let ground = select(0, equation.ground + 1, equation.is_active);
    return bitcast<vec4<u32>>(vec4(equation.left, equation.down, ground, equation.source));
}

// Beyond the edges nothing is active.
fn load_equation(place: vec2<i32>) -> Equation {
    let is_stored = is_within(place, textureDimensions(equations));
    let texel = select(vec4(0u), textureLoad(equations, select(vec2(0), place, is_stored), 0), is_stored);
    if FINEST {
        return unpack_finest(texel.x);
    }
    let parts = bitcast<vec4<i32>>(texel);
    return Equation(parts.z != 0, parts.x, parts.y, parts.z - 1, parts.w);
}
