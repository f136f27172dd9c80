//! Runs the workbench.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    workbench::app().run(workbench::scene())
}
