//! Widgets on a 3D wall. The pointer goes through the 3D view into their canvas.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Wall panel").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(10.0)));
    cx.spawn((Mesh::plane(30.0, 30.0), Material::new(Color::hex(0x8A94A3))));
    let ball =
        cx.spawn((Mesh::sphere(0.5), Material::new(Color::hsv(30.0, 0.8, 1.0)))).at_xyz(1.3, 0.5, 0.2).id();

    let panel = cx.add_canvas(240.0, 150.0)?;
    cx.set_background(panel, cx.theme().background)?;
    cx.spawn(Layout::column().fill().padding(16.0).gap(10.0)).on(panel).children(|cx| {
        cx.spawn(Label::title("The ball"));
        let hue = Slider::new(0.0..=360.0).with_value(30.0);
        cx.spawn(hue.on_change(move |cx, &hue| cx.set_color(ball, Color::hsv(hue, 0.8, 1.0))))
            .labelled("Hue");
        cx.spawn(Switch::new("Shown").with_value(true).on_change(move |cx, &on| cx.set_visible(ball, on)));
    });
    let wall = cx.spawn((Mesh::panel(2.4, 1.5), WornCanvas::new(panel)));
    wall.at_xyz(-0.7, 0.9, 0.0).rotated_3d(Quat::from_rotation_y(0.5));

    cx.spawn(Eye::default()).at_xyz(0.0, 1.3, 3.6).looking_at(vec3(0.0, 0.8, 0.0)).finish()
}
