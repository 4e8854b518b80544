// Uses WGSL's builtins, types and address spaces, to show that the stand-in for `metal_stdlib` has them.
// Every argument comes from a parameter or a buffer, so that naga cannot work out a result in advance.

struct Settings {
    direction: vec3<f32>,
    scale: f32,
    transform: mat4x4<f32>,
    corners: array<vec4<i32>, 4>,
}

struct Tally {
    signed: atomic<i32>,
    counts: array<atomic<u32>>,
}

const ORIGIN = vec2(1, 2);
const WEIGHTS = array(0.25, 0.5, 0.25);

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> tally: Tally;
@group(0) @binding(2) var<storage, read_write> results: array<Settings>;
@group(0) @binding(3) var colours: texture_2d<f32>;
@group(0) @binding(4) var layers: texture_2d_array<f32>;
@group(0) @binding(5) var volume: texture_3d<i32>;
@group(0) @binding(6) var row: texture_1d<u32>;
@group(0) @binding(7) var written: texture_storage_2d<rgba32float, write>;
@group(0) @binding(8) var updated: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(9) var written_layers: texture_storage_2d_array<rgba8unorm, write>;
@group(0) @binding(10) var smoothly: sampler;

var<workgroup> tile: array<array<vec2<f32>, 8>, 8>;
var<workgroup> shared_counts: array<atomic<u32>, 4>;
var<workgroup> flag: u32;
var<private> seen = vec2(false);

fn scalars(x: f32, n: i32) -> f32 {
    let angles = sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, 1.0) + degrees(radians(x));
    let hyperbolic = sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x) + atanh(x);
    let powers = exp(x) + exp2(x) + log(x) + log2(x) + pow(x, 2.0) + sqrt(x) + inverseSqrt(x) + ldexp(x, n);
    let rounded = ceil(x) + floor(x) + round(x) + trunc(x) + fract(x) + x % 2.0 + quantizeToF16(x);
    let parts = modf(x).whole + frexp(x).fract + sign(x) + abs(x) + length(x) + distance(x, 1.0);
    let blends = saturate(x) + fma(x, x, x) + mix(x, 1.0, x) + step(x, 1.0) + smoothstep(0.0, 1.0, x);
    return clamp(angles + hyperbolic, min(powers, rounded), max(parts, blends)) + WEIGHTS[n];
}

fn vectors(v: vec3<f32>, n: vec3<i32>) -> vec3<f32> {
    let geometry = cross(v, v.zyx) + normalize(v) + reflect(v, v) + refract(v, v, 0.5) + faceForward(v, v, v);
    let lengths = dot(v, v) + length(v.xy) + distance(v.xxyy, vec4(v, 1.0));
    let parts = modf(v).fract + frexp(v).fract + ldexp(v, n) + v % v + quantizeToF16(v) + degrees(v);
    let blends = mix(v, geometry, 0.5) + mix(v, parts, v) + select(v, -v, v < parts) + select(v, -v, v.x < 0.0);
    return blends * lengths + 2.0 / vec3<f32>(n) + vec3<f32>(vec3<u32>(v)) + bitcast<vec3<f32>>(n);
}

fn integers(n: i32, u: u32) -> u32 {
    let signed = abs(n) + sign(n) + n / n + n % n - n * n + (-n >> u) + firstLeadingBit(n) + clamp(n, 0, 9);
    let counts = countOneBits(u) + countLeadingZeros(u) + countTrailingZeros(u) + firstTrailingBit(u);
    let bits = reverseBits(u) ^ extractBits(u, u, 3u) ^ insertBits(u, u, u, 3u) ^ ~firstLeadingBit(u);
    return u32(signed) + counts / u + (bits << u) % u + u32(n > 0);
}

fn integer_vectors(n: vec2<i32>, u: vec2<u32>) -> vec2<u32> {
    let signed = abs(n) + sign(n) + n / n + n % 3 - n * ORIGIN + (-n >> u) + firstLeadingBit(n) + dot(n, n);
    let counts = countOneBits(u) + countLeadingZeros(u) + firstTrailingBit(u) + firstLeadingBit(u);
    let bits = reverseBits(u) ^ extractBits(u, u.x, 3u) ^ insertBits(u, u, u.y, 3u) ^ ~u;
    seen = (seen | (n > signed)) & !(u == bits);
    return vec2<u32>(signed) + counts / u + (bits << u) % u + vec2<u32>(seen) + u32(all(seen) || any(seen));
}

fn packing(v: vec4<f32>, u: u32) -> u32 {
    let fours = unpack4x8unorm(u) + unpack4x8snorm(u) + v;
    let twos = unpack2x16unorm(u) + unpack2x16snorm(u) + unpack2x16float(u);
    let of_floats = pack4x8unorm(fours) + pack4x8snorm(fours) + pack2x16unorm(twos) + pack2x16snorm(twos);
    let of_signed = pack4xI8(unpack4xI8(u)) + pack4xI8Clamp(unpack4xI8(u)) + u32(dot4I8Packed(u, 1u));
    let of_unsigned = pack4xU8(unpack4xU8(u)) + pack4xU8Clamp(unpack4xU8(u)) + dot4U8Packed(u + 1, 2u);
    return of_floats + pack2x16float(twos) + of_signed + of_unsigned;
}

fn matrices(v: vec2<f32>, n: i32) -> vec2<f32> {
    var square = mat2x2(v, v.yx);
    square[n][n] = determinant(settings.transform);
    let tall = mat2x3(settings.direction, settings.direction * settings.scale);
    let product = transpose(tall) * tall + 2.0 * square - square * 0.5 + mat2x2<f32>();
    return product * v + v * product + product[n] + (settings.transform * v.xyxy).zw;
}

fn atomics(n: i32, u: u32) -> u32 {
    atomicStore(&tally.signed, atomicMin(&tally.signed, n) + atomicMax(&tally.signed, n));
    let sums = atomicAdd(&tally.counts[u], 1u) + atomicSub(&shared_counts[u], 1u);
    let bits = atomicAnd(&tally.counts[0], u) + atomicOr(&tally.counts[1], u) + atomicXor(&tally.counts[2], u);
    let swap = atomicCompareExchangeWeak(&shared_counts[0], sums, atomicExchange(&tally.counts[3], bits));
    return select(atomicLoad(&shared_counts[1]), swap.old_value, swap.exchanged) + arrayLength(&tally.counts);
}

fn textures(place: vec2<i32>, n: i32) {
    let size = textureDimensions(colours, n) + textureDimensions(volume).xy + textureDimensions(written);
    let counts = textureNumLevels(colours) + textureNumLayers(layers) + textureDimensions(row);
    let texel = textureLoad(colours, place, n) + textureLoad(layers, size, n, 0);
    let integers = vec4<u32>(textureLoad(volume, place.xyx, 0)) + textureLoad(row, n, 0);
    textureStore(written, place, texel);
    textureStore(written_layers, size, n, texel);
    textureStore(updated, place, textureLoad(updated, place) + integers + counts);
}

fn double(value: ptr<function, vec2<f32>>) {
    *value *= 2.0;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(local_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let n = settings.corners[id.x][id.y];
    var pair = matrices(tile[id.x][id.y], n);
    for (var round = 0; round < n; round++) {
        switch round {
            case 0, 1: { double(&pair); }
            default: { pair[round] += scalars(pair.x, n); }
        }
    }
    tile[id.y][id.x] = pair;
    flag = integers(n, id.x) + integer_vectors(vec2(n), workgroups.xy).x + packing(pair.xyxy, id.x) + atomics(n, id.y);
    workgroupBarrier();
    storageBarrier();
    textureBarrier();
    textures(vec2<i32>(pair), i32(workgroupUniformLoad(&flag)));
    results[n] = Settings(settings.direction, pair.x, settings.transform, settings.corners);
    results[n].direction = vectors(results[0].direction, vec3(n));
    results[n].direction *= pair.x * settings.direction - settings.direction / -settings.direction.zyx;
    results[n].direction.y += results[1].direction[n];
}

@vertex
fn corner(@builtin(instance_index) instance: u32, @location(0) place: vec2<f32>) -> @builtin(position) vec4<f32> {
    return vec4(place, f32(instance), 1.0);
}

@fragment
fn fill(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = pixel.xy;
    let plain = textureSample(colours, smoothly, at, ORIGIN) + textureSample(layers, smoothly, at, 1);
    let levels = textureSampleLevel(colours, smoothly, at, 0.0) + textureSampleBias(colours, smoothly, at, 1.0);
    let sloped = textureSampleGrad(colours, smoothly, at, dpdx(at), dpdy(at)) * fwidth(at.x);
    if plain.a == 0.0 {
        discard;
    }
    return plain + levels + sloped + textureGather(1, colours, smoothly, at);
}
