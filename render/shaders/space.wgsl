// What the 3D shaders share. Light is summed in linear values, and encoded before fog and blending, so a
// view is a premultiplied sRGB picture like any other.

#include srgb.wgsl

struct Light {
    // Towards a sun, with a `w` of 0. The place of a point light, with one over its range squared.
    place: vec4f,
    light: vec4f,
}

struct Scene {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    world_to_shadow: mat4x4f,
    // The eye's place, with a `w` of 1 if sight spreads from it and 0 if it is parallel.
    eye: vec4f,
    right: vec4f,
    up: vec4f,
    back: vec4f,
    ambient_above: vec4f,
    ambient_below: vec4f,
    // These four are sRGB-encoded.
    zenith: vec4f,
    horizon: vec4f,
    nadir: vec4f,
    fog_color: vec4f,
    // The first and the last texel of the shadow map round which partial shadows can be read.
    partial_shadow_texels: vec4f,
    fog_start: f32,
    fog_per_metre: f32,
    // The shadow map's size in texels, and a texel's in metres.
    shadow_size: f32,
    shadow_texel: f32,
    // The first is the sun that casts shadows, and is always there.
    light_count: u32,
    // In how many steps a pixel can be covered: its samples, or 1 if alpha cannot choose among them.
    coverage_steps: f32,
    lights: array<Light, 68>,
}
@group(0) @binding(0) var<uniform> scene: Scene;

const OPAQUE = 0.0;
const ADDITIVE = 2.0;

struct Surface {
    color: vec4f,
    emissive: vec3f,
    normal_strength: f32,
    uv_scale: vec2f,
    uv_offset: vec2f,
    roughness: f32,
    metallic: f32,
    cutoff: f32,
    blend: f32,
    // 1 if the texture holds only coverage.
    coverage: f32,
}
var<immediate> surface: Surface;

#if TEXTURE
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

// Encoded, with straight alpha.
fn texel(uv: vec2f) -> vec4f {
    let read = textureSample(image, image_sampler, uv);
    let color = select(read, read.rrrr, surface.coverage > 0.5);
    return vec4(color.rgb / max(color.a, 1.0 / 512.0), color.a);
}
#endif

#if MASK
#if TEXTURE
// What the test against the cutoff adds to the alpha of the full-size texel at `uv`.
fn rounding(uv: vec2f, size: vec2f, tint: f32) -> f32 {
    let read = textureSampleLevel(image, image_sampler, (floor(uv * size) + 0.5) / size, 0.0);
    let alpha = select(read.a, read.r, surface.coverage > 0.5);
    return step(surface.cutoff, alpha * tint) - alpha;
}

// The share of a pixel that a cut-out covers. `filtered` is the texture's alpha, and `tint` multiplies it.
//
// From afar, testing the filtered alpha would lose thin wires and fill thin gaps. The share is the mean of the tested
// texels, which is the filtered alpha plus their mean rounding. Only the rounding is estimated, from four texels, and
// for a texture that is just solid or clear it is zero, so the result does not shimmer.
fn cutout_coverage(pixel: vec2f, uv: vec2f, filtered: f32, tint: f32) -> f32 {
    let size = vec2f(textureDimensions(image));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let minified = saturate(max(length(across * size), length(down * size)) - 1.0);
    let near = step(surface.cutoff, filtered * tint);
    if minified == 0.0 {
        return near;
    }
    // One from each quarter of the pixel, at a place that differs between pixels, or a fine pattern would beat.
    let jitter = fract(pixel * mat2x2(0.7548777, 0.5698403, 0.4142136, 0.7320508)) * 0.5;
    let last = uv + across * jitter.x + down * jitter.y;
    let sum = rounding(last, size, tint) + rounding(last - across * 0.5, size, tint)
        + rounding(last - down * 0.5, size, tint) + rounding(last - (across + down) * 0.5, size, tint);
    return mix(near, saturate(filtered + sum * 0.25) * step(surface.cutoff, tint), minified);
}
#endif
#endif

fn direction(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// Fogs and premultiplies an encoded colour. Added light fades to nothing, or fog would be added twice.
fn finish(color: vec3f, alpha: f32, place: vec3f) -> vec4f {
    let fog = saturate((distance(place, scene.eye.xyz) - scene.fog_start) * scene.fog_per_metre);
    let covers = select(1.0, 0.0, surface.blend == ADDITIVE);
    let weight = select(saturate(alpha), 1.0, surface.blend == OPAQUE);
    return vec4(mix(color, scene.fog_color.rgb * covers, fog), covers) * weight;
}
