// Paints the ground where it lies within a box. The ground's depth is given as the fragment's, so that the other
// meshes hide it.

#include overlay.wgsl

@group(1) @binding(0) var ground: texture_depth_2d;
#if COLOR
@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;
#endif

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) row_x: vec4f,
    @location(1) @interpolate(flat) row_y: vec4f,
    @location(2) @interpolate(flat) row_z: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) thickness: f32,
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @location(0) rect: vec4f,
    @location(1) row_x: vec4f,
    @location(2) row_y: vec4f,
    @location(3) row_z: vec4f,
    @location(4) color: vec4f,
    @location(5) thickness: f32,
) -> Varyings {
    return Varyings(corner_of(rect, index), row_x, row_y, row_z, color, thickness);
}

fn ground_at(pixel: vec2f) -> f32 {
    return textureLoad(ground, vec2i(clamp(pixel, vec2(0.0), overlay.pixels - 1.0)), 0);
}

// How the depth changes in one step. Of the two sides, the one that changes more may be another surface.
fn slope(pixel: vec2f, depth: f32, along: vec2f) -> f32 {
    let ahead = ground_at(pixel + along) - depth;
    let behind = depth - ground_at(pixel - along);
    let is_first = dot(pixel, along) < 1.0;
    let is_last = dot(overlay.pixels - pixel, along) < 1.0;
    let least = select(behind, ahead, is_first || (!is_last && abs(ahead) < abs(behind)));
    // At the tip of a corner there is nothing on either side.
    return select(least, 0.0, abs(least) >= 1.0 - depth);
}

@fragment
fn fragment_main(in: Varyings) -> Fragment {
    var pixel = in.position.xy;
    var depth = ground_at(pixel);
    var nearest = depth;
#if MULTISAMPLED
    // At a silhouette, some of the pixel's samples belong to a neighbour's surface. Left out, they would be a bright rim.
    var neighbour = pixel;
    for (var side = 0; side < 4; side++) {
        let beside = pixel + select(vec2(1.0, 0.0), vec2(0.0, 1.0), side > 1) * f32(2 * (side & 1) - 1);
        let found = ground_at(beside);
        neighbour = select(neighbour, beside, found < nearest);
        nearest = min(nearest, found);
    }
    if depth >= 1.0 {
        pixel = neighbour;
        depth = nearest;
    }
#endif
    let offset = from_eye(pixel, depth);
    let place = view.eye.xyz + offset;
    let rows = mat3x4(in.row_x, in.row_y, in.row_z);
    let local = vec4(place, 1.0) * rows;
    if depth >= 1.0 || any(abs(local) > vec3(0.6, 0.5, 0.6)) {
        discard;
    }
    let slopes = vec2(slope(pixel, depth, vec2(1.0, 0.0)), slope(pixel, depth, vec2(0.0, 1.0)));
    let across = (vec4(from_eye(pixel + vec2(1.0, 0.0), depth + slopes.x) - offset, 0.0) * rows).xz;
    let down = (vec4(from_eye(pixel + vec2(0.0, 1.0), depth + slopes.y) - offset, 0.0) * rows).xz;
    var color = in.color;
    color.a *= saturate((0.5 - abs(local.y)) * 20.0);
#if COLOR
    let texel = textureSampleGrad(image, image_sampler, local.xz + 0.5, across, down);
    // Its edge is smoothed outward only, so that it covers all of a ground of its own size.
    let inside = saturate((0.5 - abs(local.xz)) / (abs(across) + abs(down) + 1e-9) + 1.0);
    color *= vec4(to_linear(texel.rgb / max(texel.a, 1.0 / 512.0)), texel.a * inside.x * inside.y);
#else
    let radius = length(local.xz);
    let outward = local.xz / max(radius, 1e-9);
    let per_pixel = max(length(vec2(dot(outward, across), dot(outward, down))), 1e-6);
    let hole = saturate((0.5 - 0.5 * in.thickness - radius) / per_pixel + 0.5) * f32(in.thickness < 1.0);
    color.a *= saturate((0.5 - radius) / per_pixel + 0.5) - hole;
#endif
    // The peak of a curve lies between the pixels' centres, and is nearer than any of them by up to a pixel's width.
    let lift = view.world_to_clip * vec4(view.back.xyz * distance(from_eye(pixel + vec2(1.0, 0.0), depth), offset), 0.0);
    let peak = abs((lift.z - depth * lift.w) / (view.world_to_clip * vec4(place, 1.0)).w);
    let biased = nearest - max(abs(slopes.x) + abs(slopes.y), peak) - DEPTH_STEPS;
    return Fragment(finish_unlit(color.rgb, color.a, place), biased);
}
