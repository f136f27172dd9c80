// A flag in the wind. It is held along its left edge, where u is 0.

fn wave(uv: vec2f) -> f32 {
    return 0.22 * uv.x * sin(uv.x * 10.0 + uv.y * 2.5 - time() * 4.0);
}

fn vertex(vertex: Vertex) -> vec3f {
    return vertex.normal * wave(vertex.uv);
}

fn surface(given: Surface) -> Surface {
    var surface = given;
    let from_cross = abs(given.uv - vec2(0.35, 0.5)) * vec2(1.5, 1.0);
    let from_edge = min(from_cross.x, from_cross.y) - 0.09;
    surface.color = mix(vec3(0.9), given.color, saturate(from_edge / fwidth(from_edge) + 0.5));
    // The normal of the moved triangle, so that the light shows the folds.
    let across = normalize(cross(dpdx(given.position), dpdy(given.position)));
    surface.normal = faceForward(across, -given.to_eye, across);
    return surface;
}
