//! Runs the followers.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    followers::app().run(followers::scene())
}
