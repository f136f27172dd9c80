// How a surface reflects light: glTF's metal-roughness model under a clear coat, with no energy lost or gained.
//
// Lights are in units of π lux, so that a matt surface which faces a light of 1 shows its own colour. Each term here is
// therefore π times its usual value. α is the roughness squared.

// What a surface that is no metal reflects head on, at an index of refraction of 1.5.
const DIELECTRIC_F0 = 0.04;
// Below this, the highlight of a light with no size is smaller than a pixel.
const LEAST_ROUGHNESS = 0.05;

// D = α² / (π ((n·h)² (α² − 1) + 1)²). Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
fn ggx_distribution(n_dot_h: f32, alpha_squared: f32) -> f32 {
    let slope = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    return alpha_squared / (slope * slope);
}

// V = ½ / (n·l √((n·v)² (1 − α²) + α²) + n·v √((n·l)² (1 − α²) + α²)), the height-correlated Smith term.
// Heitz, "Understanding the Masking-Shadowing Function", 2014.
fn smith_visibility(n_dot_v: f32, n_dot_l: f32, alpha_squared: f32) -> f32 {
    let masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - alpha_squared) + alpha_squared);
    let shadowing = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - alpha_squared) + alpha_squared);
    return 0.5 / (masking + shadowing);
}

// F = F₀ + (1 − F₀)(1 − v·h)⁵. Schlick, "An Inexpensive BRDF Model for Physically-based Rendering", 1994.
fn schlick_fresnel(f0: vec3f, v_dot_h: f32) -> vec3f {
    let grazing = 1.0 - v_dot_h;
    let squared = grazing * grazing;
    return mix(f0, vec3(1.0), squared * squared * grazing);
}

// The integral of D V F n·l over all directions of light is F₀ A + B (Karis, "Real Shading in Unreal Engine 4", 2013).
// This gives A and B as ratios of polynomials in n·v and α, fitted by least squares to a mean error under 0.01.
fn split_sum(n_dot_v: f32, alpha: f32) -> vec2f {
    let constant = vec4(0.0320, 0.9353, 1.0, 1.0)
        + alpha * (vec4(9.0205, 1.1678, 8.3989, 13.2251) + alpha * vec4(-4.8326, -0.2724, -4.9991, 41.4709));
    let linear = vec4(3.0198, -2.2523, 0.4849, 0.4182)
        + alpha * (vec4(-9.9036, -2.2743, -3.1924, -36.1977) + alpha * vec4(10.1818, 0.1976, 19.8228, 99.5637));
    let square = vec4(7.4386, 1.3346, 8.9922, 12.8194) + alpha * vec4(-10.5146, 1.2180, -15.9966, 16.3477);
    let sums = constant + n_dot_v * (linear + n_dot_v * square);
    return saturate(sums.xy / sums.zw);
}

// A glossy layer, as it is seen from the eye.
struct Lobe {
    normal: vec3f,
    n_dot_v: f32,
    roughness: f32,
    f0: vec3f,
    // Makes up for the light that bounces between microfacets more than once.
    multiple_scattering: vec3f,
    // The share of even light that it reflects to the eye.
    albedo: vec3f,
    // The same for its part that is no metal. The rest of the light goes on to the layer beneath.
    dielectric_albedo: f32,
}

// A single bounce off a white metal gives back only E = A + B. The rest is restored by the factor 1 + F₀ (1 / E − 1).
// Turquin, "Practical multiple scattering compensation for microfacet models", 2019.
fn lobe_of(normal: vec3f, to_eye: vec3f, roughness: f32, color: vec3f, metallic: f32) -> Lobe {
    let n_dot_v = clamp(dot(normal, to_eye), 1e-4, 1.0);
    let sum = split_sum(n_dot_v, roughness * roughness);
    let lost = 1.0 / (sum.x + sum.y) - 1.0;
    let dielectric = (DIELECTRIC_F0 * sum.x + sum.y) * (1.0 + DIELECTRIC_F0 * lost);
    let metal = (color * sum.x + sum.y) * (1.0 + color * lost);
    let f0 = mix(vec3(DIELECTRIC_F0), color, metallic);
    return Lobe(normal, n_dot_v, roughness, f0, 1.0 + f0 * lost, mix(vec3(dielectric), metal, metallic), dielectric);
}

// D V F n·l, for light from one direction.
fn highlight(lobe: Lobe, to_light: vec3f, halfway: vec3f) -> vec3f {
    let roughness = max(lobe.roughness, LEAST_ROUGHNESS);
    let alpha_squared = roughness * roughness * roughness * roughness;
    let n_dot_l = saturate(dot(lobe.normal, to_light));
    let shape = ggx_distribution(saturate(dot(lobe.normal, halfway)), alpha_squared)
        * smith_visibility(lobe.n_dot_v, n_dot_l, alpha_squared);
    return schlick_fresnel(lobe.f0, saturate(dot(to_light, halfway))) * lobe.multiple_scattering * (shape * n_dot_l);
}

// The direction from which a lobe takes most light: the mirror's, bent to the normal as it roughens.
// Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering", 2014.
fn dominant_direction(lobe: Lobe, to_eye: vec3f) -> vec3f {
    let alpha = lobe.roughness * lobe.roughness;
    return mix(lobe.normal, reflect(-to_eye, lobe.normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

// A surface as it is seen from the eye.
struct Layers {
    to_eye: vec3f,
    // Lambert's term, less what the gloss above it has reflected.
    diffuse: vec3f,
    gloss: Lobe,
#if CLEARCOAT
    coat: Lobe,
    coat_amount: f32,
#endif
}

fn layers_of(surface: Surface, to_eye: vec3f) -> Layers {
    var layers: Layers;
    layers.to_eye = to_eye;
    layers.gloss = lobe_of(surface.normal, to_eye, saturate(surface.roughness), surface.color, surface.metallic);
    layers.diffuse = surface.color * ((1.0 - surface.metallic) * (1.0 - layers.gloss.dielectric_albedo));
#if CLEARCOAT
    layers.coat = lobe_of(surface.clearcoat_normal, to_eye, saturate(surface.clearcoat_roughness), vec3(1.0), 0.0);
    layers.coat_amount = surface.clearcoat;
#endif
    return layers;
}

#if CLEARCOAT
// The coat adds its own reflection, and takes as much from all that lies beneath it (KHR_materials_clearcoat).
fn coated(layers: Layers, beneath: vec3f, reflection: vec3f) -> vec3f {
    return beneath * (1.0 - layers.coat_amount * layers.coat.dielectric_albedo) + reflection * layers.coat_amount;
}
#endif

// What reaches the eye of light from one direction.
fn reflected(layers: Layers, to_light: vec3f) -> vec3f {
    let halfway = direction(layers.to_eye + to_light);
    let base = layers.diffuse * saturate(dot(layers.gloss.normal, to_light)) + highlight(layers.gloss, to_light, halfway);
#if CLEARCOAT
    return coated(layers, base, highlight(layers.coat, to_light, halfway));
#else
    return base;
#endif
}
