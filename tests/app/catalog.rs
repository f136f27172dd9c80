//! The apps of this repository.

use viewfinder::prelude::*;

pub fn find(name: &str) -> Option<(App, Scene)> {
    Some(match name {
        "chase" => (chase::app(), chase::scene()),
        "desktop" => (desktop::app(), desktop::scene()),
        "viewer" => (viewer::app(), viewer::scene()),
        _ => return None,
    })
}
