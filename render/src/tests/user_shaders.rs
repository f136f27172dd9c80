use viewfinder_core::glam::{Mat4, Vec3, Vec4};
use viewfinder_core::*;

use super::worlds::{Screen, assert_pixel, black_world, difference};

const RAMP: &str = "fn fill(pixel: Pixel) -> vec4f { return vec4(pixel.uv, pixel.position.x / 100.0, 1.0); }";
const BLINK: &str = "fn fill(pixel: Pixel) -> vec4f { return vec4(fract(time()), pixel.uv, 0.8); }";
const SAME: &str = "fn effect(pixel: Pixel) -> vec4f { return pixel.color; }";
const INVERT: &str = "fn effect(pixel: Pixel) -> vec4f { return vec4(1.0 - pixel.color.rgb, 1.0); }";
const MIRROR: &str =
    "fn effect(pixel: Pixel) -> vec4f { return picture(vec2(1.0 - pixel.uv.x, pixel.uv.y)); }";
const WAVE: &str = "fn effect(pixel: Pixel) -> vec4f { return picture(pixel.uv + 0.1 * sin(time() * 9.0)); }";

#[test]
fn a_fill_knows_its_place_in_its_box_however_that_is_turned_rounded_and_faded() -> Result {
    let mut world = black_world(100.0, 100.0);
    let fill = ShaderFill::new(Shader::new(RAMP)?).rounded(10.0);
    let node = world.spawn(fill).at(10.0, 10.0).size(50.0, 20.0).id();
    let mut screen = Screen::new();
    let pixels = screen.show(&mut world);
    let expected = Color::from_srgb(Vec4::new(30.5 / 50.0, 5.5 / 20.0, 0.305, 1.0));
    assert_pixel(&pixels, [40, 15], expected);
    assert_pixel(&pixels, [10, 10], Color::BLACK);

    world.set_transform(node, Transform::at(50.0, 10.0).rotated(std::f32::consts::FRAC_PI_2))?;
    assert_pixel(&screen.show(&mut world), [44, 40], expected);
    // With a child, the group is drawn on a layer.
    world.insert(node, Group::new().with_opacity(0.5))?;
    world.spawn(Shape::rect(2.0, 2.0, Color::RED)).child_of(node);
    assert_pixel(&screen.show(&mut world), [44, 40], expected.mix(Color::BLACK, 0.5));
    Ok(())
}

#[test]
fn every_type_of_parameter_arrives_and_names_do_not_clash_with_the_renderers() -> Result {
    let shader = Shader::new(
        "struct Varyings { a: f32, b: i32, c: u32, d: vec2f, e: vec3f, texel: vec4f, g: mat4x4f, h: array<vec4f, 3> }
         @group(0) @binding(0) var<uniform> constants: Varyings;
         var image: texture_2d<f32>;
         var unset: texture_2d<f32>;
         const HARD = 10.0;
         fn texel(index: i32) -> vec4f { return constants.h[index]; }
         fn fill(pixel: Pixel) -> vec4f {
             let color = constants;
             switch i32(pixel.position.x / HARD) {
                 case 0: { return vec4(color.a, f32(-color.b) / 255.0, f32(color.c) / 255.0, 1.0); }
                 case 1: { return vec4(color.d, color.e.z, 1.0); }
                 case 2: { return color.texel; }
                 case 3: { return color.g[3] + texel(1) + texel(color.b * 1000); }
                 case 4: { return sample_nearest(image, vec2(0.9, 0.5)); }
                 default: { return sample_level(unset, pixel.uv, 0.0); }
             }
         }",
    )?;
    let image = Image::from_fn(2, 1, |x, _| if x == 0 { Color::RED } else { Color::BLUE.with_alpha(0.5) })?;
    let shader = (shader.with("a", 1.0)?.with("b", -40)?.with("c", 80)?.with("d", vec2(0.2, 0.4))?)
        .with("e", Vec3::Z)?
        .with("texel", Color::ORANGE)?
        .with("g", Mat4::from_translation(Vec3::X))?
        .with("h", vec![Vec4::ZERO, Vec4::Y])?
        .with("image", &image)?;
    let (mut world, mut screen) = (black_world(60.0, 4.0), Screen::new());
    let node = world.spawn(ShaderFill::new(shader)).size(60.0, 4.0).id();
    let pixels = screen.show(&mut world);
    let expected = [0xFF2850, 0x3366FF, 0xFFA500, 0xFFFF00, 0x000080, 0xFFFFFF].map(Color::hex);
    (0..).zip(expected).for_each(|(index, color)| assert_pixel(&pixels, [index * 10 + 5, 2], color));

    image.write_fn(1, 0, 1, 1, |_, _| Color::GREEN)?;
    assert_pixel(&screen.show(&mut world), [45, 2], Color::GREEN);
    world.get_mut::<ShaderFill>(node)?.shader.set("texel", Color::PINK)?;
    assert_pixel(&screen.show(&mut world), [25, 2], Color::PINK);
    Ok(())
}

#[test]
fn only_a_shader_that_reads_the_time_and_is_in_sight_keeps_frames_coming() -> Result {
    let (mut world, mut screen) = (black_world(100.0, 100.0), Screen::new());
    world.spawn(ShaderFill::new(Shader::new(RAMP)?)).size(100.0, 50.0);
    screen.draw(&mut world);
    world.run_ticks(5);
    assert!(!screen.compositor.needs_frame(&world));

    let node = world.spawn(ShaderFill::new(Shader::new(BLINK)?)).at(60.0, 60.0).size(10.0, 10.0).id();
    screen.draw(&mut world);
    assert_eq!(screen.draw(&mut world), Default::default());
    world.run_ticks(25);
    assert_eq!(screen.show(&mut world).pixel(65, 65).unwrap().to_array()[0], 102);
    assert!(screen.repainted() <= 14.0 * 14.0 && screen.compositor.needs_frame(&world));

    let stage = world.stage();
    world.set_stage_paused(stage, true)?;
    assert!(!screen.compositor.needs_frame(&world));
    world.set_stage_paused(stage, false)?;
    world.set_position(node, vec2(500.0, 0.0))?;
    world.tick();
    screen.draw(&mut world);
    world.tick();
    assert!(!screen.compositor.needs_frame(&world));
    Ok(())
}

/// A camera of 60×40 at (20, 10), on a canvas with a red square at its left.
fn filmed(camera: impl Fn(Camera) -> Camera) -> Result<(World, NodeId, NodeId)> {
    let mut world = black_world(100.0, 60.0);
    let canvas = world.add_canvas(60.0, 40.0)?;
    let square = world.spawn(Shape::rect(10.0, 10.0, Color::RED)).on(canvas).at(5.0, 5.0).id();
    world.spawn(Shape::ellipse(30.0, 20.0, Color::CYAN.with_alpha(0.5))).on(canvas).at(10.0, 20.0);
    let camera = world.spawn(camera(Camera::new(canvas))).at(20.0, 10.0).size(60.0, 40.0).id();
    Ok((world, camera, square))
}

#[test]
fn an_effect_that_returns_its_pixel_changes_nothing_on_any_kind_of_camera() -> Result {
    let (mut screen, same) = (Screen::new(), Shader::new(SAME)?);
    let kinds: [fn(Camera) -> Camera; 4] = [
        |camera| camera,
        |camera| camera.rounded(15.0).with_opacity(0.7),
        |camera| camera.rotated(0.5),
        |camera| camera.zoomed(vec2(20.0, 20.0), 3.0).with_filter(Filter::Nearest),
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        let (mut world, camera, _) = filmed(kind)?;
        let plain = screen.show(&mut world);
        world.insert(camera, PostEffect::new(same.clone()))?;
        assert!(difference(&screen.show(&mut world), &plain) <= 1, "kind {index}");
    }
    Ok(())
}

#[test]
fn an_effect_works_in_its_cameras_box_and_spreads_damage_only_if_it_reads_other_pixels() -> Result {
    let (mut screen, (mut world, camera, square)) = (Screen::new(), filmed(|camera| camera)?);
    world.insert(camera, PostEffect::new(Shader::new(INVERT)?))?;
    let pixels = screen.show(&mut world);
    assert_pixel(&pixels, [30, 20], Color::CYAN);
    assert_pixel(&pixels, [79, 10], Color::WHITE);
    assert_pixel(&pixels, [80, 10], Color::BLACK);
    world.set_color(square, Color::BLUE)?;
    assert_pixel(&screen.show(&mut world), [30, 20], Color::YELLOW);
    assert!(screen.repainted() <= 14.0 * 14.0);

    world.get_mut::<PostEffect>(camera)?.shader = Shader::new(MIRROR)?;
    screen.draw(&mut world);
    world.set_color(square, Color::GREEN)?;
    let pixels = screen.show(&mut world);
    for (x, color) in
        [(30, Color::BLACK), (64, Color::BLACK), (65, Color::GREEN), (74, Color::GREEN), (75, Color::BLACK)]
    {
        assert_pixel(&pixels, [x, 20], color);
    }
    world.remove::<PostEffect>(camera)?;
    assert_pixel(&screen.show(&mut world), [30, 20], Color::GREEN);
    Ok(())
}

#[test]
fn shaders_drawn_from_damage_equal_those_drawn_from_scratch() -> Result {
    let (mut kept, mut fresh, mut random) = (Screen::new(), Screen::new(), Random::new(1));
    let (effects, fills) = ([INVERT, MIRROR, WAVE].map(Shader::new), [RAMP, BLINK].map(Shader::new));
    let (effects, fills) = (effects.map(Result::unwrap), fills.map(Result::unwrap));
    let mut twins = [filmed(|camera| camera)?, filmed(|camera| camera)?];
    for round in 0..60 {
        let (change, choice, step) =
            (random.range(0..8), random.range(0..6) as usize, random.direction() * 6.0);
        for (world, camera, square) in &mut twins {
            match change {
                0 => world.insert(*camera, PostEffect::new(effects[choice % 3].clone()))?,
                1 => world.insert(*square, ShaderFill::new(fills[choice % 2].clone()))?,
                2 => world.translate(*square, step)?,
                3 => world.translate(*camera, step)?,
                4 => world.get_mut::<Camera>(*camera)?.rotation = if choice < 2 { step.x } else { 0.0 },
                5 if choice == 0 => _ = world.remove::<PostEffect>(*camera),
                _ => world.tick(),
            }
        }
        let worst = difference(&kept.show(&mut twins[0].0), &fresh.show_from_scratch(&mut twins[1].0));
        assert!(worst <= 1, "round {round}, change {change}: {worst}");
    }
    Ok(())
}

#[test]
fn the_last_version_that_compiled_keeps_drawing() -> Result {
    const RED: &[u8] = b"fn fill(pixel: Pixel) -> vec4f {\n return vec4(1.0, 0.0, 0.0, 1.0);\n}";
    const BROKEN: &[u8] = b"fn fill(pixel: Pixel) -> vec4f {\n return vec4(1.0, 0.0, blue, 1.0);\n}";
    const BLUE: &[u8] = b"fn fill(pixel: Pixel) -> vec4f {\n return vec4(0.0, 0.0, 1.0, 1.0);\n}";
    let (mut world, mut screen) = (black_world(8.0, 8.0), Screen::new());
    world.embed_asset("paint.wgsl", RED);
    let shader = Shader::load(&mut world, "paint.wgsl")?;
    world.spawn(ShaderFill::new(shader.clone())).size(8.0, 8.0);
    let fault = "cannot load paint.wgsl: line 2, column 24: no definition in scope for identifier: `blue`";
    for (text, color, error) in
        [(RED, Color::RED, None), (BROKEN, Color::RED, Some(fault)), (BLUE, Color::BLUE, None)]
    {
        world.embed_asset("paint.wgsl", text);
        world.reload("paint.wgsl");
        world.tick();
        assert_pixel(&screen.show(&mut world), [4, 4], color);
        assert_eq!(shader.error().map(|error| error.to_string()).as_deref(), error);
    }
    Ok(())
}
