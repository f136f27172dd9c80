// An old monitor: colours that do not quite line up, scan lines, and dark corners.

struct Monitor {
    // How far red and blue lie from green.
    fringe: f32,
}
var<uniform> monitor: Monitor;

fn effect(pixel: Pixel) -> vec4f {
    let shift = vec2(monitor.fringe, 0.0) / pixel.size;
    let color = vec3(picture(pixel.uv + shift).r, pixel.color.g, picture(pixel.uv - shift).b);
    let lines = 0.95 + 0.25 * sin(pixel.position.y * 1.571);
    let corners = 1.0 - smoothstep(0.3, 0.85, distance(pixel.uv, vec2(0.5)));
    return vec4(color * lines * corners, pixel.color.a);
}
