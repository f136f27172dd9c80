// A material's numbers and maps, and the surface that they describe at a point. The model is that of glTF 2.0.
//
// Map `n` of `MaterialMap` has the transform `n`, and the bindings `2n + 1` and `2n + 2`.

struct MapTransform {
    // From (u, v, 1) to the map's coordinates. `to_u.w` is 1 if they come from the second set.
    to_u: vec4f,
    to_v: vec4f,
}

struct Material {
    emissive: vec3f,
    cutoff: f32,
    roughness: f32,
    metallic: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_strength: f32,
    transforms: array<MapTransform, 8>,
}
@group(1) @binding(0) var<uniform> material: Material;

@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var metal_rough_map: texture_2d<f32>;
@group(1) @binding(6) var metal_rough_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
@group(1) @binding(11) var clearcoat_map: texture_2d<f32>;
@group(1) @binding(12) var clearcoat_sampler: sampler;
@group(1) @binding(13) var clearcoat_roughness_map: texture_2d<f32>;
@group(1) @binding(14) var clearcoat_roughness_sampler: sampler;
@group(1) @binding(15) var clearcoat_normal_map: texture_2d<f32>;
@group(1) @binding(16) var clearcoat_normal_sampler: sampler;

fn map_uv(transform: MapTransform, uvs: vec4f) -> vec2f {
    let uv = vec3(select(uvs.xy, uvs.zw, transform.to_u.w > 0.5), 1.0);
    return vec2(dot(transform.to_u.xyz, uv), dot(transform.to_v.xyz, uv));
}

#if MASK
// What the test against the cutoff adds to the alpha of the full-size texel at `uv`.
fn rounding(uv: vec2f, size: vec2f, tint: f32) -> f32 {
    let alpha = textureSampleLevel(color_map, color_sampler, (floor(uv * size) + 0.5) / size, 0.0).a;
    return step(material.cutoff, alpha * tint) - alpha;
}

// The share of a pixel that a cut-out covers. `filtered` is the texture's alpha, and `tint` multiplies it.
//
// From afar, testing the filtered alpha would lose thin wires and fill thin gaps. The share is the mean of the tested
// texels, which is the filtered alpha plus their mean rounding. Only the rounding is estimated, from four texels, and
// for a texture that is just solid or clear it is zero, so the result does not shimmer.
fn cutout_coverage(pixel: vec2f, uv: vec2f, filtered: f32, tint: f32) -> f32 {
    let size = vec2f(textureDimensions(color_map));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let minified = saturate(max(length(across * size), length(down * size)) - 1.0);
    let near = step(material.cutoff, filtered * tint);
    if minified == 0.0 {
        return near;
    }
    // One from each quarter of the pixel, at a place that differs between pixels, or a fine pattern would beat.
    let jitter = fract(pixel * mat2x2(0.7548777, 0.5698403, 0.4142136, 0.7320508)) * 0.5;
    let last = uv + across * jitter.x + down * jitter.y;
    let sum = rounding(last, size, tint) + rounding(last - across * 0.5, size, tint)
        + rounding(last - down * 0.5, size, tint) + rounding(last - (across + down) * 0.5, size, tint);
    return mix(near, saturate(filtered + sum * 0.25) * step(material.cutoff, tint), minified);
}
#endif

// The base colour. The alpha of a cut-out is the share of the pixel that it covers.
fn base_color(pixel: vec2f, uvs: vec4f, tint: vec4f) -> vec4f {
    var color = tint;
#if COLOR_MAP
    let uv = map_uv(material.transforms[0], uvs);
    let texel = straight_linear(textureSample(color_map, color_sampler, uv));
    color *= texel;
#if MASK
    color.a = cutout_coverage(pixel, uv, texel.a, tint.a);
#endif
#else
#if MASK
    color.a = step(material.cutoff, color.a);
#endif
#endif
    return color;
}

struct Surface {
    color: vec3f,
    alpha: f32,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    // In the world, on the side that is seen.
    normal: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
}

// Turns the normal by a texel of a normal map. Green is up in the picture, where v falls.
fn bumped(at: Vertex, uv: vec2f, texel: vec3f, strength: f32) -> vec3f {
#if TANGENTS
    let along_u = direction(at.tangent.xyz - at.normal * dot(at.normal, at.tangent.xyz));
    let up = cross(at.normal, along_u) * sign(at.tangent.w);
#else
    // The directions in the surface along which u and v grow fastest (Schüler, "Normal Mapping Without Precomputed
    // Tangents", 2006).
    let across_x = cross(dpdy(at.position), at.normal);
    let across_y = cross(at.normal, dpdx(at.position));
    let side = select(1.0, -1.0, dot(dpdx(at.position), across_x) < 0.0);
    let along_u = direction(across_x * dpdx(uv.x) + across_y * dpdy(uv.x)) * side;
    let up = direction(across_x * dpdx(uv.y) + across_y * dpdy(uv.y)) * -side;
#endif
    let tilt = texel * (255.0 / 127.0) - 128.0 / 127.0;
    return direction((along_u * tilt.x + up * tilt.y) * strength + at.normal * tilt.z);
}

// `at` is in the world, and its normal has unit length. `side` is −1 if its back is seen, and otherwise 1.
fn surface_at(pixel: vec2f, at: Vertex, side: f32) -> Surface {
#if LIT
    let base = base_color(pixel, at.uvs, at.color);
#else
    let base = base_color(pixel, at.uvs, at.color + vec4(material.emissive, 0.0));
#endif
    var surface = Surface(
        base.rgb, base.a, material.emissive, material.metallic, material.roughness, 1.0, at.normal * side,
        material.clearcoat, material.clearcoat_roughness, at.normal * side,
    );
#if NORMAL_MAP
    let normal_uv = map_uv(material.transforms[1], at.uvs);
    let tilt = textureSample(normal_map, normal_sampler, normal_uv).xyz;
    surface.normal = bumped(at, normal_uv, tilt, material.normal_strength) * side;
#endif
#if METAL_ROUGH_MAP
    let metal_rough = textureSample(metal_rough_map, metal_rough_sampler, map_uv(material.transforms[2], at.uvs));
    surface.roughness *= metal_rough.g;
    surface.metallic *= metal_rough.b;
#endif
#if OCCLUSION_MAP
    let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(material.transforms[3], at.uvs)).r;
    surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
#endif
#if EMISSIVE_MAP
    surface.emissive *= to_linear(textureSample(emissive_map, emissive_sampler, map_uv(material.transforms[4], at.uvs)).rgb);
#endif
#if CLEARCOAT_MAP
    surface.clearcoat *= textureSample(clearcoat_map, clearcoat_sampler, map_uv(material.transforms[5], at.uvs)).r;
#endif
#if CLEARCOAT_ROUGHNESS_MAP
    let coat_roughness_uv = map_uv(material.transforms[6], at.uvs);
    surface.clearcoat_roughness *= textureSample(clearcoat_roughness_map, clearcoat_roughness_sampler, coat_roughness_uv).g;
#endif
#if CLEARCOAT_NORMAL_MAP
    let coat_uv = map_uv(material.transforms[7], at.uvs);
    let coat_tilt = textureSample(clearcoat_normal_map, clearcoat_normal_sampler, coat_uv).xyz;
    surface.clearcoat_normal = bumped(at, coat_uv, coat_tilt, material.clearcoat_normal_strength) * side;
#endif
    return surface;
}

#if USER_SURFACE
// What a user's `fn surface` makes of a surface.
fn with_user_surface(before: Surface, at: Vertex) -> Surface {
    var surface = before;
#if LIT
#else
    // An unlit material's own glow is in its colour already.
    surface.emissive = vec3(0.0);
#endif
    let to_eye = direction(mix(view.back.xyz, view.eye.xyz - at.position, view.eye.w));
    let after = user_surface(user_Surface(
        surface.color, surface.alpha, surface.emissive, surface.metallic, surface.roughness, surface.occlusion,
        surface.normal, at.position, to_eye, at.uvs.xy,
    ));
    surface.color = max(after.color, vec3(0.0));
    surface.emissive = max(after.emissive, vec3(0.0));
    surface.metallic = saturate(after.metallic);
    surface.roughness = saturate(after.roughness);
    surface.occlusion = saturate(after.occlusion);
    surface.normal = direction(after.normal);
#if MASK
    // The alpha that it was given is the share of the pixel that is covered, which has been tested.
    surface.alpha = select(step(material.cutoff, after.alpha) * before.alpha, before.alpha, after.alpha == before.alpha);
#else
    surface.alpha = saturate(after.alpha);
#endif
#if LIT
#else
    surface.color += surface.emissive;
#endif
    return surface;
}
#endif
