use serde_json::json;

use super::gltf::Gltf;
use super::*;

/// A triangle on a hand, whose bone is this long, with a sword in that hand and a door beside it.
fn knight(bone: f32) -> Gltf {
    let nodes = json!([
        { "name": "body", "mesh": 0, "skin": 0 },
        { "name": "hips", "translation": [0, bone, 0], "children": [2] },
        { "name": "hand", "translation": [bone, 0, 0], "children": [3] },
        { "name": "sword", "mesh": 0, "translation": [0, 0, 1] },
        { "name": "door", "mesh": 0, "translation": [5, 0, 0] },
    ]);
    let mut file = Gltf::new(nodes, json!([0, 1, 4]));
    let attributes = json!({
        "POSITION": file.floats(3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        "JOINTS_0": file.integers(4, &[1; 12]),
        "WEIGHTS_0": file.floats(4, &[0.1; 12]),
    });
    file.push("meshes", json!({ "primitives": [{ "attributes": attributes }] }));
    file.push("skins", json!({ "joints": [1, 2] }));
    file.clip(Some("Crouch"));
    file.channel(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, bone, 0.0, 0.0, bone / 2.0, 0.0]);
    file.channel(2, "translation", "STEP", &[0.0], &[bone, 0.0, 0.0]);
    file.clip(Some("Open"));
    file.channel(4, "translation", "LINEAR", &[0.0, 1.0], &[5.0, 0.0, 0.0, 5.0, 2.0, 0.0]);
    file
}

#[test]
fn joints_are_not_nodes_but_what_they_hold_is_and_a_moved_node_is_the_apps_until_a_clip_takes_it() -> Result {
    let mut world = World::default();
    let root = world.spawn(knight(1.0).load()?).id();
    let names: Vec<_> = world.descendants(root).filter_map(|node| world.name(node)).collect();
    assert_eq!(names, ["body", "sword", "door"]);
    let (sword, door) = (world.find("sword")?, world.find("door")?);
    assert_eq!(world.world_position_3d(sword)?, Vec3::ONE);
    world.set_position_3d(door, Vec3::X * 7.0)?;
    world.animator(root)?.play("Crouch")?;
    world.run_ticks(30);
    assert_near(world.world_position_3d(sword)?, vec3(1.0, 0.75, 1.0), 1e-6);
    assert_eq!(world.position_3d(door)?, Vec3::X * 7.0);
    world.animator(root)?.play("Open")?;
    world.run_ticks(30);
    assert_near(world.position_3d(door)?, vec3(5.0, 1.0, 0.0), 1e-6);
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn a_collider_that_is_fitted_to_a_model_has_its_rest_pose() -> Result {
    let mut world = World::default();
    let root = world.spawn((knight(1.0).load()?, Collider3d::fitted())).id();
    let hit = world.cast_ray(&Ray::new(vec3(1.2, 1.2, -3.0), Vec3::Z)?, BodyFilter::new());
    assert_eq!(hit.map(|hit| (hit.node, hit.distance)), Some((root, 3.0)));
    Ok(())
}

#[test]
fn an_animator_waits_for_its_files_and_another_files_clips_keep_the_models_proportions() -> Result {
    let (mut world, mut giant) = (World::default(), knight(3.0));
    giant.json["animations"] = json!([]);
    world.embed_asset("giant.glb", giant.to_glb().leak());
    world.embed_asset("moves.glb", knight(1.0).to_glb().leak());
    let files = (world.load::<Model>("giant.glb"), world.load::<Clips>("moves.glb"));
    let root = world.spawn(files.clone()).id();
    world.animator(root)?.play(Animation::clip("Crouch").once())?;
    let shield = world.spawn(Socket::new("hand")).child_of(root).id();
    assert_refused(world.joint_position(root, "hand"), "still loading");
    let wrong = world.spawn((files, Animator::playing("Crouhc"))).id();
    world.run_ticks(70);
    assert_near(world.world_position_3d(shield)?, vec3(3.0, 1.5, 0.0), 1e-5);
    let [fault] = &world.take_faults()[..] else { panic!("one fault") };
    assert!(fault.to_string().contains(r#"did you mean "Crouch""#), "{fault}");
    world.despawn(wrong);

    // A new version of the model takes the pose over.
    world.insert(root, knight(2.0).load()?)?;
    world.settle();
    assert_near(world.world_position_3d(shield)?, vec3(2.0, 1.0, 0.0), 1e-5);
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn a_damaged_skin_or_clip_is_refused_with_its_nodes_name() {
    let refused = |damage: &dyn Fn(&mut Gltf), words: &str| {
        let mut file = knight(1.0);
        damage(&mut file);
        assert_refused(file.load(), words);
    };
    let attribute = |file: &mut Gltf, name: &str, accessor: usize| {
        file.json["meshes"][0]["primitives"][0]["attributes"][name] = json!(accessor)
    };
    refused(
        &|file| file.channel(2, "scale", "LINEAR", &[1.0, 0.5], &[1.0; 6]),
        r#""hand" in the clip "Open" must be in order"#,
    );
    refused(
        &|file| file.channel(2, "scale", "CUBICSPLINE", &[0.0, 1.0], &[1.0; 6]),
        r#""hand" in the clip "Open" do not have"#,
    );
    refused(
        &|file| file.channel(2, "scale", "BEZIER", &[0.0], &[1.0; 3]),
        r#""hand" in the clip "Open" have an interpolation"#,
    );
    refused(
        &|file| file.channel(2, "scale", "STEP", &[], &[]),
        r#""hand" in the clip "Open" must be at least one"#,
    );
    refused(
        &|file| file.channel(2, "rotation", "STEP", &[0.0], &[0.0; 4]),
        r#""hand" in the clip "Open" must not be zero"#,
    );
    refused(&|file| file.channel(9, "scale", "STEP", &[0.0], &[1.0; 3]), "no node 9");
    let one_matrix =
        |file: &mut Gltf| file.json["skins"][0]["inverseBindMatrices"] = json!(file.floats(16, &[0.0; 16]));
    refused(&one_matrix, r#""body" has no finite inverse bind matrix for the joint "hand""#);
    for (name, values, words) in [
        ("JOINTS_0", &[7.0; 12][..], r#""body" follows joint 7"#),
        ("WEIGHTS_0", &[f32::NAN; 12], r#""body" cannot be deformed"#),
        ("WEIGHTS_0", &[1.0; 8], r#""body" has joints, weights or morph targets that are not as many"#),
    ] {
        let damage = |file: &mut Gltf| {
            let accessor = file.floats(4, values);
            attribute(file, name, accessor);
        };
        refused(&damage, words);
    }
    let circle = |file: &mut Gltf| {
        (file.json["scenes"][0]["nodes"], file.json["nodes"][3]["children"]) = (json!([0]), json!([1]));
    };
    refused(&circle, r#""hips" is its own ancestor"#);
}

#[test]
fn no_number_in_an_animated_file_can_make_it_panic() {
    fn places(value: &serde_json::Value, path: String, found: &mut Vec<String>) {
        match value {
            serde_json::Value::Object(all) => {
                all.iter().for_each(|(key, it)| places(it, format!("{path}/{key}"), found))
            }
            serde_json::Value::Array(all) => {
                (0..).zip(all).for_each(|(at, it)| places(it, format!("{path}/{at}"), found))
            }
            serde_json::Value::Number(_) => found.push(path),
            _ => {}
        }
    }
    let (mut random, mut loaded) = (Random::new(6), 0);
    for seed in 1..200 {
        let (mut file, mut numbers) = (Gltf::random(seed), Vec::new());
        places(&file.json, String::new(), &mut numbers);
        let wrong = json!(random.choose(&[0_u64, 1, 2, 3, 7, 1 << 31, 1 << 62]));
        *file.json.pointer_mut(random.choose(&numbers).unwrap()).unwrap() = wrong;
        let model = file.load().map_err(|error| assert!(!error.to_string().contains("panic"), "{error}"));
        let Ok(model) = model else { continue };
        let mut studio = Studio::new();
        studio.world.spawn((model, Animator::playing("same")));
        studio.world.run_ticks(3);
        studio.passes_at(0.5);
        studio.world.pick(CENTER);
        assert!(studio.world.take_faults().iter().all(|fault| !fault.to_string().contains("panic")));
        loaded += 1;
    }
    assert!((20..180).contains(&loaded), "{loaded}");
}
