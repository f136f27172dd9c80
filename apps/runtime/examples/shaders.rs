//! A fill and a post effect in WGSL. Edit the files in `examples/wgsl` while it runs.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Shaders").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.set_asset_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/wgsl"));
    let pool = cx.add_canvas(296.0, 368.0)?;
    let water = Shader::load(cx, "water.wgsl")?
        .with("deep", Color::hex(0x0A4A78))?
        .with("shallow", Color::hex(0x2FB5C4))?
        .with("cell", 56.0)?;
    cx.spawn(ShaderFill::new(water)).on(pool).size(296.0, 368.0);
    let raft = Shape::rect(150.0, 84.0, Color::hex(0xE8833A))
        .rounded(16.0)
        .shadow(BoxShadow::new(16.0, Color::BLACK.with_alpha(0.5)));
    let label = Text::new("Drag me").size(24.0).color(Color::WHITE).centered();
    cx.spawn((raft, label, Draggable::new())).name("raft").on(pool).at(73.0, 142.0);

    // The same canvas twice: as it is, and as an old monitor would show it.
    cx.spawn(Camera::new(pool).rounded(12.0)).at(16.0, 16.0);
    let monitor = Shader::load(cx, "monitor.wgsl")?.with("fringe", 2.0)?;
    cx.spawn((Camera::new(pool).rounded(12.0), PostEffect::new(monitor))).at(328.0, 16.0).finish()
}
