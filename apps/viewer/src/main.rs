//! Runs the viewer.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    viewer::app().run(viewer::scene())
}
