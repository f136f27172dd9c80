//! Writes animated glTF files.

use serde_json::{Value, json};

use super::*;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value, top: Value) -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": top }], "nodes": nodes });
        Self { json, bytes: Vec::new() }
    }

    /// Returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor(&mut self, bytes: Vec<u8>, component: u32, count: usize, width: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    pub fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        self.accessor(
            numbers.iter().flat_map(|it| it.to_le_bytes()).collect(),
            5126,
            numbers.len() / width,
            width,
        )
    }

    pub fn integers(&mut self, width: usize, numbers: &[u32]) -> usize {
        self.accessor(
            numbers.iter().flat_map(|it| it.to_le_bytes()).collect(),
            5125,
            numbers.len() / width,
            width,
        )
    }

    /// Adds a channel to the last animation.
    pub fn channel(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) {
        let width = match path {
            "rotation" => 4,
            "weights" => 1,
            _ => 3,
        };
        let (input, output) = (self.floats(1, times), self.floats(width, values));
        let clip = self.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        let samplers = clip["samplers"].as_array_mut().unwrap();
        samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        let channel = json!({ "sampler": samplers.len() - 1, "target": { "node": node, "path": path } });
        clip["channels"].as_array_mut().unwrap().push(channel);
    }

    pub fn clip(&mut self, name: Option<&str>) {
        self.push("animations", json!({ "name": name, "channels": [], "samplers": [] }));
    }

    pub fn to_glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let (text, size) = (json.to_string(), |size: usize| (size as u32).to_le_bytes());
        let head = [*b"glTF", size(2), size(28 + text.len() + self.bytes.len()), size(text.len()), *b"JSON"];
        [&head.concat(), text.as_bytes(), &size(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    pub fn load(&self) -> Result<Model> {
        let mut world = World::default();
        world.embed_asset("a.glb", self.to_glb().leak());
        world.load_now::<Model>("a.glb").loaded().map(|model| Model::clone(&model))
    }

    /// Any tree of nodes, with skinned, morphed and rigid meshes anywhere in it, and clips with keys of every kind.
    pub fn random(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let numbers = |random: &mut Random, count: usize, least: f32, most: f32| -> Vec<f32> {
            (0..count).map(|_| random.range(least..most)).collect()
        };
        let turn = |random: &mut Random| Quat::from_scaled_axis(random_vector(random, 3.0));
        let scale = |random: &mut Random| {
            let even = Vec3::splat(random.range(0.8..1.2));
            if random.chance(0.9) { even } else { even * vec3(1.3, -0.7, 1.0) }
        };
        let count = if seed == 0 { 300 } else { random.range(2..14_u32) as usize };
        let mut file = Self::new(json!([]), json!([]));
        for node in 0..count {
            let name = random.choose(&[None, Some("twin".to_owned()), Some(format!("node {node}"))]).cloned();
            let mut item = json!({ "name": name, "children": [] });
            if random.chance(0.7) {
                item["translation"] = json!(random_vector(random, 1.0));
                (item["rotation"], item["scale"]) = (json!(turn(random)), json!(scale(random)));
            }
            let parent = (node > 0 && random.chance(0.85)).then(|| random.range(0..node as u32) as usize);
            let siblings = match parent {
                Some(parent) => &mut file.json["nodes"][parent]["children"],
                None => &mut file.json["scenes"][0]["nodes"],
            };
            siblings.as_array_mut().unwrap().push(json!(node));
            file.push("nodes", item);
        }
        let mut joints: Vec<_> =
            (0..count).filter(|&node| node == count - 1 || seed == 0 || random.chance(0.5)).collect();
        random.shuffle(&mut joints);
        file.push("skins", json!({ "joints": joints }));
        if random.chance(0.8) {
            let matrix = |_| glam::Mat4::from_rotation_translation(turn(random), random_vector(random, 1.0));
            let matrices: Vec<_> = joints.iter().map(matrix).flat_map(|it| it.to_cols_array()).collect();
            file.json["skins"][0]["inverseBindMatrices"] = json!(file.floats(16, &matrices));
        }

        let mut morph_counts = vec![0; count];
        for (node, morphs) in morph_counts.iter_mut().enumerate() {
            if node > 0 && !random.chance(3.0 / count as f32) {
                continue;
            }
            let (is_skinned, vertices) = (node == 0 || random.chance(0.4), if seed == 0 { 200 } else { 6 });
            *morphs = *random.choose(&[0, 0, 1, 9]).unwrap();
            let mut primitives = Vec::new();
            for _ in 0..random.range(1..3) {
                let mut attributes =
                    json!({ "POSITION": file.floats(3, &numbers(random, 3 * vertices, -1.0, 1.0)) });
                if random.chance(0.5) {
                    attributes["NORMAL"] = json!(file.floats(3, &[0.0, 0.0, 1.0].repeat(vertices)));
                }
                for set in 0..if is_skinned { random.range(1..4) } else { 0 } {
                    let indices: Vec<_> =
                        (0..4 * vertices).map(|_| random.range(0..joints.len() as u32)).collect();
                    let weights: Vec<_> =
                        numbers(random, 4 * vertices, -0.2, 1.0).iter().map(|it| it.max(0.0)).collect();
                    attributes[format!("JOINTS_{set}")] = json!(file.integers(4, &indices));
                    attributes[format!("WEIGHTS_{set}")] = json!(file.floats(4, &weights));
                }
                let mut corners: Vec<_> = (0..3 * vertices as u32).map(|at| at % vertices as u32).collect();
                random.shuffle(&mut corners);
                let mut primitive =
                    json!({ "attributes": attributes, "indices": file.integers(1, &corners) });
                if *morphs > 0 {
                    let target =
                        |_| json!({ "POSITION": file.floats(3, &numbers(random, 3 * vertices, -0.5, 0.5)) });
                    primitive["targets"] = (0..*morphs).map(target).collect();
                }
                primitives.push(primitive);
            }
            let mesh = json!({ "primitives": primitives, "weights": numbers(random, *morphs, 0.0, 1.0) });
            file.json["nodes"][node]["mesh"] = json!(file.push("meshes", mesh));
            file.json["nodes"][node]["skin"] = json!(is_skinned.then_some(0));
        }

        for name in [None, Some("same"), Some("same")] {
            file.clip(name);
            let common = [0.0, 0.25, 0.5, 1.0];
            for (node, &morphs) in morph_counts.iter().enumerate() {
                for path in ["translation", "rotation", "scale", "weights"] {
                    if !random.chance(0.3) || (path == "weights" && morphs == 0) {
                        continue;
                    }
                    let mut times = numbers(random, 5, 0.0, 1.0);
                    times.truncate(random.range(1..6_u32) as usize);
                    times.sort_by(f32::total_cmp);
                    let times = if random.chance(0.5) { common.to_vec() } else { times };
                    let interpolation = *random.choose(&["STEP", "LINEAR", "LINEAR", "CUBICSPLINE"]).unwrap();
                    let rows = times.len() * if interpolation == "CUBICSPLINE" { 3 } else { 1 };
                    let row = |_| match path {
                        "rotation" => turn(random).to_array().to_vec(),
                        "scale" => scale(random).to_array().to_vec(),
                        _ => numbers(random, if path == "weights" { morphs } else { 3 }, -1.0, 1.0),
                    };
                    let values: Vec<_> = (0..rows).flat_map(row).collect();
                    file.channel(node, path, interpolation, &times, &values);
                }
            }
        }
        file
    }
}
