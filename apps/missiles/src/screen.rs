//! The game's screens, and how each fits a window of any size.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

/// Everything is laid out for this size.
pub const SIZE: Vec2 = vec2(1280.0, 720.0);

/// The name of the one saved game.
pub const SAVED_GAME: &str = "continue";

/// An event that asks for a screen.
#[derive(Clone, Copy)]
pub enum Screen {
    Title,
    Game,
    /// Over the game, which is saved.
    Pause,
    /// Over whatever is showing.
    Settings,
    /// With a game to enter in the table, if one has just ended.
    Scores(Option<Outcome>),
}

/// How far a game has got.
#[derive(Clone, Copy, Default, Hash, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Outcome {
    pub score: u32,
    pub wave: u32,
}

/// Adds a canvas of [`SIZE`] and a camera that shows it as large as the window allows. The camera paints at the
/// window's own resolution and maps the pointer back, so no other code thinks about sizes.
pub fn fitted(cx: &mut Context) -> Result<(CanvasId, NodeId)> {
    let canvas = cx.add_canvas(SIZE.x, SIZE.y)?;
    let camera = cx.spawn(Camera::new(canvas).framed(Framing::Fit).filling_host()).try_id()?;
    Ok((canvas, camera))
}
