// Where a direction lies in a panorama. Its middle column is +x, and its top row is straight up.

const PI = 3.14159265;

fn panorama_uv(unit: vec3f) -> vec2f {
    // The hair keeps the angle defined at the poles.
    return vec2(0.5 + atan2(unit.z, unit.x + 1e-20) / (2.0 * PI), acos(clamp(unit.y, -1.0, 1.0)) / PI);
}
