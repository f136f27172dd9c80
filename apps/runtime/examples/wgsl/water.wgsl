// Light on the floor of a pool: bright lines between points that drift.

struct Water {
    deep: vec3f,
    shallow: vec3f,
    // The distance between the points.
    cell: f32,
}
var<uniform> water: Water;

fn drifting_point(cell: vec2f) -> vec2f {
    let phase = fract(sin(cell * mat2x2(12.9, 78.2, 39.3, 11.1)) * 437.5) * 6.283;
    return cell + 0.5 + 0.35 * sin(phase + time());
}

fn fill(pixel: Pixel) -> vec4f {
    var place = pixel.position / water.cell;
    place += 0.12 * sin(place.yx * 3.0 + time());
    // The distances to the two nearest points.
    var nearest = vec2(9.0);
    for (var index = 0; index < 9; index++) {
        let away = distance(place, drifting_point(floor(place) + vec2f(vec2(index % 3, index / 3) - 1)));
        nearest = vec2(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
    }
    let light = 0.4 * exp(-9.0 * (nearest.y - nearest.x)) * nearest.x + 0.2 * nearest.x * nearest.x;
    return vec4(mix(water.shallow, water.deep, pixel.uv.y) + light, 1.0);
}
