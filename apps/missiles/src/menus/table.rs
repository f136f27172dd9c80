//! The saved high scores.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::screen::Outcome;

pub const PLACES: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Entry {
    pub name: String,
    pub score: u32,
    pub wave: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct HighScores {
    /// The best first.
    pub entries: Vec<Entry>,
    /// The name that was typed last, to offer again.
    last_name: Option<String>,
}

impl Save for HighScores {
    const NAME: &str = "scores";
}

impl HighScores {
    /// Enters a game if it is good enough, and returns its place.
    pub fn enter(&mut self, Outcome { score, wave }: Outcome) -> Option<usize> {
        let place = self.entries.iter().take_while(|entry| entry.score >= score).count();
        let name = self.last_name.clone().unwrap_or("Commander".into());
        self.entries.insert(place, Entry { name, score, wave });
        self.entries.truncate(PLACES);
        (place < PLACES).then_some(place)
    }

    /// A blank name changes nothing.
    pub fn rename(&mut self, place: usize, name: &str) {
        if let Some(entry) = self.entries.get_mut(place).filter(|_| !name.trim().is_empty()) {
            entry.name = name.trim().to_owned();
            self.last_name = Some(entry.name.clone());
        }
    }
}
