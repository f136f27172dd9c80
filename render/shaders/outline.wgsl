// Paints the pixels that are near an outline's meshes. Those were drawn before, each outline's at a depth of its own.

#include overlay.wgsl

@group(1) @binding(0) var silhouettes: texture_depth_2d;

// Half of the step between two outlines' depths.
const SAME = 0.5 / 4096.0;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @location(0) rect: vec4f) -> @builtin(position) vec4f {
    return corner_of(rect, index);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    if textureLoad(silhouettes, pixel, 0) < overlay.value + SAME {
        discard;
    }
    // Each texel of the silhouette adds to the pixels within the width of it, and less to those just beyond, which
    // smooths the steps of a slanted edge.
    let reach = i32(ceil(overlay.width));
    let last = vec2i(overlay.pixels) - 1;
    var sum = 0.0;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let depth = textureLoad(silhouettes, clamp(pixel + vec2(x, y), vec2(0), last), 0);
            sum += f32(abs(depth - overlay.value) < SAME) * saturate(overlay.width + 1.0 - length(vec2f(vec2(x, y))));
        }
    }
    return finish_unlit(overlay.color.rgb, overlay.color.a * saturate(sum / sqrt(2.0 * overlay.width + 1.0)), view.eye.xyz);
}
