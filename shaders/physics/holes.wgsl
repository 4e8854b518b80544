// Gaps. One that opens inside matter is a hole, which passes pressure on while it is squeezed shut. One that
// reaches the open air is air.

import package::powder::bits::{AIR, HOLE};
import super::faces::{MOST_SUCTION, Site};
import super::particle::{encode, has_flag, hole_like};
import super::substance::{EMPTY, GRAIN, LIQUID};

// Under more tension than this, air does not get into a hole. That keeps a siphon primed.
const SEALING_SUCTION = 16384;
// Under less pressure than this, trapped air stays air. Otherwise a sealed vessel could never have any.
const TRAPPING_PRESSURE = 8192;

const FLOWING_PHASES = (1u << GRAIN) | (1u << LIQUID);

struct Surroundings {
    // A bit for the phase of each of the four neighbours that is not a hole.
    phases: u32,
    // How many of them flow, holes included, and the last of those.
    flowing: u32,
    sample: vec4<u32>,
    sample_pressure: i32,
}

fn can_flow(site: Site) -> bool {
    return ((FLOWING_PHASES >> site.substance.phase) & 1u) != 0u;
}

fn with_neighbour(surroundings: Surroundings, neighbour: Site) -> Surroundings {
    return Surroundings(
        surroundings.phases | select(1u << neighbour.substance.phase, 0u, has_flag(neighbour.particle, HOLE)),
        surroundings.flowing + u32(can_flow(neighbour)),
        select(surroundings.sample, encode(neighbour.particle), can_flow(neighbour)),
        select(surroundings.sample_pressure, neighbour.pressure, can_flow(neighbour)),
    );
}

// `texel`, which is what `site` has become, once holes have been opened to the air and trapped air made holes.
fn with_holes_updated(texel: vec4<u32>, site: Site, surroundings: Surroundings) -> vec4<u32> {
    let touches_air = (surroundings.phases & (1u << EMPTY)) != 0u;
    let touches_particle = (surroundings.phases & FLOWING_PHASES) != 0u;
    let lets_air_in = touches_air & (site.pressure > -SEALING_SUCTION);
    let cavitates = site.pressure < -MOST_SUCTION * 7 / 8;
    // No suction closes a wide gap among grains.
    let is_inside_matter = select(surroundings.flowing > 0u, touches_particle, site.substance.phase == GRAIN);
    let opens = has_flag(site.particle, HOLE) & (lets_air_in | cavitates | !can_flow(site) | !is_inside_matter);
    let is_enclosed = !touches_air & (surroundings.flowing > 2u);
    let is_trapped = (site.substance.phase == EMPTY) & is_enclosed & (surroundings.sample_pressure > TRAPPING_PRESSURE);
    return select(select(texel, vec4(AIR), opens), hole_like(surroundings.sample), is_trapped);
}
