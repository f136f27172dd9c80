//! Runs the desktop.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Desktop").run(desktop::scene())
}
