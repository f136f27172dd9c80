//! What each key means to a text input.

use viewfinder_input::{Key, Modifiers};

use crate::editing::document::Unit;
use crate::editing::motion::Motion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Move(Motion),
    Extend(Motion),
    DeleteBackward(Unit),
    DeleteForward(Unit),
    Insert(&'static str),
    SelectAll,
    Copy,
    Cut,
    Paste,
    Undo,
    Redo,
    /// A key that types, which arrives as text of its own. No one else may take it for a command.
    Swallow,
}

impl Command {
    pub fn edits(self) -> bool {
        !matches!(self, Self::Move(_) | Self::Extend(_) | Self::SelectAll | Self::Copy | Self::Swallow)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Keymap {
    pub is_mac: bool,
    pub multiline: bool,
    pub accepts_tab: bool,
}

impl Keymap {
    /// `key` is the logical one. `None` leaves the key to the widget's ancestors, to shortcuts and to the focus.
    pub fn command(self, key: Key, letter: Option<char>, modifiers: Modifiers) -> Option<Command> {
        let Modifiers { shift, control, alt, meta, .. } = modifiers;
        let plain = !(control || alt || meta);
        let shortcut = if self.is_mac { meta && !control } else { control && !alt && !meta };
        let by_word = if self.is_mac { alt && !meta && !control } else { shortcut };
        let by_line = self.is_mac && shortcut;
        let unit = match () {
            () if by_line => Unit::Paragraph,
            () if by_word => Unit::Word,
            () => Unit::Grapheme,
        };
        let go = |motion| if shift { Command::Extend(motion) } else { Command::Move(motion) };

        Some(match key {
            Key::ArrowLeft if by_line => go(Motion::LineStart),
            Key::ArrowRight if by_line => go(Motion::LineEnd),
            Key::ArrowUp if by_line => go(Motion::Start),
            Key::ArrowDown if by_line => go(Motion::End),
            Key::ArrowLeft if by_word => go(Motion::WordLeft),
            Key::ArrowRight if by_word => go(Motion::WordRight),
            Key::Home if shortcut => go(Motion::Start),
            Key::End if shortcut => go(Motion::End),
            Key::Delete if shift && plain => Command::Cut,
            Key::Insert if shift && plain => Command::Paste,
            Key::Insert if shortcut => Command::Copy,
            Key::Backspace => Command::DeleteBackward(unit),
            Key::Delete => Command::DeleteForward(unit),
            _ if shortcut => match (letter?, shift) {
                ('a', false) => Command::SelectAll,
                ('c', false) => Command::Copy,
                ('x', false) => Command::Cut,
                ('v', _) => Command::Paste,
                ('z', false) => Command::Undo,
                ('z', true) | ('y', false) => Command::Redo,
                _ => return None,
            },
            _ if !plain => return None,
            Key::ArrowLeft => go(Motion::Left),
            Key::ArrowRight => go(Motion::Right),
            Key::Home => go(Motion::LineStart),
            Key::End => go(Motion::LineEnd),
            Key::ArrowUp if self.multiline => go(Motion::Up),
            Key::ArrowDown if self.multiline => go(Motion::Down),
            Key::PageUp if self.multiline => go(Motion::PageUp),
            Key::PageDown if self.multiline => go(Motion::PageDown),
            Key::Enter if self.multiline => Command::Insert("\n"),
            Key::Tab if self.accepts_tab && !shift => Command::Insert("\t"),
            Key::ArrowUp | Key::ArrowDown | Key::PageUp | Key::PageDown => return None,
            Key::Enter | Key::Tab | Key::Escape | Key::ContextMenu => return None,
            _ if (Key::F1..=Key::F24).contains(&key) => return None,
            _ => Command::Swallow,
        })
    }
}
