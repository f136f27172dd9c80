//! Runs the chase.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    chase::app().run(chase::scene())
}
