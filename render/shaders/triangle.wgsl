// Paths and 2D meshes.

#include flat.wgsl

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
#if TEXTURE
    @location(1) uv: vec2f,
#endif
}

@vertex
fn vertex_main(
    @location(0) position: vec2f,
#if TEXTURE
    @location(1) uv: vec2f,
#endif
    @location(2) color: vec4f,
) -> Varyings {
    var out: Varyings;
    out.position = clip_position(position);
    out.color = color;
#if TEXTURE
    out.uv = uv;
#endif
    return out;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
#if TEXTURE
    color *= texel(in.uv, constants.texture_mode);
#endif
#if CLIP
    color *= clip_coverage(in.position.xy, constants.clip);
#endif
    return color;
}
