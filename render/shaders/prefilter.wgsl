// One face of one level of an environment's cube map: the panorama, as a surface of some roughness mirrors it when it
// is seen head on (Karis, "Real Shading in Unreal Engine 4", 2013). The parameters are the face, the roughness, the
// number of samples and the face's size.

#include filter.wgsl
#include panorama.wgsl

// The faces are +x, −x, +y, −y, +z and −z, each turned as Vulkan has it.
fn face_direction(face: u32, at: vec2f) -> vec3f {
    let side = select(1.0, -1.0, (face & 1u) == 1u);
    let on_x = vec3(side, -at.y, -side * at.x);
    let on_y = vec3(at.x, side, side * at.y);
    let on_z = vec3(side * at.x, -at.y, side);
    return normalize(select(select(on_z, on_y, face < 4u), on_x, face < 2u));
}

// The mean light in a solid angle round a direction, from the mip level whose texels are that large.
// Colbert and Křivánek, "GPU-Based Importance Sampling", 2007.
fn mean_light(way: vec3f, solid_angle: f32) -> vec3f {
    let size = vec2f(textureDimensions(source));
    let texel = 2.0 * PI * PI / (size.x * size.y) * max(length(way.xz), 0.3);
    return textureSampleLevel(source, linear_sampler, panorama_uv(way), 0.5 * log2(solid_angle / texel)).rgb;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let normal = face_direction(u32(parameters.x), in.uv * 2.0 - 1.0);
    let alpha_squared = max(parameters.y * parameters.y * parameters.y * parameters.y, 1e-12);
    let count = parameters.z;
    let least_angle = 2.0 / (parameters.w * parameters.w);
    let across = normalize(cross(select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(normal.y) > 0.999), normal));
    let frame = mat3x3(across, cross(normal, across), normal);
    // Halfway vectors beyond 45° send the light below the horizon, so only this share of GGX is sampled.
    let above = 1.0 / (1.0 + alpha_squared);

    var sum = vec4(0.0);
    for (var index = 0.0; index < count; index += 1.0) {
        // A Fibonacci spiral, spread by GGX: tan²θ = α² u / (1 − u) for the halfway vector.
        let share = (index + 0.5) / count * above;
        let cos_squared = (1.0 - share) / (1.0 - share + alpha_squared * share);
        let n_dot_l = 2.0 * cos_squared - 1.0;
        let turn = fract(index * 0.61803399) * 2.0 * PI;
        let way = frame * vec3(vec2(cos(turn), sin(turn)) * sqrt(saturate(1.0 - n_dot_l * n_dot_l)), n_dot_l);
        // The samples have the density D / 4. Each reads four times its share, which hides their pattern.
        let slope = 1.0 - share + alpha_squared * share;
        let solid_angle = 16.0 * PI * alpha_squared * above / (slope * slope * count);
        sum += vec4(mean_light(way, max(solid_angle, least_angle)), 1.0) * n_dot_l;
    }
    return vec4(sum.rgb / sum.a, 1.0);
}
