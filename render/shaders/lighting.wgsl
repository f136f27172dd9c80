// Sums the light that a surface sends to the eye.

#include brdf.wgsl
#include environment.wgsl
#include shadows.wgsl

#if LAMPS
struct Lamp {
    // With one over its range squared in `w`.
    place: vec4f,
    // With its radius squared in `w`.
    light: vec4f,
    // Its dot product with (the direction of a ray, 1) is 0 on the outer cone and 1 on the inner one.
    cone: vec4f,
    shadow_maps: vec2u,
}
@group(0) @binding(2) var<storage> lamps: array<Lamp>;

// E = I w² c² / (r² + d²), where w = 1 − (d / range)⁴ ends it at its range (Karis, "Real Shading in Unreal Engine 4",
// 2013) and c goes from 0 to 1 between the cones of a spot light (KHR_lights_punctual).
fn lamp_light(index: u32, layers: Layers, place: vec3f, smooth_normal: vec3f) -> vec3f {
    let lamp = &lamps[index];
    let centre = lamp.place;
    let light = lamp.light;
    let from_lamp = place - centre.xyz;
    let squared = dot(from_lamp, from_lamp);
    let ray = direction(from_lamp);
    var window = saturate(1.0 - squared * centre.w * squared * centre.w);
#if SPOTS
    window *= saturate(dot(lamp.cone, vec4(ray, 1.0)));
#endif
    var falloff = window * window / (light.w + squared);
#if LAMP_SHADOWS
    let maps = lamp.shadow_maps;
    if (maps.y > 0u) & (falloff > 0.0) {
        falloff *= lamplit_share(maps, from_lamp, place, smooth_normal);
    }
#endif
    return reflected(layers, -ray) * light.rgb * falloff;
}

#if CLUSTERS
// For each 32 lamps: those that reach each column of the picture, then each row, and then each slice of depth.
@group(0) @binding(3) var<storage> cluster_masks: array<u32>;
const DIVISIONS = 32u;

fn cluster_at(pixel: vec2f, place: vec3f) -> vec3u {
    let depth = dot(view.eye.xyz - place, view.back.xyz);
    let slice = sqrt(saturate((depth - view.cluster_depths.x) * view.cluster_depths.y)) * f32(DIVISIONS);
    return min(vec3u(vec3(pixel * view.clusters_per_pixel, slice)), vec3(DIVISIONS - 1u)) + vec3(0u, 1u, 2u) * DIVISIONS;
}
#endif
#endif

// What a surface gives off, and what it reflects of the light from all around.
fn indirect_light(surface: Surface, layers: Layers) -> vec3f {
    let mirrored = radiance(dominant_direction(layers.gloss, layers.to_eye), layers.gloss.roughness);
    let base = (layers.diffuse * irradiance(surface.normal) + layers.gloss.albedo * mirrored) * surface.occlusion;
#if CLEARCOAT
    let on_coat = radiance(dominant_direction(layers.coat, layers.to_eye), layers.coat.roughness);
    return coated(layers, base + surface.emissive, layers.coat.albedo * on_coat * surface.occlusion);
#else
    return base + surface.emissive;
#endif
}

// `smooth_normal` is that of the mesh, without the bumps.
fn shade(surface: Surface, pixel: vec2f, place: vec3f, smooth_normal: vec3f) -> vec3f {
    let layers = layers_of(surface, direction(mix(view.back.xyz, view.eye.xyz - place, view.eye.w)));
    var light = reflected(layers, view.suns[0].towards.xyz) * view.suns[0].light.rgb;
#if SUN_SHADOWS
    light *= sunlit_share(place, smooth_normal);
#endif
    light += indirect_light(surface, layers);
#if MORE_SUNS
    for (var index = 1u; index < view.sun_count; index++) {
        light += reflected(layers, view.suns[index].towards.xyz) * view.suns[index].light.rgb;
    }
#endif
#if CLUSTERS
    let cluster = cluster_at(pixel, place);
    for (var first = 0u; first < view.lamp_count; first += 32u) {
        let at = cluster + first / 32u * 3u * DIVISIONS;
        for (var mask = cluster_masks[at.x] & cluster_masks[at.y] & cluster_masks[at.z]; mask != 0u; mask &= mask - 1u) {
            light += lamp_light(first + firstTrailingBit(mask), layers, place, smooth_normal);
        }
    }
#else
#if LAMPS
    light += lamp_light(0u, layers, place, smooth_normal);
#endif
#endif
    return light;
}
