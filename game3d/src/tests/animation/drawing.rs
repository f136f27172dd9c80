use super::*;
use crate::animation::is_posed;
use crate::deformation::{MorphTarget, posed_mesh};

/// A blade that points along x from the hand, and that a smile makes twice as broad.
pub fn blade() -> (Mesh, Skin) {
    let mut data = Mesh::panel(1.0, 0.2).to_data();
    let offsets: Vec<_> = data.positions.iter().map(|it| Vec3::Y * it.y).collect();
    data.positions.iter_mut().for_each(|it| *it += vec3(1.5, 1.5, 0.0));
    let skin = Skin::new(data.positions.iter().map(|_| [("hand", 0.25)])).unwrap();
    (Mesh::new(data).unwrap(), skin.with_morphs(&[MorphTarget::new("smile", offsets)]).unwrap())
}

const LEVEL: Vec3 = vec3(1.7, 1.5, 0.0);
const RAISED: Vec3 = vec3(0.2, 3.0, 0.0);

#[test]
fn a_click_hits_a_raised_sword_and_misses_where_it_was_bound_also_through_a_turned_camera() -> Result {
    for is_skinned in [true, false] {
        let Studio { mut world, eye, .. } = Studio::new();
        let inner = world.add_canvas(600.0, 600.0)?;
        world.despawn(eye);
        let eye = world.spawn(Eye::default()).on(inner).at_xyz(0.0, 1.0, 8.0).id();
        let camera = world.spawn(Camera::new(inner)).at(600.0, 50.0).size(450.0, 450.0).rotated(0.7).id();
        let knight = world.spawn(actor([raise()])).id();
        let held = (Mesh::panel(1.0, 0.2), Socket::new("hand").offset(Transform3d::at(0.5, 0.0, 0.0)));
        let sword =
            world.spawn((is_skinned.then(blade), (!is_skinned).then_some(held))).child_of(knight).id();
        let hits = |world: &World| {
            [LEVEL, RAISED].map(|point| {
                let on_canvas = world.project(eye, point).unwrap().unwrap();
                let on_screen = world.world_transform(camera).unwrap().transform_point2(on_canvas * 0.75);
                let is_hit = world.pick(on_screen).is_some_and(|hit| hit.node == sword);
                let area = world.pick_area(inner, Rect::from_center(on_canvas, Vec2::splat(4.0)));
                assert_eq!(area.contains(&sword), is_hit);
                is_hit
            })
        };
        world.settle();
        assert_eq!(hits(&world), [true, false]);
        world.animator(knight)?.play(Animation::clip("Raise").once())?;
        world.run_ticks(60);
        assert_eq!(hits(&world), [false, true]);
        let bounds = world.bounds_3d(knight).unwrap();
        assert_near(bounds.min, vec3(0.1, 2.3, 0.0), 1e-5);
        assert_near(bounds.max, vec3(0.3, 3.3, 0.0), 1e-5);
        assert_eq!(world.pick(world.locate(sword).unwrap()).unwrap().node, sword);
        assert_no_faults(&mut world);
    }
    Ok(())
}

#[test]
fn a_morph_is_picked_where_it_is_and_a_still_pointer_notices_the_pose() -> Result {
    let Studio { mut world, eye, .. } = Studio::new();
    let node = world.spawn((actor([]), blade())).id();
    world.settle();
    let beside = world.project(eye, LEVEL + Vec3::Y * 0.45)?.unwrap();
    dispatch(&mut world, &InputEvent::MouseMoved(beside));
    assert_eq!(world.hovered(), None);
    world.animator(node)?.set_morph("smile", 4.0)?;
    world.settle();
    assert_eq!(world.hovered(), Some(node));
    assert_near(
        posed_mesh(&world, node)?.positions.iter().fold(Vec3::MIN, |a, &b| a.max(b)),
        vec3(2.0, 2.0, 0.0),
        1e-6,
    );
    Ok(())
}

#[test]
fn a_crowd_is_one_batch_and_only_those_that_may_be_seen_are_posed() -> Result {
    let mut studio = Studio::new();
    let shared = (figure(), Clips::new([raise(), slide("Arrive", 1.0, Vec3::X * -100.0)])?, blade());
    let mut spawn = |x: f32, clip: &str| {
        let animator = Animator::playing(Animation::clip(clip).once());
        studio.world.spawn((shared.clone(), animator)).at_xyz(x, 0.0, 0.0).id()
    };
    let (near, far, arriving) =
        ([0.0, 1.0, 2.0].map(|x| spawn(x, "Raise")), spawn(100.0, "Raise"), spawn(100.0, "Arrive"));
    studio.world.run_ticks(60);
    let pass = studio.pass();
    let [batch] = batches(&pass)[..] else { panic!("one batch") };
    // The one whose clip has carried it into view is drawn, although its bind pose is far away.
    assert_eq!((batch.instances.len(), pass.poses.len()), (4, 4 * 4));
    assert!(near.iter().all(|&node| is_posed(&studio.world, node)) && !is_posed(&studio.world, far));
    let point = studio.world.project(studio.eye, LEVEL)?.unwrap();
    assert_eq!(studio.world.pick(point).unwrap().node, arriving);

    // What moves out of sight draws nothing.
    studio.world.run_ticks(2);
    studio.passes();
    studio.world.animator(far)?.play("Raise")?;
    studio.world.run_ticks(2);
    assert!(studio.passes().is_empty());
    Ok(())
}

#[test]
fn a_pose_is_drawn_between_its_ticks_but_a_jump_is_not() -> Result {
    let mut studio = Studio::new();
    let node =
        studio.world.spawn((actor([slide("Go", 1.0, Vec3::X * 6.0)]), blade(), Animator::playing("Go"))).id();
    // The blade has one joint, and the first row of its matrix ends with how far that has gone along x.
    let drawn = |studio: &mut Studio| {
        [0.0, 0.5, 1.0].map(|at| studio.passes_at(at).first().map(|it| (it.poses[0].w * 100.0).round()))
    };
    studio.world.run_ticks(2);
    assert_eq!(drawn(&mut studio), [Some(10.0), Some(15.0), Some(20.0)]);
    studio.world.animator(node)?.seek(0.5)?;
    studio.world.settle();
    assert_eq!(drawn(&mut studio), [Some(300.0), None, None]);
    studio.world.tick();
    assert_eq!(drawn(&mut studio), [Some(300.0), Some(305.0), Some(310.0)]);
    Ok(())
}

#[test]
fn a_skin_that_does_not_suit_its_mesh_or_its_skeleton_is_reported_and_drawn_as_it_is() -> Result {
    let (mesh, skin) = blade();
    let cases = [
        (Mesh::panel(1.0, 1.0), skin.clone(), "must be made with `Mesh::new`"),
        (Mesh::new(Mesh::cube(1.0).to_data())?, skin, "as many vertices as its mesh"),
        (mesh, Skin::new([[("hnad", 1.0)]; 4])?, r#"did you mean "hand""#),
    ];
    for (mesh, skin, words) in cases {
        let mut studio = Studio::new();
        studio.world.spawn((figure(), mesh, skin));
        studio.world.settle();
        let [fault] = &studio.world.take_faults()[..] else { panic!("one fault") };
        assert!(fault.to_string().contains(words), "{fault}");
        assert_eq!(batches(&studio.pass())[0].deformation, None);
    }
    Ok(())
}

#[test]
fn a_skinned_mesh_that_is_given_other_vertices_is_reported() -> Result {
    let mut world = World::default();
    let node = world.spawn((figure(), blade())).id();
    world.settle();
    assert_no_faults(&mut world);
    world.get_mut::<Mesh>(node)?.rewrite(Mesh::cube(1.0).to_data())?;
    world.settle();
    let [fault] = &world.take_faults()[..] else { panic!("one fault") };
    assert!(fault.to_string().contains("as many vertices as its mesh"), "{fault}");
    Ok(())
}

#[test]
fn a_character_made_by_code_goes_through_a_scene_file() -> Result {
    let (mut world, node) = stage([raise()]);
    register_3d_components(&mut world);
    world.spawn(blade()).name("blade").child_of(node);
    world.spawn(Socket::new("head")).name("hat").child_of(node);
    world.insert(
        node,
        Animator::playing("Raise").ik(Ik::look_at("head", Vec3::ONE)).event("Raise", 0.9, "up"),
    )?;
    world.run_ticks(20);
    let mut copy = World::default();
    register_3d_components(&mut copy);
    copy.spawn_scene(&SceneFile::parse(&world.export_scene([node], "a.ron")?.text)?)?;
    let [own, copied] = [&mut world, &mut copy].map(|world| {
        world.run_ticks(20);
        assert_no_faults(world);
        (
            posed_mesh(world, world.find("blade").unwrap()).unwrap(),
            world.transform_3d(world.find("hat").unwrap()).unwrap(),
        )
    });
    assert_eq!(own, copied);
    Ok(())
}
