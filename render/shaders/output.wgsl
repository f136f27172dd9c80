// Copies the screen's texture, pixel for pixel, to an image of any format.

@group(0) @binding(0) var screen: texture_2d<f32>;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(f32(index & 1u) * 2.0 - 1.0, f32(index >> 1u) * 2.0 - 1.0, 0.0, 1.0);
}

fn to_linear(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    let last = textureDimensions(screen) - 1u;
    // A window that has just grown shows its edge stretched, which flickers less than black.
    var color = textureLoad(screen, min(pixel, last), 0);
#if OVER
    color = select(color, vec4(0.0), any(pixel > last));
#if LINEAR
    // The image blends in linear light, so alpha is taken out before decoding. Additive light has no alpha.
    let weight = max(max(color.a, max(color.r, max(color.g, color.b))), 1e-6);
    color = vec4(to_linear(color.rgb / weight) * weight, color.a);
#endif
#else
#if LINEAR
    color = vec4(to_linear(color.rgb), color.a);
#endif
#endif
    return color;
}
