// From a view's float target to its picture, which is sRGB-encoded and premultiplied. `view.wgsl` says what the
// target holds.

#include filter.wgsl
#include srgb.wgsl
#include tone_map.wgsl

fn light_at(pixel: vec2i) -> vec4f {
#if MULTISAMPLED
    let samples = mat4x4(textureLoad(source, pixel, 0), textureLoad(source, pixel, 1), textureLoad(source, pixel, 2), textureLoad(source, pixel, 3));
    // A sample that is brighter than white counts for less, or it would fill its pixel and leave the edge jagged.
    let peaks = vec4(peak_of(samples[0].rgb), peak_of(samples[1].rgb), peak_of(samples[2].rgb), peak_of(samples[3].rgb));
    let weights = 1.0 / max(peaks, vec4(1.0));
    return samples * weights / dot(weights, vec4(1.0));
#else
    return textureLoad(source, pixel, 0);
#endif
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    var light = light_at(vec2i(in.position.xy));
#if BLOOM
    light += vec4(textureSampleLevel(second_source, linear_sampler, in.uv, 0.0).rgb * parameters.x, 0.0);
#endif
#if TRANSPARENT
    // What is brighter than its alpha allows was added, and stays so.
    let covering = min(light.rgb, vec3(light.a));
    return vec4(to_encoded(covering / max(light.a, 1e-6)) * light.a + to_encoded(light.rgb - covering), light.a);
#else
    return vec4(to_encoded(mix(light.rgb, tone_map(light.rgb), light.a)), 1.0);
#endif
}
