//! The game that `docs/tutorial-3d.md` builds.

mod game;

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Mushrooms").run(game::build)
}
