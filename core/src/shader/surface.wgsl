// What the shaders of meshes are given. All places and directions are in the world.

struct Surface {
    color: vec3f,
    alpha: f32,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    position: vec3f,
    to_eye: vec3f,
    uv: vec2f,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    origin: vec3f,
    uv: vec2f,
    color: vec4f,
}

// 3D works in linear light.
fn decoded_color(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
}

// Culling and damage count on no vertex being moved further than this.
fn within_reach(offset: vec3f) -> vec3f {
    return offset * min(1.0, shader_inputs.size.x / max(length(offset), 1e-20));
}
