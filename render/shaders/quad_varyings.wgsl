// The members that both stages of quad.wgsl have.

    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
#if SMOOTH || TEXTURE || GRADIENT
    @location(1) @interpolate(flat) normals: vec4f,
    // Origin and size.
    @location(2) @interpolate(flat) bounds: vec4f,
    // Texture mode and edge mode.
    @location(3) @interpolate(flat) modes: vec2f,
#endif
#if TEXTURE
    // At the origin, and the step for a pixel.
    @location(4) @interpolate(flat) uv: vec4f,
    @location(5) @interpolate(flat) uv_limits: vec4f,
#endif
#if ROUND
    @location(6) @interpolate(flat) radii: vec4f,
    // The border's or the blur's width along each axis, and the corners' height over their width.
    @location(7) @interpolate(flat) outline: vec3f,
#endif
#if BORDER
    @location(8) @interpolate(flat) border_color: vec4f,
#endif
#if GRADIENT
    @location(9) @interpolate(flat) across: vec4f,
    @location(10) @interpolate(flat) down: vec4f,
    @location(11) @interpolate(flat) twist: vec4f,
#endif
#if CLIP
    @location(12) @interpolate(flat) clip_rect: vec4f,
    @location(13) @interpolate(flat) clip: u32,
#endif
#if POINT
    @location(14) @interpolate(flat) area: vec4f,
#endif
