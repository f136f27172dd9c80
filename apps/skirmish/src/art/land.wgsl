// What all of the land shares: the fog of war. `water.wgsl` or one of the surfaces in `land.rs` is put after it.

// Red is 1 where the player sees, about a half where they have been, and 0 elsewhere.
var sight: texture_2d<f32>;
var grain: texture_2d<f32>;

fn on_map(position: vec3f) -> vec2f {
    return position.xz / 256.0 + 0.5;
}

fn fogged(given: Surface) -> Surface {
    var surface = given;
    let seen = sample_data(sight, on_map(given.position)).r;
    let gray = dot(given.color, vec3(0.3, 0.6, 0.1)) * vec3(0.75, 0.9, 1.25);
    surface.color = mix(gray, given.color, 0.25 + 0.75 * smoothstep(0.5, 0.95, seen)) * mix(0.1, 1.0, seen * seen);
    return surface;
}
