// The least that draws textured squares: an instance is a rectangle in clip space.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @location(0) rect: vec4f) -> Varyings {
    let uv = vec2(f32(index & 1u), f32(index >> 1u));
    return Varyings(vec4(rect.xy + rect.zw * uv, 0.0, 1.0), uv);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    return textureSample(image, image_sampler, in.uv);
}
