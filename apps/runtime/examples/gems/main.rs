//! The game that `docs/tutorial.md` builds.

mod game;

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Gems").run(game::build)
}
