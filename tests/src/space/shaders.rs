//! Users' shaders on meshes and eyes.

use viewfinder::internal::compositor;
use viewfinder::prelude::*;

use super::{color_at, is_like, mean, start};

const SAME: &str = "
    fn surface(given: Surface) -> Surface { return given; }
    fn vertex(vertex: Vertex) -> vec3f { return vec3(0.0); }";
const PAINT: &str = "
    struct Paint { color: vec3f }
    var<uniform> paint: Paint;
    var mask: texture_2d<f32>;
    fn surface(given: Surface) -> Surface {
        var surface = given;
        surface.color = paint.color * sample(mask, given.uv).rgb;
        return surface;
    }";
const SHIFT: &str = "
    struct Shift { by: vec3f }
    var<uniform> shift: Shift;
    var strength: texture_2d<f32>;
    fn vertex(vertex: Vertex) -> vec3f { return shift.by * sample_data(strength, vertex.uv).r; }";
const FAR_HALF: &str = "
    fn surface(given: Surface) -> Surface {
        var surface = given;
        surface.alpha = select(0.3, 0.7, given.position.z < 0.0);
        return surface;
    }";
const SWAY: &str = "fn vertex(vertex: Vertex) -> vec3f { return vertex.normal * 0.3 * sin(time() * 9.0); }";

/// A floor from above, where a metre is 10 pixels. Shadows fall as far to the right as their casters are high.
fn floor() -> Harness {
    start("80x80", |cx: &mut Context| {
        cx.spawn(Eye::orthographic(8.0)).name("eye").at_xyz(0.0, 10.0, 0.0).looking_at(Vec3::ZERO);
        let mut sun = DirectionalLight::new(vec3(1.0, -1.0, 0.0)).shadows(12.0);
        sun.shadow_resolution = 256;
        cx.spawn(sun);
        cx.spawn((Mesh::plane(8.0, 8.0), Material::default().roughness(1.0))).finish()
    })
}

fn light_at(app: &mut Harness, x: f32, y: f32) -> f32 {
    mean(&app.pixels(), vec2(x, y), 2, |color| color.to_linear().y)
}

#[test]
fn a_shader_that_changes_nothing_leaves_every_kind_of_material_as_it_is() -> Result {
    let (mut app, same) = (floor(), Shader::new(SAME)?);
    let stripes = Image::from_fn(8, 8, |x, _| Color::ORANGE.with_alpha((x % 2) as f32))?;
    let materials = [
        Material::new(Color::TEAL).metallic(0.5).emissive(Color::hex(0x200000)),
        Material::textured(&stripes).cutout(0.5),
        Material::new(Color::PINK.with_alpha(0.5)).double_sided(),
        Material::new(Color::PURPLE).emissive(Color::hex(0x004000)).unlit(),
    ];
    let spawn =
        |(material, z)| app.world_mut().spawn((Mesh::sphere(0.8), material)).at_xyz(-1.0, 2.0, z).id();
    let nodes: Vec<_> = materials.into_iter().zip([-3.0, -1.0, 1.0, 3.0]).map(spawn).collect();
    let plain = app.pixels();
    nodes.into_iter().try_for_each(|node| app.world_mut().insert(node, MeshShader::new(same.clone())))?;
    assert!(app.pixels().bytes().iter().zip(plain.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1));
    Ok(())
}

#[test]
fn a_surface_gets_colours_in_linear_light_and_is_then_lit_like_a_material() -> Result {
    let mut app = floor();
    let orange = Color::hex(0xC87828);
    let paints = [
        Shader::new(PAINT)?.with("color", orange)?,
        Shader::new(PAINT)?.with("color", Color::WHITE)?.with("mask", Image::new(2, 2, orange)?)?,
    ];
    for material in [Material::default(), Material::default().unlit()] {
        let node = app.world_mut().spawn((Mesh::cube(2.0), material.clone().color(orange))).id();
        let expected = color_at(&app.pixels(), vec2(40.0, 40.0));
        for paint in &paints {
            app.world_mut().insert(node, (material.clone(), MeshShader::new(paint.clone())))?;
            assert!(is_like(color_at(&app.pixels(), vec2(40.0, 40.0)), expected));
        }
        app.world_mut().despawn(node);
    }
    Ok(())
}

#[test]
fn offsets_and_cut_outs_reach_the_shadow_and_an_offset_ends_at_its_reach() -> Result {
    let mut app = floor();
    let lit = light_at(&mut app, 40.0, 40.0);
    // Without its offset it is out of sight.
    let shift = MeshShader::new(Shader::new(SHIFT)?.with("by", vec3(0.0, 0.0, -100.0))?).with_reach(9.0);
    let red = Material::new(Color::RED).unlit();
    let node = app.world_mut().spawn((Mesh::plane(2.0, 2.0), red.clone(), shift)).at_xyz(-2.0, 3.0, 9.0).id();
    assert!(is_like(color_at(&app.pixels(), vec2(20.0, 40.0)), Color::RED));
    assert!(light_at(&mut app, 50.0, 40.0) < lit / 4.0);

    let half = MeshShader::new(Shader::new(FAR_HALF)?);
    app.world_mut().insert(node, (red.cutout(0.5), half, Transform3d::from(vec3(-2.0, 3.0, 0.0))))?;
    let is_dark = [(20.0, 35.0), (20.0, 45.0), (50.0, 35.0), (50.0, 45.0)]
        .map(|(x, y)| light_at(&mut app, x, y) < lit / 4.0);
    assert_eq!(is_dark, [true, false, true, false]);
    Ok(())
}

#[test]
fn a_mesh_shader_follows_its_file_and_keeps_frames_coming_only_while_it_reads_the_time() -> Result {
    let mut app = floor();
    app.world_mut().embed_asset("ball.wgsl", SAME.as_bytes());
    let shader = MeshShader::new(Shader::load(app.world_mut(), "ball.wgsl")?);
    app.world_mut().spawn((Mesh::sphere(1.5), Material::new(Color::RED), shader)).at_xyz(0.0, 2.0, 0.0);
    for (text, moves) in [(SAME, false), (SWAY, true), ("fn vertex(", true), (SAME, false)] {
        app.world_mut().embed_asset("ball.wgsl", text.as_bytes());
        app.world().reload("ball.wgsl");
        let before = app.wait(2).pixels();
        let after = app.wait(7).pixels();
        assert_eq!(before.bytes() != after.bytes(), moves);
        compositor(&mut app).invalidate();
        assert!(app.pixels().bytes() == after.bytes());
    }
    Ok(())
}

#[test]
fn an_eyes_effect_changes_its_view_and_not_the_nodes_over_it() -> Result {
    let mut app = floor();
    app.world_mut().spawn((Mesh::cube(2.0), Material::new(Color::RED).unlit())).at_xyz(-2.0, 0.0, 0.0);
    app.world_mut().spawn(Shape::rect(10.0, 10.0, Color::RED));
    let (eye, plain) = (app.find("eye"), app.pixels());
    let effect =
        "fn effect(pixel: Pixel) -> vec4f { return picture(vec2(1.0 - pixel.uv.x, pixel.uv.y)).bgra; }";
    app.world_mut().insert(eye, PostEffect::new(Shader::new(effect)?))?;
    let pixels = app.pixels();
    assert_eq!(
        [vec2(60.0, 40.0), vec2(5.0, 5.0)].map(|point| color_at(&pixels, point)),
        [Color::BLUE, Color::RED]
    );
    app.world_mut().remove::<PostEffect>(eye)?;
    assert!(app.pixels().bytes() == plain.bytes());
    Ok(())
}

#[test]
fn a_change_on_a_worn_canvas_redraws_only_where_that_part_is_seen() -> Result {
    let (mut app, mut random, mut small) = (start("320x240", |_: &mut Context| Ok(())), Random::new(3), 0);
    let world = app.world_mut();
    let canvas = world.add_canvas(300.0, 200.0)?;
    world.set_background(canvas, Color::WHITE)?;
    let caret = world.spawn(Shape::rect(6.0, 10.0, Color::BLACK)).on(canvas).id();
    let wall = world.spawn((Mesh::panel(3.0, 2.0), WornCanvas::new(canvas))).id();
    world.spawn((Mesh::sphere(0.2), Material::new(Color::RED.with_alpha(0.5)))).at_xyz(0.5, 0.2, 0.5);
    world.spawn(DirectionalLight::default().shadows(6.0));
    world.spawn(Eye::default()).at_xyz(0.0, 0.0, 3.0);
    for round in 0..16 {
        let (turn, distance) = (Quat::from_rotation_y(random.range(-1.4..1.4)), random.range(-4.0..1.5));
        let mesh = if round % 4 == 3 { Mesh::sphere(1.0) } else { Mesh::panel(3.0, 2.0) };
        app.world_mut().insert(wall, (mesh, Transform3d::new(Vec3::Z * distance, turn, Vec3::ONE)))?;
        app.world_mut().set_position(caret, random.point_in(Rect::new(-3.0, -3.0, 303.0, 203.0)))?;
        app.frame().pixels();
        app.world_mut().set_color(caret, Color::hsv(round as f32 * 50.0, 1.0, 0.5))?;
        let patched = app.frame().pixels();
        let repainted: f32 =
            compositor(&mut app).stats().damage.iter().map(|it| it.width() * it.height()).sum();
        small += usize::from(repainted < 320.0 * 240.0 / 16.0);
        compositor(&mut app).invalidate();
        assert!(app.pixels().bytes() == patched.bytes(), "round {round}");
    }
    assert!(small >= 8, "{small}");
    Ok(())
}

#[test]
fn a_shader_on_a_models_root_applies_to_its_meshes_that_have_none() -> Result {
    let corners = [-3.0_f32, 1.0, 3.0, 3.0, 1.0, 3.0, 0.0, 1.0, -3.0];
    let bytes: String =
        corners.iter().flat_map(|it| it.to_le_bytes()).map(|byte| format!("%{byte:02X}")).collect();
    let file = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "extensions": { "KHR_materials_unlit": {} } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": format!("data:,{bytes}") }],
    });
    let mut app = floor();
    let paint = |color: Color| Shader::new(PAINT)?.with("color", color).map(MeshShader::new);
    app.world_mut().embed_asset("triangle.gltf", file.to_string().into_bytes().leak());
    let model = app.world().load::<Model>("triangle.gltf");
    let root = app.world_mut().spawn((model, paint(Color::RED)?)).id();
    let seen = |app: &mut Harness| color_at(&app.wait(2).pixels(), vec2(40.0, 40.0));
    assert!(is_like(seen(&mut app), Color::RED));
    app.world_mut().remove::<MeshShader>(root)?;
    assert!(is_like(seen(&mut app), Color::WHITE));
    let (part, _) = app.world().iter::<Mesh>().find(|&(mesh, _)| app.world().is_within(mesh, root)).unwrap();
    app.world_mut().insert(part, paint(Color::BLUE)?)?;
    app.world_mut().insert(root, paint(Color::RED)?)?;
    assert!(is_like(seen(&mut app), Color::BLUE));
    Ok(())
}

#[test]
fn a_stored_scene_with_shaders_and_a_batch_is_read_and_written_again() -> Result {
    let open = |text: String| {
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
    };
    let stored = open(include_str!("../../stored/0.2/shaders.ron").to_owned());
    let names = ["fill", "mesh", "batch"];
    let written = open(stored.world().export_scene(names.map(|name| stored.find(name)), "")?.text);
    for app in [stored, written] {
        let (world, [fill, mesh, batch]) = (app.world(), names.map(|name| app.find(name)));
        let ShaderFill { shader, corner_radius, .. } = world.get(fill)?;
        assert_eq!((shader.value("f"), *corner_radius), (Some(&Color::hex(0xFF8000).into()), 4.0));
        for name in ["a", "b", "c", "d", "e", "g", "h", "i"] {
            shader.clone().set(name, shader.value(name).unwrap().clone())?;
        }
        assert!(world.has::<PostEffect>(fill) && world.get::<MeshShader>(mesh)?.reach == 2.0);
        let second =
            BatchSprite::at(30.0, 40.0).scaled(2.0, -1.0).rotated(0.5).tinted(Color::RED).with_frame(1);
        assert!(world.get::<SpriteBatch>(batch)?.iter().eq([BatchSprite::at(10.0, 20.0), second]));
    }
    Ok(())
}
