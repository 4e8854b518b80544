// One sweep of the compressible Navier-Stokes equations along every row, or every column: a conservative
// finite-volume update, dimensionally split. A substep is two sweeps, and their order alternates, which
// makes the splitting second order (Strang).
//
// A thread marches along a strip of its line, so each cell is read, reconstructed and solved for once.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::gas::grid::{Cell, DYE, FIXTURES, grid, old_cells};
import package::gas::swirl::{SWIRL, confinement};
import super::clock::{Substep, note_wave_speed, sweep, this_substep, tone_at};
import super::confinement::{lines_beside, section_at};
import super::diffusion::diffusive_flux;
import super::hot_wire::record_wake;
import super::line::{Face, begin_line, is_solid, line, load_volume, place_of, turned};
import super::reconstruct::reconstruct;
import super::riemann::hllc_flux;
import super::schedule::schedule_next_sweep;
import super::state::{Flux, Gas, HAS_LONG_STRIPS, SOURCES, Volume, add_fluxes, copy_fluid, fluid, offset, wave_speed, within_limits};
import super::tunnel::{held_inflow, with_open_edges};
import super::update::{acceleration_of, updated, with_losses_and_emitter};
import super::walls::{face_between, wall_flux};

// The most of its mass that a cell gives up in a sweep, so that its density stays positive.
const MOST_MASS_LOST = 0.98;

// Down a column, a software adapter's cache holds only a short strip. So there a thread with a long one takes
// it in pieces of this length, from columns side by side.
const SHORT_STRIP = 16;

// What is the same for all the cells of a sweep.
struct Timing {
    dt: f32,
    tone: f32,
    begins_step: bool,
    steps_per_time: f32,
}

@group(0) @binding(5) var new_cells: texture_storage_2d<rgba32float, write>;
@group(0) @binding(6) var new_dye: texture_storage_2d<rgba32float, write>;

fn cell_at(position: i32) -> Volume {
    return with_open_edges(load_volume(position), position);
}

fn jump_across(face: Face) -> Gas {
    var jump = offset(face.high.gas, face.low.gas, -1.0);
    jump.dye = select(jump.dye, vec3(0.0), face.is_boundary);
    return jump;
}

// What a cell may lose through the face that it nears at `speed`. The shares of its two faces add up to 1,
// so neither needs to know the other's flux. Only gas at the edge of a vacuum comes to this limit.
fn mass_to_spare(gas: Gas, speed: f32, dt: f32) -> f32 {
    let diffused = select(0.0, 2.0 * dt * fluid().diffusion, SOURCES);
    return gas.density * (MOST_MASS_LOST - diffused) * saturate(0.5 + speed * dt);
}

// `low` and `high` are the values that were reconstructed on the two sides of the face below `position`.
fn flux_through(face: Face, low: Gas, high: Gas, position: i32, dt: f32) -> Flux {
    let most_mass = vec2(
        mass_to_spare(face.low.gas, face.low.gas.velocity.x, dt),
        mass_to_spare(face.high.gas, -face.high.gas.velocity.x, dt),
    );
    var flux: Flux;
    if is_solid(face.low) || is_solid(face.high) {
        flux = wall_flux(face, low, high, dt);
    } else {
        flux = hllc_flux(low, high, dt, most_mass);
        if line.is_along_tunnel && position == 0 {
            flux = held_inflow(flux, face.low, dt);
        }
    }
    if SOURCES {
        flux = add_fluxes(flux, diffusive_flux(face, dt));
    }
    return flux;
}

// An obstacle's texel holds the force on it: xy over this step, and zw over the one before. The two orders
// of sweeping err in opposite ways, so it is the mean of the two that is reported.
fn with_force(place: vec2<i32>, momentum: vec2<f32>, timing: Timing) -> vec4<f32> {
    var forces = textureLoad(old_cells, place, 0);
    if timing.begins_step {
        forces = vec4(0.0, 0.0, forces.xy);
    }
    return forces + vec4(turned(momentum) * timing.steps_per_time, 0.0, 0.0);
}

// Updates the cells from `first` up to `end`, and gives the fastest wave among them.
fn sweep_strip(first: i32, end: i32, timing: Timing) -> f32 {
    let dt = timing.dt;
    let beside = lines_beside();
    var fastest = 0.0;

    // All these are of the face behind the cell at `position`, or of the cell behind that.
    var face = face_between(cell_at(first - 2), cell_at(first - 1), first - 1);
    var face_gas = Gas();
    var earlier_flux = Flux();
    var half_vorticities = vec2(0.0);
    var earlier_vorticities = vec2(0.0);
    for (var position = first - 1; position <= end; position++) {
        let cell = face.high;
        let next_face = face_between(cell, cell_at(position + 1), position + 1);
        let faces = reconstruct(cell.gas, jump_across(face), jump_across(next_face), acceleration_of(cell.gas), dt);
        let flux = flux_through(face, face_gas, faces.low, position, dt);

        var behind = updated(face.low, earlier_flux, flux, dt);
        if SWIRL {
            let section = section_at(cell, position, beside);
            let vorticities = half_vorticities + section.behind;
            let corners = vec4(earlier_vorticities.x, vorticities.x, earlier_vorticities.y, vorticities.y);
            behind.velocity += turned(vec2(dt * fluid().swirl * confinement(corners).x, 0.0));
            half_vorticities = section.ahead;
            earlier_vorticities = vorticities;
        }
        behind = with_losses_and_emitter(behind, timing.tone, dt);

        if position > first {
            let place = place_of(position - 1);
            var texel = within_limits(vec4(behind.density, behind.velocity, behind.temperature));
            if FIXTURES && is_solid(face.low) {
                texel = with_force(place, earlier_flux.momentum - flux.momentum, timing);
                behind.dye = vec3(0.0);
            } else {
                fastest = max(fastest, wave_speed(texel));
            }
            textureStore(new_cells, place, texel);
            if DYE {
                textureStore(new_dye, place, vec4(behind.dye, 0.0));
            }
        }
        face = next_face;
        face_gas = faces.high;
        earlier_flux = flux;
    }
    return fastest;
}

fn timing_of(substep: Substep) -> Timing {
    let dt = substep.share * sweep.time_scale;
    let begins_step = substep.number == 0u && sweep.is_second == 0u;
    return Timing(dt, tone_at(substep), begins_step, 1.0 / sweep.time_scale);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    copy_fluid();
    let workgroup = vec2<i32>(id.xy + sweep.first_workgroup);
    let substep = this_substep();
    if all(workgroup == vec2(0)) && all(thread == vec3(0u)) {
        schedule_next_sweep(substep);
        if sweep.is_second == 0u {
            record_wake(substep.share);
        }
    }
    if substep.share == 0.0 {
        return;
    }
    let is_vertical = sweep.is_vertical != 0u;
    let lines_and_length = select(grid.size.yx, grid.size, is_vertical);
    let pieces = select(1, STRIP_ROWS / SHORT_STRIP, HAS_LONG_STRIPS && is_vertical);
    let strip_length = select(STRIP_ROWS, SHORT_STRIP, pieces > 1);
    let first = (workgroup.y * i32(WORKGROUP_HEIGHT) + i32(thread.y)) * strip_length;
    let end = min(first + strip_length, lines_and_length.y);
    let timing = timing_of(substep);
    let first_line = workgroup.x * pieces * i32(WORKGROUP_WIDTH) + i32(thread.x);
    let end_line = min(first_line + pieces * i32(WORKGROUP_WIDTH), lines_and_length.x);
    var fastest = 0.0;
    for (var number = first_line; number < end_line && first < end; number += i32(WORKGROUP_WIDTH)) {
        begin_line(is_vertical, number);
        fastest = max(fastest, sweep_strip(first, end, timing));
    }
    if sweep.is_second != 0u {
        note_wave_speed(fastest, substep.turn);
    }
}
