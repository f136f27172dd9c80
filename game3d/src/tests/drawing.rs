use viewfinder_core::internal::frame::{Backdrop, FrameContents};

use super::support::*;

#[test]
fn draw_calls_grow_with_kinds_and_not_with_nodes_sizes_or_colours() {
    let mut studio = Studio::new();
    for index in 0..300_u16 {
        let (size, color) = (0.1 + f32::from(index) * 0.001, Color::gray(index as u8));
        let mesh = if index % 2 == 0 { Mesh::cuboid(size, 0.1, 0.2) } else { Mesh::sphere(size) };
        studio.world.spawn((mesh, Material::new(color).roughness(if index % 3 == 0 { 0.2 } else { 0.8 })));
    }
    let pass = studio.pass();
    assert_eq!((pass.draws.len(), pass.instances.len()), (4, 300));
}

#[test]
fn what_is_out_of_sight_is_culled_but_still_casts_its_shadow() {
    let mut studio = Studio::new();
    for position in [Vec3::ZERO, Vec3::Z * 20.0, Vec3::X * 20.0, Vec3::Y * 40.0, Vec3::Z * -2000.0] {
        studio.world.spawn(Mesh::cube(1.0)).at_3d(position);
    }
    studio.world.spawn((Mesh::cube(1.0), Material::default().casts_shadows(false))).at_xyz(0.0, 30.0, 0.0);
    studio.world.spawn(DirectionalLight::new(Vec3::NEG_Y).shadows(12.0));
    let pass = studio.pass();
    assert_eq!(drawn(&pass), [Vec3::ZERO]);
    let shadows = pass.shadows.unwrap();
    assert_eq!(shadows.casters.iter().map(|batch| batch.instances.len()).sum::<usize>(), 2);
    let origin = shadows.world_to_map.project_point3(Vec3::ZERO);
    assert!(origin.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&origin.z));
    assert!(shadows.world_to_map.project_point3(Vec3::Y).z < origin.z);
}

#[test]
fn see_through_meshes_are_drawn_last_from_back_to_front() {
    let mut studio = Studio::new();
    let glass = Material::new(Color::WHITE.with_alpha(0.5));
    for (z, mesh) in [(1.0, Mesh::cube(1.0)), (-3.0, Mesh::cube(1.0)), (-1.0, Mesh::sphere(1.0))] {
        studio.world.spawn((mesh, glass.clone())).at_xyz(0.0, 0.0, z);
    }
    studio.world.spawn(Mesh::cube(1.0)).at_xyz(0.0, 0.0, 2.0);
    assert_eq!(drawn(&studio.pass()), [2.0, -3.0, -1.0, 1.0].map(|z| Vec3::Z * z));
}

#[test]
fn a_view_is_drawn_again_only_for_what_it_sees() {
    let mut studio = Studio::new();
    let seen = studio.world.spawn((Mesh::cube(1.0), Material::default())).id();
    let unseen = studio.world.spawn(Mesh::cube(1.0)).at_xyz(0.0, 0.0, 30.0).id();
    let lamp = studio.world.spawn(PointLight::default()).id();
    let label = studio.world.spawn(Shape::rect(10.0, 10.0, Color::RED)).id();
    studio.pass();
    studio.world.run_ticks(10);
    assert!(studio.world.is_idle() && !studio.compositor.needs_frame(&studio.world));

    let eye = studio.eye;
    let mut redraws = |edit: &dyn Fn(&mut World) -> Result| {
        edit(&mut studio.world).unwrap();
        studio.passes().len() == 1
    };
    assert!(!redraws(&|world| world.translate_3d(unseen, Vec3::X)));
    assert!(!redraws(&|world| world.translate(label, Vec2::X)));
    assert!(!redraws(&|world| world.get_mut::<Material>(seen).map(drop)));
    assert!(redraws(&|world| world.set_color(seen, Color::RED)));
    assert!(redraws(&|world| world.set_position_3d(unseen, Vec3::ZERO)));
    assert!(redraws(&|world| world.set_position_3d(unseen, Vec3::Z * 30.0)));
    assert!(redraws(&|world| world.set_visible(seen, false)));
    assert!(!redraws(&|world| world.translate_3d(seen, Vec3::X)));
    assert!(redraws(&|world| world.set_visible(seen, true)));
    assert!(redraws(&|world| world.remove::<Material>(seen).map(drop)));
    assert!(redraws(&|world| world.translate_3d(lamp, Vec3::X)));
    assert!(redraws(&|world| world.remove::<PointLight>(lamp).map(drop)));
    assert!(redraws(&|world| world.translate_3d(eye, Vec3::X)));
    assert!(redraws(&|world| world.insert(lamp, DirectionalLight::default().shadows(50.0))));
    assert!(redraws(&|world| world.translate_3d(unseen, Vec3::X)));
    assert!(redraws(&|world| world.remove::<Mesh>(seen).map(drop)));
}

#[test]
fn a_minimap_sees_its_own_channels_and_sleeps_through_changes_to_others() {
    let mut studio = Studio::new();
    let (world, dots) = (&mut studio.world, Mask::channel(1));
    let map = world.add_canvas(200.0, 200.0).unwrap();
    world.spawn(Camera::new(map));
    world
        .spawn(Eye::orthographic(20.0).with_mask(dots))
        .on(map)
        .at_xyz(0.0, 10.0, 0.0)
        .looking_at(Vec3::ZERO);
    world.get_mut::<Eye>(studio.eye).unwrap().mask = Mask::DEFAULT;
    world.spawn(Sky::default()).mask(Mask::DEFAULT);
    let ship = world.spawn(Mesh::cube(1.0)).id();
    world.spawn(Mesh::cube(1.0)).at_xyz(1.0, 0.0, 0.0).mask(dots);
    let [minimap, main] = studio.passes().try_into().unwrap();
    assert_eq!((drawn(&minimap), drawn(&main)), (vec![Vec3::X], vec![Vec3::ZERO]));
    assert!(matches!((minimap.backdrop, main.backdrop), (Backdrop::Color(_), Backdrop::Sky { .. })));
    studio.world.translate_3d(ship, Vec3::Y).unwrap();
    assert_eq!(drawn(&studio.pass()), [Vec3::Y]);
}

#[test]
fn lights_sky_and_fog_reach_every_eye_unless_they_or_an_ancestor_have_a_mask() -> Result {
    let mut studio = Studio::new();
    studio.world.get_mut::<Eye>(studio.eye)?.mask = Mask::channel(1);
    let parent = studio.world.spawn(()).id();
    let lights = (DirectionalLight::default(), AmbientLight::default(), PointLight::default());
    let all =
        studio.world.spawn((lights, Sky::default(), Fog::new(Color::WHITE, 1.0, 50.0))).child_of(parent).id();
    let reaching = |studio: &mut Studio| {
        let pass = studio.pass();
        let has_sky = matches!(pass.backdrop, Backdrop::Sky { .. });
        [
            !pass.suns.is_empty(),
            pass.ambient_above.x > 0.0,
            !pass.point_lights.is_empty(),
            has_sky,
            pass.fog.is_some(),
        ]
    };
    assert_eq!(reaching(&mut studio), [true; 5]);
    studio.world.translate_3d(all, Vec3::X)?;
    assert_eq!(reaching(&mut studio), [true; 5]);
    studio.world.set_mask(parent, Mask::DEFAULT)?;
    assert_eq!(reaching(&mut studio), [false; 5]);
    studio.world.set_mask(all, Mask::channel(1))?;
    assert_eq!(reaching(&mut studio), [true; 5]);
    Ok(())
}

#[test]
fn the_topmost_shown_eye_paints_the_canvas() {
    let mut studio = Studio::new();
    let (screen, second) = (studio.world.screen(), studio.world.spawn(Eye::default()).id());
    assert_eq!(studio.pass().view.w_axis.z, 0.0);
    studio.world.set_visible(second, false).unwrap();
    assert_eq!((studio.pass().view.w_axis.z, studio.world.eye_of(screen)), (-10.0, Some(studio.eye)));
    studio.world.despawn(studio.eye);
    assert!(studio.passes().is_empty() && studio.world.eye_of(screen).is_none());
}

#[test]
fn each_stage_has_a_space_of_its_own() {
    let mut studio = Studio::new();
    let inner = studio.world.add_stage(100.0, 100.0, |cx: &mut Context| {
        cx.spawn(Eye::default()).at_xyz(0.0, 0.0, 10.0);
        cx.spawn((Mesh::cube(1.0), Fog::new(Color::WHITE, 1.0, 2.0))).at_xyz(1.0, 0.0, 0.0);
        Ok(())
    });
    let screen = studio.world.stage_screen(inner.unwrap()).unwrap();
    studio.world.spawn((Camera::new(screen), Mesh::cube(1.0)));
    let [inner, outer] = studio.passes().try_into().unwrap();
    assert_eq!((drawn(&inner), drawn(&outer)), (vec![Vec3::X], vec![Vec3::ZERO]));
    assert!(inner.fog.is_some() && outer.fog.is_none());
    assert!(studio.world.spawn(Eye::default()).on(screen).try_id().is_err());
}

#[test]
fn a_rewritten_mesh_keeps_its_buffers_and_they_go_with_the_last_user() {
    let mut studio = Studio::new();
    let wave = |height: f32| MeshData::new([Vec3::ZERO, Vec3::X, Vec3::Y * height]);
    let material = Material::textured(&Image::new(2, 2, Color::RED).unwrap());
    let node = studio.world.spawn((Mesh::new(wave(1.0)).unwrap(), material)).id();
    let id = studio.frame_at(1.0).data().mesh_writes[0].id;
    studio.world.get_mut::<Mesh>(node).unwrap().rewrite(wave(2.0)).unwrap();
    let frame = studio.frame_at(1.0).data();
    assert_eq!((frame.mesh_writes[0].id, frame.mesh_writes[0].vertices[2].position[1]), (id, 2.0));
    assert!(frame.freed_meshes.is_empty());

    studio.world.despawn(node);
    assert_eq!(studio.frame_at(1.0).data().freed_meshes, [id]);
    assert_eq!(studio.compositor.stats().images, 0);
}

#[test]
fn a_material_spoiled_in_place_is_reported_and_not_drawn() {
    let mut studio = Studio::new();
    let node = studio.world.spawn((Mesh::cube(1.0), Material::default())).id();
    studio.world.get_mut::<Material>(node).unwrap().roughness = f32::NAN;
    assert!(studio.pass().draws.is_empty());
    assert!(matches!(studio.world.take_faults()[..], [Fault { error: Error::NonFinite { .. }, .. }]));
}

#[test]
fn a_worn_canvas_is_painted_as_finely_as_it_is_seen_and_only_then() {
    let mut studio = Studio::new();
    let panel = studio.world.add_canvas(100.0, 50.0).unwrap();
    let caret = studio.world.spawn(Shape::rect(2.0, 20.0, Color::WHITE)).on(panel).id();
    let wall = studio.world.spawn((Mesh::panel(4.0, 2.0), WornCanvas::new(panel))).id();
    let worn_size = |studio: &mut Studio| {
        studio.frame_at(1.0).data().new_textures.iter().find(|new| new.mipmapped).map(|new| new.size)
    };
    // Four metres at ten are 348 pixels.
    assert_eq!(worn_size(&mut studio), Some([400, 200]));
    studio.world.translate_3d(wall, Vec3::Z * 5.0).unwrap();
    assert_eq!(worn_size(&mut studio), Some([800, 400]));
    studio.world.set_canvas_rect(panel, Rect::new(0.0, 0.0, 24.0, 12.0)).unwrap();
    assert_eq!(worn_size(&mut studio), Some([768, 384]));

    studio.world.set_visible(caret, false).unwrap();
    assert_eq!((studio.passes().len(), studio.compositor.stats().canvases_painted), (1, 1));
    studio.world.translate_3d(wall, Vec3::X * 0.01).unwrap();
    assert_eq!((studio.passes().len(), studio.compositor.stats().canvases_painted), (1, 0));
    studio.world.rotate_3d(wall, Quat::from_rotation_y(3.0)).unwrap();
    studio.pass();
    studio.world.set_visible(caret, true).unwrap();
    assert!(studio.frame_at(1.0).is_empty());
}

#[test]
fn a_canvas_cannot_show_itself_through_a_mesh() {
    let Studio { mut world, .. } = Studio::new();
    let (screen, panel) = (world.screen(), world.add_canvas(10.0, 10.0).unwrap());
    let wall = world.spawn((Mesh::panel(1.0, 1.0), WornCanvas::new(panel))).id();
    assert!(matches!(world.insert(wall, WornCanvas::new(screen)), Err(Error::CameraCycle)));
    assert_eq!(world.get::<WornCanvas>(wall).unwrap().canvas(), panel);
    assert!(matches!(world.spawn(Camera::new(screen)).on(panel).try_id(), Err(Error::CameraCycle)));
    assert!(matches!(world.spawn(Eye::default()).on(panel).try_id(), Err(Error::CameraCycle)));

    let wanderer = world.spawn(Eye::default()).id();
    world.set_canvas(wanderer, panel).unwrap();
    world.run_ticks(2);
    assert!(matches!(world.take_faults()[..], [Fault { error: Error::CameraCycle, .. }]));
    assert_eq!(world.eye_of(panel), None);
}

#[test]
fn the_default_light_gives_way_to_a_first_light_even_if_that_is_hidden() {
    let mut studio = Studio::new();
    assert_eq!(studio.pass().suns.len(), 1);
    let lamp = studio.world.spawn(PointLight::default()).visible(false).id();
    assert!(studio.pass().suns.is_empty());
    studio.world.despawn(lamp);
    assert_eq!(studio.pass().suns.len(), 1);
}
