//! A saved game's bytes: a signature, the version, a checksum, and then the document as deflated MessagePack.

use std::hash::Hasher;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::document::Document;
use super::error::SavedGameError;
use super::references::{decode_value, encode_value};
use crate::limits;
use crate::world::state_hash::StateHasher;

const SIGNATURE: &[u8] = b"viewfinder game\n";
pub(super) const VERSION: u32 = 1;

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = StateHasher::default();
    hasher.write_u64(bytes.len() as u64);
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

pub(super) fn encode(document: &Document) -> Vec<u8> {
    let plain = encode_value(document).expect("a document is plain data");
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    let body = encoder.write_all(&plain.0).and_then(|()| encoder.finish()).expect("a Vec takes any bytes");
    [SIGNATURE, &VERSION.to_le_bytes(), &checksum(&body), &body].concat()
}

pub(super) fn decode(bytes: &[u8]) -> Result<Document, SavedGameError> {
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(SavedGameError::NotAGame)?;
    let (version, rest) = rest.split_first_chunk().ok_or(SavedGameError::Damaged)?;
    match u32::from_le_bytes(*version) {
        0 => return Err(SavedGameError::Damaged),
        version if version > VERSION => return Err(SavedGameError::Newer(version)),
        _ => {}
    }
    let whole = rest.split_first_chunk().filter(|(sum, body)| **sum == checksum(body));
    let (_, body) = whole.ok_or(SavedGameError::Damaged)?;
    let mut plain = Vec::new();
    let inflated = DeflateDecoder::new(body).take(limits::SAVED_GAME_BYTES as u64).read_to_end(&mut plain);
    let document = inflated.ok().and_then(|_| decode_value::<Document>(&plain).ok());
    document.filter(Document::is_consistent).ok_or(SavedGameError::Damaged)
}
