//! What the title and the match share. They ask for each other by sending a [`Screen`].

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::rules::Scenario;

pub const SAVED_GAME: &str = "match";

#[derive(Clone)]
pub enum Screen {
    Title,
    Match(Scenario, Connection),
}

pub fn go(cx: &mut Context, screen: Screen) -> Result {
    cx.send(screen);
    Ok(())
}

/// The bytes of the last match's record.
#[derive(Serialize, Deserialize)]
pub struct LastMatch(pub Vec<u8>);

impl Save for LastMatch {
    const NAME: &str = "last-match";
}

pub fn watch(cx: &mut Context, record: MatchRecord) -> Result {
    go(cx, Screen::Match(Scenario::Duel, Connection::Watch(Box::new(record))))
}
