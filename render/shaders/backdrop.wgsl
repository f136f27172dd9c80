// What lies behind everything, by the direction of sight: a gradient, or with ENVIRONMENT the panorama.

#include view.wgsl
#include environment.wgsl
#include panorama.wgsl

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) sight: vec3f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let near = view.clip_to_world * vec4(corner, 0.0, 1.0);
    let further = view.clip_to_world * vec4(corner, 0.5, 1.0);
    return Varyings(vec4(corner, 1.0, 1.0), further.xyz / further.w - near.xyz / near.w);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
#if ENVIRONMENT
#if BLURRED
    return vec4(exposed(environment(in.sight, view.backdrop_blur)), 1.0);
#else
    let texel = textureSampleLevel(panorama, panorama_sampler, panorama_uv(to_environment(direction(in.sight))), 0.0);
    return vec4(exposed(texel.rgb * view.environment_intensity), 1.0);
#endif
#else
    // Flat at the horizon, so that it meets fog of that colour with no crease.
    let rise = in.sight.y * in.sight.y / dot(in.sight, in.sight);
    let color = mix(view.horizon.rgb, select(view.nadir.rgb, view.zenith.rgb, in.sight.y > 0.0), rise * 1.1 / (rise + 0.1));
    // Under half a step of noise hides the bands of so slow a gradient.
    let noise = fract(dot(in.position.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    let root = color + noise * (0.7 / 255.0);
    return vec4(root * root, 0.0);
#endif
}
