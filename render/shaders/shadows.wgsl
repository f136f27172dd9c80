// How much of a light reaches a point.

// The weights of 3×3 texels round `middle`.
struct Taps {
    middle: vec2i,
    across: vec3f,
    down: vec3f,
}

// `taps_at` takes a point from −1 to 1 on a map of `size` texels, which begins at `origin` of its atlas.
#if HARD_SHADOWS
@group(0) @binding(10) var shadow_sampler: sampler;

// Bilinear weights, which need only four of the texels.
fn taps_at(mapped: vec2f, origin: vec2f, size: f32) -> Taps {
    let texels = clamp((mapped * 0.5 + 0.5) * size - 0.5, vec2(1.0), vec2(size - 1.5));
    let past = fract(texels);
    return Taps(vec2i(origin) + vec2i(texels), vec3(0.0, 1.0 - past.x, past.x), vec3(0.0, 1.0 - past.y, past.y));
}

fn lit_share(atlas: texture_depth_2d, taps: Taps, depth: f32) -> f32 {
    let corner = vec2f(taps.middle + 1) / vec2f(textureDimensions(atlas));
    let lit = step(vec4(depth), textureGather(atlas, shadow_sampler, corner));
    return dot(mat2x2(lit.wz, lit.xy) * taps.down.yz, taps.across.yz);
}
#else
// A quadratic B-spline gives an edge with no steps and no creases.
fn taps_at(mapped: vec2f, origin: vec2f, size: f32) -> Taps {
    let texels = clamp((mapped * 0.5 + 0.5) * size, vec2(1.0), vec2(size - 1.5));
    let past = fract(texels);
    let before = 0.5 * (1.0 - past) * (1.0 - past);
    let after = 0.5 * past * past;
    let between = 1.0 - before - after;
    return Taps(vec2i(origin) + vec2i(texels), vec3(before.x, between.x, after.x), vec3(before.y, between.y, after.y));
}

fn lit_row(atlas: texture_depth_2d, middle: vec2i, depth: f32) -> vec3f {
    let left = textureLoad(atlas, middle - vec2(1, 0), 0);
    let right = textureLoad(atlas, middle + vec2(1, 0), 0);
    return step(vec3(depth), vec3(left, textureLoad(atlas, middle, 0), right));
}

// Percentage-closer filtering. Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987.
fn lit_share(atlas: texture_depth_2d, taps: Taps, depth: f32) -> f32 {
    let above = lit_row(atlas, taps.middle - vec2(0, 1), depth);
    let below = lit_row(atlas, taps.middle + vec2(0, 1), depth);
    return dot(mat3x3(above, lit_row(atlas, taps.middle, depth), below) * taps.down, taps.across);
}
#endif

// Stepping off a surface by this many texels, more where the light grazes, keeps it from shading itself.
fn lift(normal: vec3f, to_light: vec3f) -> f32 {
    let facing = dot(normal, to_light);
    return 0.4 + 1.5 * sqrt(saturate(1.0 - facing * facing));
}

#if SUN_SHADOWS
@group(0) @binding(5) var sun_atlas: texture_depth_2d;

#if PARTIAL_SHADOWS
// The light that partly covering casters let through, and the depth of the nearest less a half.
@group(0) @binding(6) var partial_atlas: texture_2d<f32>;

// The share of the light that passes the solid casters and is stopped by these.
fn partly_stopped(taps: Taps, depth: f32) -> f32 {
    let at = vec2f(taps.middle);
    let is_near = all((at >= view.partial_shadow_texels.xy) & (at <= view.partial_shadow_texels.zw));
    var stopped = 0.0;
    // A loop of no rounds rather than a branch, since a software device runs both sides of a branch.
    for (var tap = select(9u, 0u, is_near); tap < 9u; tap++) {
        let cell = vec2(tap % 3u, tap / 3u);
        let texel = taps.middle + vec2i(cell) - 1;
        let partial = textureLoad(partial_atlas, texel, 0);
        let is_between = (depth - 0.5 > partial.g) & (depth <= textureLoad(sun_atlas, texel, 0));
        stopped += select(0.0, (1.0 - partial.r) * taps.across[cell.x] * taps.down[cell.y], is_between);
    }
    return stopped;
}
#endif

fn cascade_share(index: u32, mapped: vec3f) -> f32 {
    let taps = taps_at(mapped.xy, vec2f(vec2(index & 1u, index >> 1u)) * view.shadow_size, view.shadow_size);
    let depth = min(mapped.z, 1.0);
#if PARTIAL_SHADOWS
    return lit_share(sun_atlas, taps, depth) - partly_stopped(taps, depth);
#else
    return lit_share(sun_atlas, taps, depth);
#endif
}

// 1 well inside a map, falling to 0 over the last tenth of the way to its sides.
fn inside(reach: vec3f) -> f32 {
    return saturate(10.0 - 10.0 * peak_of(abs(reach)));
}

#if CASCADES
fn to_cascade(index: u32, in_last: vec3f) -> vec3f {
    return in_last * view.cascades[index].w + view.cascades[index].xyz;
}

fn inside_cascade(index: u32, mapped: vec3f) -> f32 {
    return inside(vec3(mapped.xy, select(mapped.z * 2.0 - 1.0, 0.0, index + 1u == view.cascade_count)));
}
#endif

fn sunlit_share(place: vec3f, normal: vec3f) -> f32 {
    let in_last = (view.world_to_shadow * vec4(place, 1.0)).xyz;
    // In the units of a map, this step is the same for every cascade.
    let off = (view.world_to_shadow * vec4(normal, 0.0)).xyz * (view.shadow_texel * lift(normal, view.suns[0].towards.xyz));
#if CASCADES
    // The finest cascade that holds the point counts, and near its sides it fades into the next.
    var index = view.cascade_count - 1u;
    index = select(index, min(index, 2u), inside_cascade(2u, to_cascade(2u, in_last)) > 0.0);
    index = select(index, 1u, inside_cascade(1u, to_cascade(1u, in_last)) > 0.0);
    index = select(index, 0u, inside_cascade(0u, to_cascade(0u, in_last)) > 0.0);
    var lit = 0.0;
    var rest = 1.0;
    loop {
        let mapped = to_cascade(index, in_last);
        let weight = rest * inside_cascade(index, mapped);
        lit += weight * cascade_share(index, mapped + off);
        rest -= weight;
        continuing {
            index++;
            break if (rest <= 0.0) | (index == view.cascade_count);
        }
    }
    return lit + rest;
#else
    return mix(1.0, cascade_share(0u, in_last + off), inside(vec3(in_last.xy, 0.0)));
#endif
}
#endif

#if LAMP_SHADOWS
struct LampMap {
    world_to_map: mat4x4f,
    origin: vec2f,
    size: f32,
    // The width of a texel, one metre from the lamp.
    texel: f32,
}
@group(0) @binding(4) var<storage> lamp_maps: array<LampMap>;
@group(0) @binding(7) var lamp_atlas: texture_depth_2d;

// `maps` is the index of the lamp's first map and their number. Six of them face +x, −x, +y, −y, +z and −z.
fn lamplit_share(maps: vec2u, from_lamp: vec3f, place: vec3f, normal: vec3f) -> f32 {
    let reach = abs(from_lamp);
    let axis = select(select(2u, 1u, reach.y >= reach.z), 0u, reach.x >= max(reach.y, reach.z));
    let map = lamp_maps[maps.x + select(0u, axis * 2u + u32(from_lamp[axis] < 0.0), maps.y == 6u)];
    let off = normal * (map.texel * length(from_lamp) * lift(normal, direction(from_lamp)));
    let clip = map.world_to_map * vec4(place + off, 1.0);
    let mapped = clip.xyz / max(clip.w, 1e-6);
    return lit_share(lamp_atlas, taps_at(mapped.xy, map.origin, map.size), min(mapped.z, 1.0));
}
#endif
