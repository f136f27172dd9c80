// The sprites of a batch, which stay on the device in the batch's own space. Each is one point or one instance.
//
// As in quad.wgsl, a pixel's colour comes from its position alone.

#include flat.wgsl

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

const TAU = 6.2831853;
// With more texels than this to a pixel, the image is read from its mip levels.
const MINIFIED = 1.25;
// A turned sprite that is larger is drawn as its bounds, since rasterisers lose precision beyond this.
const MAX_REACH = 16384.0;
const MAX_POINT = 64.0;

struct Varyings {
#include batch_varyings.wgsl
}

struct Corner {
#include batch_varyings.wgsl
#if POINT
    @location(31) point_size: f32,
#endif
}

fn inward(side: vec2f, turn: f32) -> vec2f {
    return vec2(-side.y, side.x) * (turn / length(side));
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec2f,
    @location(1) scale_and_rotation: vec3f,
    @location(2) color: vec4f,
    @location(3) frame: u32,
) -> Corner {
    let sheet = constants.sheet;
    let angle = scale_and_rotation.z - TAU * round(scale_and_rotation.z / TAU);
    let direction = select(vec2(cos(angle), sin(angle)), vec2(1.0, 0.0), angle == 0.0);
    let to_target = mat2x2(constants.axes.xy, constants.axes.zw);
    let local_size = scale_and_rotation.xy * sheet.frame_size;
    let across = to_target * (direction * local_size.x);
    let down = to_target * (vec2(-direction.y, direction.x) * local_size.y);
    let centre = to_target * position + constants.origin;

    let turn = sign(across.x * down.y - across.y * down.x);
    let normals = vec4(inward(down, -turn), inward(across, turn));
    let size = vec2(dot(normals.xy, across), dot(normals.zw, down));
    // The smoothed edge of a turned sprite reaches half a pixel beyond its sides.
    let is_upright = across.y == 0.0 && down.x == 0.0;
    let grown = select(1.0 + 1.0 / size, vec2(1.0), is_upright);
    let reach = (abs(across) * grown.x + abs(down) * grown.y) * 0.5;
    let area = pixels_touching(centre - reach, centre + reach);
    let on_scissor = vec4(max(area.xy, constants.scissor.xy), min(area.zw, constants.scissor.zw));
    // A compiler may assume that there is no NaN, so the bits are tested.
    let exponents = bitcast<vec4u>(vec4(position, local_size.x * local_size.y, scale_and_rotation.z)) & vec4(0x7f800000u);
    let is_drawn = all(exponents != vec4(0x7f800000u)) && turn != 0.0 && color.a > 0.0 && all(on_scissor.xy < on_scissor.zw);

    var out: Corner;
#if POINT
    let square = square_round(area);
    out.position = clip_position(square.xy);
    out.point_size = select(1.0, min(square.z, MAX_POINT), is_drawn);
#else
    let is_far = vec2((index & 1u) != 0u, (index & 2u) != 0u);
    let share = (0.5 + 1.0 / size) * select(vec2(-1.0), vec2(1.0), is_far);
    let is_turned = !is_upright && max(reach.x, reach.y) < MAX_REACH;
    out.position = clip_position(select(select(area.xy, area.zw, is_far), centre + across * share.x + down * share.y, is_turned));
#endif
    out.position = select(vec4(-4.0, -4.0, -4.0, 1.0), out.position, is_drawn);

    let number = frame % sheet.frames;
    let cell = vec2f(vec2(number % sheet.columns, number / sheet.columns));
    let first_texel = cell * (sheet.frame_size + sheet.gap) + sheet.margin;
    let texel_step = sheet.frame_size / size;
    let texels = max(texel_step.x, texel_step.y);
    let is_minified = texels > MINIFIED;
    // A filter reads half a texel of its level to each side, and must not reach the next frame.
    let margin = min(vec2(select(0.5, 0.5 * texels, is_minified)), sheet.frame_size * 0.5);
    out.normals = normals;
    out.bounds = vec4(centre - (across + down) * 0.5, size);
    out.texels = vec4(first_texel, texel_step);
    out.limits = vec4(first_texel + margin, first_texel + sheet.frame_size - margin);
    out.color = vec4(color.rgb * color.a, color.a) * unpack4x8unorm(constants.color);
    out.level = select(0.0, log2(texels), is_minified);
    return out;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let offset = in.position.xy - in.bounds.xy;
    let at = vec2(dot(in.normals.xy, offset), dot(in.normals.zw, offset));
    let size = in.bounds.zw;
    var place = clamp(in.texels.xy + at * in.texels.zw, in.limits.xy, in.limits.zw);
    place = select(place, floor(place) + 0.5, constants.is_pixelated != 0u && in.level == 0.0);
    var color = in.color * textureSampleLevel(image, image_sampler, place / constants.sheet.image_size, in.level);
    color *= box_coverage(min(at, size - at), size);
#if CLIP
    color *= clip_coverage(in.position.xy, constants.clip);
#endif
    return color;
}
