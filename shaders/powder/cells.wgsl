// Powder's classic layout. A cell is 16 bits and a texel is one chunk of one row: two cells. The two buffers
// that swap roles are a column out of step, so each step's chunks straddle those of the step before.
// Half a chunk that lies beyond an edge holds a wall.

import super::bits::{AIR, HOLE, MATERIAL, TRAITS_ROW, WALL};

// Whether the grid is laid out as in physics/particle.wgsl instead.
override PHYSICS = false;

struct World {
    size: vec2<i32>,
    // The columns that the drain empties, the second excluded.
    drain: vec2<i32>,
    tiles: vec2<i32>,
    // Under physics: how far down and to the left the blocks of 2×2 cells are moved in this step.
    block_shift: vec2<i32>,
    // 1 if the grid that the step reads has its chunks shifted.
    shifted: i32,
    key: u32,
    // Counts steps, for telling how long a tile has been quiet.
    clock: u32,
    may_sleep: u32,
    grain: f32,
    gravity: i32,
    // The eddies that carry gas: their pattern, and the rows that it has risen.
    eddy_key: u32,
    eddy_rise: i32,
    // The table's row of colours for a view of speed or pressure, or 0. Then the pressures at its ends.
    view_row: u32,
    least_pressure: f32,
    most_pressure: f32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var old_cells: texture_2d<u32>;
@group(0) @binding(2) var table: texture_2d<u32>;

fn unpack(chunk: u32) -> vec2<u32> {
    return vec2(chunk & 0xffffu, chunk >> 16u);
}

fn pack(cells: vec2<u32>) -> vec4<u32> {
    return vec4(cells.x | (cells.y << 16u));
}

fn is_inside(place: vec2<i32>) -> bool {
    return all(place >= vec2(0)) & all(place < world.size);
}

// Walls, if the chunk is beyond the edges.
fn load_chunk(chunk: i32, y: i32) -> vec2<u32> {
    let inside = (chunk >= 0) & (2 * chunk - world.shifted < world.size.x) & (y >= 0) & (y < world.size.y);
    let stored = textureLoad(old_cells, select(vec2(0), vec2(chunk, y), inside), 0).x;
    return select(vec2(WALL), unpack(stored), inside);
}

// A cell of the grid, in either layout.
fn load_cell(cell: vec2<i32>) -> u32 {
    if PHYSICS {
        let texel = textureLoad(old_cells, cell, 0);
        return select(texel.x, AIR, (texel.y & HOLE) != 0u);
    }
    let x = cell.x + world.shifted;
    let chunk = load_chunk(x >> 1u, cell.y);
    return select(chunk.x, chunk.y, (x & 1) != 0);
}

fn look_up(cell: u32, row: u32) -> u32 {
    return textureLoad(table, vec2(cell & MATERIAL, row), 0).x;
}

fn traits_of(cell: u32) -> u32 {
    return look_up(cell, TRAITS_ROW);
}
