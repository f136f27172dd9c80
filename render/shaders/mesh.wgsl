// Instanced meshes.

#include space.wgsl

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) color: vec4f,
#if LIT
    @location(2) normal: vec3f,
#endif
#if TEXTURE || NORMAL_MAP
    @location(3) uv: vec2f,
#endif
}

@vertex
fn vertex_main(
    @location(0) position: vec3f,
#if LIT
    @location(1) normal: vec3f,
#endif
#if TEXTURE || NORMAL_MAP
    @location(2) uv: vec2f,
#endif
    @location(3) color: vec4f,
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) tint: vec4f,
) -> Varyings {
    var out: Varyings;
    out.place = vec4(position, 1.0) * mat3x4(row_x, row_y, row_z);
    out.position = scene.world_to_clip * vec4(out.place, 1.0);
    out.color = color * tint * surface.color;
#if LIT
    // The cofactors turn normals under any scale, with no inverse.
    let cofactors = mat3x3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    out.normal = direction(normal * cofactors) * select(1.0, -1.0, dot(row_x.xyz, cofactors[0]) < 0.0);
#else
    // Unlit colours are multiplied as they are encoded, so that a canvas on a mesh keeps its bytes.
    out.color = vec4(to_encoded(out.color.rgb + surface.emissive), out.color.a);
#endif
#if TEXTURE || NORMAL_MAP
    out.uv = uv * surface.uv_scale + surface.uv_offset;
#endif
    return out;
}

#if NORMAL_MAP
@group(2) @binding(0) var normal_map: texture_2d<f32>;
@group(2) @binding(1) var normal_sampler: sampler;

// The tangents are the directions in the surface along which u and v grow fastest.
fn bumped(normal: vec3f, place: vec3f, uv: vec2f) -> vec3f {
    let across_x = cross(dpdy(place), normal);
    let across_y = cross(normal, dpdx(place));
    let side = select(1.0, -1.0, dot(dpdx(place), across_x) < 0.0);
    let along_u = direction(across_x * dpdx(uv.x) + across_y * dpdy(uv.x));
    let along_v = direction(across_x * dpdx(uv.y) + across_y * dpdy(uv.y));
    let tilt = textureSample(normal_map, normal_sampler, uv).xyz * (255.0 / 127.0) - 128.0 / 127.0;
    // Green is up in the picture, where v falls.
    return direction((along_u * tilt.x - along_v * tilt.y) * (side * surface.normal_strength) + normal * tilt.z);
}
#endif

#if SHADOW
@group(3) @binding(0) var shadow_map: texture_depth_2d;

fn lit_row(middle: vec2i, row: i32, depth: f32, weights: vec3f) -> f32 {
    let left = textureLoad(shadow_map, middle + vec2(-1, row), 0);
    let centre = textureLoad(shadow_map, middle + vec2(0, row), 0);
    let right = textureLoad(shadow_map, middle + vec2(1, row), 0);
    return dot(step(vec3(depth), vec3(left, centre, right)), weights);
}

#if PARTIAL_SHADOW
// The light that partly covering casters let through, and the depth of the nearest less a half.
@group(3) @binding(1) var partial_map: texture_2d<f32>;

// The share of the light that passes the solid casters and is stopped by these.
fn partly_stopped(middle: vec2i, depth: f32, across: vec3f, down: vec3f) -> f32 {
    let at = vec2f(middle);
    let is_near = all((at >= scene.partial_shadow_texels.xy) & (at <= scene.partial_shadow_texels.zw));
    var stopped = 0.0;
    // A loop of no rounds rather than a branch, since a software device runs both sides of a branch.
    for (var tap = select(9u, 0u, is_near); tap < 9u; tap++) {
        let cell = vec2(tap % 3u, tap / 3u);
        let texel = middle + vec2i(cell) - 1;
        let partial = textureLoad(partial_map, texel, 0);
        let is_between = (depth - 0.5 > partial.g) & (depth <= textureLoad(shadow_map, texel, 0));
        stopped += select(0.0, (1.0 - partial.r) * across[cell.x] * down[cell.y], is_between);
    }
    return stopped;
}
#endif

fn sunlit_share(place: vec3f, normal: vec3f) -> f32 {
    // Stepping off the surface by the filter's reach, more where the light grazes, keeps it from shading itself.
    let facing = dot(normal, scene.lights[0].place.xyz);
    let lift = scene.shadow_texel * (0.4 + 1.5 * sqrt(saturate(1.0 - facing * facing)));
    let mapped = (scene.world_to_shadow * vec4(place + normal * lift, 1.0)).xyz;

    // Nine comparisons, weighted by a quadratic B-spline, give an edge with no steps and no creases.
    let texels = clamp((mapped.xy * 0.5 + 0.5) * scene.shadow_size, vec2(1.0), vec2(scene.shadow_size - 1.5));
    let past = fract(texels);
    let before = 0.5 * (1.0 - past) * (1.0 - past);
    let after = 0.5 * past * past;
    let across = vec3(before.x, 1.0 - before.x - after.x, after.x);
    let down = vec3(before.y, 1.0 - before.y - after.y, after.y);
    let middle = vec2i(texels);
    let depth = min(mapped.z, 1.0);
    var lit = dot(vec3(lit_row(middle, -1, depth, across), lit_row(middle, 0, depth, across), lit_row(middle, 1, depth, across)), down);
#if PARTIAL_SHADOW
    lit -= partly_stopped(middle, depth, across, down);
#endif

    let towards_side = max(abs(mapped.x), abs(mapped.y));
    return mix(lit, 1.0, saturate(towards_side * 10.0 - 9.0));
}
#endif

#if LIT
struct Point {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    specular: vec3f,
}

// Lambert's law, and a GGX highlight whose shadowing and Fresnel terms are folded into one division.
fn reflected(point: Point, to_light: vec3f) -> vec3f {
    let halfway = direction(point.to_eye + to_light);
    let roughness = max(surface.roughness, 0.08);
    let spread = roughness * roughness * roughness * roughness;
    let aligned = saturate(dot(point.normal, halfway));
    let slope = aligned * aligned * (spread - 1.0) + 1.0;
    let grazing = dot(to_light, halfway);
    let highlight = spread / (slope * slope * max(grazing * grazing, 0.1) * (4.0 * roughness + 2.0));
    return (point.diffuse + point.specular * highlight) * saturate(dot(point.normal, to_light));
}

fn ambient(upward: f32) -> vec3f {
    return mix(scene.ambient_below.rgb, scene.ambient_above.rgb, upward * 0.5 + 0.5);
}

// What metal mirrors: the ambient light, with the sky above a horizon that blurs as the surface roughens.
fn surroundings(upward: f32) -> vec3f {
    let sky = mix(scene.horizon.rgb, scene.zenith.rgb, saturate(upward));
    let above = saturate(0.5 + upward / (0.02 + 4.0 * surface.roughness * surface.roughness));
    return mix(ambient(upward), max(scene.ambient_above.rgb, sky * sky), above);
}
#endif

#if MASK
// A 4×4 Bayer matrix, from 0 to 1.
fn dither(pixel: vec2u) -> f32 {
    let crossed = pixel.x ^ pixel.y;
    let rank = ((crossed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (crossed & 2u) | ((pixel.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}
#endif

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var color = in.color;
#if TEXTURE
    let read = texel(in.uv);
#if LIT
    color *= vec4(to_linear(read.rgb), read.a);
#else
    color *= read;
#endif
#endif
#if LIT
    let smooth_normal = direction(in.normal) * select(-1.0, 1.0, front);
    var point: Point;
#if NORMAL_MAP
    point.normal = bumped(smooth_normal, in.place, in.uv);
#else
    point.normal = smooth_normal;
#endif
    point.to_eye = direction(mix(scene.back.xyz, scene.eye.xyz - in.place, scene.eye.w));
    point.diffuse = color.rgb * (1.0 - surface.metallic);
    let gloss = 0.04 * (1.0 - surface.roughness * surface.roughness * surface.roughness);
    point.specular = mix(vec3(gloss), color.rgb, surface.metallic);

    var sun = reflected(point, scene.lights[0].place.xyz) * scene.lights[0].light.rgb;
#if SHADOW
    sun *= sunlit_share(in.place, smooth_normal);
#endif
    var light = sun + surface.emissive + point.diffuse * ambient(point.normal.y);
    light += color.rgb * surface.metallic * surroundings(reflect(-point.to_eye, point.normal).y);
#if MORE_LIGHTS
    for (var index = 1u; index < scene.light_count; index++) {
        let place = scene.lights[index].place;
        let offset = select(place.xyz, place.xyz - in.place, place.w > 0.0);
        let squared = dot(offset, offset);
        let window = saturate(1.0 - squared * place.w * squared * place.w);
        let falloff = select(1.0, window * window / (1.0 + squared), place.w > 0.0);
        light += reflected(point, direction(offset)) * scene.lights[index].light.rgb * falloff;
    }
#endif
    color = vec4(to_encoded(light), color.a);
#endif
#if MASK
#if TEXTURE
    let coverage = cutout_coverage(in.position.xy, in.uv, read.a, in.color.a);
#else
    let coverage = step(surface.cutoff, color.a);
#endif
    // Rounded up or down by a fixed pattern, so that an area is covered by the right share on average.
    let steps = floor(coverage * scene.coverage_steps + dither(vec2u(in.position.xy)));
    if steps == 0.0 {
        discard;
    }
    return vec4(finish(saturate(color.rgb), 1.0, in.place).rgb, steps / scene.coverage_steps);
#else
    return finish(saturate(color.rgb), color.a, in.place);
#endif
}
