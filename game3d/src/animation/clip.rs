//! Clips as they are written or loaded: keys for joints and morph targets, which they know only by name.

use std::fmt;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use viewfinder_core::Result;
use viewfinder_core::extend::shared;

use super::error::{no_such, require};

/// The name of a clip, a joint, a layer or the like.
pub(crate) type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// Values at times in seconds, in rising order. The first and the last value hold before and after them.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes<T> {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T> Keyframes<T> {
    /// Each value holds until the next key.
    pub fn step(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self { interpolation: Interpolation::Step, ..Self::linear(keys) }
    }

    /// The value goes evenly from key to key. A rotation takes the short way round.
    pub fn linear(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self { interpolation: Interpolation::Linear, times, values }
    }

    /// A cubic curve, as in glTF. Each key has the slope before it, its value and the slope after it. Slopes are
    /// changes a second.
    pub fn cubic(keys: impl IntoIterator<Item = (f32, [T; 3])>) -> Self {
        let (times, values): (_, Vec<_>) = keys.into_iter().unzip();
        Self { interpolation: Interpolation::Cubic, times, values: values.into_iter().flatten().collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Property {
    Position,
    Rotation,
    Scale,
    /// The weight of the morph target with this name.
    Morph(Name),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    /// The joint, or the node whose mesh has the morph target. An empty name stands for every such mesh.
    pub node: Name,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Arc<[f32]>,
    /// One for each time, or three if it is cubic. A weight is in x.
    pub values: Arc<[Vec4]>,
    /// Where the joint rests in the skeleton that the clip was made for, if that is known.
    #[serde(default)]
    pub rest: Option<Vec3>,
}

impl Track {
    /// The values at the keys, without the slopes.
    pub fn key_values(&self) -> impl Iterator<Item = Vec4> {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        self.values.iter().copied().skip(usize::from(is_cubic)).step_by(if is_cubic { 3 } else { 1 })
    }

    fn check(&self, clip: &str) -> Result {
        let what = fmt::from_fn(|f| match &self.property {
            Property::Position => write!(f, "the position keys of {:?} in the clip {clip:?}", self.node),
            Property::Rotation => write!(f, "the rotation keys of {:?} in the clip {clip:?}", self.node),
            Property::Scale => write!(f, "the scale keys of {:?} in the clip {clip:?}", self.node),
            Property::Morph(name) => {
                write!(f, "the keys of the morph target {name:?} of {:?} in the clip {clip:?}", self.node)
            }
        });
        let width = self.interpolation.values_per_key();
        require(!self.times.is_empty(), &what, "must be at least one")?;
        require(self.values.len() == self.times.len() * width, &what, "must have a value for each time")?;
        let is_finite = self.times.iter().all(|time| time.is_finite())
            && self.values.iter().all(|value| value.is_finite())
            && self.rest.is_none_or(Vec3::is_finite);
        require(is_finite, &what, "must be finite")?;
        require(self.times.is_sorted(), &what, "must be in order of time")?;
        let is_turn = |value: Vec4| value.try_normalize().is_some();
        require(
            self.property != Property::Rotation || self.key_values().all(is_turn),
            &what,
            "must not be zero",
        )
    }
}

/// A movement of joints and morph targets, such as a walk. It lasts until its last key. Clones share the keys.
///
/// It names what it moves, so it plays on any [`Skeleton`](crate::Skeleton) with those names. It is checked when it is
/// put into [`Clips`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Clip {
    pub(crate) name: Name,
    pub(crate) tracks: Arc<Vec<Track>>,
}

impl Clip {
    /// A clip that moves nothing yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), tracks: Arc::default() }
    }

    /// The same under another name, as for a file whose only clip is called "Take 001".
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// With keys for a joint's position in its parent's space.
    pub fn position(self, joint: &str, keys: Keyframes<Vec3>) -> Self {
        self.with_track(joint, Property::Position, keys, |value| value.extend(0.0))
    }

    /// With keys for a joint's rotation relative to its parent.
    pub fn rotation(self, joint: &str, keys: Keyframes<Quat>) -> Self {
        self.with_track(joint, Property::Rotation, keys, Vec4::from)
    }

    /// With keys for a joint's scale.
    pub fn scale(self, joint: &str, keys: Keyframes<Vec3>) -> Self {
        self.with_track(joint, Property::Scale, keys, |value| value.extend(0.0))
    }

    /// With keys for the weight of every morph target that has this name.
    pub fn morph(self, target: &str, keys: Keyframes<f32>) -> Self {
        self.with_track("", Property::Morph(target.into()), keys, |weight| Vec4::X * weight)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its length in seconds. A clip of no length is a pose.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    fn with_track<T>(
        mut self,
        node: &str,
        property: Property,
        keys: Keyframes<T>,
        pack: fn(T) -> Vec4,
    ) -> Self {
        let Keyframes { interpolation, times, values } = keys;
        let (times, values) = (times.into(), values.into_iter().map(pack).collect());
        let track = Track { node: node.into(), property, interpolation, times, values, rest: None };
        Arc::make_mut(&mut self.tracks).push(track);
        self
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clip").field(&self.name).finish()
    }
}

/// A set of [`Clip`]s. Clones share them.
///
/// As a component beside a [`Skeleton`](crate::Skeleton), it adds to the skeleton's own clips, and wins where names are
/// the same. It is also an asset: `cx.load::<Clips>("moves.glb")` reads only the clips of a glTF file, and its handle on
/// a node adds them there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clips(pub(super) Arc<[Clip]>);

impl Clips {
    /// Checks the clips' keys. Of two with the same name, the later takes the place of the earlier.
    pub fn new(clips: impl IntoIterator<Item = Clip>) -> Result<Self> {
        let clips = Self::distinct(clips.into_iter());
        for clip in clips.iter() {
            clip.tracks.iter().try_for_each(|track| track.check(&clip.name))?;
        }
        Ok(clips)
    }

    /// These and the others, which win where names are the same.
    #[must_use]
    pub fn and(&self, others: &Self) -> Self {
        match (self.is_empty(), others.is_empty()) {
            (true, _) => others.clone(),
            (_, true) => self.clone(),
            _ => Self::distinct(self.iter().chain(others.iter()).cloned()),
        }
    }

    /// The clip with this name. The error offers the nearest names.
    pub fn get(&self, name: &str) -> Result<&Clip> {
        let found = self.iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| no_such("clip", name, self.iter().map(Clip::name)))
    }

    /// Every clip, in the order in which they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Clip> {
        self.0.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn distinct(clips: impl Iterator<Item = Clip>) -> Self {
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for clip in clips {
            let place = *places.entry(clip.name.clone()).or_insert(all.len());
            if place == all.len() { all.push(clip) } else { all[place] = clip }
        }
        Self(all.into())
    }
}

impl Serialize for Clips {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        static NO_CLIPS: u8 = 0;
        // All empty ones may have one address with other empty things, which are of other types.
        let address =
            if self.is_empty() { std::ptr::from_ref(&NO_CLIPS).addr() } else { Arc::as_ptr(&self.0).addr() };
        shared::serialize_as(address, || &*self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Clips {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        shared::deserialize_as(deserializer, |clips: Vec<Clip>| Self::new(clips))
    }
}
