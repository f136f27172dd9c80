use glam::{Vec4, vec2};

use super::*;

fn material_of(material: Value, sampler: Value) -> Material {
    let (world, node) = spawn(&with_material(material, sampler));
    world.get::<Material>(node).unwrap().clone()
}

#[test]
fn every_map_has_its_own_image_coordinates_transform_and_sampler() {
    let images =
        (0..8).map(|at| json!({ "uri": png_data_uri(&Image::new(1, 1, viewfinder_core::Color::gray(at)).unwrap()).unwrap() }));
    let textures = (0..8).map(|at| json!({ "source": at, "sampler": at % 2 }));
    let info = |at: usize| {
        let moved = json!({ "offset": [at, 0], "rotation": 0.5, "scale": [2, 3] });
        json!({ "index": at, "texCoord": at / 4, "scale": 0.25, "strength": 0.75, "extensions": { "KHR_texture_transform": moved } })
    };
    let coat = json!({
        "clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.125,
        "clearcoatTexture": info(5), "clearcoatRoughnessTexture": info(6), "clearcoatNormalTexture": info(7),
    });
    let given = json!({
        "pbrMetallicRoughness": { "baseColorTexture": info(0), "metallicRoughnessTexture": info(2), "roughnessFactor": 0.375 },
        "normalTexture": info(1), "occlusionTexture": info(3), "emissiveTexture": info(4),
        "extensions": { "KHR_materials_clearcoat": coat },
    });
    let (world, node) = spawn(&[
        ("/images", images.collect()),
        ("/textures", textures.collect()),
        ("/samplers", json!([{ "wrapS": 33071 }, { "wrapT": 33648, "magFilter": 9728 }])),
        ("/materials", json!([given])),
        ("/meshes/0/primitives/0/material", json!(0)),
    ]);
    use {MaterialMap::*, TextureWrap::*};
    let material = world.get::<Material>(node).unwrap();
    let maps =
        [Color, Normal, MetalRough, Occlusion, Emissive, Clearcoat, ClearcoatRoughness, ClearcoatNormal];
    for (at, map) in (0..).zip(maps) {
        assert_eq!(material.image(map).unwrap().pixel(0, 0).unwrap().to_array()[0], at);
        let (wrap, filter) = match at % 2 {
            0 => ([Clamp, Repeat], TextureFilter::Mipmapped),
            _ => ([Repeat, Mirror], TextureFilter::Nearest),
        };
        let (scale, offset) = (vec2(2.0, 3.0), vec2(at.into(), 0.0));
        assert_eq!(
            material.mappings[&map],
            Mapping { uv_set: at / 4, scale, rotation: 0.5, offset, wrap, filter }
        );
    }
    let it = material;
    assert_eq!(
        [it.metallic, it.roughness, it.normal_strength, it.occlusion_strength],
        [1.0, 0.375, 0.25, 0.75]
    );
    assert_eq!([it.clearcoat, it.clearcoat_roughness, it.clearcoat_normal_strength], [0.5, 0.125, 0.25]);
}

#[test]
fn any_two_sets_of_coordinates_are_kept_and_a_third_is_named_as_left_out() {
    let info = |set: u32| json!({ "index": 0, "texCoord": set });
    let given = json!({ "pbrMetallicRoughness": { "baseColorTexture": info(3) }, "emissiveTexture": info(2), "occlusionTexture": info(0) });
    let mut changes = with_material(given, json!({}));
    changes
        .push(("/meshes/0/primitives/0/attributes", json!({ "POSITION": 0, "TEXCOORD_3": 3, "_HEAT": 3 })));
    let warnings = load(&changes).unwrap().warnings().collect::<Vec<_>>().join("; ");
    assert!(warnings.contains("a third set") && warnings.contains("_HEAT"), "{warnings}");
    let (world, node) = spawn(&changes);
    let (material, data) = (world.get::<Material>(node).unwrap(), world.get::<Mesh>(node).unwrap().to_data());
    assert_eq!((material.mappings[&MaterialMap::Color].uv_set, &material.occlusion_map), (1, &None));
    assert_eq!(data.uvs2, [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0)]);
}

#[test]
fn a_normal_map_gets_tangents_from_the_file_or_from_mikktspace() {
    let tangents = |attributes: Value, material: Value| {
        let mut changes = with_material(material, json!({}));
        changes.push(("/meshes/0/primitives/0/attributes", attributes));
        let (world, node) = spawn(&changes);
        world.get::<Mesh>(node).unwrap().to_data().tangents
    };
    let bumpy = || json!({ "normalTexture": { "index": 0 } });
    // v grows along +y, so a normal map's green points along −y, against the cross of the normal and the tangent.
    assert_eq!(
        tangents(json!({ "POSITION": 0, "TEXCOORD_0": 3 }), bumpy()),
        [Vec4::new(1.0, 0.0, 0.0, -1.0); 3]
    );
    assert!(tangents(json!({ "POSITION": 0, "TEXCOORD_0": 3 }), json!({})).is_empty());
    let given = tangents(json!({ "POSITION": 0, "NORMAL": 0, "TANGENT": 1, "TEXCOORD_0": 3 }), bumpy());
    assert_eq!(given, Vec3::AXES.map(|axis| axis.extend(1.0)));
}

#[test]
fn emission_keeps_its_strength_and_an_unlit_material_has_none() {
    let glow = |factor: f32, extensions: Value| {
        let material =
            material_of(json!({ "emissiveFactor": [factor, 0, 0], "extensions": extensions }), json!({}));
        material.emissive.to_linear().x * material.emissive_strength
    };
    assert_eq!(glow(1.0, json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 40 } })), 40.0);
    assert_eq!([glow(3.0, json!({})), glow(1.0, json!({ "KHR_materials_unlit": {} }))], [3.0, 0.0]);
}

#[test]
fn each_axis_wraps_as_the_sampler_says() {
    let modes = [(33071, TextureWrap::Clamp), (33648, TextureWrap::Mirror), (10497, TextureWrap::Repeat)];
    for ((s, across), (t, down)) in modes.into_iter().flat_map(|s| modes.map(|t| (s, t))) {
        let given = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
        let material = material_of(given, json!({ "wrapS": s, "wrapT": t }));
        assert_eq!((material.wrap, material.wrap_v.unwrap_or(material.wrap)), (across, down));
        assert!(material.mappings.is_empty());
    }
}

#[test]
fn a_material_keeps_its_colour_and_alpha_mode() {
    for (mode, blending) in
        [("OPAQUE", Blending::Opaque), ("MASK", Blending::Cutout(0.5)), ("BLEND", Blending::SeeThrough)]
    {
        let pbr = json!({ "baseColorFactor": [1, 0, 0, 1] });
        let given = json!({ "pbrMetallicRoughness": pbr, "alphaMode": mode, "extensions": { "KHR_materials_unlit": {} } });
        let material = material_of(given, json!({}));
        assert_eq!(
            (material.color, material.blending, material.unlit),
            (Color::rgb(255, 0, 0), blending, true)
        );
    }
}

#[test]
fn points_and_lines_are_unlit_without_normals_and_are_no_part_of_a_collider() {
    use MeshTopology::{Lines, Points};
    let cases = [
        (0, Points, &[0, 1, 2][..]),
        (1, Lines, &[0, 1]),
        (2, Lines, &[0, 1, 1, 2, 2, 0]),
        (3, Lines, &[0, 1, 1, 2]),
    ];
    for (mode, topology, indices) in cases {
        let changes = [("/meshes/0/primitives/0/mode", json!(mode))];
        let (mut world, node) = spawn(&changes);
        let data = world.get::<Mesh>(node).unwrap().to_data();
        assert_eq!((data.topology, &*data.indices), (topology, indices));
        assert!(world.get::<Material>(node).unwrap().unlit);
        world.insert(node, Collider3d::fitted()).unwrap();
        world.spawn((load(&changes).unwrap(), Collider3d::fitted()));
        world.tick();
        assert!(
            world.cast_ray(&Ray::new(vec3(0.2, 0.2, 1.0), Vec3::NEG_Z).unwrap(), BodyFilter::new()).is_none()
        );
        assert_no_faults(&mut world);
    }
}
