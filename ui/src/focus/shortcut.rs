//! Keys that work a node wherever the focus is.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::is_running;
use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{Component, Context, NodeId};
use viewfinder_input::internal::is_typing;
use viewfinder_input::{Key, KeyDown, Modifiers};

use super::scope::{focus_chain, is_blocked_by_modal};
use crate::widget::disabled::is_disabled;

/// A key with modifiers. As a bundle, it activates its node's widget while that is shown and enabled.
///
/// It parses from, and prints as, text such as `Ctrl+Shift+S`. Its key is the one with that meaning in the user's
/// layout, wherever that lies. Of several nodes with one shortcut, the nearest to the focus gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shortcut {
    key: Key,
    modifiers: Modifiers,
}

impl Shortcut {
    /// Alt, tapped by itself. No key press stands for it.
    pub(crate) const ALT_ALONE: Self = Self::new(Key::Unidentified).with(Modifiers::ALT);

    /// A key by itself. Unless it is a function key, it is left alone while text is being typed.
    pub const fn new(key: Key) -> Self {
        Self { key, modifiers: Modifiers::NONE }
    }

    /// A key with Control, or with Command on macOS.
    pub const fn command(key: Key) -> Self {
        Self::new(key).with(Modifiers::COMMAND)
    }

    /// With these modifiers too.
    #[must_use]
    pub const fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers: self.modifiers.with(modifiers), ..self }
    }

    /// With Shift too.
    #[must_use]
    pub const fn shift(self) -> Self {
        self.with(Modifiers::SHIFT)
    }

    /// Whether a key press can stand for this shortcut.
    pub fn matches(self, press: &KeyDown) -> bool {
        press.keystroke().chords().any(|chord| chord == (self.key, self.modifiers))
    }

    fn could_be_typing(self) -> bool {
        self.modifiers.with(Modifiers::SHIFT) == Modifiers::SHIFT && !(Key::F1..=Key::F24).contains(&self.key)
    }
}

const SIGNS: [(Key, &str); 7] = [
    (Key::Comma, ","),
    (Key::Period, "."),
    (Key::Slash, "/"),
    (Key::Minus, "-"),
    (Key::Equal, "="),
    (Key::BracketLeft, "["),
    (Key::BracketRight, "]"),
];

fn legend(key: Key) -> &'static str {
    SIGNS.iter().find(|sign| sign.0 == key).map_or(key.legend(), |sign| sign.1)
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { control, alt, shift, meta, .. } = self.modifiers;
        let meta_name = if cfg!(target_os = "macos") { "Cmd+" } else { "Meta+" };
        let held = [(control, "Ctrl+"), (meta, meta_name), (alt, "Alt+"), (shift, "Shift+")];
        held.iter().filter(|it| it.0).try_for_each(|it| f.write_str(it.1))?;
        f.write_str(legend(self.key))
    }
}

/// Text that names no [`Shortcut`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no key or modifier; a shortcut looks like \"Ctrl+Shift+S\"")]
pub struct ParseShortcutError(String);

impl FromStr for Shortcut {
    type Err = ParseShortcutError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unknown = |word: &str| ParseShortcutError(word.chars().take(40).collect());
        let mut words = text.rsplit('+').map(str::trim);
        let last = words.next().unwrap_or_default();
        let by_legend = || Key::ALL.iter().copied().find(|&key| legend(key).eq_ignore_ascii_case(last));
        let key = Key::from_name(last).or_else(by_legend).ok_or_else(|| unknown(last))?;
        words.try_fold(Self::new(key), |shortcut, word| {
            Ok(shortcut.with(match word.to_ascii_lowercase().as_str() {
                "ctrl" | "control" => Modifiers::CONTROL,
                "cmd" | "command" => Modifiers::COMMAND,
                "meta" => Modifiers::META,
                "alt" => Modifiers::ALT,
                "shift" => Modifiers::SHIFT,
                _ => return Err(unknown(word)),
            }))
        })
    }
}

impl TryFrom<String> for Shortcut {
    type Error = ParseShortcutError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shortcut> for String {
    fn from(shortcut: Shortcut) -> Self {
        shortcut.to_string()
    }
}

pub(super) type Condition = Rc<dyn Fn(&Context) -> bool>;

/// The shortcuts that a node listens for, each as an event.
#[derive(Clone, Default)]
pub(crate) struct Shortcuts(pub Vec<(Shortcut, Option<Condition>)>);

impl Component for Shortcuts {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Gives a key press to the node that has it as a shortcut, and returns whether there was one.
pub(super) fn fire(cx: &mut Context, press: &KeyDown) -> bool {
    let is_typing = is_typing(cx);
    let shortcuts = press.keystroke().chords().map(|(key, modifiers)| Shortcut { key, modifiers });
    shortcuts.filter(|shortcut| !(is_typing && shortcut.could_be_typing())).any(|shortcut| send(cx, shortcut))
}

/// Whether any node but this one has a shortcut.
pub(crate) fn is_taken(cx: &Context, shortcut: Shortcut, except: NodeId) -> bool {
    cx.iter::<Shortcuts>()
        .any(|(node, all)| node != except && cx.is_shown(node) && all.0.iter().any(|it| it.0 == shortcut))
}

pub(super) fn send(cx: &mut Context, shortcut: Shortcut) -> bool {
    let is_usable = |node| {
        cx.is_shown(node) && is_running(cx, node) && !is_disabled(cx, node) && !is_blocked_by_modal(cx, node)
    };
    let applies = |(own, condition): &(Shortcut, Option<Condition>)| {
        *own == shortcut && condition.as_ref().is_none_or(|holds| holds(cx))
    };
    let owners = cx.iter::<Shortcuts>().filter(|(_, all)| all.0.iter().any(applies)).map(|(node, _)| node);
    let mut found: Vec<NodeId> = owners.filter(|&node| is_usable(node)).collect();
    if found.len() > 1 {
        let chain = focus_chain(cx);
        found.sort_by_key(|&node| chain.iter().position(|&it| cx.is_within(node, it)).unwrap_or(usize::MAX));
    }
    found.first().map(|&node| deliver_now(cx, Recipients::Node(node), &shortcut)).is_some()
}
