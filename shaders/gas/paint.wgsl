// Applies an edit to the cells that its mask covers. A thread takes one texel: four cells of a row.
// The result goes to the idle buffer, since a float texture cannot be read and written in one pass.

import super::marks::{FIXTURE, OBSTACLE};

// What a texel of the mask holds for each operation. Zero leaves the cell alone, except in an image.
const TIDY = 0u;        // nothing: the pass only empties new obstacles
const INJECT = 1u;      // 1
const STIR = 2u;        // 1
const TINT = 3u;        // 1
const ERASE = 4u;       // 1
const PUSH = 5u;        // the bits of a change in velocity
const SET_DENSITY = 6u; // the bits of a density
const SET_DYE = 7u;     // red, green, blue and alpha
const REFILL = 8u;      // the cell to take after: its column plus 1, and its row

// The share of the way that the dye tool draws a cell's velocity toward its own.
const TINT_DRAG = 0.25;

struct Brush {
    colour: vec3<f32>,
    density: f32,
    velocity: vec2<f32>,
    // The cell under the mask's first texel.
    corner: vec2<i32>,
    strength: f32,
    operation: u32,
    has_dye: u32,
    has_fixtures: u32,
}

struct Cell {
    density: f32,
    velocity: vec2<f32>,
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
    if operation == SET_DENSITY {
        cell.density = bitcast<f32>(texel.x);
        cell.velocity = vec2(0.0);
    } else if operation == SET_DYE {
        let pixel = vec4<f32>(texel) / 255.0;
        cell.dye = pixel.a * pixel.rgb;
    } else if operation == PUSH {
        cell.velocity += bitcast<vec2<f32>>(texel.xy);
    } else if texel.x == 0u {
        return cell;
    } else if operation == REFILL {
        return load_cell(vec2<i32>(texel.xy) - vec2(1, 0));
    } else if operation == INJECT && brush.density > 0.0 {
        cell.density += brush.density;
        let share = select(brush.density / cell.density, 1.0, old.density == 0.0);
        cell.velocity = drawn_along(cell.velocity, share);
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

// A row for each of the four cells, of its three quantities.
fn load_planes(planes: texture_2d<f32>, columns: vec3<i32>, y: i32) -> mat4x3<f32> {
    return transpose(mat3x4(
        textureLoad(planes, vec2(columns.x, y), 0),
        textureLoad(planes, vec2(columns.y, y), 0),
        textureLoad(planes, vec2(columns.z, y), 0),
    ));
}

fn plane_columns(texel_column: i32) -> vec3<i32> {
    return texel_column + vec3(0, 1, 2) * i32(textureDimensions(old_cells).x / 3u);
}

fn load_cell(place: vec2<i32>) -> Cell {
    let columns = plane_columns(place.x >> 2u);
    var gas = load_planes(old_cells, columns, place.y);
    var dye = mat4x3<f32>();
    if brush.has_dye != 0u {
        dye = load_planes(old_dye, columns, place.y);
    }
    let lane = place.x & 3;
    return Cell(gas[lane].x, gas[lane].yz, dye[lane]);
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let mask_size = vec2<i32>(textureDimensions(mask));
    let texel = vec2(brush.corner.x >> 2u, brush.corner.y) + vec2<i32>(id.xy);
    let first = vec2(4 * texel.x, texel.y) - brush.corner;
    if any(first >= mask_size) {
        return;
    }
    let columns = plane_columns(texel.x);
    var gas = load_planes(old_cells, columns, texel.y);
    var dye = mat4x3<f32>();
    var kinds = vec4(0u);
    if brush.has_dye != 0u {
        dye = load_planes(old_dye, columns, texel.y);
    }
    if brush.has_fixtures != 0u {
        kinds = textureLoad(marks, texel, 0) & vec4(FIXTURE);
    }
    for (var lane = 0; lane < 4; lane++) {
        var cell = Cell(gas[lane].x, gas[lane].yz, dye[lane]);
        let x = first.x + lane;
        if x >= 0 && x < mask_size.x {
            cell = painted(cell, textureLoad(mask, vec2(x, first.y), 0));
        }
        // Obstacles stay empty, and an empty cell is all zero.
        if cell.density == 0.0 || kinds[lane] == OBSTACLE {
            cell = Cell();
        }
        gas[lane] = vec3(cell.density, cell.velocity);
        dye[lane] = cell.dye;
    }
    var gas_planes = transpose(gas);
    var dye_planes = transpose(dye);
    for (var plane = 0; plane < 3; plane++) {
        textureStore(new_cells, vec2(columns[plane], texel.y), gas_planes[plane]);
        if brush.has_dye != 0u {
            textureStore(new_dye, vec2(columns[plane], texel.y), dye_planes[plane]);
        }
    }
}
