// Meshes as the sun sees them.

#include space.wgsl

struct Varyings {
    @builtin(position) position: vec4f,
#if MASK
    @location(0) alpha: f32,
#endif
#if TEXTURE
    @location(1) uv: vec2f,
#endif
}

@vertex
fn vertex_main(
    @location(0) position: vec3f,
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
#if MASK
    @location(3) color: vec4f,
    @location(7) tint: vec4f,
#endif
#if TEXTURE
    @location(2) uv: vec2f,
#endif
) -> Varyings {
    var out: Varyings;
    let mapped = scene.world_to_shadow * vec4(vec4(position, 1.0) * mat3x4(row_x, row_y, row_z), 1.0);
    // What lies between the map and the sun is flattened onto the map, and so still casts.
    out.position = vec4(mapped.xy, max(mapped.z, 0.0), 1.0);
#if MASK
    out.alpha = color.a * tint.a * surface.color.a;
#endif
#if TEXTURE
    out.uv = uv * surface.uv_scale + surface.uv_offset;
#endif
    return out;
}

#if MASK
@fragment
fn fragment_main(in: Varyings) {
    var alpha = in.alpha;
#if TEXTURE
    alpha *= texel(in.uv).a;
#endif
    if alpha < surface.cutoff {
        discard;
    }
}
#endif
