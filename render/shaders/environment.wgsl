// Light from all around: the ambient light, the sky that gloss mirrors, and a panorama.

#if ENVIRONMENT
// Each level is the panorama as a rougher surface mirrors it. The last is also what a matt surface receives.
@group(0) @binding(8) var environment_map: texture_cube<f32>;
@group(0) @binding(9) var environment_sampler: sampler;
const ROUGHEST_LEVEL = 5.0;

fn to_environment(way: vec3f) -> vec3f {
    let turn = view.environment_turn;
    return vec3(turn.x * way.x - turn.y * way.z, way.y, turn.y * way.x + turn.x * way.z);
}

// The level is the roughness to the power of ¾, which spends more levels on polished surfaces.
fn environment(way: vec3f, roughness: f32) -> vec3f {
    let level = ROUGHEST_LEVEL * sqrt(roughness * sqrt(roughness));
    return textureSampleLevel(environment_map, environment_sampler, to_environment(way), level).rgb * view.environment_intensity;
}
#endif

fn ambient(upward: f32) -> vec3f {
    return mix(view.ambient_below.rgb, view.ambient_above.rgb, upward * 0.5 + 0.5);
}

// The mean light on a surface, weighted by the cosine to its normal.
fn irradiance(normal: vec3f) -> vec3f {
#if ENVIRONMENT
    return ambient(normal.y) + environment(normal, 1.0);
#else
    return ambient(normal.y);
#endif
}

// The light that a surface of this roughness mirrors from round a direction.
fn radiance(way: vec3f, roughness: f32) -> vec3f {
#if ENVIRONMENT
    return ambient(way.y) + environment(way, roughness);
#else
    // The sky lies above a horizon that blurs as the surface roughens.
    let sky = mix(view.horizon.rgb, view.zenith.rgb, saturate(way.y));
    let above = saturate(0.5 + way.y / (0.02 + 4.0 * roughness * roughness));
    return mix(ambient(way.y), max(view.ambient_above.rgb, sky * sky), above);
#endif
}
