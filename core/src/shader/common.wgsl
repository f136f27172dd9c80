// What every user's shader can call.

struct ShaderInputs {
    // The rows of two affine maps, between a quad's texture coordinates and 0 to 1 across the box.
    to_box: array<vec4f, 2>,
    from_box: array<vec4f, 2>,
    limits: vec4f,
    size: vec2f,
    time: f32,
    is_pixelated: f32,
}
var<uniform> shader_inputs: ShaderInputs;
var clamped_sampler: sampler;
var tiled_sampler: sampler;
var nearest_sampler: sampler;

fn time() -> f32 {
    return shader_inputs.time;
}

// Textures are premultiplied. Added light has no alpha, and is given as much as it needs to keep its colour.
fn straight_color(texel: vec4f) -> vec4f {
    let alpha = max(max(texel.a, texel.r), max(texel.g, texel.b));
    return vec4(decoded_color(texel.rgb / max(alpha, 1e-6)), alpha);
}

fn sample(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return straight_color(textureSample(image, clamped_sampler, uv));
}

fn sample_tiled(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return straight_color(textureSample(image, tiled_sampler, uv));
}

fn sample_nearest(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return straight_color(textureSampleLevel(image, nearest_sampler, uv, 0.0));
}

fn sample_level(image: texture_2d<f32>, uv: vec2f, level: f32) -> vec4f {
    return straight_color(textureSampleLevel(image, tiled_sampler, uv, level));
}

fn sample_data(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, clamped_sampler, uv, 0.0);
}
