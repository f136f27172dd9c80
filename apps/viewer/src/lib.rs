//! Shows an image, a glTF model or a scene file, or plays a sound, and does it anew when the file changes.

mod cameras;
mod caption;
mod clips;
mod document;
mod flat;
mod look;
mod solid;
mod sound;

use std::path::Path;

use viewfinder::AssetError;
use viewfinder::prelude::*;

use crate::document::Document;
use crate::look::Look;

/// The viewer's window and command line. It ends with a failure if its file could not be loaded.
pub fn app() -> App {
    look::flags(sound::add_flags(clips::add_flags(App::new("Viewer"))))
        .operand("FILE", "An image, a glTF model, a scene file, a sound or a MIDI file")
        .on_exit(|cx| {
            cx.service::<Viewer>()?.failure.clone().map_or(Ok(()), |failure| Err(Error::other(failure)))
        })
}

/// The viewer's one scene.
pub fn scene() -> Scene {
    Scene::new("viewer", build)
}

#[derive(Default)]
struct Viewer {
    file: Option<Handle<Document>>,
    /// The version of the file that is shown.
    version: u32,
    /// The node that holds what is shown.
    content: NodeId,
    /// Why nothing of the file can be shown.
    failure: Option<String>,
}

impl Service for Viewer {}

fn build(cx: &mut Context) -> Result {
    cx.set_background(cx.screen(), Color::gray(128))?;
    cx.add_service(Viewer::default())?;
    let look = Look::from_flags(cx)?;
    cx.add_service(look)?;
    caption::spawn(cx)?;
    clips::spawn(cx)?;
    cameras::spawn(cx)?;
    sound::install(cx)?;
    cx.listen(cx.node(), |cx, dropped: &FileDropped| {
        cx.service_mut::<Look>()?.camera = None;
        open(cx, &dropped.path)
    })?;
    cx.listen(cx.node(), |cx, arrived: &AssetArrived| {
        let is_ours = cx.service::<Viewer>()?.file.as_ref().is_some_and(|file| arrived.is(file));
        if is_ours { show(cx) } else { Ok(()) }
    })?;
    cx.listen(cx.node(), |cx, resized: &ScreenResized| {
        // A scene file's UI is anchored in this box. Before the first file there is none.
        _ = cx.set_size(cx.service::<Viewer>()?.content, resized.size);
        flat::fit(cx)
    })?;
    cx.listen(cx.node(), |cx, down: &KeyDown| match down.logical {
        Key::KeyF => flat::fit(cx).and_then(|()| solid::frame(cx)),
        Key::KeyH => caption::toggle(cx).and_then(|()| cameras::toggle(cx)).and_then(|()| clips::toggle(cx)),
        _ => Ok(()),
    })?;
    cx.path_argument("FILE").map_or(Ok(()), |path| open(cx, &path))
}

fn open(cx: &mut Context, path: &Path) -> Result {
    // The old file goes first, so that dropping it again reads it again.
    let old = std::mem::take(cx.service_mut::<Viewer>()?).content;
    cx.despawn(old);
    solid::remove_stand(cx);
    sound::stop(cx)?;
    // A path that a user gives starts at the working directory, unlike that of an app's own asset.
    let file = cx.load_now(std::path::absolute(path).unwrap_or(path.to_owned()));
    cx.service_mut::<Viewer>()?.file = Some(file);
    show(cx)
}

/// Shows the latest good version of the file, and says what is wrong with a later one.
fn show(cx: &mut Context) -> Result {
    let Viewer { file: Some(file), version, content: old, .. } = cx.service::<Viewer>()? else {
        return Ok(());
    };
    let (file, old, is_new) = (file.clone(), *old, file.version() != *version);
    let mut error = file.error().map(|error| (error.to_string(), error.cause().to_string()));
    if let Some(document) = file.value().filter(|_| is_new || !cx.is_alive(old)) {
        let angles = solid::angles(cx);
        let Vec2 { x: width, y: height } = cx.screen_size();
        let content = cx.spawn(()).name("content").size(width, height).try_id()?;
        let spawned = cx.within(content, |cx| document.spawn(cx)).and_then(|()| clips::check(cx, content));
        let camera = cx.service::<Look>()?.camera;
        match spawned
            .and_then(|()| camera.map_or(Ok(()), |index| solid::find_camera(cx, content, index).map(drop)))
        {
            Ok(()) => {
                cx.despawn(old);
                solid::add_stand(cx, content, angles)?;
                flat::fit(cx)?;
                // After the eye is placed, so that it frames the rest pose whatever plays.
                clips::show(cx, content)?;
                *cx.service_mut()? =
                    Viewer { file: Some(file.clone()), version: file.version(), content, failure: None };
            }
            Err(refused) => {
                cx.despawn(content);
                let cause =
                    refused.downcast_ref::<AssetError>().map_or(&refused, AssetError::cause).to_string();
                error = Some((refused.to_string(), cause));
            }
        }
    }
    cameras::show(cx)?;
    let viewer = cx.service_mut::<Viewer>()?;
    viewer.failure = error.clone().filter(|_| viewer.version == 0).map(|(whole, _)| whole);
    let content = viewer.content;
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let document = file.loaded().ok().filter(|_| error.is_none());
    let facts = document.map(|document| document.describe(cx, content));
    caption::set(cx, &name, facts.ok_or_else(|| error.unwrap_or_default().1))
}
