// Diffusion and viscosity under the classic rule: what a cell exchanges with the four beside it.

import super::grid::{Cell, grid, is_obstacle};

// What a cell gains, beyond what its own velocity and dye would give to its change in mass.
struct Gains {
    // How much denser its neighbours are in all. It gains the share `grid.diffusion` of this.
    excess: f32,
    momentum: vec2<f32>,
    dye: vec3<f32>,
}

// Each flux is a central difference. Gas that diffuses in brings its own velocity and dye, and the lighter
// cell sets how much is mixed, which keeps a vacuum stable. An obstacle is at rest, and takes no gas.
fn with_exchange(gains: Gains, cell: Cell, other: Cell) -> Gains {
    let is_open = !is_obstacle(cell) & !is_obstacle(other);
    let excess = select(0.0, other.density - cell.density, is_open);
    let lighter = min(cell.density, other.density);
    let arriving = max(grid.diffusion * excess, 0.0);
    return Gains(
        gains.excess + excess,
        gains.momentum + (arriving + grid.viscosity * select(cell.density, lighter, is_open)) * (other.velocity - cell.velocity),
        gains.dye + (arriving + grid.diffusion * lighter) * (other.dye - cell.dye),
    );
}
