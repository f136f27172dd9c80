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
    fog_start: f32,
    fog_per_metre: f32,
    // The shadow map's size in texels, and a texel's in metres.
    shadow_size: f32,
    shadow_texel: f32,
    // The first is the sun that casts shadows, and is always there.
    light_count: u32,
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
