// From exposed light to the linear colour that is shown.

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

#if NEUTRAL
// Khronos PBR Neutral, from its specification. It takes off the 4% that every surface reflects, leaves colours up to
// 0.76 as they are, and bends brighter ones towards white.
fn tone_map(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    const DESATURATION = 0.15;
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (least - 6.25 * least * least);
    // Below the knee both peaks are the knee, and nothing changes.
    let peak = max(peak_of(color), KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return mix(vec3(new_peak), color * (new_peak / peak), kept);
}
#else
fn tone_map(light: vec3f) -> vec3f {
    return light;
}
#endif
