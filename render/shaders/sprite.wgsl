// Small upright images and glyphs, each as one point or one instance. It gives the bytes that quad.wgsl gives
// them, with half the inputs.

#include flat.wgsl

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) uv: vec4f,
    @location(2) @interpolate(flat) uv_limits: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
#if POINT
    @location(31) point_size: f32,
#endif
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) bounds: vec4f,
    @location(1) uv: vec4f,
    @location(2) uv_limits: vec4f,
    @location(3) color: vec4f,
) -> Corner {
    let area = pixels_touching(bounds.xy, bounds.xy + bounds.zw);
#if POINT
    let square = square_round(area);
    return Corner(clip_position(square.xy), bounds, uv, uv_limits, color, square.z);
#else
    let corner = select(area.xy, area.zw, vec2((index & 1u) != 0u, (index & 2u) != 0u));
    return Corner(clip_position(corner), bounds, uv, uv_limits, color);
#endif
}

@fragment
fn fragment_main(
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) uv: vec4f,
    @location(2) @interpolate(flat) uv_limits: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
) -> @location(0) vec4f {
    let at = position.xy - bounds.xy;
    var read = textureSample(image, image_sampler, clamp(uv.xy + at * uv.zw, uv_limits.xy, uv_limits.zw));
#if COVERAGE
    read = read.rrrr;
#endif
    return color * read * box_coverage(min(at, bounds.zw - at), bounds.zw);
}
