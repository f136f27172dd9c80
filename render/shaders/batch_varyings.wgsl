// The members that both stages of batch.wgsl have.

    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) @interpolate(flat) normals: vec4f,
    // Origin and size.
    @location(2) @interpolate(flat) bounds: vec4f,
    // The texel at the origin, and the step for a pixel.
    @location(3) @interpolate(flat) texels: vec4f,
    @location(4) @interpolate(flat) limits: vec4f,
    @location(5) @interpolate(flat) level: f32,
