//! Runs the game.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    skirmish::app().run(skirmish::scene())
}
