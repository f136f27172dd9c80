// Meshes as a light sees them. What is solid goes into the depth map.
//
// For the SUN, a PARTIAL pass puts the rest into a second map that keeps the least light let through and the least depth.
// A lamp has no such map: what is partly solid covers that share of its texels.

#include view.wgsl
#include vertex.wgsl
#if COLOR
#include material.wgsl
#endif

var<immediate> world_to_map: mat4x4f;

struct Varyings {
    @builtin(position) position: vec4f,
#if COLOR
    @location(0) alpha: f32,
#endif
#if MAPS
    @location(1) uvs: vec4f,
#endif
#if USER_SURFACE
    @location(2) place: vec3f,
    @location(3) normal: vec3f,
    @location(4) color: vec3f,
#endif
}

@vertex
fn vertex_main(in: VertexInput) -> Varyings {
    let vertex = world_vertex(in);
    var out: Varyings;
    out.position = world_to_map * vec4(vertex.position, 1.0);
#if SUN
    // What lies between the map and the sun is flattened onto the map, and so still casts.
    out.position.z = max(out.position.z, 0.0);
#endif
#if COLOR
    out.alpha = vertex.color.a;
#endif
#if MAPS
    out.uvs = vertex.uvs;
#endif
#if USER_SURFACE
    out.place = vertex.position;
    out.normal = vertex.normal;
    out.color = vertex.color.rgb;
#endif
    return out;
}

#if COLOR
// From this opacity on, a surface casts like a solid one.
const SOLID = 0.98;

fn opacity_of(in: Varyings) -> f32 {
#if USER_SURFACE
    let at = Vertex(in.place, direction(in.normal), vec4(0.0), in.uvs, vec4(in.color, in.alpha));
    return with_user_surface(surface_at(in.position.xy, at, 1.0), at).alpha;
#else
#if MAPS
    return base_color(in.position.xy, in.uvs, vec4(in.alpha)).a;
#else
    return base_color(in.position.xy, vec4(0.0), vec4(in.alpha)).a;
#endif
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
#if SUN
    let least = SOLID;
#else
    let least = dither(vec2u(in.position.xy));
#endif
    if opacity_of(in) < least {
        discard;
    }
}
#endif
#endif
