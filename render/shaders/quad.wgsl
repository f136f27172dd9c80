// Boxes, ellipses, shadows, images, glyphs and cameras.
//
// A pixel's colour comes from its position alone, never from interpolation, and a switch changes nothing for
// a quad that does not need it. So a quad gives the same bytes however it is cut up, and in any variant.
//
// With USER it is compiled at run time, and a user's shader takes the place of the texture.

#include flat.wgsl

const HARD = 1.0;
const BLURRED = 2.0;

struct Varyings {
#include quad_varyings.wgsl
}

struct Corner {
#include quad_varyings.wgsl
#if POINT
    @location(31) point_size: f32,
#endif
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) corner_and_across: vec4f,
    @location(1) down_and_modes: vec4f,
    @location(2) top_left: vec4f,
#if GRADIENT
    @location(3) top_right: vec4f,
    @location(4) bottom_right: vec4f,
    @location(5) bottom_left: vec4f,
#endif
#if SMOOTH || TEXTURE || GRADIENT
    @location(6) normals: vec4f,
    @location(7) bounds: vec4f,
#endif
#if TEXTURE
    @location(8) uv: vec4f,
    @location(9) uv_limits: vec4f,
#endif
#if ROUND
    @location(10) radii: vec4f,
    @location(11) outline: vec3f,
#endif
#if BORDER
    @location(12) border_color: vec4f,
#endif
#if CLIP
    @location(13) clip_rect: vec4u,
    @location(14) clip: u32,
#endif
) -> Corner {
    var out: Corner;
#if POINT
    let across = corner_and_across.zw;
    let down = down_and_modes.xy;
    let low = corner_and_across.xy + min(across, vec2(0.0)) + min(down, vec2(0.0));
    out.area = pixels_touching(low, low + abs(across) + abs(down));
    let square = square_round(out.area);
    out.position = clip_position(square.xy);
    out.point_size = square.z;
#else
    let along = corner_and_across.zw * f32(index & 1u) + down_and_modes.xy * f32(index >> 1u);
    out.position = clip_position(corner_and_across.xy + along);
#endif
    out.color = top_left;
#if SMOOTH || TEXTURE || GRADIENT
    out.normals = normals;
    out.bounds = bounds;
    out.modes = down_and_modes.zw;
#endif
#if TEXTURE
    out.uv = uv;
    out.uv_limits = uv_limits;
#endif
#if ROUND
    out.radii = radii;
    out.outline = outline;
#endif
#if BORDER
    out.border_color = border_color;
#endif
#if GRADIENT
    out.across = top_right - top_left;
    out.down = bottom_left - top_left;
    out.twist = (bottom_right - bottom_left) - out.across;
#endif
#if CLIP
    out.clip_rect = vec4f(clip_rect);
    out.clip = clip;
#endif
    return out;
}

#if SHADOW
// The share of a bell curve that lies below `t` thirds of its reach. This polynomial has the variance of a
// Gaussian, and unlike one it ends at three standard deviations.
fn bell_below(deviations: vec2f) -> vec2f {
    let t = clamp(deviations * (1.0 / 3.0), vec2(-1.0), vec2(1.0));
    let s = t * t;
    return 0.5 + t * (35.0 + s * (-35.0 + s * (21.0 - 5.0 * s))) * (1.0 / 32.0);
}

// Sharp corners blur as the product of two bands, and wide ones as a curved edge. The lesser fits between.
fn blurred_coverage(near: vec2f, size: vec2f, corner: f32, deviation: vec2f) -> f32 {
    let inverse = 1.0 / max(deviation, vec2(1e-3));
    let bands = bell_below(near * inverse) - bell_below((near - size) * inverse);
    return min(bands.x * bands.y, bell_below(-corner * inverse).x);
}
#endif

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
#if SMOOTH || TEXTURE || GRADIENT
    let offset = in.position.xy - in.bounds.xy;
    let at = vec2(dot(in.normals.xy, offset), dot(in.normals.zw, offset));
    let size = in.bounds.zw;
#endif
#if GRADIENT
    let t = saturate(at / size);
    color += in.across * t.x + (in.down + in.twist * t.x) * t.y;
#endif
#if USER
    color *= user_shade_quad(in.uv.xy + at * in.uv.zw);
#else
#if TEXTURE
    color *= texel(clamp(in.uv.xy + at * in.uv.zw, in.uv_limits.xy, in.uv_limits.zw), in.modes.x);
#endif
#endif
#if SMOOTH
    let near = min(at, size - at);
    var covered = box_coverage(near, size);
#if ROUND
    let radius = nearest_radius(at, size, in.radii) * vec2(1.0, in.outline.z);
    let corner = corner_distance(near, radius);
    covered = min(covered, saturate(0.5 - corner));
#endif
#if SHADOW
    covered = select(covered, blurred_coverage(near, size, corner, in.outline.xy), in.modes.y == BLURRED);
#endif
    covered = select(covered, 1.0, in.modes.y == HARD);
#if BORDER
    let width = in.outline.xy;
    let border = max(covered - rounded_coverage(near - width, size - 2.0 * width, radius - width), 0.0);
    color = color * (covered - border * in.border_color.a) + in.border_color * border;
#else
    color *= covered;
#endif
#endif
#if CLIP
    let inside = all(in.position.xy > in.clip_rect.xy) && all(in.position.xy < in.clip_rect.zw);
    color *= select(0.0, clip_coverage(in.position.xy, in.clip), inside);
#endif
#if POINT
    color *= select(0.0, 1.0, all(in.position.xy > in.area.xy) && all(in.position.xy < in.area.zw));
#endif
    return color;
}
