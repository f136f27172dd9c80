// A gradient by the direction of sight, behind everything.

#include space.wgsl

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) sight: vec3f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let near = scene.clip_to_world * vec4(corner, 0.0, 1.0);
    let further = scene.clip_to_world * vec4(corner, 0.5, 1.0);
    return Varyings(vec4(corner, 1.0, 1.0), further.xyz / further.w - near.xyz / near.w);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    // Flat at the horizon, so that it meets fog of that colour with no crease.
    let rise = in.sight.y * in.sight.y / dot(in.sight, in.sight);
    let color = mix(scene.horizon.rgb, select(scene.nadir.rgb, scene.zenith.rgb, in.sight.y > 0.0), rise * 1.1 / (rise + 0.1));
    // Under half a step of noise hides the bands of so slow a gradient.
    let noise = fract(dot(in.position.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(color + noise * (0.9 / 255.0), 1.0);
}
