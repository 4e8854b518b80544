// Applies an edit to the cells that its mask covers. A thread takes four cells of a row.
// The result goes to the idle buffer, since a float texture cannot be read and written in one pass.
// The two may be in different layouts (see `grid.wgsl`), which is how the gas goes from one to the other.

import super::marks::{FIXTURE, OBSTACLE};

// What a texel of the mask holds for each operation. Zero leaves the cell alone, except in an image.
const COOL = 0u;        // nothing: every cell gets temperature 1
const INJECT = 1u;      // 1
const STIR = 2u;        // 1
const TINT = 3u;        // 1
const ERASE = 4u;       // 1
const PUSH = 5u;        // the bits of a change in velocity
const SET_DENSITY = 6u; // the bits of a density
const SET_DYE = 7u;     // red, green, blue and alpha
const REFILL = 8u;      // VACUUM, or the cell to take after: 1 + its column + its row × 65,536

const VACUUM = 0xffffffffu;

// The share of the way that the dye tool draws a cell's velocity toward its own.
const TINT_DRAG = 0.25;

struct Brush {
    colour: vec3<f32>,
    density: f32,
    velocity: vec2<f32>,
    // The cell under the mask's first texel, and how many cells it covers.
    corner: vec2<i32>,
    size: vec2<i32>,
    strength: f32,
    temperature: f32,
    operation: u32,
    has_dye: u32,
    has_fixtures: u32,
    reads_packed: u32,
    writes_packed: u32,
    grid_width: i32,
    unused: vec2<u32>,
}

struct Cell {
    density: f32,
    velocity: vec2<f32>,
    temperature: f32,
    dye: vec3<f32>,
}

@group(0) @binding(0) var<uniform> brush: Brush;
@group(0) @binding(1) var old_cells: texture_2d<f32>;
@group(0) @binding(2) var old_dye: texture_2d<f32>;
@group(0) @binding(3) var marks: texture_2d<u32>;
@group(0) @binding(4) var mask: texture_2d<u32>;
@group(0) @binding(5) var new_cells: texture_storage_2d<rgba32float, write>;
@group(0) @binding(6) var new_dye: texture_storage_2d<rgba32float, write>;

// Linear interpolation that gives `end` exactly at a share of 1, which `mix` need not.
fn lerp(start: vec3<f32>, end: vec3<f32>, share: f32) -> vec3<f32> {
    return select(start * (1.0 - share) + end * share, end, share == 1.0);
}

fn drawn_along(velocity: vec2<f32>, share: f32) -> vec2<f32> {
    return lerp(vec3(velocity, 0.0), vec3(brush.velocity, 0.0), share).xy;
}

fn painted(old: Cell, texel: vec4<u32>) -> Cell {
    var cell = old;
    let operation = brush.operation;
    if operation == COOL {
        cell.temperature = 1.0;
    } else if operation == SET_DENSITY {
        cell = Cell(bitcast<f32>(texel.x), vec2(0.0), 1.0, cell.dye);
    } else if operation == SET_DYE {
        let pixel = vec4<f32>(texel) / 255.0;
        cell.dye = pixel.a * pixel.rgb;
    } else if operation == PUSH {
        cell.velocity += bitcast<vec2<f32>>(texel.xy);
    } else if texel.x == 0u {
        return cell;
    } else if operation == REFILL && texel.x == VACUUM {
        cell.density = 0.0;
    } else if operation == REFILL {
        return load_cell(vec2<i32>(vec2((texel.x - 1u) & 0xffffu, texel.x >> 16u)));
    } else if operation == INJECT && brush.density > 0.0 {
        cell.density += brush.density;
        let share = select(brush.density / cell.density, 1.0, old.density == 0.0);
        cell.velocity = drawn_along(cell.velocity, share);
        cell.temperature = select(cell.temperature + share * (brush.temperature - cell.temperature), brush.temperature, share == 1.0);
        cell.dye = lerp(cell.dye, brush.colour, share);
    } else if operation == STIR {
        cell.velocity = drawn_along(cell.velocity, brush.strength);
    } else if operation == TINT {
        cell.dye = lerp(cell.dye, brush.colour, brush.strength);
        if any(brush.velocity != vec2(0.0)) {
            cell.velocity = drawn_along(cell.velocity, TINT_DRAG);
        }
    } else if operation == ERASE {
        cell.density = 0.0;
    }
    return cell;
}

// In the classic layout, the columns of the three planes' texels that hold a column of cells.
fn plane_columns(x: i32) -> vec3<i32> {
    return (x >> 2u) + vec3(0, 1, 2) * ((brush.grid_width + 3) >> 2u);
}

// A cell's three quantities, and then its fourth or 1.
fn load_values(sheet: texture_2d<f32>, place: vec2<i32>) -> vec4<f32> {
    if brush.reads_packed != 0u {
        return textureLoad(sheet, place, 0);
    }
    let columns = plane_columns(place.x);
    let lane = place.x & 3;
    return vec4(
        textureLoad(sheet, vec2(columns.x, place.y), 0)[lane],
        textureLoad(sheet, vec2(columns.y, place.y), 0)[lane],
        textureLoad(sheet, vec2(columns.z, place.y), 0)[lane],
        1.0,
    );
}

fn load_cell(place: vec2<i32>) -> Cell {
    let gas = load_values(old_cells, place);
    var dye = vec3(0.0);
    if brush.has_dye != 0u {
        dye = load_values(old_dye, place).rgb;
    }
    return Cell(gas.x, gas.yz, gas.w, dye);
}

fn new_cell(place: vec2<i32>) -> Cell {
    var cell = load_cell(place);
    let empty = Cell(0.0, vec2(0.0), 1.0, vec3(0.0));
    if brush.has_fixtures != 0u && (textureLoad(marks, vec2(place.x >> 2u, place.y), 0)[place.x & 3] & FIXTURE) == OBSTACLE {
        // A packed texel holds the force on the obstacle.
        if brush.reads_packed != 0u && brush.writes_packed != 0u {
            return Cell(cell.density, cell.velocity, cell.temperature, vec3(0.0));
        }
        return empty;
    }
    let offset = place - brush.corner;
    if offset.x >= 0 && offset.x < brush.size.x {
        cell = painted(cell, textureLoad(mask, min(offset, vec2<i32>(textureDimensions(mask)) - 1), 0));
    }
    if cell.density == 0.0 {
        return empty;
    }
    return cell;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = vec2(brush.corner.x & ~3, brush.corner.y) + vec2<i32>(id.xy) * vec2(4, 1);
    if any(first >= brush.corner + brush.size) {
        return;
    }
    var gas = mat4x3<f32>();
    var dye = mat4x3<f32>();
    for (var lane = 0; lane < min(4, brush.grid_width - first.x); lane++) {
        let place = first + vec2(lane, 0);
        let cell = new_cell(place);
        gas[lane] = vec3(cell.density, cell.velocity);
        dye[lane] = cell.dye;
        if brush.writes_packed != 0u {
            textureStore(new_cells, place, vec4(cell.density, cell.velocity, cell.temperature));
            if brush.has_dye != 0u {
                textureStore(new_dye, place, vec4(cell.dye, 0.0));
            }
        }
    }
    if brush.writes_packed != 0u {
        return;
    }
    let columns = plane_columns(first.x);
    var gas_planes = transpose(gas);
    var dye_planes = transpose(dye);
    for (var plane = 0; plane < 3; plane++) {
        textureStore(new_cells, vec2(columns[plane], first.y), gas_planes[plane]);
        if brush.has_dye != 0u {
            textureStore(new_dye, vec2(columns[plane], first.y), dye_planes[plane]);
        }
    }
}
