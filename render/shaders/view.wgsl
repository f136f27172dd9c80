// What the shaders of a 3D view share.
//
// They draw linear light on a float target, which `resolve.wgsl` turns into a picture. Lit surfaces must be tone-mapped
// and unlit ones must not, so the target's alpha holds the share of a pixel that is lit. Over a TRANSPARENT backdrop
// alpha is needed for coverage, and lit surfaces are tone-mapped as they are drawn.

#include srgb.wgsl
#include tone_map.wgsl

struct Sun {
    towards: vec4f,
    light: vec4f,
}

struct View {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    // To the map of the last cascade.
    world_to_shadow: mat4x4f,
    // From there to the map of each cascade: an offset, and a scale in `w`.
    cascades: array<vec4f, 4>,
    // The first is the one that casts shadows.
    suns: array<Sun, 4>,
    // The eye's place, with a `w` of 1 if sight spreads from it and 0 if it is parallel.
    eye: vec4f,
    right: vec4f,
    up: vec4f,
    back: vec4f,
    ambient_above: vec4f,
    ambient_below: vec4f,
    // The square roots of these three, which blend more evenly than linear light.
    zenith: vec4f,
    horizon: vec4f,
    nadir: vec4f,
    fog_color: vec4f,
    // The first and the last texel of the sun's atlas round which partial shadows can be read.
    partial_shadow_texels: vec4f,
    clusters_per_pixel: vec2f,
    // The depth at which the clusters begin, and one over how far they reach from there.
    cluster_depths: vec2f,
    // The cosine and the sine of the environment's rotation.
    environment_turn: vec2f,
    environment_intensity: f32,
    backdrop_blur: f32,
    fog_start: f32,
    fog_per_metre: f32,
    // A cascade's size in texels, and the size in metres of a texel of the last one.
    shadow_size: f32,
    shadow_texel: f32,
    exposure: f32,
    sun_count: u32,
    cascade_count: u32,
    lamp_count: u32,
}
@group(0) @binding(0) var<uniform> view: View;

// Leaves room in a half float for what is blended on top.
const BRIGHTEST = 16384.0;

fn direction(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// Textures are sRGB-encoded and premultiplied.
fn straight_linear(texel: vec4f) -> vec4f {
    let encoded = texel.rgb * (1.0 / max(texel.a, 1.0 / 512.0));
#if LIT
    return vec4(roughly_linear(encoded), texel.a);
#else
    return vec4(to_linear(encoded), texel.a);
#endif
}

fn fog_at(place: vec3f) -> f32 {
#if FOG
    return saturate((distance(place, view.eye.xyz) - view.fog_start) * view.fog_per_metre);
#else
    return 0.0;
#endif
}

// Fogs and premultiplies a colour. `lit` is 1 if it is still to be tone-mapped.
fn finish(color: vec3f, alpha: f32, place: vec3f, lit: f32) -> vec4f {
    let fog = fog_at(place);
#if ADDITIVE
    // Added light fades to nothing, or the fog would be added twice.
    return vec4(color * (saturate(alpha) * (1.0 - fog)), 0.0);
#else
    let fogged = mix(color, view.fog_color.rgb, fog);
#if SEE_THROUGH
    // Blending counts all of a lit surface as lit, so it gives way to what is behind it before it is mostly fog.
    return vec4(fogged, 1.0) * (saturate(alpha) * (1.0 - lit * fog * fog * fog * fog));
#else
#if TRANSPARENT
    return vec4(fogged, 1.0);
#else
    return vec4(fogged, lit * (1.0 - fog));
#endif
#endif
#endif
}

// The target's value for a linear colour that is to be shown as it is.
fn finish_unlit(color: vec3f, alpha: f32, place: vec3f) -> vec4f {
    return finish(min(color, vec3(BRIGHTEST)), alpha, place, 0.0);
}

fn exposed(light: vec3f) -> vec3f {
    return clamp(light * view.exposure, vec3(0.0), vec3(BRIGHTEST));
}

// The target's value for light that a surface sends to the eye.
fn finish_lit(light: vec3f, alpha: f32, place: vec3f) -> vec4f {
#if TRANSPARENT
    return finish(saturate(tone_map(exposed(light))), alpha, place, 0.0);
#else
    return finish(exposed(light), alpha, place, 1.0);
#endif
}

// A 4×4 Bayer matrix, from 0 to 1.
fn dither(pixel: vec2u) -> f32 {
    let crossed = pixel.x ^ pixel.y;
    let rank = ((crossed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (crossed & 2u) | ((pixel.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}
