// Burns holes in a mesh, whose material must be a cut-out.

struct Burn {
    ember: vec3f,
}
var<uniform> burn: Burn;

fn surface(given: Surface) -> Surface {
    var surface = given;
    let place = given.position * 5.0;
    let left = dot(sin(place + sin(place.zxy * 1.7)), cos(place.yzx)) + 0.4 * sin(time());
    surface.alpha = step(0.0, left);
    surface.color *= smoothstep(0.1, 0.6, left);
    surface.emissive = burn.ember * 3.0 * (1.0 - smoothstep(0.0, 0.18, left));
    return surface;
}
