//! Runs the followers.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    followers::app().run(followers::scene())
}
