// What fills and post effects share.

struct Pixel {
    uv: vec2f,
    position: vec2f,
    size: vec2f,
    color: vec4f,
}

// 2D works in sRGB-encoded values.
fn decoded_color(encoded: vec3f) -> vec3f {
    return encoded;
}

fn mapped_point(rows: array<vec4f, 2>, point: vec2f) -> vec2f {
    return vec2(dot(rows[0].xy, point) + rows[0].z, dot(rows[1].xy, point) + rows[1].z);
}

fn pixel_of_quad(quad_uv: vec2f, color: vec4f) -> Pixel {
    let uv = mapped_point(shader_inputs.to_box, quad_uv);
    return Pixel(uv, uv * shader_inputs.size, shader_inputs.size, color);
}

fn premultiplied_color(color: vec4f) -> vec4f {
    let within = saturate(color);
    return vec4(within.rgb * within.a, within.a);
}
