//! Telling a sound file's format from its first bytes, whatever its name says.

use std::io::{Read, Seek, SeekFrom};

use viewfinder_core::{Error, Result};

const SUPPORTED: &str = "the formats that work are WAV (PCM), FLAC, MP3, Ogg Vorbis and MIDI";
/// How much is looked at, which is also how many zeros may come before an MP3's first frame.
const HEAD: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Wav,
    Flac,
    Mp3,
    Ogg,
    Midi,
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::other(format!("it is {what}; {SUPPORTED}"))
}

pub(super) fn too_many_channels() -> Error {
    Error::Invalid { what: "a sound", why: "must have one or two channels" }
}

/// The format, and the offset at which it starts.
pub(super) fn identify(file: &mut (impl Read + Seek)) -> Result<(Format, u64)> {
    let mut start = 0;
    loop {
        let mut head = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(HEAD).read_to_end(&mut head)?;
        match head[..] {
            // A tag's cover picture could pass for sound.
            [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] => {
                let size = [a, b, c, d].iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7F));
                start += size + if flags & 0x10 == 0 { 10 } else { 20 };
            }
            [] if start == 0 => return Err(Error::other("the file is empty")),
            [] => return Err(Error::other("the file is cut off before its sound begins")),
            _ => return of_head(&head, start > 0).map(|(format, offset)| (format, start + offset as u64)),
        }
    }
}

fn of_head(head: &[u8], is_tagged: bool) -> Result<(Format, usize)> {
    let has = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let find = |mark: &[u8]| head.windows(mark.len()).position(|part| part == mark);
    if has(0, b"RIFF") && has(8, b"WAVE") {
        // The chunk's name and small size come before its encoding and its number of channels.
        let chunk = head.windows(12).find(|part| part.starts_with(b"fmt ") && part[5..8] == [0; 3]);
        return match chunk.map(|chunk| &chunk[8..]) {
            Some([0x02 | 0x11, 0, ..]) => Err(unsupported("a WAV file in ADPCM")),
            Some([0x55, 0, ..]) => Err(unsupported("a WAV file that holds MP3")),
            // symphonia multiplies by this before it checks it.
            Some([.., 1..=0xFF]) => Err(too_many_channels()),
            _ => Ok((Format::Wav, 0)),
        };
    }
    if let Some(at) = find(b"MThd").filter(|&at| at == 0 || has(8, b"RMID")) {
        return Ok((Format::Midi, at));
    }
    let others: [(usize, &[u8], &str); 14] = [
        (28, b"OpusHead", "Ogg Opus"),
        (28, b"Speex", "Ogg Speex"),
        (4, b"ftyp", "MP4 or M4A"),
        (8, b"AIF", "AIFF"),
        (0, b"\x30\x26\xB2\x75", "WMA"),
        (0, b"\x1A\x45\xDF\xA3", "WebM or Matroska"),
        (0, b"RF64", "RF64"),
        (0, b"caff", "CAF"),
        (0, b"wvpk", "WavPack"),
        (0, b".snd", "Sun AU"),
        (0, b"Extended Module", "an XM module"),
        (0, b"IMPM", "an IT module"),
        (1080, b"M.K.", "a MOD module"),
        (8, b"sfbk", "a SoundFont, not a sound"),
    ];
    if let Some((.., name)) = others.iter().find(|(at, mark, _)| has(*at, mark)) {
        return Err(unsupported(name));
    }
    let zeros = head.iter().take_while(|&&byte| byte == 0).count();
    match head[zeros..] {
        _ if has(0, b"OggS") => Ok((Format::Ogg, 0)),
        _ if has(0, b"fLaC") => Ok((Format::Flac, 0)),
        [0xFF, second @ 0xE0..=0xFF, ..] => match second >> 1 & 3 {
            0 => Err(unsupported("AAC")),
            1 => Ok((Format::Mp3, zeros)),
            _ => Err(unsupported("MPEG audio of layer 1 or 2")),
        },
        _ if is_tagged => Ok((Format::Mp3, 0)),
        _ => Err(unsupported("not a sound file")),
    }
}
