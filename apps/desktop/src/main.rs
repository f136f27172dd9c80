//! Runs the desktop.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    desktop::app().run(desktop::scene())
}
