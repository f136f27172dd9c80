//! A room whose lamp is worked from a panel on its wall. The panel is a canvas of ordinary widgets, worn by a mesh.

use viewfinder::prelude::*;

const PANEL: Vec2 = vec2(300.0, 188.0);
const LAMP: Vec3 = vec3(1.45, 1.5, 0.75);

struct Light {
    is_on: bool,
    brightness: f32,
    daylight: f32,
    /// As it is typed, so it may not be a colour yet.
    typed: String,
    color: Color,
}

impl Service for Light {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.color.to_array());
    }
}

impl Light {
    fn strength(&self) -> f32 {
        f32::from(self.is_on) * self.brightness / 100.0
    }
}

pub fn scene() -> Scene {
    Scene::new("room", |cx| {
        let color = Color::hex(0xFFB366);
        cx.add_service(Light {
            is_on: true,
            brightness: 70.0,
            daylight: 50.0,
            typed: color.to_string(),
            color,
        })?;
        furnish(cx);
        light(cx);
        let panel = panel(cx)?;
        let frame = Material::new(Color::hex(0x26282E)).roughness(0.4);
        cx.spawn((Mesh::cuboid(2.28, 1.46, 0.06), frame)).at_xyz(-0.3, 1.55, 0.03);
        let screen = (Mesh::panel(2.2, 2.2 * PANEL.y / PANEL.x), Material::new(Color::WHITE).unlit());
        cx.spawn((screen, WornCanvas::new(panel))).name("wall-panel").at_xyz(-0.3, 1.55, 0.065);

        let orbit = Orbit::around_point(vec3(0.2, 1.25, 0.3)).angles(0.3, 1.45).tilt_limits(0.9, 1.65);
        cx.spawn((Eye::perspective(0.72), orbit.arm(3.4).arm_limits(1.5, 7.0))).name("room-eye");
        let hint = ControlHints::new([("Look", "Arrows · right-drag")]);
        cx.spawn((hint, Layout::new().anchor(Anchor::BottomLeft).margin(8.0)));
        Ok(())
    })
}

fn panel(cx: &mut Context) -> Result<CanvasId> {
    let canvas = cx.add_canvas(PANEL.x, PANEL.y)?;
    cx.spawn((Panel::flat(), Layout::column().fill().padding(16.0).gap(10.0))).on(canvas).children(|cx| {
        cx.spawn(Layout::row().justify(Justify::SpaceBetween)).children(|cx| {
            cx.spawn(Label::title("Lighting"));
            cx.spawn(Switch::new("Lamp").bind(|light: &mut Light| &mut light.is_on));
            Ok(())
        })?;
        cx.spawn(Layout::grid([Track::Units(74.0), Track::Share(1.0)]).gap(8.0)).children(|cx| {
            let percent = || Slider::new(0.0..=100.0).step(1.0).readout(0, "%");
            cx.spawn(Label::new("Brightness").muted());
            cx.spawn(percent().bind(|light: &mut Light| &mut light.brightness)).name("brightness");
            cx.spawn(Label::new("Daylight").muted());
            cx.spawn(percent().bind(|light: &mut Light| &mut light.daylight)).name("daylight");
            cx.spawn(Label::new("Colour").muted());
            let field =
                TextField::default().placeholder("#rrggbb").bind(|light: &mut Light| &mut light.typed);
            let field = field.on_change(|cx, text| {
                let color = text.trim().parse::<Color>().ok();
                cx.get_mut::<TextField>(cx.node())?.set_invalid(color.is_none());
                cx.service_mut::<Light>().map(|light| light.color = color.unwrap_or(light.color))
            });
            cx.spawn(field).name("lamp-color");
            Ok(())
        })?;
        Ok(())
    })?;
    Ok(canvas)
}

fn light(cx: &mut Context) {
    let glow = |light: &Light| (light.color, light.strength());
    cx.spawn(PointLight::default()).name("lamp").at_3d(LAMP).watch(glow, |cx, &(color, strength)| {
        cx.insert(cx.node(), PointLight::new(color, 4.0 * strength).range(8.0))
    });
    cx.spawn(Mesh::sphere(0.19)).at_3d(LAMP).watch(glow, |cx, &(color, strength)| {
        let glass = Material::new(Color::gray(225)).roughness(0.2).casts_shadows(false);
        cx.insert(cx.node(), glass.emissive(color).emissive_strength(4.0 * strength))
    });
    cx.spawn(()).watch(
        |light: &Light| light.daylight / 100.0,
        |cx, &day| {
            let sun =
                DirectionalLight::new(vec3(-0.55, -0.75, -0.6)).color(Color::hex(0xDCE6FF)).shadows(9.0);
            let sky = AmbientLight::new(Color::hex(0xC4D0EE), 0.14 + 0.6 * day).below(Color::hex(0xA8927F));
            cx.insert(cx.node(), (sun.intensity(1.3 * day), sky))
        },
    );
}

fn furnish(cx: &mut Context) {
    let mut put = |mesh, color, roughness, at: Vec3| {
        cx.spawn((mesh, Material::new(Color::hex(color)).roughness(roughness))).at_3d(at);
    };
    put(Mesh::panel(16.0, 8.0), 0x8494B0, 0.95, vec3(0.0, 4.0, 0.0));
    put(Mesh::cuboid(16.0, 0.12, 0.04), 0xE6E2DA, 0.6, vec3(0.0, 0.06, 0.02));
    for plank in 0..36_u8 {
        let wood = [0xA9794F, 0x9C6E47, 0xB18258][usize::from(plank) * 5 % 7 % 3];
        put(Mesh::plane(0.4, 9.0), wood, 0.5, vec3(f32::from(plank) * 0.4 - 7.0, 0.0, 4.5));
    }
    // A sideboard under the panel, and what stands on it.
    put(Mesh::cuboid(2.4, 0.36, 0.5), 0xE9E4DA, 0.7, vec3(-0.3, 0.36, 0.3));
    put(Mesh::cuboid(2.46, 0.04, 0.54), 0x96704E, 0.45, vec3(-0.3, 0.56, 0.3));
    for x in [-1.4, 0.8] {
        put(Mesh::cylinder(0.025, 0.2), 0x3C3D44, 0.4, vec3(x, 0.1, 0.48));
    }
    for x in [-0.7, 0.1] {
        put(Mesh::cuboid(0.012, 0.32, 0.01), 0x8E887C, 0.7, vec3(x, 0.36, 0.55));
    }
    for (book, color) in [(0.0, 0xD9574A), (1.0, 0xF0C05A), (2.0, 0x3FA796)] {
        put(
            Mesh::cuboid(0.36 - 0.03 * book, 0.045, 0.25),
            color,
            0.8,
            vec3(-1.1, 0.603 + 0.045 * book, 0.36),
        );
    }
    put(Mesh::sphere(0.085), 0x4470F2, 0.15, vec3(0.62, 0.665, 0.38));
    // The lamp's stand, and a plant.
    put(Mesh::cylinder(0.014, LAMP.y - 0.18), 0x3C3D44, 0.35, LAMP.with_y((LAMP.y - 0.18) / 2.0));
    put(Mesh::cylinder(0.17, 0.03), 0x3C3D44, 0.35, LAMP.with_y(0.015));
    put(Mesh::cylinder(0.19, 0.38), 0xC98465, 0.85, vec3(-1.95, 0.19, 0.45));
    for (x, height) in [(0.0, 1.1), (-0.12, 0.7), (0.12, 0.5)] {
        put(Mesh::capsule(0.075, height), 0x66A672, 0.8, vec3(x - 1.95, 0.3 + height / 2.0, 0.45));
    }
}
