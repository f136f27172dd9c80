// From a mesh's vertex to the world, for the eye and for shadow maps alike.

struct Instance {
    // The top three rows of the matrix from the mesh's space to the world.
    row_x: vec4f,
    row_y: vec4f,
    row_z: vec4f,
    color: vec4f,
}
@group(0) @binding(1) var<storage> instances: array<Instance>;

struct VertexInput {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
#if LIT || USER
    @location(1) normal: vec3f,
#endif
#if MAPS
    @location(2) uvs: vec4f,
#endif
#if TANGENTS
    @location(3) tangent: vec4f,
#endif
#if COLOR || USER
    @location(4) color: vec4f,
#endif
    // The slot of the instance, and its pose.
    @location(5) visible: vec2u,
}

// What a variant does not read is zero.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    // Both sets of texture coordinates.
    uvs: vec4f,
    color: vec4f,
}

#if DEFORM
#include deform.wgsl
#endif

// The vertex in its mesh's space.
fn local_vertex(in: VertexInput) -> Vertex {
    var vertex: Vertex;
    vertex.position = in.position;
#if LIT || USER
    vertex.normal = in.normal;
#endif
#if MAPS
    vertex.uvs = in.uvs;
#endif
#if TANGENTS
    vertex.tangent = in.tangent;
#endif
#if COLOR || USER
    vertex.color = in.color;
#endif
#if DEFORM
    vertex = deformed(vertex, in.index, in.visible.y);
#endif
    return vertex;
}

fn world_vertex(in: VertexInput) -> Vertex {
    var vertex = local_vertex(in);
    let slot = in.visible.x;
    let rows = mat3x4(instances[slot].row_x, instances[slot].row_y, instances[slot].row_z);
    vertex.position = vec4(vertex.position, 1.0) * rows;
#if COLOR
    vertex.color *= instances[slot].color;
#endif
#if LIT || USER
    // The cofactors turn normals under any scale, with no inverse.
    let cofactors = mat3x3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    vertex.normal = direction(vertex.normal * cofactors) * handedness;
#if TANGENTS
    vertex.tangent = vec4(direction(vec4(vertex.tangent.xyz, 0.0) * rows), vertex.tangent.w * handedness);
#endif
#endif
#if USER_VERTEX
    let origin = vec3(rows[0].w, rows[1].w, rows[2].w);
    vertex.position += user_within_reach(user_vertex(user_Vertex(vertex.position, vertex.normal, origin, vertex.uvs.xy, in.color)));
#endif
    return vertex;
}
