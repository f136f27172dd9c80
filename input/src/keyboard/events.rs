//! The events of keys, text and pads, and which keys are down.

use std::collections::BTreeMap;

use glam::Vec2;
use smallvec::SmallVec;
use viewfinder_core::{Context, NodeId};

use crate::device::{PadButton, PadId, Stick};
use crate::keyboard::key::{Key, Modifiers};
use crate::keyboard::keystroke::Keystroke;

/// A key went down or repeats.
///
/// Like all events of keys, text and pads, it goes to the focused node of the focused stage, up through its
/// ancestors, and then to the roots of that stage's scenes. If none consumes it, the stage's actions get it, unless the
/// focused node [takes text](crate::Focusable::text).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyDown {
    /// The key, by its place: for a game's controls, and to pair with the [`KeyUp`].
    pub key: Key,
    /// The key, by [what it means](Keystroke::logical) in the user's layout: for editing, moving about and commands.
    pub logical: Key,
    /// The lower-case Latin letter that it has in the user's layout, for shortcuts such as Ctrl+Z.
    pub letter: Option<char>,
    /// Whether it was down already.
    pub is_repeat: bool,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
    stroke: Keystroke,
}

impl KeyDown {
    pub(crate) fn new(stroke: Keystroke, is_repeat: bool) -> Self {
        let logical = stroke.logical();
        // Platforms differ in whether they report a modifier before or after the press of its key.
        let stroke = stroke.with(Modifiers::of(logical));
        let letter = logical.us_character().filter(char::is_ascii_alphabetic);
        Self { key: stroke.key, logical, letter, is_repeat, modifiers: stroke.modifiers, stroke }
    }

    /// The press as the host described it, which tells [the shortcuts that it stands for](Keystroke::chords).
    pub fn keystroke(&self) -> Keystroke {
        self.stroke
    }
}

/// A key came up, or its stage lost the focus.
///
/// A node that got the [`KeyDown`] gets this too, even if the focus has moved or the node is paused by now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyUp {
    /// The key, by its place.
    pub key: Key,
    /// What it meant when it went down.
    pub logical: Key,
    /// The modifier keys that are still held.
    pub modifiers: Modifiers,
}

/// Text was typed, or an input method committed it, which ends its composition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Typed {
    /// The text.
    pub text: String,
}

/// An input method is composing text. Empty text ends or cancels the composition. Meanwhile, keys are the method's,
/// and no [`KeyDown`] is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preedit {
    /// All that is composed so far.
    pub text: String,
    /// The method's caret or selection within it, in bytes at character boundaries.
    pub selection: Option<(usize, usize)>,
}

/// The clipboard's text arrived, after [`request_paste`](crate::Input::request_paste).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pasted {
    /// The text.
    pub text: String,
}

/// A gamepad button went down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PadDown {
    /// The pad.
    pub pad: PadId,
    /// The button.
    pub button: PadButton,
}

/// A gamepad button came up. A node that got the [`PadDown`] gets this too, wherever the focus is by now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PadUp {
    /// The pad.
    pub pad: PadId,
    /// The button.
    pub button: PadButton,
}

/// A gamepad's stick moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StickMoved {
    /// The pad.
    pub pad: PadId,
    /// The stick.
    pub stick: Stick,
    /// Its tilt before any dead zone, with +y up.
    pub tilt: Vec2,
}

/// The nodes that got the press of a key or button, and must get its release.
pub(crate) type Listeners = SmallVec<[NodeId; 4]>;

pub(crate) fn add_listener(listeners: Option<&mut Listeners>, node: NodeId) {
    if let Some(listeners) = listeners.filter(|listeners| !listeners.contains(&node)) {
        listeners.push(node);
    }
}

#[derive(Clone)]
pub(crate) struct HeldKey {
    pub logical: Key,
    /// The modifier that it holds, if it comes from a host that reports none, such as a script.
    pub implied: Modifiers,
    pub listeners: Listeners,
}

#[derive(Clone, Default)]
pub(crate) struct Keyboard {
    /// The keys that are down, by place.
    pub held: BTreeMap<Key, HeldKey>,
    /// The modifiers as the host last reported them.
    pub reported: Modifiers,
    /// An Alt key is down, and nothing else has been pressed or turned since.
    pub is_alt_alone: bool,
}
viewfinder_core::resource!(Keyboard, State; transient);

/// Alt was pressed and released by itself. Only the focused stage's interceptor hears of it.
pub struct AltTapped;

impl Keyboard {
    pub fn implied(&self) -> Modifiers {
        self.held.values().fold(Modifiers::NONE, |all, key| all.with(key.implied))
    }
}

pub(crate) fn modifiers(cx: &Context) -> Modifiers {
    cx.resource::<Keyboard>().map_or(Modifiers::NONE, |keyboard| keyboard.reported.with(keyboard.implied()))
}

/// The roots of the current stage's scenes from the top down, and last that of what outlasts them.
pub(crate) fn scene_roots(cx: &mut Context) -> impl Iterator<Item = NodeId> {
    let base = cx.persistently(|cx| cx.node());
    let cx = &*cx;
    cx.scenes().rev().filter_map(|scene| cx.scene_root(scene).ok()).chain([base])
}
