//! Running the scene. It runs as a copy in a stage of its own, so stopping has nothing to put back.

use viewfinder::prelude::*;

use crate::model::{BACKDROP, Editor, SCREEN};
use crate::{icons, panels, view};

pub const PLAY: Command = Command::new("Play").shortcut(Shortcut::command(Key::KeyP)).icon(Icon::Play);
pub const STOP: Command = Command::new("Stop").shortcut(Shortcut::command(Key::Period)).icon(icons::STOP);

/// The window in which the scene runs.
struct Playing(Option<NodeId>);

impl Service for Playing {}

pub fn install(cx: &mut Context) -> Result {
    cx.add_service(Playing(None))?;
    cx.spawn((PLAY.runs(play), STOP.runs(stop).enabled_if(|playing: &Playing| playing.0.is_some())))
        .listen(|cx, closed: &WindowClosed| {
            cx.service_mut::<Playing>()?.0.take_if(|window| *window == closed.node);
            Ok(())
        })
        .listen(|cx, _: &DocumentOpened| stop(cx))
        .finish()
}

fn play(cx: &mut Context) -> Result {
    stop(cx)?;
    let (document, eye) = (cx.service::<Editor>()?.document.clone(), view::orbiting_eye(cx)?);
    let scene = Scene::new("playing", move |cx| run(cx, &document, eye));
    let window = FloatingWindow::running(scene).title("Playing").icon(Icon::Play);
    let window = cx.spawn(window.min_content_size(SCREEN.width(), SCREEN.height())).try_id()?;
    cx.service_mut::<Playing>()?.0 = Some(window);
    panels::dock_over_view(cx, window)
}

fn stop(cx: &mut Context) -> Result {
    cx.service_mut::<Playing>()?.0.take().map_or(Ok(()), |window| cx.close_window(window))
}

/// `eye` is for a 3D scene that has none.
fn run(cx: &mut Context, document: &SceneDocument, eye: (Eye, Orbit)) -> Result {
    cx.set_background(cx.screen(), BACKDROP)?;
    let size = cx.screen_size();
    let root = cx.spawn(LiveScene::new()).size(size.x, size.y).try_id()?;
    cx.listen(cx.node(), move |cx, resized: &ScreenResized| cx.set_size(root, resized.size))?;
    LiveScene::show(cx, root, document)?;
    if cx.iter::<Eye>().next().is_none() && cx.bounds_3d(root).is_some() {
        cx.spawn(eye);
    }
    Ok(())
}
