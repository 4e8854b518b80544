// A halo, in two small passes: gather the light that a picture's alpha marks, then blur it.

override BLUR = false;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var halo: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= textureDimensions(halo)) {
        return;
    }
    let size = vec2<f32>(textureDimensions(picture));
    let block = size / vec2<f32>(textureDimensions(halo));
    let centre = (vec2<f32>(id.xy) + 0.5) * block;
    let reach = select(1, 3, BLUR);
    var light = vec4(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = vec2<f32>(vec2(x, y));
            let place = clamp(centre + offset * block * select(1.0 / 3.0, 1.0, BLUR), vec2(0.0), size - 1.0);
            let texel = textureLoad(picture, vec2<i32>(place), 0);
            light += vec4(texel.rgb * texel.a, 1.0) / select(1.0, 1.0 + 0.3 * dot(offset, offset), BLUR);
        }
    }
    textureStore(halo, id.xy, light / light.a);
}
