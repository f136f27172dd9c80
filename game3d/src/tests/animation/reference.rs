//! Poses a glTF file in `f64`, straight from its JSON as the specification says, and compares the engine with that.

use std::path::{Path, PathBuf};

use glam::{DMat4, DQuat, DVec3, DVec4};
use serde_json::Value;
use viewfinder_core::internal::files::decode_data_uri;

use super::gltf::Gltf;
use super::*;
use crate::deformation::posed_mesh;

struct Reference {
    json: Value,
    buffers: Vec<Vec<u8>>,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn numbers(list: &Value, default: &[f64]) -> Vec<f64> {
    list.as_array().map_or(default.to_vec(), |list| list.iter().map(|it| it.as_f64().unwrap()).collect())
}

impl Reference {
    fn new(bytes: &[u8], folder: &Path) -> Self {
        let (text, chunk) = match bytes.strip_prefix(b"glTF") {
            Some(_) => bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize),
            None => (bytes, &[][..]),
        };
        let json: Value = serde_json::from_slice(text).unwrap();
        let read = |buffer: &Value| match buffer["uri"].as_str() {
            Some(uri) if uri.starts_with("data:") => decode_data_uri(uri).unwrap(),
            Some(uri) => std::fs::read(folder.join(uri)).unwrap(),
            None => chunk[8..].to_vec(),
        };
        Self { buffers: items(&json["buffers"]).iter().map(read).collect(), json }
    }

    fn read(&self, accessor: &Value) -> Vec<f64> {
        let accessor = &self.json["accessors"][index(accessor)];
        assert!(accessor["sparse"].is_null(), "the reference does not read sparse accessors");
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let kind = index(&accessor["componentType"]);
        let size = [(5121, 1), (5123, 2), (5125, 4), (5126, 4)].iter().find(|it| it.0 == kind).unwrap().1;
        let stride = index(&view["byteStride"]).max(width * size);
        let bytes = &self.buffers[index(&view["buffer"])]
            [index(&view["byteOffset"]) + index(&accessor["byteOffset"])..];
        let number = |at: usize| {
            let bits = bytes[at / width * stride + at % width * size..][..size].iter().rev();
            let bits = bits.fold(0, |sum, &byte| sum << 8 | u32::from(byte));
            let greatest = if accessor["normalized"] == true { (1_u64 << (8 * size)) - 1 } else { 1 };
            if kind == 5126 { f32::from_bits(bits).into() } else { f64::from(bits) / greatest as f64 }
        };
        (0..index(&accessor["count"]) * width).map(number).collect()
    }

    /// The value of a node's property in a clip, if the clip has keys for it.
    fn sample(&self, clip: &Value, node: usize, path: &str, time: f64) -> Option<Vec<f64>> {
        let channel = items(&clip["channels"])
            .iter()
            .find(|it| it["target"]["node"] == node && it["target"]["path"] == path)?;
        let sampler = &clip["samplers"][index(&channel["sampler"])];
        let (times, mut values) = (self.read(&sampler["input"]), self.read(&sampler["output"]));
        let is_cubic = sampler["interpolation"] == "CUBICSPLINE";
        if path == "rotation" && !is_cubic {
            // Files round their rotations, which should be of unit length.
            values.chunks_mut(4).for_each(|key| DQuat::from_slice(key).normalize().write_to_slice(key));
        }
        let rows: Vec<_> = values.chunks(values.len() / times.len() / if is_cubic { 3 } else { 1 }).collect();
        let value = |key: usize| if is_cubic { rows[3 * key + 1] } else { rows[key] };
        let key = times.iter().rposition(|&at| at <= time);
        let Some(key) = key.filter(|&key| key + 1 < times.len() && sampler["interpolation"] != "STEP") else {
            return Some(value(key.unwrap_or(0)).to_vec());
        };
        let (from, to, span) = (value(key), value(key + 1), times[key + 1] - times[key]);
        let t = (time - times[key]) / span;
        let cosine: f64 = from.iter().zip(to).map(|(a, b)| a * b).sum();
        let angle = cosine.abs().min(1.0).acos();
        let mix = |at: usize| {
            if is_cubic {
                (2.0 * t * t * t - 3.0 * t * t + 1.0) * from[at]
                    + span * (t * t * t - 2.0 * t * t + t) * rows[3 * key + 2][at]
                    + (3.0 * t * t - 2.0 * t * t * t) * to[at]
                    + span * (t * t * t - t * t) * rows[3 * key + 3][at]
            } else if path == "rotation" && angle > 1e-6 {
                (((1.0 - t) * angle).sin() * from[at] + cosine.signum() * (t * angle).sin() * to[at])
                    / angle.sin()
            } else {
                let sign = if path == "rotation" { cosine.signum() } else { 1.0 };
                (1.0 - t) * from[at] + t * sign * to[at]
            }
        };
        Some((0..from.len()).map(mix).collect())
    }

    /// The map to the world of each node of the scene.
    fn places(&self, clip: &Value, time: f64) -> Vec<Option<DMat4>> {
        let mut places = vec![None; items(&self.json["nodes"]).len()];
        let top = items(&self.json["scenes"][index(&self.json["scene"])]["nodes"]);
        let mut open: Vec<_> = top.iter().map(|node| (index(node), DMat4::IDENTITY)).collect();
        while let Some((at, above)) = open.pop() {
            let node = &self.json["nodes"][at];
            let part = |path, default: &[f64]| {
                self.sample(clip, at, path, time).unwrap_or(numbers(&node[path], default))
            };
            let place = above
                * DMat4::from_cols_slice(&numbers(&node["matrix"], &DMat4::IDENTITY.to_cols_array()))
                * DMat4::from_scale_rotation_translation(
                    DVec3::from_slice(&part("scale", &[1.0; 3])),
                    DQuat::from_slice(&part("rotation", &[0.0, 0.0, 0.0, 1.0])).normalize(),
                    DVec3::from_slice(&part("translation", &[0.0; 3])),
                );
            places[at] = Some(place);
            open.extend(items(&node["children"]).iter().map(|child| (index(child), place)));
        }
        places
    }

    /// The corners of each primitive's triangles, in the world.
    fn primitives(&self, clip: &Value, time: f64, places: &[Option<DMat4>]) -> Vec<Vec<DVec3>> {
        let mut all = Vec::new();
        for (at, node) in items(&self.json["nodes"]).iter().enumerate() {
            let Some(place) = places[at].filter(|_| !node["mesh"].is_null()) else { continue };
            let (mesh, skin) =
                (&self.json["meshes"][index(&node["mesh"])], &self.json["skins"][index(&node["skin"])]);
            let weights = self.sample(clip, at, "weights", time);
            let weights = weights.unwrap_or(numbers(&node["weights"], &numbers(&mesh["weights"], &[])));
            let binds =
                (!skin["inverseBindMatrices"].is_null()).then(|| self.read(&skin["inverseBindMatrices"]));
            let joint = |joint: usize| {
                let bind =
                    binds.as_ref().map_or(DMat4::IDENTITY, |all| DMat4::from_cols_slice(&all[16 * joint..]));
                places[index(&skin["joints"][joint])].unwrap() * bind
            };
            for primitive in items(&mesh["primitives"]) {
                let attributes = &primitive["attributes"];
                let mut positions = self.read(&attributes["POSITION"]);
                for (target, weight) in items(&primitive["targets"]).iter().zip(&weights) {
                    positions
                        .iter_mut()
                        .zip(self.read(&target["POSITION"]))
                        .for_each(|(it, by)| *it += by * weight);
                }
                let set = |set| {
                    Some([
                        attributes.get(format!("JOINTS_{set}"))?,
                        attributes.get(format!("WEIGHTS_{set}"))?,
                    ])
                };
                let sets: Vec<_> = (0..).map_while(set).map(|both| both.map(|it| self.read(it))).collect();
                let vertex = |at: usize| {
                    let own = DVec3::from_slice(&positions[3 * at..]).extend(1.0);
                    if node["skin"].is_null() {
                        return (place * own).truncate();
                    }
                    let influences = sets.iter().flat_map(|[joints, weights]| {
                        (4 * at..4 * at + 4).map(|it| (joints[it], weights[it]))
                    });
                    let sum: DVec4 = influences.map(|(at, weight)| joint(at as usize) * own * weight).sum();
                    if sum.w > 0.0 { sum.truncate() / sum.w } else { own.truncate() }
                };
                let vertices: Vec<_> = (0..positions.len() / 3).map(vertex).collect();
                all.push(match primitive.get("indices") {
                    Some(indices) => self.read(indices).iter().map(|&at| vertices[at as usize]).collect(),
                    None => vertices,
                });
            }
        }
        all
    }

    /// Compares the rest pose, and each clip at these shares of its length. Returns how many poses that was.
    fn compare(&self, model: Model, shares: &[f32], what: &str) -> Result<usize> {
        let mut world = World::default();
        let root = world.spawn(model).try_id()?;
        let clips: Vec<_> =
            world.clips(root)?.iter().map(|clip| (clip.name().to_owned(), clip.duration())).collect();
        assert_eq!(clips.len(), items(&self.json["animations"]).len());
        self.compare_pose(&mut world, root, &Value::Null, 0.0, what)?;
        for ((name, duration), clip) in clips.iter().zip(items(&self.json["animations"])) {
            for time in shares.iter().map(|share| share * duration) {
                world.animator(root)?.restart(Animation::clip(name).once().fade(0.0).starting_at(time))?;
                self.compare_pose(&mut world, root, clip, time, &format!("{what}, {name} at {time}"))?;
            }
        }
        Ok(1 + clips.len() * shares.len())
    }

    fn compare_pose(&self, world: &mut World, root: NodeId, clip: &Value, time: f32, what: &str) -> Result {
        world.settle();
        assert_no_faults(world);
        let places = self.places(clip, time.into());
        let wanted = self.primitives(clip, time.into(), &places);
        let tolerance = 2e-5 * wanted.iter().flatten().map(|it| it.length()).fold(1.0, f64::max);
        let nodes = items(&self.json["nodes"]);
        for (node, place) in nodes.iter().zip(&places) {
            let Some((name, place)) = node["name"].as_str().zip(*place) else { continue };
            if nodes.iter().filter(|other| other["name"] == name).count() == 1 {
                let own = || world.world_transform_3d(world.find_under(root, name)?);
                let found =
                    glam::Mat4::from(world.joint_transform(root, name).or_else(|_| own())?).as_dmat4();
                assert!(found.abs_diff_eq(place, tolerance), "{what}: {name} is at {found}, not at {place}");
            }
        }
        let meshes: Vec<_> = world.descendants(root).filter(|&node| world.has::<Mesh>(node)).collect();
        assert_eq!(meshes.len(), wanted.len(), "{what}");
        for node in meshes {
            let (mesh, place) = (posed_mesh(world, node)?, world.world_transform_3d(node)?);
            let corner = |&at: &u32| place.transform_point3(mesh.positions[at as usize]).as_dvec3();
            let alike = wanted.iter().filter(|corners| corners.len() == mesh.indices.len());
            let error = |corners: &Vec<DVec3>| {
                mesh.indices.iter().map(corner).zip(corners).map(|(a, &b)| a.distance(b)).fold(0.0, f64::max)
            };
            let error = alike.map(error).fold(f64::INFINITY, f64::min);
            assert!(error <= tolerance, "{what}: the mesh of {:?} is off by {error}", world.name(node));
            // Culling and picking start from this sphere.
            let (bin, at) =
                world.resource::<crate::drawing::mesh_bins::MeshBins>().unwrap().find(node).unwrap();
            let sphere = bin.sphere(at, &bin.world(world, at)).as_dvec4();
            let is_inside = |point: DVec3| point.distance(sphere.truncate()) <= sphere.w + tolerance;
            assert!(
                mesh.indices.iter().map(corner).all(is_inside),
                "{what}: {:?} leaves its bounds",
                world.name(node)
            );
        }
        Ok(())
    }
}

#[test]
fn the_joints_and_vertices_of_random_files_agree_with_the_reference() -> Result {
    for seed in 0..40 {
        let file = Gltf::random(seed);
        let shares: &[f32] = if seed == 0 { &[0.4] } else { &[0.0, 0.13, 0.5, 0.77, 1.0] };
        Reference::new(&file.to_glb(), Path::new("")).compare(
            file.load()?,
            shares,
            &format!("seed {seed}"),
        )?;
    }
    Ok(())
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| path.extension().is_some_and(|it| it == "glb" || it == "gltf");
    paths
        .flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] })
        .filter(is_model)
        .collect()
}

#[test]
#[ignore = "it needs a folder of models in ANIMATED_SAMPLES, which scripts/check-samples gives it"]
fn the_joints_and_vertices_of_sample_files_agree_with_the_reference() -> Result {
    let paths = models_in(Path::new(&std::env::var("ANIMATED_SAMPLES").unwrap()));
    assert!(!paths.is_empty());
    for path in paths {
        let model = Model::clone(&*World::default().load_now::<Model>(&path).loaded()?);
        let reference = Reference::new(&std::fs::read(&path).unwrap(), path.parent().unwrap());
        let is_large = items(&reference.json["animations"]).len() > 20;
        let shares: &[f32] = if is_large { &[0.37] } else { &[0.0, 0.13, 0.37, 0.5, 0.77, 1.0] };
        println!(
            "{}: {} poses agree",
            path.display(),
            reference.compare(model, shares, &path.to_string_lossy())?
        );
    }
    Ok(())
}
