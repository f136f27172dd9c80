// How much of a pixel a box covers. Lengths are in pixels; `near` is how far inside the nearer of each pair
// of sides the pixel's centre lies.

// Exact for an upright box, also for one thinner than a pixel.
fn box_coverage(near: vec2f, size: vec2f) -> f32 {
    let covered = saturate(min(near + 0.5, size));
    return covered.x * covered.y;
}

fn nearest_radius(at: vec2f, size: vec2f, radii: vec4f) -> f32 {
    let side = select(radii.yz, radii.xw, at.x * 2.0 < size.x);
    return select(side.y, side.x, at.y * 2.0 < size.y);
}

// The distance outside an elliptical corner: exact for a circle. Away from the corner it is far inside.
fn corner_distance(near: vec2f, radius: vec2f) -> f32 {
    let from_centre = radius - near;
    let inverse = 1.0 / max(radius, vec2(1e-3));
    let unit = from_centre * inverse;
    let reach = length(unit);
    let slope = unit * inverse;
    let distance = (reach - 1.0) * reach * inverseSqrt(max(dot(slope, slope), 1e-30));
    let least = min(from_centre, radius);
    return select(-1e9, distance, min(least.x, least.y) > 0.0);
}

fn rounded_coverage(near: vec2f, size: vec2f, radius: vec2f) -> f32 {
    return min(box_coverage(near, size), saturate(0.5 - corner_distance(near, radius)));
}
