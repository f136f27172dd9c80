fn shade_quad(quad_uv: vec2f) -> vec4f {
    return premultiplied_color(fill(pixel_of_quad(quad_uv, vec4(1.0))));
}
