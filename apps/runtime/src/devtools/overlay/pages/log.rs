//! Watched values, and the log.

use tracing::Level;

use crate::devtools::log::LogLine;
use crate::devtools::overlay::model::Model;
use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{AMBER, BLUE, RED};

pub fn watched(model: &Model) -> Vec<Block> {
    model.watched.iter().map(|(name, value)| Block::row(name, "", value)).collect()
}

pub fn blocks() -> Vec<Block> {
    let entry = |LogLine { level, text, count }: &LogLine| Block::Entry {
        depth: 0,
        color: match *level {
            Level::ERROR => RED,
            Level::WARN => AMBER,
            _ => BLUE,
        },
        text: if *count > 1 { format!("{text}  ×{count}") } else { text.clone() },
        detail: String::new(),
    };
    let lines: Vec<_> = crate::devtools::log::lines().iter().map(entry).collect();
    if lines.is_empty() {
        return vec![Block::Note(
            "Nothing yet. What the app logs through tracing, from info up, appears here.".into(),
        )];
    }
    lines
}
