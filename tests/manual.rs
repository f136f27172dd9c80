//! Makes a test of every Rust example in the README and the manual.
//!
//! An example that includes a file says `standalone_crate`. Otherwise rustdoc cannot merge the examples, and links each by itself.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    animation "../docs/animation.md"
    assets "../docs/assets.md"
    cameras "../docs/cameras.md"
    collision "../docs/collision.md"
    collision_2d "../docs/collision-2d.md"
    contributing "../CONTRIBUTING.md"
    displays "../docs/displays.md"
    extending "../docs/extending.md"
    drawing "../docs/drawing.md"
    effects "../docs/effects.md"
    input "../docs/input.md"
    materials "../docs/materials.md"
    navigation "../docs/navigation.md"
    space "../docs/3d.md"
    models "../docs/models.md"
    overlays "../docs/overlays.md"
    playing_together "../docs/playing-together.md"
    readme "../README.md"
    rendering "../docs/rendering.md"
    saves "../docs/saves.md"
    scene_files "../docs/scene-files.md"
    shaders "../docs/shaders.md"
    sound "../docs/sound.md"
    tasks "../docs/tasks.md"
    terrain "../docs/terrain.md"
    saved_games "../docs/saved-games.md"
    testing "../docs/testing.md"
    text "../docs/text.md"
    ui "../docs/ui.md"
    windows "../docs/windows.md"
    lists "../docs/lists.md"
    editors "../docs/editors.md"
    writing_an_editor "../docs/writing-an-editor.md"
    tools "../docs/tools.md"
    tutorial "../docs/tutorial.md"
    tutorial_3d "../docs/tutorial-3d.md"
    world "../docs/world.md"
}
