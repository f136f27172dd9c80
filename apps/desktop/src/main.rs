//! Runs the desktop.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    desktop::app().run(desktop::scene())
}
