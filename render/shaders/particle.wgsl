// Squares that face the eye.

#include view.wgsl

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // Fogged and premultiplied.
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) centre: vec3f,
    @location(1) size: f32,
    @location(2) color: vec4f,
    @location(3) rotation: f32,
) -> Varyings {
    var out: Varyings;
    out.uv = vec2(f32(index & 1u), f32(index >> 1u));
    let corner = vec2(out.uv.x - 0.5, 0.5 - out.uv.y) * size;
    let turned = corner * cos(rotation) + vec2(-corner.y, corner.x) * sin(rotation);
    out.position = view.world_to_clip * vec4(centre + view.right.xyz * turned.x + view.up.xyz * turned.y, 1.0);
    out.color = finish_unlit(color.rgb, color.a, centre);
    return out;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
#if COLOR_MAP
    let texel = straight_linear(textureSample(image, image_sampler, in.uv));
    return in.color * vec4(texel.rgb, 1.0) * texel.a;
#else
    // Squared, so that its rim looks soft in linear light.
    let falloff = 1.0 - smoothstep(0.15, 0.5, distance(in.uv, vec2(0.5)));
    return in.color * (falloff * falloff);
#endif
}
