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
fn a_frame_sends_only_the_instances_and_materials_that_changed() -> Result {
    let mut studio = Studio::new();
    let nodes: Vec<_> =
        (0..1000).map(|_| studio.world.spawn((Mesh::cube(1.0), Material::default())).id()).collect();
    let sent = |studio: &mut Studio| {
        let frame = studio.frame_at(1.0).data();
        assert!(!frame.passes.is_empty());
        frame.upload_bytes.len()
    };
    assert_eq!(sent(&mut studio), 1000 * 64 + 512);
    studio.world.translate_3d(studio.eye, Vec3::X)?;
    assert_eq!(sent(&mut studio), 0);
    nodes.iter().step_by(10).try_for_each(|&node| studio.world.translate_3d(node, Vec3::Y))?;
    assert_eq!(sent(&mut studio), 100 * 64);
    studio.world.get_mut::<Material>(nodes[1])?.metallic = 1.0;
    // A second material outgrows their buffer, so the first is sent again.
    assert_eq!(sent(&mut studio), 64 + 2 * 512);
    nodes.into_iter().for_each(|node| _ = studio.world.despawn(node));
    assert_eq!(studio.frame_at(1.0).data().freed_buffers.len(), 2);
    Ok(())
}

#[test]
fn a_mesh_that_moves_or_goes_among_many_still_ones_is_culled_by_where_it_is() -> Result {
    let mut studio = Studio::new();
    let far = |at: u16| vec3(100.0 + f32::from(at), 0.0, 0.0);
    let nodes: Vec<_> = (0..400).map(|at| studio.world.spawn(Mesh::cube(1.0)).at_3d(far(at)).id()).collect();
    studio.world.spawn(Mesh::cube(1.0));
    for _ in 0..70 {
        studio.world.translate_3d(studio.eye, Vec3::Z * 0.01)?;
        assert_eq!(drawn(&studio.pass()), [Vec3::ZERO]);
    }
    studio.world.despawn(nodes[300]);
    studio.world.set_position_3d(nodes[200], Vec3::X)?;
    studio.world.spawn(Mesh::cube(1.0)).at_3d(Vec3::Y);
    assert_eq!(drawn(&studio.pass()), [Vec3::X, Vec3::ZERO, Vec3::Y]);
    Ok(())
}

#[test]
fn mirrored_meshes_add_one_draw_call() {
    let mut studio = Studio::new();
    for x in [1.0, -1.0, 1.0, -1.0, 1.0] {
        studio.world.spawn(Mesh::cube(1.0)).scaled_xyz(x, 1.0, 1.0);
    }
    let pass = studio.pass();
    let sizes: Vec<_> =
        batches(&pass).iter().map(|batch| (batch.is_mirrored, batch.instances.len())).collect();
    assert_eq!(sizes, [(false, 3), (true, 2)]);
}

#[test]
fn the_level_of_detail_follows_the_size_in_the_view_and_the_pointer_follows_it() -> Result {
    let mut studio = Studio::new();
    let levels = LevelsOfDetail::new().level(0.1, Mesh::panel(0.25, 0.25)).hidden_below(0.02);
    let node = studio.world.spawn((Mesh::cube(1.0), levels.clone())).id();
    // The cube's sphere is 1.73 m across, and the view is 0.83 m high for each metre of distance.
    let mut meshes = Vec::new();
    for (distance, is_hit) in [(20.0, [true, true]), (22.0, [true, false]), (110.0, [false, false])] {
        studio.world.set_position_3d(studio.eye, Vec3::Z * distance)?;
        meshes.push(batches(&studio.pass()).first().map(|batch| batch.mesh));
        let hits = [0.1, 0.3].map(|x| {
            let point = studio.world.project(studio.eye, Vec3::X * x).unwrap().unwrap();
            studio.world.pick(point).is_some_and(|hit| hit.node == node)
        });
        assert_eq!(hits, is_hit, "at {distance} m");
    }
    assert!(matches!(meshes[..], [Some(near), Some(far), None] if near != far));

    for z in [100.0, 99.0, 70.0, 60.0] {
        studio.world.spawn((Mesh::cube(1.0), levels.clone())).at_xyz(0.0, 0.0, z);
    }
    assert_eq!(batches(&studio.pass()).iter().map(|batch| batch.instances.len()).collect::<Vec<_>>(), [2, 2]);
    assert!(studio.world.spawn(LevelsOfDetail::new().level(f32::NAN, Mesh::cube(1.0))).try_id().is_err());
    Ok(())
}

#[test]
fn the_nearest_lamps_get_the_shadow_maps_that_the_quality_allows() -> Result {
    let mut studio = Studio::new();
    for z in 0..8_u8 {
        studio.world.spawn(PointLight::default().shadows()).at_xyz(0.0, 0.0, z.into());
    }
    studio.world.spawn(SpotLight::default().shadows()).at_xyz(0.0, 0.0, 9.0);
    let maps = |studio: &mut Studio| {
        studio.pass().lamps.iter().map(|lamp| lamp.shadow_maps.len()).collect::<Vec<_>>()
    };
    studio.compositor.set_quality(Quality::Low);
    assert_eq!(maps(&mut studio), [1, 6, 0, 0, 0, 0, 0, 0, 0]);
    studio.world.get_mut::<Eye>(studio.eye)?.quality = Some(Quality::High);
    assert_eq!(maps(&mut studio), [1, 6, 6, 6, 6, 6, 0, 0, 0]);
    Ok(())
}

#[test]
fn every_kind_of_map_has_a_field_of_its_own() {
    let image = Image::new(1, 1, Color::RED).unwrap();
    for &map in MaterialMap::ALL {
        let material = Material::default().map(map, &image);
        assert!(MaterialMap::ALL.iter().all(|&other| material.image(other).is_some() == (other == map)));
    }
}

#[test]
fn bad_lights_eyes_and_materials_are_refused() {
    let mut world = World::default();
    let refused = [
        world.spawn(SpotLight::default().cone(0.5, 0.4)).try_id(),
        world.spawn(SpotLight::default().cone(0.0, 2.0)).try_id(),
        world.spawn(SpotLight::default().direction(Vec3::ZERO)).try_id(),
        world.spawn(PointLight::default().radius(-1.0)).try_id(),
        world.spawn(Environment::sky().intensity(f32::NAN)).try_id(),
        world.spawn(Environment::sky().blur(2.0)).try_id(),
        world.spawn(Eye::default().exposure(-1.0)).try_id(),
        world.spawn(Eye::default().bloom(f32::INFINITY)).try_id(),
        world.spawn(Material::default().clearcoat(2.0, 0.0)).try_id(),
        world.spawn(Material::default().mapping(MaterialMap::Normal, Mapping::new().uv_set(2))).try_id(),
    ];
    assert!(refused.iter().all(Result::is_err), "{refused:?}");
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
    let shadows = pass.sun_shadows.maps.last().unwrap();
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
            !pass.lamps.is_empty(),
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
