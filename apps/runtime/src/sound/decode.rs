//! Decoding WAV, FLAC, MP3 and Ogg Vorbis files a packet at a time, so that none need be in memory whole.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec2;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes as _};
use symphonia::core::units::Timestamp;
use symphonia::default::formats::{FlacReader, MpaReader, OggReader, WavReader};
use viewfinder_core::{AssetLocation, Error, Result};

use super::format::{Format, too_many_channels, unsupported};

/// The samples that are decoded and dropped before a start in the middle, since a packet leans on those before it.
const RUN_UP: u64 = 1 << 14;

/// Where a sound file's bytes are.
pub(super) enum Bytes {
    Asset(AssetLocation),
    Owned(Arc<[u8]>),
}

impl Bytes {
    pub fn open(&self) -> Result<OpenFile> {
        let file: Box<dyn MediaSource> = match self {
            Self::Asset(AssetLocation::Disk(path)) => Box::new(
                File::open(path)
                    .map_err(|why| io::Error::new(why.kind(), format!("{}: {why}", path.display())))?,
            ),
            Self::Asset(AssetLocation::Embedded(bytes)) => Box::new(Cursor::new(*bytes)),
            Self::Owned(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
        };
        Ok(OpenFile { file: Arc::new(Mutex::new(file)), is_seekable: false })
    }
}

/// Clones share the file, so that a loop begins again with the one that it had, even if that was replaced since.
#[derive(Clone)]
pub(super) struct OpenFile {
    file: Arc<Mutex<Box<dyn MediaSource>>>,
    /// What symphonia is told. If it may seek, it guesses the length of an MP3 that states none, and ends it there.
    is_seekable: bool,
}

impl OpenFile {
    fn lock(&self) -> MutexGuard<'_, Box<dyn MediaSource>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.lock().read(buffer)
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.lock().seek(to)
    }
}

impl MediaSource for OpenFile {
    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn byte_len(&self) -> Option<u64> {
        self.lock().byte_len()
    }
}

fn is_end_of_file(why: &DecodeError) -> bool {
    matches!(why, DecodeError::IoError(why) if why.kind() == ErrorKind::UnexpectedEof)
}

fn explain(why: DecodeError) -> Error {
    match why {
        _ if is_end_of_file(&why) => Error::other("the file is cut off before its sound begins"),
        DecodeError::IoError(why) => why.into(),
        DecodeError::Unsupported(what) => unsupported(&format!("encoded in another way ({what})")),
        why => Error::other(format!("the sound is damaged ({why})")),
    }
}

/// A file's packets, and the decoder for them.
struct Packets {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: Track,
    rate: u32,
}

impl Packets {
    fn open(mut file: OpenFile, format: Format, offset: u64) -> Result<Self> {
        file.rewind()?;
        let mut stream = MediaSourceStream::new(Box::new(file), Default::default());
        stream.ignore_bytes(offset)?;
        fn boxed(reader: impl FormatReader + 'static) -> Box<dyn FormatReader> {
            Box::new(reader)
        }
        let reader = match format {
            Format::Wav => WavReader::try_new(stream, Default::default()).map(boxed),
            Format::Flac => FlacReader::try_new(stream, Default::default()).map(boxed),
            Format::Ogg => OggReader::try_new(stream, Default::default()).map(boxed),
            _ => MpaReader::try_new(stream, Default::default()).map(boxed),
        };
        let reader = reader.map_err(explain)?;
        let no_sound = || unsupported("a file with no track of sound that can be read");
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?.clone();
        let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(no_sound)?;
        if !matches!(parameters.channels.as_ref().map(|channels| channels.count()), Some(1 | 2)) {
            return Err(too_many_channels());
        }
        let codecs = symphonia::default::get_codecs();
        let decoder = codecs.make_audio_decoder(parameters, &Default::default()).map_err(explain)?;
        let rate = parameters.sample_rate.unwrap_or(0);
        Ok(Self { reader, decoder, track, rate })
    }
}

/// A sound file that has been looked through, but not decoded.
pub(super) struct Encoded {
    bytes: Bytes,
    format: Format,
    offset: u64,
    /// The timestamp of its first sample.
    origin: i64,
    pub rate: u32,
    pub length: u64,
    pub is_cut_off: bool,
}

impl Encoded {
    /// Counts the samples that are really there: a header may claim more, or say nothing.
    pub fn scan(bytes: Bytes, format: Format, offset: u64) -> Result<Self> {
        let mut file = bytes.open()?;
        let Packets { mut reader, mut decoder, track, rate } = Packets::open(file.clone(), format, offset)?;
        let (mut origin, mut last, mut read) = (None, None, offset);
        let stop = loop {
            match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => {
                    origin.get_or_insert(
                        packet.pts.get().saturating_add_unsigned(packet.trim_start.get()).max(0),
                    );
                    read += packet.data.len() as u64;
                    last = Some(packet);
                }
                Ok(Some(_)) => {}
                Ok(None) => break None,
                Err(why) => break Some(why),
            }
        };
        let origin = origin.unwrap_or(0);
        let end = last.map_or(0, |packet| {
            packet.pts.get().saturating_add_unsigned(match format {
                // Its last packet claims its full length, even if the file ends within it.
                Format::Wav => decoder.decode(&packet).map_or(0, |buffer| buffer.frames() as u64),
                Format::Ogg => packet.block_dur().get().saturating_sub(packet.trim_end.get()),
                _ => packet.dur.get(),
            })
        });
        let found = u64::try_from(end.saturating_sub(origin)).unwrap_or(0);
        let is_cut_off = match (format, track.num_frames) {
            (_, Some(stated)) if found < stated => true,
            // Written to a pipe, it states no length and ends where the file does.
            (Format::Wav, None) => false,
            // What follows its last whole frame is either a tag or a part of another.
            (Format::Mp3, None) => {
                let mut next = [0];
                file.seek(SeekFrom::Start(read))?;
                file.read(&mut next)? == 1 && next == [0xFF]
            }
            _ => stop.is_some(),
        };
        if found == 0 && is_cut_off {
            return Err(explain(stop.unwrap_or_else(|| io::Error::from(ErrorKind::UnexpectedEof).into())));
        }
        let length = found.min(track.num_frames.unwrap_or(found));
        Ok(Self { bytes, format, offset, origin, rate, length, is_cut_off })
    }
}

/// Gives a file's samples in blocks. A packet that is damaged becomes silence, so that the rest keeps its time.
pub(super) struct Decoder {
    sound: Arc<Encoded>,
    file: OpenFile,
    packets: Packets,
    /// Where this pass through the file began, and the sample to give next.
    start: u64,
    next: u64,
    is_looping: bool,
    interleaved: Vec<f32>,
    pub has_met_damage: bool,
}

impl Decoder {
    pub fn new(sound: Arc<Encoded>, start: u64, is_looping: bool) -> Result<Self> {
        let file = sound.bytes.open()?;
        let is_seekable = start > RUN_UP && sound.format != Format::Mp3;
        let mut packets =
            Packets::open(OpenFile { is_seekable, ..file.clone() }, sound.format, sound.offset)?;
        if start > RUN_UP {
            let ts = Timestamp::new(sound.origin.saturating_add_unsigned(start - RUN_UP));
            let to = SeekTo::Timestamp { ts, track_id: packets.track.id };
            if packets.reader.seek(SeekMode::Accurate, to).is_err() {
                // One that is cut off may not be searched by halves, but it can be read through.
                packets = Packets::open(file.clone(), sound.format, sound.offset)?;
            }
        }
        let interleaved = Vec::new();
        Ok(Self { sound, file, packets, start, next: start, is_looping, interleaved, has_met_damage: false })
    }

    /// The next samples of this pass.
    fn decode(&mut self) -> Result<Option<Vec<Vec2>>> {
        let Packets { reader, decoder, track, .. } = &mut self.packets;
        while self.next < self.sound.length {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => packet,
                Ok(Some(_)) => continue,
                Err(DecodeError::IoError(why)) if why.kind() != ErrorKind::UnexpectedEof => {
                    return Err(why.into());
                }
                _ => break,
            };
            let at = u64::try_from(packet.pts.get().saturating_sub(self.sound.origin)).unwrap_or(0);
            let early = if self.next == self.start { self.start.saturating_sub(at) } else { 0 };
            if early > 2 * RUN_UP + packet.dur.get() {
                continue;
            }
            let mut block = match decoder.decode(&packet) {
                Ok(buffer) => {
                    let channels = buffer.num_planes().max(1);
                    buffer.copy_to_vec_interleaved(&mut self.interleaved);
                    let frames = self.interleaved.chunks_exact(channels);
                    let frames = frames.map(|frame| Vec2::new(frame[0], frame[channels - 1]));
                    // One NaN would silence the whole mix.
                    frames.map(|frame| if frame.is_finite() { frame } else { Vec2::ZERO }).collect()
                }
                Err(_) => {
                    self.has_met_damage |= early == 0;
                    vec![Vec2::ZERO; packet.dur.get().min(1 << 16) as usize]
                }
            };
            block.drain(..early.min(block.len() as u64) as usize);
            block.truncate((self.sound.length - self.next).min(block.len() as u64) as usize);
            if !block.is_empty() {
                self.next += block.len() as u64;
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    pub fn read(&mut self) -> Result<Option<Vec<Vec2>>> {
        match self.decode()? {
            None if self.is_looping => {
                self.packets = Packets::open(self.file.clone(), self.sound.format, self.sound.offset)?;
                (self.start, self.next) = (0, 0);
                self.decode()
            }
            block => Ok(block),
        }
    }
}
