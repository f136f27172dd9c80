//! What a host and its guests say to each other.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::build::Build;
use crate::shared::check::Check;
use crate::shared::codec::Bytes;
use crate::shared::command::Player;
use crate::shared::delivery::{News, Opening};
use crate::shared::record::Turns;
use crate::shared::status::{MatchEnd, MatchStatus};

/// A connection that is silent for this long is lost.
pub(super) const TIMEOUT: Duration = Duration::from_secs(5);
/// How long a guest tries to get back, and its place is kept for it.
pub(super) const RETURN_TIME: Duration = Duration::from_secs(30);

/// A random number that cannot be guessed.
pub(super) type Ticket = [u64; 2];

pub(super) fn new_ticket() -> Ticket {
    [(); 2].map(|()| getrandom::u64().expect("the system made random keys for the handshake"))
}

/// What lets a guest back into the place that it had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub of_match: Ticket,
    pub ticket: Ticket,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub build: Build,
    pub is_spectator: bool,
    pub pass: Option<Pass>,
    /// If it has the stage already: the last tick whose commands it has.
    pub known: Option<u64>,
}

/// No message says whom it is from. The connection does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHost {
    Hello(Hello),
    /// The saved game did not give the host's state, so it asks how the match began.
    FromTheStart,
    Ready,
    Command {
        seen: u64,
        bytes: Bytes,
    },
    /// It has run this tick.
    Reached(u64),
    Desync {
        tick: u64,
        types: String,
    },
    Goodbye,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub status: MatchStatus,
    pub delay: u32,
    pub received: u64,
}

impl Standing {
    pub fn to_news(&self) -> [News; 3] {
        [News::Status(self.status.clone()), News::Delay(self.delay), News::Received(self.received)]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToGuest {
    /// Unless it resumes, an opening follows.
    Seated {
        player: Option<Player>,
        pass: Pass,
        received: u64,
        resumes: bool,
    },
    Opening(Box<Opening>),
    Standing(Standing),
    Turns(Turns),
    Check(u64, Check),
    Ended(MatchEnd),
}
