// Reads single cells in either layout, for the kernels that look at the gas and do not step it.

import super::edges::{as_folded, fold_x, fold_y};
import super::grid::{Cell, DYE, FIXTURES, cell_in, is_obstacle, load_cells, load_mark, old_cells, old_dye};

override PACKED = false;

// `place` must be inside the grid. An obstacle reads as a vacuum.
fn sample_cell(place: vec2<i32>) -> Cell {
    if !PACKED {
        return cell_in(load_cells(place.x >> 2u, place.y), place.x);
    }
    var cell = Cell();
    if FIXTURES {
        cell.mark = load_mark(place);
    }
    if DYE {
        cell.dye = textureLoad(old_dye, place, 0).rgb;
    }
    let texel = select(textureLoad(old_cells, place, 0), vec4(0.0, 0.0, 0.0, 1.0), is_obstacle(cell));
    cell.density = texel.x;
    cell.velocity = texel.yz;
    cell.temperature = texel.w;
    return cell;
}

// At any place, as `edges.wgsl` carries the grid on.
fn sample_at(place: vec2<i32>) -> Cell {
    let x = fold_x(place.x);
    let y = fold_y(place.y);
    var cell = as_folded(sample_cell(vec2(x.index, y.index)), x);
    cell.density *= y.present;
    cell.velocity.y *= y.sign;
    return cell;
}

// Bilinear between the cells' centres.
fn velocity_at(point: vec2<f32>) -> vec2<f32> {
    let low = vec2<i32>(floor(point - 0.5));
    let part = fract(point - 0.5);
    let bottom = mix(sample_at(low).velocity, sample_at(low + vec2(1, 0)).velocity, part.x);
    let top = mix(sample_at(low + vec2(0, 1)).velocity, sample_at(low + vec2(1, 1)).velocity, part.x);
    return mix(bottom, top, part.y);
}
