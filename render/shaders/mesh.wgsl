// Instanced meshes, as the eye sees them.

#include view.wgsl
#include vertex.wgsl
#include material.wgsl
#if LIT
#include lighting.wgsl
#endif

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) color: vec4f,
#if LIT || USER
    @location(2) normal: vec3f,
#endif
#if MAPS
    @location(3) uvs: vec4f,
#endif
#if TANGENTS
    @location(4) tangent: vec4f,
#endif
}

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) color: vec4f,
#if LIT || USER
    @location(2) normal: vec3f,
#endif
#if MAPS
    @location(3) uvs: vec4f,
#endif
#if TANGENTS
    @location(4) tangent: vec4f,
#endif
#if POINTS
    @location(5) point_size: f32,
#endif
}

@vertex
fn vertex_main(in: VertexInput) -> VertexOutput {
    let vertex = world_vertex(in);
    var out: VertexOutput;
    out.position = view.world_to_clip * vec4(vertex.position, 1.0);
    out.place = vertex.position;
    out.color = vertex.color;
#if LIT || USER
    out.normal = vertex.normal;
#endif
#if MAPS
    out.uvs = vertex.uvs;
#endif
#if TANGENTS
    out.tangent = vertex.tangent;
#endif
#if POINTS
    out.point_size = 1.0;
#endif
    return out;
}

struct Output {
    @location(0) color: vec4f,
#if SAMPLE_MASK
    // `compile.rs` makes this the sample mask.
    covered_samples: array<u32, 1>,
#endif
}

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) front: bool) -> Output {
    var at: Vertex;
    at.position = in.place;
    at.color = in.color;
#if LIT || USER
    at.normal = direction(in.normal);
#endif
#if MAPS
    at.uvs = in.uvs;
#endif
#if TANGENTS
    at.tangent = in.tangent;
#endif
#if FAR_SIDE_FIRST
    // Both sides are drawn as front faces, so the triangle's own normal must tell them apart.
    let side = select(-1.0, 1.0, dot(at.normal, cross(dpdy(in.place), dpdx(in.place))) >= 0.0);
#else
    let side = select(-1.0, 1.0, front);
#endif
    var surface = surface_at(in.position.xy, at, side);
#if USER_SURFACE
    surface = with_user_surface(surface, at);
#endif

    var out: Output;
#if LIT
    out.color = finish_lit(shade(surface, in.position.xy, in.place, at.normal * side), surface.alpha, in.place);
#else
    out.color = finish_unlit(surface.color, surface.alpha, in.place);
#endif
#if MASK
    // Coverage is rounded up or down by a fixed pattern, so that an area is covered by the right share on average.
#if SAMPLE_MASK
    let covered = u32(surface.alpha * 4.0 + dither(vec2u(in.position.xy)));
    out.covered_samples[0] = (1u << covered) - 1u;
#else
    let covered = u32(surface.alpha + dither(vec2u(in.position.xy)));
#endif
    if covered == 0u {
        discard;
    }
#endif
    return out;
}
