//! Runs the game.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    skirmish::app().run(skirmish::scene())
}
