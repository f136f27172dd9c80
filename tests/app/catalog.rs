//! The apps of this repository.

use viewfinder::prelude::*;

pub fn find(name: &str) -> Option<(App, Scene)> {
    Some(match name {
        "chase" => (chase::app(), chase::scene()),
        "desktop" => (desktop::app(), desktop::scene()),
        "editor" => (editor::app(), editor::scene()),
        "followers" => (followers::app(), followers::scene()),
        "missiles" => (missiles::app(), missiles::scene()),
        "skirmish" => (skirmish::app(), skirmish::scene()),
        "viewer" => (viewer::app(), viewer::scene()),
        "workbench" => (workbench::app(), workbench::scene()),
        _ => return None,
    })
}
