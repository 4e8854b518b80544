// Gives each thread a strip of one column, in a dispatch over the whole grid.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::cells::world;
import package::powder::tiles::{is_stirred, wake_between};

// News of a change travels at most 12 cells before it stirs another: 5 by a move, 1 by a swap, 1 to the
// equations, 4 by relaxation and 1 to the velocities. Coarser levels wake tiles by themselves.
const WAKING_REACH = 15;

// The column and the first row. Workgroups are numbered upward first, so that an adapter which deals them
// out in runs gives each processor some of the ground and some of the sky.
fn strip_start(workgroup: vec2<u32>, thread: vec2<u32>) -> vec2<i32> {
    return vec2<i32>(workgroup.yx * vec2(WORKGROUP_WIDTH, WORKGROUP_HEIGHT) + thread) * vec2(1, STRIP_ROWS);
}

// The row above the last of a strip that lies in the grid.
fn strip_end(first: vec2<i32>) -> i32 {
    return min(first.y + STRIP_ROWS, world.size.y);
}

// For a strip that begins at `first`, and may reach one cell further down and to the left.
fn wake_if_strip_is_stirred(first: vec2<i32>) {
    if is_stirred {
        wake_between(first - 1 - WAKING_REACH, first + vec2(0, STRIP_ROWS) + WAKING_REACH);
    }
}
