// Segments with round ends, whose width is in pixels.

#include overlay.wgsl

// A line that lies on a surface is brought this many widths nearer, or the surface would hide one of its halves.
const LIFT = 2.0;

struct Varyings {
    @builtin(position) position: vec4f,
    // In pixels: past the first end, past the second end, and to the side.
    @location(0) offsets: vec3f,
}

// A place's pixel, and its depth once it is lifted.
fn seen(place: vec3f) -> vec3f {
    let clip = view.world_to_clip * vec4(place, 1.0);
    let metres_a_pixel = 2.0 * clip.w / (overlay.pixels.y * abs((view.world_to_clip * vec4(view.up.xyz, 0.0)).y));
    let lifted = view.world_to_clip * vec4(place + view.back.xyz * (LIFT * overlay.width * metres_a_pixel), 1.0);
    let depth = select(0.0, lifted.z / lifted.w - DEPTH_STEPS, lifted.w > 0.0);
    return vec3((clip.xy / clip.w * 0.5 + 0.5) * overlay.pixels, max(depth, 0.0));
}

// The part of a segment, from 0 to 1, that is left of `range` on the positive side of a plane.
fn clipped(range: vec2f, first: f32, second: f32) -> vec2f {
    if first < 0.0 && second < 0.0 {
        return vec2(1.0, 0.0);
    }
    let crossing = first / (first - second);
    return vec2(select(range.x, max(range.x, crossing), first < 0.0), select(range.y, min(range.y, crossing), second < 0.0));
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @location(0) first: vec3f, @location(1) second: vec3f) -> Varyings {
    let start = vec4(first, 1.0) * overlay.rows;
    let end = vec4(second, 1.0) * overlay.rows;
    let a = view.world_to_clip * vec4(start, 1.0);
    let b = view.world_to_clip * vec4(end, 1.0);
    let radius = 0.5 * overlay.width + 1.0;
    // It is cut at the near plane, and a little beyond the sides, so that its pixels stay small numbers.
    var range = clipped(vec2(0.0, 1.0), a.z, b.z);
    let sides = 1.0 + 4.0 * radius / overlay.pixels;
    for (var axis = 0; axis < 2; axis++) {
        range = clipped(range, a.w * sides[axis] + a[axis], b.w * sides[axis] + b[axis]);
        range = clipped(range, a.w * sides[axis] - a[axis], b.w * sides[axis] - b[axis]);
    }
    if range.x > range.y {
        return Varyings(vec4(2.0, 2.0, 2.0, 1.0), vec3(0.0));
    }
    let tail = seen(mix(start, end, range.x));
    let head = seen(mix(start, end, range.y));
    let span = distance(tail.xy, head.xy);
    let forward = select(vec2(1.0, 0.0), (head.xy - tail.xy) / span, span > 1e-4);
    let is_head = index > 1u;
    let along = select(-radius, span + radius, is_head);
    let aside = select(-radius, radius, (index & 1u) == 1u);
    let pixel = tail.xy + forward * along + vec2(-forward.y, forward.x) * aside;
    return Varyings(to_clip(pixel, select(tail.z, head.z, is_head)), vec3(-along, along - span, aside));
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let away = length(vec2(max(max(in.offsets.x, in.offsets.y), 0.0), in.offsets.z));
    // A line that is thinner than a pixel is fainter instead.
    let coverage = saturate(0.5 * max(overlay.width, 1.0) + 0.5 - away) * min(overlay.width, 1.0);
    return finish_unlit(overlay.color.rgb, overlay.color.a * coverage, place_at(in.position.xy, in.position.z));
}
