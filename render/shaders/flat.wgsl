// What the 2D shaders share.

#include coverage.wgsl

// How an image is cut into frames, in its pixels.
struct Sheet {
    image_size: vec2f,
    frame_size: vec2f,
    margin: f32,
    gap: f32,
    columns: u32,
    frames: u32,
}

struct Constants {
    // Two over the target's size.
    to_clip_space: vec2f,
    // For triangles; a quad has its own.
    texture_mode: f32,
    clip: u32,
    // The rest is for a sprite batch. Its axes and origin take its space to the target's pixels.
    scissor: vec4f,
    axes: vec4f,
    origin: vec2f,
    color: u32,
    is_pixelated: u32,
    sheet: Sheet,
}
var<immediate> constants: Constants;

fn clip_position(pixel: vec2f) -> vec4f {
    return vec4(pixel * constants.to_clip_space - 1.0, 0.0, 1.0);
}

// The corners of the target's pixels that a rectangle touches.
fn pixels_touching(low: vec2f, high: vec2f) -> vec4f {
    return vec4(max(floor(low), vec2(0.0)), min(ceil(high), round(2.0 / constants.to_clip_space)));
}

// The centre and side of a point that covers those pixels. Were its centre off the target, it would be dropped.
fn square_round(pixels: vec4f) -> vec3f {
    let size = pixels.zw - pixels.xy;
    let side = max(size.x, size.y);
    return vec3(pixels.xy - floor((side - size) / 2.0) + side / 2.0 - 0.25, side);
}

#if TEXTURE
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

// Mode 0 is white, 1 is colour and 2 is coverage.
fn texel(uv: vec2f, mode: f32) -> vec4f {
    let read = textureSample(image, image_sampler, uv);
    return select(select(read, read.rrrr, mode > 1.5), vec4(1.0), mode < 0.5);
}
#endif

#if CLIP
struct Clip {
    normals: vec4f,
    origin: vec2f,
    size: vec2f,
    radii: vec4f,
    aspect: f32,
    parent: u32,
}
@group(1) @binding(0) var<storage, read> clips: array<Clip>;

// A parent's index is lower than its child's, so the walk ends. It ends at 0 because that is what lavapipe
// reads for pixels outside the triangle, which would otherwise loop up to its cap.
fn clip_coverage(pixel: vec2f, first: u32) -> f32 {
    var covered = 1.0;
    for (var index = first; index != 0u; index = clips[index].parent) {
        let clip = clips[index];
        let offset = pixel - clip.origin;
        let at = vec2(dot(clip.normals.xy, offset), dot(clip.normals.zw, offset));
        let radius = nearest_radius(at, clip.size, clip.radii) * vec2(1.0, clip.aspect);
        covered = min(covered, rounded_coverage(min(at, clip.size - at), clip.size, radius));
    }
    return covered;
}
#endif
