//! `scripts/model-fixtures` makes the files: the saddle y = x z, in 8 by 8 cells.

use super::*;

/// Each feature, whether it is on, and the file that needs it.
const FILES: [(&str, bool, &[u8]); 2] = [
    ("meshopt", cfg!(feature = "meshopt"), include_bytes!("saddle-meshopt.glb")),
    ("draco", cfg!(feature = "draco"), include_bytes!("saddle-draco.glb")),
];

#[test]
fn a_compressed_model_has_its_shape_or_names_the_feature_that_it_needs() {
    for (feature, is_on, bytes) in FILES {
        let model = load_bytes(bytes.to_vec());
        if !is_on {
            assert!(model.unwrap_err().to_string().contains(&format!("feature `{feature}`")));
            continue;
        }
        let (mut world, model) = (World::default(), model.unwrap());
        assert_eq!(model.warnings().count(), 0, "{feature}");
        world.spawn(model);
        let (node, data) = world.iter::<Mesh>().map(|(node, mesh)| (node, mesh.to_data())).next().unwrap();
        // gltfpack stores its texture coordinates in 12 bits, and the material scales them back.
        let mapping = world
            .get::<Material>(node)
            .unwrap()
            .mappings
            .get(&MaterialMap::Color)
            .copied()
            .unwrap_or_default();
        let place = world.world_transform_3d(node).unwrap();
        let points: Vec<_> = data.positions.iter().map(|&at| place.transform_point3(at)).collect();
        for (at, &Vec3 { x, y, z }) in points.iter().enumerate() {
            assert!((y - x * z).abs() < 0.005, "{feature}");
            assert_near(data.normals[at], vec3(-z, 1.0, -x).normalize(), 0.03);
            assert!(
                (data.uvs[at] * mapping.scale).abs_diff_eq(glam::vec2(x, z) * 0.5 + 0.5, 0.005),
                "{feature}"
            );
        }
        let triangles = data.indices.as_chunks().0.iter().map(|it| it.map(|at| points[at as usize]));
        let seen_from_above: f32 = triangles.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
        assert!((seen_from_above - 4.0).abs() < 0.01 && data.indices.len() == 384, "{feature}");
    }
}

#[test]
fn a_damaged_compressed_stream_never_panics() {
    let mut random = Random::new(5);
    for (_, _, whole) in FILES {
        for _ in 0..200 {
            let mut bytes = whole.to_vec();
            let at = random.range(bytes.len() - 616..bytes.len());
            bytes[at] = random.bits() as u8;
            if let Err(error) = load_bytes(bytes) {
                assert!(!error.to_string().contains("panicked"), "{error}");
            }
        }
    }
}
