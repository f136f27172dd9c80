//! The ground, the boxes and the light, from a scene file.

use viewfinder::prelude::*;

const BUILT_IN: &str = "chase/level.ron";

pub fn spawn(cx: &mut Context) -> Result {
    cx.embed_asset(BUILT_IN, include_bytes!("../assets/level.ron"));
    // A path that a user gives starts at the working directory.
    let path = cx.path_argument("level").map_or(Ok(BUILT_IN.into()), std::path::absolute)?;
    let level = cx.load_now::<SceneFile>(path);
    level.loaded()?;

    let (node, textures) = (cx.spawn(level).try_id()?, [("lawn", lawn()?), ("panel", panel()?)]);
    paint(cx, &textures)?;
    // The level is spawned anew whenever its file is saved.
    cx.listen(node, move |cx, _: &AssetArrived| paint(cx, &textures)).map(drop)
}

fn paint(cx: &mut Context, textures: &[(&str, Image)]) -> Result {
    for (tag, image) in textures {
        for node in cx.find_tagged(tag) {
            let material = cx.get::<Material>(node).cloned().unwrap_or_default();
            cx.insert(node, material.texture.is_none().then(|| material.texture(image)))?;
        }
    }
    Ok(())
}

/// A square metre of mown lawn.
fn lawn() -> Result<Image> {
    let mut blades = Random::new(1);
    Image::from_fn(128, 128, |x, y| {
        let green = if (x < 64) == (y < 64) { Color::hex(0x7FAE66) } else { Color::hex(0x76A55F) };
        green.darker(blades.range(0.0..0.09))
    })
}

/// A panel with a bright bevel and a groove inside that, which make the boxes' edges easy to judge.
fn panel() -> Result<Image> {
    Image::from_fn(256, 256, |x, y| match x.min(y).min(255 - x).min(255 - y) {
        0..3 => Color::WHITE,
        3..5 => Color::gray(196),
        _ if x % 32 == 0 || y % 32 == 0 => Color::gray(224),
        inward => Color::gray(222 + inward.min(44) as u8 / 2),
    })
}
