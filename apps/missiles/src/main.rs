//! Runs the game.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    missiles::app().run(missiles::scene())
}
