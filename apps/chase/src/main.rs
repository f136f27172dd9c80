//! Runs the chase.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    chase::app().run(chase::scene())
}
