//! Text files as people save them, and RON as people write it.

use std::fmt;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// The bytes of a text file.
pub const TEXT_BYTES: usize = 64 << 20;

/// A fault at a place in a text file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct TextError {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl TextError {
    /// A fault at this byte of `text`.
    pub fn at(text: &str, offset: usize, message: impl fmt::Display) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
        Self { line: before.matches('\n').count() + 1, column, message: message.to_string() }
    }
}

impl From<TextError> for Error {
    fn from(error: TextError) -> Self {
        Self::other(error)
    }
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, and makes every line end `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    if bytes.len() > TEXT_BYTES {
        return Err(Error::Limit { what: "the number of bytes in a text file", limit: TEXT_BYTES });
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(TextError::at(&text, at, "this is not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(tidy_text(&text))
}

/// Drops a byte order mark, and makes every line end `\n`.
pub(crate) fn tidy_text(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Lets `Some(…)` be left out.
pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl TextError {
    pub(crate) fn from_ron(text: &str, error: &ron::error::SpannedError) -> Self {
        if text.trim().is_empty() {
            return Self::at(text, 0, "the file is empty");
        }
        let offset = |at: ron::error::Position| {
            let line: usize = text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
            line + text[line..].chars().take(at.col - 1).map(char::len_utf8).sum::<usize>()
        };
        // The span is the parser's last step: the blanks before the fault, or the end of a string that was refused.
        let (start, end) = (offset(error.span.start), offset(error.span.end));
        let quoted = text[..end].strip_suffix('"').filter(|_| matches!(error.code, ron::Error::Message(_)));
        let start = quoted
            .and_then(|before| before.rfind('"'))
            .unwrap_or(text.len() - text[start..].trim_start().len());
        let is_in_word = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        let word = text[..start].trim_end_matches(is_in_word).len();
        Self::at(text, if text[start..].starts_with(is_in_word) { word } else { start }, &error.code)
    }
}

/// Reads a value from RON.
pub fn parse_ron<T: DeserializeOwned>(text: &str) -> Result<T, TextError> {
    ron_options().from_str(text).map_err(|error| TextError::from_ron(text, &error))
}

/// Writes a value as RON, for [`parse_ron`] and for people to read.
pub fn write_ron<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    let style = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(4);
    ron_options().to_string_pretty(value, style).map_err(Error::other)
}
