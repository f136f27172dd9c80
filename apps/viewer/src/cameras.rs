//! The panel that lists a model's cameras.

use viewfinder::prelude::*;

use crate::look::Look;
use crate::solid;

struct CameraPanel {
    /// The index of each, and its label.
    cameras: Vec<(usize, String)>,
    chosen: Option<usize>,
    is_hidden: bool,
}

impl Service for CameraPanel {}

pub fn spawn(cx: &mut Context) -> Result {
    cx.add_service(CameraPanel { cameras: Vec::new(), chosen: None, is_hidden: false })?;
    let layout = Layout::column().anchor(Anchor::TopRight).margin(8.0).padding(10.0).gap(8.0);
    let panel = cx.spawn((Panel::floating(), layout.max_width(240.0))).name("cameras").layer(1000);
    panel.visible_if(|it: &CameraPanel| !it.is_hidden && !it.cameras.is_empty()).children(|cx| {
        cx.spawn(Label::new("Cameras").bold());
        let list = |it: &CameraPanel| (it.cameras.clone(), it.chosen);
        let scroll = Layout::column().max_height(320.0);
        cx.spawn((ScrollArea::vertical(), scroll)).children(|cx| {
            let group = RadioGroup::new(["Orbit"]).on_commit(|cx, _, &row| choose(cx, row));
            cx.spawn(group).name("camera-list").watch(list, |cx, (cameras, chosen)| {
                let row = cameras.iter().position(|camera| Some(camera.0) == *chosen).map_or(0, |at| at + 1);
                let group = cx.get_mut::<RadioGroup>(cx.node())?;
                group.set_options(std::iter::once("Orbit").chain(cameras.iter().map(|camera| &*camera.1)));
                group.set_value(row);
                Ok(())
            });
            Ok(())
        })?;
        Ok(())
    })?;
    Ok(())
}

fn choose(cx: &mut Context, row: usize) -> Result {
    let panel = cx.service_mut::<CameraPanel>()?;
    panel.chosen = row.checked_sub(1).and_then(|at| panel.cameras.get(at)).map(|camera| camera.0);
    cx.service_mut::<Look>()?.camera = cx.service::<CameraPanel>()?.chosen;
    solid::rebuild(cx)
}

/// Lists the cameras of what is shown.
pub fn show(cx: &mut Context) -> Result {
    let label = |camera: &ModelCamera| match &*camera.name {
        "" => format!("Camera {}", camera.index),
        name => format!("{}: {name}", camera.index),
    };
    let mut cameras: Vec<_> =
        cx.iter::<ModelCamera>().map(|(_, camera)| (camera.index, label(camera))).collect();
    cameras.sort();
    cameras.dedup_by_key(|camera| camera.0);
    let chosen = cx.service::<Look>()?.camera;
    cx.service_mut::<CameraPanel>().map(|panel| (panel.cameras, panel.chosen) = (cameras, chosen))
}

pub fn toggle(cx: &mut Context) -> Result {
    cx.service_mut::<CameraPanel>().map(|panel| panel.is_hidden ^= true)
}
