// Powder's layout. A cell is 16 bits and a texel is one chunk of one row: two cells. The two buffers
// that swap roles are a column out of step, so each step's chunks straddle those of the step before.
// Half a chunk that lies beyond an edge holds a wall.

const MATERIAL = 0xffu;
const SUPPORTED = 0x100u;
// The way a semisolid goes when both are open, and whether it has taken its step since it last fell.
const RIGHTWARD = 0x200u;
const SPENT = 0x400u;
const SHADE_SHIFT = 11u;

const AIR = 0u;
const WALL = 1u;

// A material's traits: these flags, under its rank by density.
const FLUID = 1u;
const FALLS = 2u;
const FLOWS = 4u;
const SLIDES = 8u;
const RANK = 0xff00u;

struct World {
    size: vec2<i32>,
    // The columns that the drain empties, the second excluded.
    drain: vec2<i32>,
    // 1 if the grid that is read has its chunks shifted.
    shifted: i32,
    key: u32,
    grain: f32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var old_cells: texture_2d<u32>;
@group(0) @binding(2) var materials: texture_2d<u32>;

fn unpack(chunk: u32) -> vec2<u32> {
    return vec2(chunk & 0xffffu, chunk >> 16u);
}

// Walls, if the chunk is beyond the edges.
fn load_chunk(chunk: i32, y: i32) -> vec2<u32> {
    let inside = (chunk >= 0) & (2 * chunk - world.shifted < world.size.x) & (y >= 0) & (y < world.size.y);
    let stored = textureLoad(old_cells, select(vec2(0), vec2(chunk, y), inside), 0).x;
    return select(vec2(WALL), unpack(stored), inside);
}

fn load_cell(cell: vec2<i32>) -> u32 {
    let x = cell.x + world.shifted;
    let chunk = load_chunk(x >> 1u, cell.y);
    return select(chunk.x, chunk.y, (x & 1) != 0);
}

fn traits_of(cell: u32) -> u32 {
    return textureLoad(materials, vec2(cell & MATERIAL, 0u), 0).x;
}
