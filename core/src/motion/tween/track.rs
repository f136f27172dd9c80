//! One value on its way from one end to another.

use std::any::Any;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tweenable::Tweenable;
use crate::error::Result;
use crate::files::saved_game::register::{Erased, Nested, Saved, read_nested, write_nested};
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::store::checkpoint_box::CheckpointBox;

/// What a step of a [`Tween`](crate::Tween) changes, and to what. Unlike the closures of
/// [`Tween::property`](crate::Tween::property), it can be in a saved game, once it is
/// [registered](Context::register_saved). [`Tween::of`](crate::Tween::of) makes the step.
pub trait TweenTarget: Clone + Serialize + DeserializeOwned + 'static {
    /// The value that changes.
    type Value: Tweenable + Serialize + DeserializeOwned;

    /// The value that the step starts from and the one that it ends at. It is asked when its turn first comes.
    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Self::Value, Self::Value)>;

    /// Gives the node a value.
    fn set(&self, cx: &mut Context, node: NodeId, value: Self::Value) -> Result;
}

pub(crate) trait Track: Any {
    /// Sets the value to this share of its way. The first call finds the two ends.
    fn apply(&mut self, cx: &mut Context, share: f32) -> Result;
}

pub(super) struct Between<T, E, S> {
    ends: Option<(T, T)>,
    find_ends: E,
    set: S,
}

impl<T, E, S> Between<T, E, S> {
    pub fn new(find_ends: E, set: S) -> Self {
        Self { ends: None, find_ends, set }
    }
}

impl<T, E, S> Track for Between<T, E, S>
where
    T: Tweenable,
    E: Fn(&Context) -> Result<(T, T)> + 'static,
    S: FnMut(&mut Context, T) -> Result + 'static,
{
    fn apply(&mut self, cx: &mut Context, share: f32) -> Result {
        let value = value_at(&mut self.ends, || (self.find_ends)(cx), share)?;
        (self.set)(cx, value)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Aimed<T: TweenTarget> {
    pub target: T,
    pub ends: Option<(T::Value, T::Value)>,
}

impl<T: TweenTarget> Track for Aimed<T> {
    fn apply(&mut self, cx: &mut Context, share: f32) -> Result {
        let value = value_at(&mut self.ends, || self.target.ends(cx, cx.node()), share)?;
        self.target.set(cx, cx.node(), value)
    }
}

fn value_at<T: Tweenable>(
    ends: &mut Option<(T, T)>,
    find: impl FnOnce() -> Result<(T, T)>,
    share: f32,
) -> Result<T> {
    let (start, end) = match ends {
        Some(ends) => ends,
        None => ends.insert(find()?),
    };
    // The ends are reached exactly, whatever the rounding in between.
    Ok(match share {
        0.0 => start.clone(),
        1.0 => end.clone(),
        _ => start.between(end, share),
    })
}

#[derive(Clone)]
pub(super) struct BoxedTrack(pub CheckpointBox<dyn Track>);

impl Nested for dyn Track {
    const ADVICE: &str = "only a step of a registered `TweenTarget` can be saved";

    fn access(saved: &Saved) -> Option<&Erased<Self>> {
        if let Saved::Track(access) = saved { Some(access) } else { None }
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Serialize for BoxedTrack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_nested(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for BoxedTrack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_nested(deserializer).map(|(track, _)| Self(track))
    }
}
