// Meshes as the sun sees them. What is solid goes into the depth map. With PARTIAL, the rest goes into a second map
// that keeps the least light let through and the least depth.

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
// From this opacity on, a surface casts like a solid one.
const SOLID = 0.98;

fn opacity_of(in: Varyings) -> f32 {
#if TEXTURE
    let filtered = texel(in.uv).a;
    if surface.blend == OPAQUE {
        return cutout_coverage(in.position.xy, in.uv, filtered, in.alpha);
    }
    return filtered * in.alpha;
#else
    return select(in.alpha, step(surface.cutoff, in.alpha), surface.blend == OPAQUE);
#endif
}

#if PARTIAL
@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let opacity = opacity_of(in);
    // Half floats are finest round zero. The bias covers their rounding, and the slope within a texel.
    let depth = in.position.z - 0.5 + fwidth(in.position.z) + 1.0 / 2048.0;
    if opacity >= SOLID || opacity < 1.0 / 512.0 {
        discard;
    }
    return vec4(1.0 - opacity, depth, 0.0, 0.0);
}
#else
@fragment
fn fragment_main(in: Varyings) {
    if opacity_of(in) < SOLID {
        discard;
    }
}
#endif
#endif
