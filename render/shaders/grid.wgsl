// An endless grid, found where each pixel's line of sight meets its plane.

#include overlay.wgsl

// Lines fade in as their cells grow through these sizes in pixels, and then grow stronger through these.
const FINEST = vec2(4.0, 28.0);
const STRONG = vec2(50.0, 250.0);

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return corner_of(vec4(0.0, 0.0, overlay.pixels), index);
}

fn line_coverage(pixels_away: vec2f, width: f32) -> vec2f {
    return saturate(0.5 * width + 0.5 - pixels_away);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> Fragment {
    let near = place_at(position.xy, 0.0);
    let sight = from_eye(position.xy, 0.999) - from_eye(position.xy, 0.0);
    let origin = vec4(near, 1.0) * overlay.rows;
    let heading = vec4(sight, 0.0) * overlay.rows;
    let along = -origin.y / select(heading.y, 1e-20, heading.y == 0.0);
    let cell = origin.xz + heading.xz * along;
    let place = near + sight * along;
    let depth = depth_of(place);
    let biased = depth - fwidth(depth) - DEPTH_STEPS;
    let per_pixel = max(sqrt(dpdx(cell) * dpdx(cell) + dpdy(cell) * dpdy(cell)), vec2(1e-9));

    // The finest power of ten that can be seen on each axis, and the two above it.
    var spacing = exp2(log2(10.0) * max(ceil(log2(per_pixel * FINEST.x * overlay.width) / log2(10.0)), vec2(0.0)));
    var lines = vec2(0.0);
    for (var level = 0; level < 3; level++) {
        let pixels = spacing / per_pixel;
        let size = pixels / overlay.width;
        let strength = 0.4 * smoothstep(FINEST.xx, FINEST.yy, size)
            + 0.6 * smoothstep(STRONG.xx, STRONG.yy, size) * step(vec2(2.0), spacing);
        lines = max(lines, strength * line_coverage(abs(fract(cell / spacing + 0.5) - 0.5) * pixels, overlay.width));
        spacing *= 10.0;
    }
    let axes = line_coverage(abs(cell) / per_pixel, 1.5 * overlay.width) * vec2(overlay.z_axis_color.a, overlay.x_axis_color.a);
    var color = vec4(overlay.color.rgb, 1.0) * (overlay.color.a * max(lines.x, lines.y));
    color = mix(color, vec4(overlay.z_axis_color.rgb, 1.0), axes.x);
    color = mix(color, vec4(overlay.x_axis_color.rgb, 1.0), axes.y);

    let inside = line_coverage((abs(cell) - overlay.value) / per_pixel, overlay.width);
    let alpha = color.a * inside.x * inside.y * smoothstep(0.0, 0.2, abs(normalize(heading).y));
    if !(along > 0.0 && alpha > 0.0) {
        discard;
    }
    return Fragment(finish_unlit(color.rgb / color.a, alpha, place), saturate(biased));
}
