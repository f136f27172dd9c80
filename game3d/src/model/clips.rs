//! A glTF file's animations, as clips.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec4, Vec4};
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;
use viewfinder_core::{Asset, AssetFile, Context, Error, NodeId, Result};

use super::document::{Document, invalid};
use super::names::{distinct, morph_names, node_names};
use super::parts::transform_of;
use crate::animation::{Clip, Clips, Interpolation, Loaded, Name, Property, Track};

// The `gltf` crate's own types refuse the channels that extensions add, which glTF says to pass over.
#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    #[serde(default)]
    channels: Vec<Channel>,
    #[serde(default)]
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<Index<Node>>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    interpolation: Option<String>,
}

struct Reader<'a, 'file> {
    document: &'a Document<'file>,
    names: &'a [Name],
    /// By accessor, since most tracks of a clip have the same.
    times: HashMap<usize, Arc<[f32]>>,
}

impl Reader<'_, '_> {
    fn tracks(&mut self, animation: &Animation, channel: &Channel, clip: &str) -> Result<Vec<Track>> {
        let (document, Some(index)) = (self.document, channel.target.node) else { return Ok(Vec::new()) };
        let (node, name) = (document.item(index)?, &self.names[index.value()]);
        let fault = |what: &str| invalid(format_args!("the keys of {name:?} in the clip {clip:?} {what}"));
        let (properties, width) = match (&*channel.target.path, node.mesh) {
            ("translation", _) => (vec![Property::Position], 3),
            ("rotation", _) => (vec![Property::Rotation], 4),
            ("scale", _) => (vec![Property::Scale], 3),
            ("weights", Some(mesh)) => {
                (morph_names(document, mesh)?.into_iter().map(Property::Morph).collect(), 1)
            }
            _ => (Vec::new(), 0),
        };
        if properties.is_empty() {
            return Ok(Vec::new());
        }
        let sampler = animation.samplers.get(channel.sampler).ok_or_else(|| fault("have no sampler"))?;
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(_) => return Err(fault("have an interpolation that glTF does not know")),
        };
        let unreadable = |why: Error| {
            if matches!(why, Error::Limit { .. }) {
                return why;
            }
            Error::other(format!("{why}, in the keys of {name:?} in the clip {clip:?}"))
        };
        let times = match self.times.get(&sampler.input.value()) {
            Some(times) => Arc::clone(times),
            None => document.read(sampler.input, &[1], |[time]| time as f32).map_err(unreadable)?.into(),
        };
        self.times.insert(sampler.input.value(), Arc::clone(&times));
        // Each value takes the room of four numbers.
        document.count_numbers(document.item(sampler.output)?.count.0.saturating_mul(4 - width as u64))?;
        let vector: fn([f64; 4]) -> Vec4 = |numbers| DVec4::from(numbers).as_vec4();
        let values = document.read(sampler.output, &[width], vector).map_err(unreadable)?;
        if values.len() != times.len() * interpolation.values_per_key() * properties.len() {
            return Err(fault("do not have a value for each time"));
        }
        let used = Vec4::from_array(std::array::from_fn(|lane| f32::from(lane < width)));
        let (count, rest) = (properties.len(), Some(transform_of(node)?.position));
        let track = |(at, property): (usize, Property)| {
            let values = values.iter().skip(at).step_by(count).map(|&value| value * used).collect();
            Track { node: name.clone(), property, interpolation, times: Arc::clone(&times), values, rest }
        };
        Ok(properties.into_iter().enumerate().map(track).collect())
    }
}

pub(super) fn read_clips(document: &Document<'_>, names: &[Name]) -> Result<Clips> {
    let animations = Option::<Vec<Animation>>::deserialize(&document.json["animations"]);
    let animations =
        animations.map_err(|why| invalid(format_args!("an animation: {why}")))?.unwrap_or_default();
    let mut reader = Reader { document, names, times: HashMap::new() };
    let mut clips = Vec::new();
    for (animation, name) in animations.iter().zip(distinct(animations.iter().map(|it| it.name.as_deref()))) {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            tracks.append(&mut reader.tracks(animation, channel, &name)?);
        }
        clips.push(Clip { name, tracks: Arc::new(tracks) });
    }
    Clips::new(clips)
}

impl Asset for Clips {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        let bytes = file.bytes()?;
        let document = Document::open(&bytes, file)?;
        read_clips(&document, &node_names(&document))
    }

    fn placeholder() -> Option<Self> {
        Some(Self::default())
    }

    fn reserve(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Loaded::<Self>(None))
    }

    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Loaded(Some(self.clone())))
    }
}
