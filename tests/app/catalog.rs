//! The apps of this repository.

use viewfinder::prelude::*;

pub fn find(name: &str) -> Option<(App, Scene)> {
    Some(match name {
        "desktop" => (desktop::app(), desktop::scene()),
        _ => return None,
    })
}
