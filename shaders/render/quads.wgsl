// Every picture is made of these quads.

import super::forms::{RECT, TRIANGLE};

struct Projection {
    centre: vec2<f32>,
    clip_per_unit: vec2<f32>,
    units_per_pixel: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> projection: Projection;
@group(0) @binding(1) var cells: texture_2d<f32>;
@group(0) @binding(2) var cell_sampler: sampler;
@group(0) @binding(3) var halo: texture_2d<f32>;
@group(0) @binding(4) var halo_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // Texture coordinates, or pixels from a capsule's middle.
    @location(0) local: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    // A capsule's half length, outer and inner radius, in pixels.
    @location(2) @interpolate(flat) capsule: vec3<f32>,
}

@vertex
fn corner(
    @builtin(vertex_index) index: u32,
    @location(0) a: vec2<f32>,
    @location(1) b: vec2<f32>,
    @location(2) c: vec2<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) form: u32,
) -> Corner {
    let high = vec2((index & 1u) != 0u, index >= 2u);
    var world = select(a, b, high);
    var local = vec2<f32>(high);
    var capsule = vec3(0.0, 1e6, -1.0);
    if form == TRIANGLE {
        world = select(select(a, b, high.x), c, high.y);
        local = vec2(0.0);
    } else if form != RECT {
        let span = distance(a, b);
        let along = select(vec2(1.0, 0.0), (b - a) / max(span, 1e-20), span > 0.0);
        capsule = vec3(span / 2.0, c) / projection.units_per_pixel;
        capsule.z = select(-1.0, capsule.z, c.y > 0.0);
        let half_size = vec2(capsule.x, 0.0) + capsule.y + 0.5;
        local = select(-half_size, half_size, high);
        world = (a + b) / 2.0 + (local.x * along + local.y * vec2(-along.y, along.x)) * projection.units_per_pixel;
    }
    return Corner(vec4((world - projection.centre) * projection.clip_per_unit, 0.0, 1.0), local, colour, capsule);
}

@fragment
fn shape(in: Corner) -> @location(0) vec4<f32> {
    let from_segment = length(vec2(max(abs(in.local.x) - in.capsule.x, 0.0), in.local.y));
    let coverage = saturate(min(in.capsule.y - from_segment, from_segment - in.capsule.z) + 0.5);
    return vec4(in.colour.rgb, in.colour.a * coverage);
}

@fragment
fn overlay(in: Corner) -> @location(0) vec4<f32> {
    return textureSample(cells, cell_sampler, in.local);
}

// A grid is opaque: its own alpha is how much it glows.
@fragment
fn grid(in: Corner) -> @location(0) vec4<f32> {
    return vec4(textureSample(cells, cell_sampler, in.local).rgb, 1.0);
}

// The halo goes over the cells by a "screen" blend, as brightly as the quad's alpha says. Doing both
// here saves a second pass over the pixels.
@fragment
fn glowing_grid(in: Corner) -> @location(0) vec4<f32> {
    let light = textureSample(halo, halo_sampler, in.local).rgb * in.colour.a;
    return vec4(light + (1.0 - light) * textureSample(cells, cell_sampler, in.local).rgb, 1.0);
}
