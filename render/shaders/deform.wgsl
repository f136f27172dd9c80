// Moves a vertex by its morph targets and then by its joints. `VertexWeights` in the 3D crate describes the layout, and
// does the same sums for picking.

@group(2) @binding(0) var<storage> poses: array<vec4f>;
@group(2) @binding(1) var<storage> weights: array<u32>;

fn offset_at(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3(weights[at], weights[at + 1u], weights[at + 2u]));
}

fn deformed(given: Vertex, index: u32, pose: u32) -> Vertex {
    var vertex = given;
    let first_joint = weights[2u * index];
    let first_morph = weights[2u * index + 1u];
    let end = weights[2u * index + 2u];
    for (var at = first_morph; at < end; at += 7u) {
        let place = weights[at];
        let weight = poses[pose + place / 4u][place % 4u];
        if weight != 0.0 {
            vertex.position += weight * offset_at(at + 1u);
#if LIT || USER
            vertex.normal += weight * offset_at(at + 4u);
#endif
        }
    }
    if first_joint == first_morph {
        return vertex;
    }
    var x = vec4(0.0);
    var y = vec4(0.0);
    var z = vec4(0.0);
    for (var at = first_joint; at < first_morph; at += 2u) {
        let row = pose + weights[at];
        let weight = bitcast<f32>(weights[at + 1u]);
        x += weight * poses[row];
        y += weight * poses[row + 1u];
        z += weight * poses[row + 2u];
    }
    vertex.position = vec4(vertex.position, 1.0) * mat3x4(x, y, z);
#if LIT || USER
    vertex.normal = vertex.normal * mat3x3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
#if TANGENTS
    vertex.tangent = vec4(vec4(vertex.tangent.xyz, 0.0) * mat3x4(x, y, z), vertex.tangent.w);
#endif
#endif
    return vertex;
}
