// What decals, grids, lines and outlines share. They are quads in pixels.

#include view.wgsl

struct Overlay {
    // The top three rows of a matrix.
    rows: mat3x4f,
    color: vec4f,
    x_axis_color: vec4f,
    z_axis_color: vec4f,
    // The size of the target.
    pixels: vec2f,
    width: f32,
    // How far a grid reaches, or the depth that marks an outline's meshes.
    value: f32,
}
var<immediate> overlay: Overlay;

fn to_clip(pixel: vec2f, depth: f32) -> vec4f {
    return vec4(pixel / overlay.pixels * 2.0 - 1.0, depth, 1.0);
}

fn corner_of(rect: vec4f, index: u32) -> vec4f {
    return to_clip(select(rect.xy, rect.zw, vec2((index & 1u) == 1u, index > 1u)), 0.0);
}

fn from_eye(pixel: vec2f, depth: f32) -> vec3f {
    let offset = view.clip_to_world * to_clip(pixel, depth);
    return offset.xyz / offset.w;
}

fn place_at(pixel: vec2f, depth: f32) -> vec3f {
    return view.eye.xyz + from_eye(pixel, depth);
}

fn depth_of(place: vec3f) -> f32 {
    let clip = view.world_to_clip * vec4(place, 1.0);
    return clip.z / clip.w;
}

// A few steps of a float near 1, so that what lies in a surface is drawn over it.
const DEPTH_STEPS = 4e-7;

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}
