//! Runs the workbench.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Workbench").run(workbench::gallery::scene)
}
