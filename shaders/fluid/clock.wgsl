// Divides each step into substeps that are short enough for the fastest wave: the CFL condition.
//
// The CPU cannot know how many that will be, so it queues as many as the limits on speed could call for.
// All but the first are indirect dispatches, and each sweep writes the size of the next: the whole grid
// while time is left, and then nothing. Speeds are compared as integers, so the choice is repeatable.
//
// Every thread of a sweep reads the same part of the clock, and one of them writes the other part.

const COURANT_NUMBER = 0.85;
// More than any settings can call for.
const MOST_SUBSTEPS = 128u;
const TICKS_PER_CELL = 256.0;

struct Substep {
    // Its share of the step, and the share that is left after it.
    share: f32,
    remaining: f32,
    number: u32,
    // Which of `fastest` it records its speeds in.
    turn: u32,
    // That of the emitters' tone at the start of the step. A whole turn is 2^32.
    phase: u32,
}

struct Clock {
    finished: Substep,
    current: Substep,
    // How far the fastest wave would go in a whole step.
    fastest: array<atomic<u32>, 2>,
}

struct Sweep {
    // Those of the sweep that comes next.
    next_workgroups: vec2<u32>,
    // Above 0 only when a long step goes in bands.
    first_workgroup: vec2<u32>,
    is_vertical: u32,
    is_second: u32,
    // 0 for a dispatch that is to do nothing if the step is already over.
    may_begin_step: u32,
    most_substeps: u32,
    time_scale: f32,
    // In cells a step: what counts as the fastest wave at least, and what diffusion and forces add to it.
    least_travel: f32,
    added_travel: f32,
    // 0 if the emitters are steady.
    phase_per_step: u32,
}

// Much of the kernel branches on this. As a uniform, Mesa's software Vulkan would compile it in, for every dispatch.
@group(0) @binding(14) var<storage, read> sweep: Sweep;
@group(0) @binding(15) var<storage, read_write> clock: Clock;

fn note_wave_speed(speed: f32, turn: u32) {
    let ticks = u32(ceil(speed * (sweep.time_scale * TICKS_PER_CELL)));
    // Nearly every thread finds a speed as high already there, and is spared the write.
    if ticks > atomicLoad(&clock.fastest[turn]) {
        atomicMax(&clock.fastest[turn], ticks);
    }
}

// Shares out what is left of the step equally among the substeps that it needs.
fn substep_after(finished: Substep) -> Substep {
    let begins_step = finished.remaining == 0.0;
    if begins_step && sweep.may_begin_step == 0u {
        return Substep();
    }
    let remaining = select(finished.remaining, 1.0, begins_step);
    let number = select(finished.number + 1u, 0u, begins_step);
    let fastest = f32(atomicLoad(&clock.fastest[finished.turn])) / TICKS_PER_CELL;
    let travel = remaining * (max(fastest, sweep.least_travel) + sweep.added_travel);
    let count = clamp(ceil(travel / COURANT_NUMBER), 1.0, f32(sweep.most_substeps - number));
    let share = select(remaining / count, remaining, count == 1.0);
    let phase = finished.phase + select(0u, sweep.phase_per_step, begins_step);
    return Substep(share, remaining - share, number, 1u - finished.turn, phase);
}

// Its share is 0 if there is nothing to do.
fn this_substep() -> Substep {
    if sweep.is_second != 0u {
        return clock.current;
    }
    return substep_after(clock.finished);
}

// What the emitters' velocities are multiplied by.
fn tone_at(substep: Substep) -> f32 {
    let turns = (f32(substep.phase) + (1.0 - substep.remaining) * f32(sweep.phase_per_step)) / 4294967296.0;
    return select(sin(radians(360.0 * (turns - round(turns)))), 1.0, sweep.phase_per_step == 0u);
}
