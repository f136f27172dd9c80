var picture_texture: texture_2d<f32>;

fn picture_texel(uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(picture_texture));
    let within = clamp(uv, shader_inputs.limits.xy, shader_inputs.limits.zw);
    let at = select(within, (floor(within * size) + 0.5) / size, shader_inputs.is_pixelated > 0.5);
    return straight_color(textureSampleLevel(picture_texture, clamped_sampler, at, 0.0));
}

fn picture(uv: vec2f) -> vec4f {
    return picture_texel(mapped_point(shader_inputs.from_box, uv));
}

fn shade_quad(quad_uv: vec2f) -> vec4f {
    return premultiplied_color(effect(pixel_of_quad(quad_uv, picture_texel(quad_uv))));
}
