//! Runs the viewer.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    viewer::app().run(viewer::scene())
}
