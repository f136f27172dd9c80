// Red is the depth of the water, as a share of 2.5 metres.
var depths: texture_2d<f32>;

fn surface(given: Surface) -> Surface {
    var surface = given;
    let depth = sample_data(depths, on_map(given.position)).r;
    let flow = given.position.xz * vec2(0.03, 0.018) - vec2(0.0, time() * 0.015);
    let ripple = sample_tiled(grain, flow).r + sample_tiled(grain, flow.yx * 1.3 + time() * 0.01).r;
    let crests = smoothstep(0.05, 0.0, abs(ripple - 1.3)) * smoothstep(0.45, 0.9, sample_tiled(grain, flow * 0.4).r);
    let foam = smoothstep(0.075, 0.02, depth + 0.08 * (ripple - 1.1)) + 0.14 * crests;
    let color = mix(vec3(0.1, 0.5, 0.52), vec3(0.015, 0.16, 0.36), smoothstep(0.0, 0.8, depth));
    surface.color = mix(color * (0.75 + 0.25 * ripple), vec3(0.85, 0.95, 1.0), min(foam, 1.0));
    surface.alpha = min(0.45 + 0.7 * depth + 0.4 * foam, 0.95);
    return fogged(surface);
}
