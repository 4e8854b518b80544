// Gaps. One that opens inside matter is a hole, which passes pressure on while it is squeezed shut. One that
// reaches the open air is air.

import package::powder::bits::AIR;
import super::faces::{MOST_SUCTION, Site};
import super::particle::{encode, hole_like};
import super::substance::{EMPTY, GRAIN, LIQUID};

// Under more tension than this, air does not get into a hole. That keeps a siphon primed.
const SEALING_SUCTION = 16384;
// Under less pressure than this, trapped air stays air. Otherwise a sealed vessel could never have any.
const TRAPPING_PRESSURE = 8192;

struct Surroundings {
    touches_air: bool,
    touches_particle: bool,
    // How many of the four neighbours flow, and the last of those.
    flowing: i32,
    sample: vec4<u32>,
    sample_pressure: i32,
}

fn can_flow(site: Site) -> bool {
    return (site.substance.phase == GRAIN) | (site.substance.phase == LIQUID);
}

fn with_neighbour(surroundings: Surroundings, neighbour: Site) -> Surroundings {
    let touches_air = surroundings.touches_air | (neighbour.substance.phase == EMPTY);
    let touches_particle = surroundings.touches_particle | (can_flow(neighbour) & !neighbour.particle.is_hole);
    let sample = select(surroundings.sample, encode(neighbour.particle), can_flow(neighbour));
    let sample_pressure = select(surroundings.sample_pressure, neighbour.pressure, can_flow(neighbour));
    return Surroundings(touches_air, touches_particle, surroundings.flowing + i32(can_flow(neighbour)), sample, sample_pressure);
}

// `texel`, which is what `site` has become, once holes have been opened to the air and trapped air made holes.
fn with_holes_updated(texel: vec4<u32>, site: Site, surroundings: Surroundings) -> vec4<u32> {
    let lets_air_in = surroundings.touches_air & (site.pressure > -SEALING_SUCTION);
    let cavitates = site.pressure < -MOST_SUCTION * 7 / 8;
    // No suction closes a wide gap among grains.
    let is_inside_matter = select(surroundings.flowing > 0, surroundings.touches_particle, site.substance.phase == GRAIN);
    let opens = site.particle.is_hole & (lets_air_in | cavitates | !can_flow(site) | !is_inside_matter);
    let is_enclosed = !surroundings.touches_air & (surroundings.flowing > 2);
    let is_trapped = (site.substance.phase == EMPTY) & is_enclosed & (surroundings.sample_pressure > TRAPPING_PRESSURE);
    return select(select(texel, vec4(AIR), opens), hole_like(surroundings.sample), is_trapped);
}
