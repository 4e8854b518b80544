// The yardstick for bandwidth: a copy, in the way that the grids are read and written.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var copy: texture_storage_2d<rgba32float, write>;

const ROWS = 16u;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    for (var y = id.y * ROWS; y < (id.y + 1u) * ROWS; y++) {
        textureStore(copy, vec2(id.x, y), textureLoad(source, vec2(id.x, y), 0));
    }
}
