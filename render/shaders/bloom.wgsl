// Spreads the light that is brighter than white, by halving an image again and again and summing the halves on the way
// back up. The filters are those of Bjørge, "Bandwidth-Efficient Rendering", 2015. `parameters.xy` is the size of a
// texel of the source.

#include filter.wgsl
#include tone_map.wgsl

#if EXCESS
// One stray sample of a highlight must not flash over the whole picture.
const GREATEST_EXCESS = 64.0;

fn excess(pixel: vec2f, index: i32) -> vec3f {
    let at = min(vec2u(pixel) * 2u + vec2u(vec2(index & 1, index >> 1u)), textureDimensions(source) - 1u);
#if MULTISAMPLED
    let light = textureLoad(source, at, index).rgb;
#else
    let light = textureLoad(source, at, 0).rgb;
#endif
    let peak = max(peak_of(light), 1.0);
    return min(light, vec3(65504.0)) * (min(peak - 1.0, GREATEST_EXCESS) / peak);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let pixel = in.position.xy;
    return vec4((excess(pixel, 0) + excess(pixel, 1) + excess(pixel, 2) + excess(pixel, 3)) * 0.25, 0.0);
}
#else
fn tap(uv: vec2f, x: f32, y: f32) -> vec4f {
    return textureSampleLevel(source, linear_sampler, uv + vec2(x * parameters.x, y * parameters.y), 0.0);
}

fn corners(uv: vec2f, reach: f32) -> vec4f {
    return tap(uv, -reach, -reach) + tap(uv, reach, -reach) + tap(uv, -reach, reach) + tap(uv, reach, reach);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
#if DOWN
    return (tap(in.uv, 0.0, 0.0) * 4.0 + corners(in.uv, 1.0)) / 8.0;
#else
    let sides = tap(in.uv, -1.0, 0.0) + tap(in.uv, 1.0, 0.0) + tap(in.uv, 0.0, -1.0) + tap(in.uv, 0.0, 1.0);
    return (sides + corners(in.uv, 0.5) * 2.0) / 12.0;
#endif
}
#endif
