//! Reading a script.

use std::io::Read as _;
use std::path::{Path, PathBuf};

use glam::Vec2;
use viewfinder_core::internal::files::decode_text;
use viewfinder_input::{InputEvent, Key, MidiMessage, MouseButton, PadButton, PadId, Stick, TouchPhase};

use super::command::{Command, Script};
use crate::error::RunError;
use crate::limits;

/// Every command, as it is written.
const USAGES: [&str; 30] = [
    "move X Y",
    "down BUTTON",
    "up BUTTON",
    "wheel X Y",
    "key-down KEY",
    "key-up KEY",
    "text TEXT",
    "preedit TEXT",
    "stick left|right X Y",
    "pad-down BUTTON",
    "pad-up BUTTON",
    "pad-unplug",
    "pad N",
    "note-on NOTE VELOCITY",
    "note-off NOTE",
    "knob NUMBER VALUE",
    "bend AMOUNT",
    "touch N down|move|up|cancel X Y",
    "answer-dialog PATH",
    "cancel-dialog",
    "resize WIDTH HEIGHT",
    "display \"NAME\"",
    "close",
    "focus-lost",
    "wait TICKS",
    "click \"NAME OR LABEL\"",
    "screenshot FILE",
    "dump FILE",
    "save-game FILE",
    "drop-file FILE",
];

pub(crate) fn read(path: &Path) -> Result<Script, RunError> {
    let source = path.display().to_string();
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limits::SCRIPT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            RunError::Usage(format!("cannot read the script {source}: {cause}; check its path"))
        })?;
    if bytes.len() as u64 > limits::SCRIPT_BYTES {
        let limit = limits::SCRIPT_BYTES >> 20;
        return Err(RunError::Usage(format!(
            "the script {source} is over the limit of {limit} MiB; split it"
        )));
    }
    let text = decode_text(&bytes)
        .map_err(|why| RunError::Usage(format!("cannot read the script {source}: {why}")))?;
    parse(&source, &text)
}

pub(crate) fn parse(source: &str, text: &str) -> Result<Script, RunError> {
    let (mut commands, mut pad) = (Vec::new(), PadId(1));
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (number, line) in (1..).zip(lines) {
        // Scripts that were joined end to end have a mark at the start of each part.
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let command = parse_line(line, &mut pad)
            .map_err(|why| RunError::Usage(format!("{source}, line {number}: {why}")))?;
        commands.extend(command.map(|command| (number, command)));
    }
    Ok(Script { source: source.to_owned(), commands })
}

/// A word as it can be shown in a message: quoted, and not endless.
fn shown(word: &str) -> String {
    let start: String = word.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < word.len() { "…" } else { "" })
}

fn parse_line(line: &str, pad: &mut PadId) -> Result<Option<Command>, String> {
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name_of = |usage: &'static str| usage.split(' ').next().unwrap_or(usage);
    let Some(usage) = USAGES.into_iter().find(|usage| name_of(usage).eq_ignore_ascii_case(name)) else {
        return Err(format!(
            "there is no command {}; use one of: {}",
            shown(name),
            USAGES.map(name_of).join(", ")
        ));
    };
    parse_command(name_of(usage), rest, pad).map_err(|why| format!("{why}; write `{usage}`"))
}

fn parse_command(name: &str, rest: &str, pad: &mut PadId) -> Result<Option<Command>, String> {
    let mut words = Words(rest.split_whitespace());
    let event = match name {
        "text" => return Ok(Some(Command::Event(InputEvent::Text(rest.to_owned())))),
        "preedit" => {
            return Ok(Some(Command::Event(InputEvent::Preedit(
                rest.to_owned(),
                Some((rest.len(), rest.len())),
            ))));
        }
        "click" => return Ok(Some(Command::Click(phrase(rest, "name")?.to_owned()))),
        "display" => return Ok(Some(Command::Display(phrase(rest, "name")?.to_owned()))),
        "close" => return words.end(Some(Command::Close)),
        "screenshot" => return Ok(Some(Command::Screenshot(path(rest)?))),
        "save-game" => return Ok(Some(Command::SaveGame(path(rest)?))),
        "dump" => return Ok(Some(Command::Dump(path(rest)?))),
        "answer-dialog" => return Ok(Some(Command::AnswerDialog(Some(path(rest)?)))),
        "cancel-dialog" => return words.end(Some(Command::AnswerDialog(None))),
        "drop-file" => return Ok(Some(Command::Event(InputEvent::FileDropped(path(rest)?)))),
        "wait" => {
            return words
                .whole("number of ticks", 0, limits::TICKS)
                .and_then(|n| words.end(Some(Command::Wait(n))));
        }
        "resize" => {
            let size = words.point()?;
            if size.min_element() < 0.0 {
                return Err("a size cannot be negative".to_owned());
            }
            limits::check_screen(size, 1.0)?;
            return words.end(Some(Command::Resize(size)));
        }
        "pad" => {
            *pad = PadId(words.whole("pad's number", 0, 255)? as u8);
            return words.end(None);
        }
        "move" => InputEvent::MouseMoved(words.point()?),
        "down" => InputEvent::MouseDown(words.mouse_button()?),
        "up" => InputEvent::MouseUp(words.mouse_button()?),
        "wheel" => InputEvent::Wheel(words.point()?),
        "key-down" => InputEvent::KeyDown(words.key()?, None),
        "key-up" => InputEvent::KeyUp(words.key()?),
        "stick" => InputEvent::PadStick(
            *pad,
            words.one_of("stick", &[("left", Stick::Left), ("right", Stick::Right)])?,
            words.point()?,
        ),
        "pad-down" => InputEvent::PadButton(*pad, words.pad_button()?, 1.0),
        "pad-up" => InputEvent::PadButton(*pad, words.pad_button()?, 0.0),
        "pad-unplug" => InputEvent::PadDisconnected(*pad),
        "note-on" => InputEvent::Midi(MidiMessage::NoteOn {
            channel: 0,
            note: words.whole("note", 0, 127)? as u8,
            velocity: words.whole("velocity", 1, 127)? as u8,
        }),
        "note-off" => {
            InputEvent::Midi(MidiMessage::NoteOff { channel: 0, note: words.whole("note", 0, 127)? as u8 })
        }
        "knob" => InputEvent::Midi(MidiMessage::Knob {
            channel: 0,
            number: words.whole("knob's number", 0, 119)? as u8,
            value: words.whole("value", 0, 127)? as u8,
        }),
        "bend" => InputEvent::Midi(MidiMessage::Bend { channel: 0, amount: words.number("amount")? }),
        "touch" => {
            use TouchPhase::{Cancel, Down, Move, Up};
            let finger = words.whole("finger's number", 0, u64::MAX)?;
            let phase =
                words.one_of("phase", &[("down", Down), ("move", Move), ("up", Up), ("cancel", Cancel)])?;
            InputEvent::Touch(finger, phase, words.point()?)
        }
        _ => InputEvent::FocusLost,
    };
    words.end(Some(Command::Event(event)))
}

/// The rest of a line, without the spaces and the one pair of quotes around it.
fn phrase<'a>(rest: &'a str, what: &str) -> Result<&'a str, String> {
    let rest = rest.trim();
    let phrase =
        match [('"', '"'), ('“', '”'), ('\'', '\'')].into_iter().find(|quotes| rest.starts_with(quotes.0))
        {
            Some((open, close)) => {
                rest[open.len_utf8()..].strip_suffix(close).ok_or("the closing quote is missing")?
            }
            None => rest,
        };
    if phrase.is_empty() { Err(format!("the {what} is missing")) } else { Ok(phrase) }
}

fn path(rest: &str) -> Result<PathBuf, String> {
    phrase(rest, "file's name").map(PathBuf::from)
}

struct Words<'a>(std::str::SplitWhitespace<'a>);

impl<'a> Words<'a> {
    fn next(&mut self, what: &str) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| format!("the {what} is missing"))
    }

    fn end<T>(&mut self, value: T) -> Result<T, String> {
        self.0.next().map_or(Ok(value), |word| Err(format!("{} is one word too many", shown(word))))
    }

    fn number(&mut self, what: &str) -> Result<f32, String> {
        let word = self.next(what)?;
        let number = word.replace('−', "-").parse::<f32>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| format!("{} is not a finite number such as 12 or -0.5", shown(word)))
    }

    fn point(&mut self) -> Result<Vec2, String> {
        Ok(Vec2::new(self.number("first number")?, self.number("second number")?))
    }

    fn whole(&mut self, what: &str, least: u64, most: u64) -> Result<u64, String> {
        let word = self.next(what)?;
        let number = word.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("{} is not a whole number from {least} to {most}", shown(word)))
    }

    fn one_of<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Result<T, String> {
        let word = self.next(what)?;
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|choice| choice.1).ok_or_else(
            || {
                let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                format!("{} is no {what}, which is one of {}", shown(word), names.join(", "))
            },
        )
    }

    fn mouse_button(&mut self) -> Result<MouseButton, String> {
        use MouseButton::{Back, Forward, Left, Middle, Right};
        self.one_of(
            "mouse button",
            &[("left", Left), ("right", Right), ("middle", Middle), ("back", Back), ("forward", Forward)],
        )
    }

    fn pad_button(&mut self) -> Result<PadButton, String> {
        self.one_of(
            "pad button",
            &PadButton::ALL.iter().map(|&button| (button.name(), button)).collect::<Vec<_>>(),
        )
    }

    fn key(&mut self) -> Result<Key, String> {
        let word = self.next("key")?;
        let hint = "keys have their W3C codes, such as KeyW, Digit1, ArrowUp, ShiftLeft and Space";
        Key::from_name(word).ok_or_else(|| format!("{} is no key: {hint}", shown(word)))
    }
}
