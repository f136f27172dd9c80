//! A match as its commands, and the file that holds one.

use std::path::Path;

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::files::replace_file;
use viewfinder_core::{Asset, AssetFile, Error, Result, SavedGame};

use super::check::Check;
use super::codec::{Bytes, decode, encode};
use super::command::Input;
use super::ids::SharedId;
use crate::limits::TICKS;
use crate::limits::shared::{PLAYERS, RECORD_BYTES};

const MAGIC: &str = "viewfinder-match ";
const VERSION: u32 = 1;

/// A shared stage in mid-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub tick: u64,
    pub game: Bytes,
    /// Of its nodes, in tree order.
    pub ids: Vec<SharedId>,
    pub last_id: SharedId,
    /// A bit for each player who is there.
    pub present: u8,
}

/// A snapshot whose game has not been turned into bytes yet, which is slow.
pub(crate) struct RawSnapshot {
    pub tick: u64,
    pub game: SavedGame,
    pub ids: Vec<SharedId>,
    pub last_id: SharedId,
    pub present: u8,
}

/// All that a shared stage starts from, besides its code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The name of its scene.
    pub scene: String,
    pub tick_rate: u32,
    pub seed: u64,
    pub players: u8,
    pub settings: Bytes,
    /// Ticks from one comparison to the next.
    pub check_interval: u32,
    /// Without one, it starts from its scene at tick 0.
    pub snapshot: Option<Snapshot>,
}

impl Origin {
    /// The same match, from a later state.
    pub fn resumed(self, RawSnapshot { tick, game, ids, last_id, present }: RawSnapshot) -> Self {
        Self {
            snapshot: Some(Snapshot { tick, game: Bytes(game.to_bytes()), ids, last_id, present }),
            ..self
        }
    }

    pub fn tick(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.tick)
    }

    pub fn validate(&self) -> Result<(), String> {
        if !(1..=PLAYERS).contains(&self.players) {
            return Err(format!("a match has from 1 to {PLAYERS} players"));
        }
        let is_sound = self.check_interval > 0 && self.tick_rate > 0 && self.tick() <= TICKS;
        is_sound.then_some(()).ok_or_else(|| "its clock is out of range".to_owned())
    }
}

/// What reaches a shared stage in a stretch of ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turns {
    /// The last of those ticks.
    pub until: u64,
    /// In order, each with the tick that it comes just before.
    pub inputs: Vec<(u64, Input)>,
}

impl Turns {
    /// Whether they can follow tick `after`.
    pub fn validate(&self, after: u64, players: u8) -> Result<(), String> {
        let is_sound = (after..=TICKS).contains(&self.until)
            && self.inputs.is_sorted_by_key(|input| input.0)
            && self
                .inputs
                .iter()
                .all(|(tick, it)| (after + 1..=self.until).contains(tick) && it.player().0 < players);
        is_sound.then_some(()).ok_or_else(|| "its commands are out of order, or from no player".to_owned())
    }

    /// The inputs that come after a tick.
    pub fn after(&self, tick: u64) -> &[(u64, Input)] {
        &self.inputs[self.inputs.partition_point(|input| input.0 <= tick)..]
    }

    pub fn append(&mut self, later: Self) {
        self.until = later.until;
        self.inputs.extend(later.inputs);
    }
}

/// A match, as how it began and the commands that followed. It can be [watched](crate::Connection::Watch), or
/// [played on](crate::SharedStage::resuming) from its end.
///
/// It is an [`Asset`], so `cx.load::<MatchRecord>(path)` reads one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MatchRecord {
    pub(crate) origin: Origin,
    pub(crate) turns: Turns,
    /// The release's way of hashing, without which `checks` mean nothing.
    pub(crate) state_version: u32,
    /// A few, by which a watcher learns that the rules have changed since.
    pub(crate) checks: Vec<(u64, Check)>,
}

impl std::fmt::Debug for MatchRecord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MatchRecord").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

impl MatchRecord {
    pub(crate) fn new(origin: Origin) -> Self {
        let turns = Turns { until: origin.tick(), inputs: Vec::new() };
        Self { origin, turns, state_version: crate::recording::header::STATE_VERSION, checks: Vec::new() }
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.origin.validate()?;
        self.turns.validate(self.origin.tick(), self.origin.players)
    }

    /// Its first tick and its last. The first is 0, unless it began from a saved game.
    pub fn ticks(&self) -> std::ops::RangeInclusive<u64> {
        self.origin.tick()..=self.turns.until
    }

    /// How many players it has.
    pub fn player_count(&self) -> u8 {
        self.origin.players
    }

    /// The content of its file: a line with the format's version, a checksum, and MessagePack.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(self);
        [format!("{MAGIC}{VERSION}\n").as_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Anything damaged, or from a later release, is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > RECORD_BYTES {
            return Err(Error::Limit { what: "the size of a match record in bytes", limit: RECORD_BYTES });
        }
        let header = bytes.strip_prefix(MAGIC.as_bytes()).and_then(|rest| {
            let end = rest.iter().take(10).position(|&byte| byte == b'\n')?;
            Some((str::from_utf8(&rest[..end]).ok()?.parse::<u32>().ok()?, &rest[end + 1..]))
        });
        let (version, rest) = header.ok_or_else(|| Error::other("this is not the record of a match"))?;
        if version != VERSION {
            return Err(Error::other(format!(
                "the match was recorded in version {version} of the format, and this build reads version {VERSION}; \
                 update the app"
            )));
        }
        let read = || {
            let intact = rest
                .split_first_chunk::<4>()
                .filter(|(sum, body)| **sum == crc32fast::hash(body).to_le_bytes());
            let record: Self = decode(intact.ok_or("its checksum is wrong")?.1)?;
            record.validate().map(|()| record)
        };
        read().map_err(|why: String| Error::other(format!("the record of the match is damaged: {why}")))
    }

    /// Writes its file, whole or not at all. Call it inside a [side effect](viewfinder_core::Context::side_effect).
    pub fn write(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        replace_file(path, |file| std::io::Write::write_all(file, &self.to_bytes()))
            .map_err(|why| Error::other(format!("cannot write {}: {why}", path.display())))
    }
}

impl Asset for MatchRecord {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::from_bytes(&file.bytes()?)
    }
}
