// What the passes share that compute each pixel of one image from others.

// What they mean is up to each pass.
struct Parameters {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}
var<immediate> parameters: Parameters;

#if MULTISAMPLED
@group(0) @binding(0) var source: texture_multisampled_2d<f32>;
#else
@group(0) @binding(0) var source: texture_2d<f32>;
#endif
@group(0) @binding(1) var second_source: texture_2d<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2(f32(index & 1u), f32(index >> 1u));
    return Varyings(vec4(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}
