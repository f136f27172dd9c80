// The sRGB curve. `pow` is dear on a software device, so its power is a polynomial in roots, fitted by least
// squares to within a tenth of a step of 255.

fn to_linear(encoded: vec3f) -> vec3f {
    let base = encoded * (1.0 / 1.055) + 0.055 / 1.055;
    let root = sqrt(base);
    let curve = base * base * (0.0558087 + root * (1.1755913 + root * (-0.3228003 + root * 0.0914003)));
    return select(curve, encoded * (1.0 / 12.92), encoded <= vec3(0.04045));
}

// Within half a step, with no roots: for a colour that is lit, and so need not come back exactly.
fn roughly_linear(encoded: vec3f) -> vec3f {
    let x = encoded;
    return x * (0.0660425 + x * (0.2058732 + x * (1.7010587 + x * (-1.6414634 + x * 0.668489))));
}

fn to_encoded(light: vec3f) -> vec3f {
    let linear = saturate(light);
    let root = sqrt(sqrt(linear));
    let curve = -0.0649938 + root * (0.1993727 + root * (1.113276 + root * (-0.3242549 + root * 0.0766)));
    return select(curve, linear * 12.92, linear <= vec3(0.0031308));
}
