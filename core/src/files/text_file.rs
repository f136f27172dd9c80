//! Text files as people save them, and RON as people write it.

use std::borrow::Cow;
use std::fmt;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// The bytes of a text file.
pub const TEXT_BYTES: usize = 64 << 20;
pub(crate) const TOO_LONG: Error =
    Error::Limit { what: "the number of bytes in a text file", limit: TEXT_BYTES };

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
    Ok(tidy_text(&decode(bytes)?))
}

/// Like [`decode_text`], for RON.
pub fn decode_ron(bytes: &[u8]) -> Result<String> {
    Ok(tidy_ron(&decode(bytes)?))
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() > TEXT_BYTES {
        return Err(TOO_LONG);
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(TextError::at(&text, at, "this is not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(text)
}

/// Drops a byte order mark, and makes every line end `\n`.
fn tidy_text(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Like [`tidy_text`], but a carriage return that is a `char`, as release 0.1 wrote them, is no line end.
pub(crate) fn tidy_ron(text: &str) -> String {
    let mut text = tidy_text(&escape_char(text.into(), '\r'));
    // The parser refuses to keep a value as text if the comment after it has no line end.
    if text.rsplit('\n').next().is_some_and(|line| line.contains("//")) {
        text.push('\n');
    }
    text
}

/// The ron crate escapes line ends in strings, but writes them as they are in a `char`.
fn escape_char(text: Cow<'_, str>, character: char) -> Cow<'_, str> {
    let literal = format!("'{character}'");
    if text.contains(&literal) { text.replace(&literal, &format!("{character:?}")).into() } else { text }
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
    write_ron_within(value, TEXT_BYTES)
}

/// Like [`write_ron`], but it gives up as soon as the text has over `limit` bytes.
pub fn write_ron_within<T: Serialize + ?Sized>(value: &T, limit: usize) -> Result<String> {
    write_styled(value, PrettyConfig::new().new_line("\n").depth_limit(4), limit)
}

pub(crate) fn write_styled<T: Serialize + ?Sized>(
    value: &T,
    style: PrettyConfig,
    limit: usize,
) -> Result<String> {
    struct Limited(String, usize);

    impl fmt::Write for Limited {
        #[inline]
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.len() + text.len() > self.1 {
                return Err(fmt::Error);
            }
            self.0.push_str(text);
            Ok(())
        }
    }

    let mut text = Limited(String::new(), limit);
    match ron_options().to_writer_pretty(&mut text, value, style) {
        Ok(()) => Ok(escape_char(escape_char(text.0.into(), '\r'), '\n').into_owned()),
        Err(ron::Error::Fmt) => Err(TOO_LONG),
        Err(error) => Err(Error::other(error)),
    }
}
