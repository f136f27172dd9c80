//! Runs the workbench.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use viewfinder::prelude::*;

fn main() -> ExitCode {
    workbench::app().run(workbench::scene())
}
