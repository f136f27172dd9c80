// The least that draws textured squares: an instance is the pixel of its top left corner.

// As in sprites.rs, which compares the two sides' pictures.
const SCREEN = vec2(1280.0, 720.0);
const SIDE = 8.0;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @location(0) place: vec2f) -> Varyings {
    let uv = vec2(f32(index & 1u), f32(index >> 1u));
    return Varyings(vec4((place + SIDE * uv) * 2.0 / SCREEN - 1.0, 0.0, 1.0), uv);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    return textureSample(image, image_sampler, in.uv);
}
