use super::support::*;

#[test]
fn built_in_meshes_face_outward_and_fill_their_bounds() {
    let solids =
        [Mesh::cuboid(1.0, 2.0, 3.0), Mesh::sphere(2.0), Mesh::cylinder(1.0, 3.0), Mesh::capsule(0.5, 3.0)];
    for mesh in solids.into_iter().chain([Mesh::plane(2.0, 3.0), Mesh::panel(2.0, 3.0)]) {
        let data = mesh.to_data();
        for triangle in data.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|at| data.positions[at as usize]);
            let normal = (b - a).cross(c - a).normalize();
            assert!(normal.dot(a) >= 0.0, "{mesh:?}");
            assert!(triangle.iter().all(|&at| data.normals[at as usize].dot(normal) > 0.98), "{mesh:?}");
            let [p, q, r] = triangle.map(|at| data.uvs[at as usize]);
            assert!((q - p).perp_dot(r - p) < 0.0, "the texture of {mesh:?} is mirrored");
        }
        assert_near(Mesh::new(data).unwrap().bounds().max, mesh.bounds().max, 1e-5);
    }
}

#[test]
fn missing_normals_are_smooth_where_vertices_are_shared_and_finite_where_triangles_have_no_area() {
    let roof =
        MeshData::new([Vec3::Y, vec3(0.0, 1.0, -1.0), Vec3::X, Vec3::NEG_X]).indices([0, 2, 1, 0, 1, 3]);
    assert_near(Mesh::new(roof.clone()).unwrap().to_data().normals[0], Vec3::Y, 1e-6);
    let facets = Mesh::new(roof.faceted().unwrap()).unwrap().to_data();
    assert_near(facets.normals[0], vec3(1.0, 1.0, 0.0).normalize(), 1e-6);
    assert_eq!(Mesh::new(MeshData::new([Vec3::ONE; 3])).unwrap().to_data().normals, [Vec3::Y; 3]);
}

#[test]
fn bad_meshes_materials_lights_and_eyes_are_refused() {
    let triangle = || MeshData::new(Vec3::AXES);
    let bad = [
        MeshData::default(),
        MeshData::new([Vec3::X, Vec3::Y]),
        MeshData::new([Vec3::X, Vec3::Y, Vec3::NAN]),
        triangle().indices([0, 1, 3]),
        triangle().uvs([Vec2::ZERO]),
        triangle().normals([Vec3::INFINITY; 3]),
    ];
    assert!(bad.into_iter().all(|data| Mesh::new(data).is_err()));
    let mut world = World::default();
    for mesh in
        [Mesh::cube(-1.0), Mesh::sphere(f32::NAN), Mesh::capsule(1.0, 1.0), Mesh::plane(f32::INFINITY, 1.0)]
    {
        assert!(world.spawn(mesh).try_id().is_err());
    }
    assert!(world.spawn(Material::default().roughness(2.0)).try_id().is_err());
    assert!(world.spawn(DirectionalLight::new(Vec3::ZERO)).try_id().is_err());
    assert!(world.spawn(Fog::new(Color::WHITE, 5.0, 5.0)).try_id().is_err());
    assert!(world.spawn(Eye::perspective(45.0)).try_id().is_err());
    assert!(world.spawn(Eye::default().range(0.0, 1.0)).try_id().is_err());
    world.settle();
    assert_eq!(world.counts(), World::default().counts());
}

#[test]
fn meshes_and_materials_come_back_from_a_file() {
    let meshes = [Mesh::capsule(0.5, 2.0), Mesh::new(MeshData::new(Vec3::AXES).normals(Vec3::AXES)).unwrap()];
    let all = (meshes, Material::new(Color::RED).cutout(0.5).tiled(2.0, 3.0));
    assert_eq!(
        serde_json::from_str::<([Mesh; 2], Material)>(&serde_json::to_string(&all).unwrap()).unwrap(),
        all
    );
    assert!(serde_json::from_str::<Mesh>(r#"{"Triangles": {"positions": []}}"#).is_err());
}

#[test]
fn detail_sets_the_triangles_of_curved_meshes_and_is_stored_only_when_given() {
    let triangles = |mesh: Mesh| mesh.to_data().indices.len() / 3;
    let capsule = || Mesh::capsule(0.5, 2.0);
    assert_eq!([capsule(), capsule().detail(8), Mesh::cube(1.0).detail(8)].map(triangles), [1024, 64, 12]);
    assert_eq!([Mesh::sphere(1.0).detail(4), Mesh::cylinder(1.0, 1.0).detail(3)].map(triangles), [8, 12]);
    for facets in [3, 5, 6, 64] {
        let data = Mesh::sphere(2.0).detail(facets).to_data();
        assert!(data.positions.iter().all(|position| (position.length() - 2.0).abs() < 1e-5));
    }
    for facets in [0, 2, 1025, u32::MAX] {
        assert!(World::default().spawn(capsule().detail(facets)).try_id().is_err());
    }
    assert!(!serde_json::to_string(&capsule()).unwrap().contains("sides"));
    let stored = serde_json::to_string(&capsule().detail(8)).unwrap();
    assert_eq!(serde_json::from_str::<Mesh>(&stored).unwrap(), capsule().detail(8));
}

#[test]
fn tangents_follow_the_texture_and_split_the_seam_of_a_mirror() {
    let strip = [-1.0_f32, 0.0, 1.0].map(|x| [vec3(x, 0.0, 0.0), vec3(x, 1.0, 0.0)]).concat();
    let uvs: Vec<_> = strip.iter().map(|at| vec2(at.x.abs(), 1.0 - at.y)).collect();
    let data = MeshData::new(strip).uvs(uvs).indices([0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5]);
    let data = Mesh::new(data.with_tangents().unwrap()).unwrap().to_data();
    assert_eq!(data.positions.len(), 8);
    for (corner, &at) in data.indices.iter().enumerate() {
        let side = if corner < 6 { -1.0 } else { 1.0 };
        assert_eq!(data.tangents[at as usize], (Vec3::X * side).extend(side));
    }
    // Too many triangles meet at these vertices for the algorithm to end soon.
    let heap =
        MeshData::new(Vec3::AXES).uvs([Vec2::ZERO, Vec2::X, Vec2::Y]).indices([0, 1, 2].repeat(20_000));
    assert!(heap.with_tangents().unwrap().tangents.is_empty());
}

#[test]
fn bad_overlays_are_refused_and_good_ones_come_back_from_a_scene_file() -> Result {
    let mut world = World::default();
    assert!(world.spawn(Decal::ring(-1.0, Color::RED)).try_id().is_err());
    assert!(world.spawn(Outline3d::default().width(f32::NAN)).try_id().is_err());
    assert!(world.spawn(Grid3d::new(0.0)).try_id().is_err());
    assert!(world.spawn(Lines3d::path([Vec3::ZERO, Vec3::NAN])).try_id().is_err());
    world.spawn(ModelPart::default()).try_id()?;
    register_3d_components(&mut world);
    let edges = Lines3d::edges_of(Bounds3d::from_center(Vec3::ZERO, Vec3::ONE)).on_top();
    assert!(edges.segments().len() == 12 && edges.segments().iter().all(|[a, b]| a.distance(*b) == 1.0));
    let node = world.spawn((edges.clone(), Grid3d::default().with_axes(), Outline3d::default())).id();
    world.insert(node, Decal::default().onto(node))?;
    let file = SceneFile::parse(&world.export_scene([node], "a.ron")?.text)?;
    let copy = world.spawn_scene(&file)?[0];
    assert_eq!((world.get::<Lines3d>(copy)?, world.get::<Decal>(copy)?.onto), (&edges, Some(copy)));
    Ok(())
}

#[test]
fn rings_share_a_draw_and_outlines_follow_the_tree_and_then_rest() -> Result {
    let mut studio = Studio::new();
    let ground = studio.world.spawn(Mesh::plane(50.0, 50.0)).id();
    for x in 0..200_u8 {
        let selected = (Mesh::cube(0.1), Decal::ring(0.2, Color::gray(x)).onto(ground), Outline3d::default());
        studio.world.spawn(selected).at_xyz(f32::from(x) * 0.02, 0.0, 0.0);
    }
    let unit = studio.world.spawn(Outline3d::new(Color::RED)).id();
    let overlays = studio.pass().overlays.clone();
    let counts = (overlays.decals.len(), overlays.decals[0].decals.len(), overlays.grounds[0].len());
    assert_eq!((counts, overlays.outlines.len(), overlays.outlines[0].meshes.len()), ((1, 200, 1), 1, 1));
    studio.world.set_parent(ground, unit, Keep::World)?;
    assert_eq!(studio.pass().overlays.outlines.len(), 2);
    studio.world.run_ticks(2);
    assert!(studio.world.is_idle());
    assert!(studio.passes().is_empty());
    Ok(())
}
