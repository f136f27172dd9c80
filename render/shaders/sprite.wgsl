// Small images and glyphs, each as one point or one instance. It gives the bytes that quad.wgsl gives them, with
// half the inputs. Without TURNED, all are upright and none is mirrored.

#include flat.wgsl

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

// As `SpriteInstance::FRINGE`.
const FRINGE = 0.75;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) uv: vec4f,
    @location(2) @interpolate(flat) uv_limits: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
#if TURNED
    @location(4) @interpolate(flat) normals: vec4f,
#endif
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
#if TURNED
    @location(4) normals: vec4f,
#endif
) -> Corner {
    var out: Corner;
    out.bounds = bounds;
    out.uv = uv;
    out.uv_limits = uv_limits;
    out.color = color;
#if TURNED
    out.normals = normals;
    let sides = normals * bounds.zzww;
    let below = min(sides, vec4(0.0));
    let above = max(sides, vec4(0.0));
    let fringe = select(FRINGE, 0.0, all(normals.yz == vec2(0.0)));
    let area = pixels_touching(bounds.xy + below.xy + below.zw - fringe, bounds.xy + above.xy + above.zw + fringe);
#else
    let area = pixels_touching(bounds.xy, bounds.xy + bounds.zw);
#endif
#if POINT
    let square = square_round(area);
    out.position = clip_position(square.xy);
    out.point_size = square.z;
#else
    out.position = clip_position(select(area.xy, area.zw, vec2((index & 1u) != 0u, (index & 2u) != 0u)));
#endif
    return out;
}

@fragment
fn fragment_main(
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) uv: vec4f,
    @location(2) @interpolate(flat) uv_limits: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
#if TURNED
    @location(4) @interpolate(flat) normals: vec4f,
#endif
) -> @location(0) vec4f {
    var at = position.xy - bounds.xy;
#if TURNED
    at = vec2(dot(normals.xy, at), dot(normals.zw, at));
#endif
    var read = textureSample(image, image_sampler, clamp(uv.xy + at * uv.zw, uv_limits.xy, uv_limits.zw));
#if COVERAGE
    read = read.rrrr;
#endif
    return color * read * box_coverage(min(at, bounds.zw - at), bounds.zw);
}
