//! A flag that waves and a ball that burns, with their shadows. Edit the files in `examples/wgsl` while it runs.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Mesh shaders").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.set_asset_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/wgsl"));
    cx.spawn(Eye::default()).at_xyz(0.0, 2.2, 4.6).looking_at(vec3(0.0, 1.2, 0.0));
    cx.spawn((
        Sky::default(),
        AmbientLight::default(),
        DirectionalLight::new(vec3(0.5, -0.8, -0.6)).shadows(12.0),
    ));
    cx.spawn((Mesh::plane(200.0, 200.0), Material::new(Color::hex(0xB9B29E)).roughness(1.0)));

    let steel = Material::new(Color::LIGHT_GRAY).metallic(1.0).roughness(0.4);
    cx.spawn((Mesh::cylinder(0.04, 2.8), steel)).at_xyz(-2.3, 1.4, 0.0);
    let wind = MeshShader::new(Shader::load(cx, "flag.wgsl")?).with_reach(0.25);
    let cloth = Material::new(Color::hex(0x1F5FBF)).roughness(0.9).double_sided();
    cx.spawn((cloth_mesh(2.1, 1.4)?, cloth, wind)).at_xyz(-2.27, 2.75, 0.0);

    let fire = Shader::load(cx, "burn.wgsl")?.with("ember", Color::hex(0xFF6A1A))?;
    let shell = Material::new(Color::hex(0x3FA58A)).cutout(0.5).double_sided();
    cx.spawn((Mesh::sphere(0.9), shell, MeshShader::new(fire))).at_xyz(1.3, 1.1, 0.3).finish()
}

/// A rectangle that hangs from its top left corner, with enough vertices to bend.
fn cloth_mesh(width: f32, height: f32) -> Result<Mesh> {
    const SIDE: u32 = 96;
    let uvs: Vec<_> =
        (0..SIDE * SIDE).map(|at| vec2((at % SIDE) as f32, (at / SIDE) as f32) / (SIDE - 1) as f32).collect();
    let positions: Vec<_> = uvs.iter().map(|uv| vec3(uv.x * width, -uv.y * height, 0.0)).collect();
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let indices = cells.flat_map(|at| [at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1]);
    Mesh::new(MeshData::new(positions).indices(indices.collect::<Vec<_>>()).uvs(uvs))
}
