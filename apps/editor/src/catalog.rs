//! What can be added to a scene. Each thing is the text that it has in a file.

use viewfinder::prelude::*;

use crate::{assets, icons, model, view};

pub const FROM_FILE: Command = Command::new("Add from a File…").icon(Icon::File);

/// Where a new node goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// In 3D, with its origin this far above the ground.
    Solid(f32),
    /// On the screen, with this size if it does not find its own.
    Flat(Option<[f32; 2]>),
}

#[derive(Clone, Copy)]
struct Entry {
    command: Command,
    icon: Icon,
    space: Space,
    components: &'static [&'static str],
}

const fn entry(label: &'static str, icon: Icon, space: Space, components: &'static [&'static str]) -> Entry {
    Entry { command: Command::new(label).icon(icon), icon, space, components }
}

const CUBE: &str = "Mesh(Cuboid(size: (1, 1, 1)))";
const CLAY: &str = r##"Material(color: "#c9ccd4")"##;
const SOLID: &str = "Collider3d(Fitted)";
const BLUE: &str = r##"Shape(color: "#4c8dff")"##;
const WORD: &str = r#"Text(text: "Text", style: (size: 32))"#;

#[rustfmt::skip]
const GROUPS: [&[Entry]; 3] = [
    &[
        entry("Add Box", Icon::Cube, Space::Solid(0.5), &[CUBE, CLAY, SOLID]),
        entry("Add Sphere", icons::SPHERE, Space::Solid(0.5), &["Mesh(Sphere(radius: 0.5))", CLAY, SOLID]),
        entry("Add Cylinder", icons::CYLINDER, Space::Solid(0.5), &["Mesh(Cylinder(radius: 0.5, height: 1))", CLAY, SOLID]),
        entry("Add Capsule", icons::CAPSULE, Space::Solid(0.9), &["Mesh(Capsule(radius: 0.3, height: 1.8))", CLAY, SOLID]),
        entry("Add Ground", icons::PLANE, Space::Solid(0.0), &[
            "Mesh(Plane(size: (20, 20)))", r##"Material(color: "#7d9a62", roughness: 1)"##, SOLID,
        ]),
        entry("Add Bouncing Ball", icons::SPHERE, Space::Solid(3.0), &[
            "Mesh(Sphere(radius: 0.3))", r##"Material(color: "#f2682c")"##, SOLID, "BodySettings(kind: Moving, bounce: 0.7)",
        ]),
    ],
    &[
        entry("Add Sun", Icon::Sun, Space::Solid(3.0), &["DirectionalLight(shadow_distance: 40)", "AmbientLight"]),
        entry("Add Lamp", icons::LAMP, Space::Solid(2.0), &[r##"PointLight(color: "#ffe2b0")"##]),
        entry("Add Spotlight", icons::SPOT, Space::Solid(3.0), &["SpotLight(direction: (0, -1, 0), intensity: 12)"]),
        entry("Add Sky", icons::SKY, Space::Solid(4.0), &["Sky"]),
        entry("Add Camera", icons::CAMERA, Space::Solid(1.5), &["Eye"]),
        entry("Add Empty", icons::POINT, Space::Solid(0.0), &[]),
    ],
    &[
        entry("Add Rectangle", icons::RECTANGLE, Space::Flat(Some([160.0, 100.0])), &[BLUE]),
        entry("Add Circle", icons::CIRCLE, Space::Flat(Some([100.0, 100.0])), &[r##"Shape(color: "#f2b24c", ellipse: true)"##]),
        entry("Add Text", icons::TEXT, Space::Flat(None), &[WORD]),
        entry("Add Button", icons::BUTTON, Space::Flat(None), &[r#"Button(label: "Button")"#]),
    ],
];

/// A text to start from, for a component whose defaults cannot be seen.
pub fn starter(component: &str) -> Option<&'static str> {
    [CUBE, SOLID, BLUE, WORD].into_iter().find(|text| text.split('(').next() == Some(component))
}

impl Entry {
    fn label(self) -> &'static str {
        self.command.label().trim_start_matches("Add ")
    }

    fn add(self, cx: &mut Context, at: Option<Vec2>) -> Result {
        let name = self.label().to_lowercase().replace(' ', "-");
        add(cx, self.command.label(), &name, self.space, self.components, at)
    }
}

pub fn install(cx: &mut Context) -> Result {
    for &entry in GROUPS.into_iter().flatten() {
        cx.spawn(entry.command.runs(move |cx| entry.add(cx, None)));
    }
    cx.spawn(FROM_FILE.runs(assets::choose_and_add)).finish()
}

/// In a view's context menu, these add where that was opened.
pub fn menu_items() -> Vec<MenuItem> {
    let item = |&entry: &Entry| {
        MenuItem::new(entry.label()).icon(entry.icon).on_choose(move |cx, chosen| {
            let at = view::point_of(cx, &chosen.origin);
            entry.add(cx, at)
        })
    };
    let groups = GROUPS.into_iter().flat_map(|group| group.iter().map(item).chain([MenuItem::separator()]));
    groups.chain([FROM_FILE.into()]).collect()
}

/// Adds a node at a point of the active view, or else in the middle of that.
pub fn add(
    cx: &mut Context,
    step: &str,
    name: &str,
    space: Space,
    components: &[&str],
    at: Option<Vec2>,
) -> Result {
    let round = |point: Vec3| (point * 100.0).round() / 100.0 + 0.0;
    let place = match space {
        Space::Solid(height) => {
            let Vec3 { x, y, z } = round(view::ground_at(cx, at)? + Vec3::Y * height);
            format!("position: ({x}, {y}, {z})")
        }
        Space::Flat(size) => {
            let Vec3 { x, y, .. } = round(view::page_at(cx, at)?.extend(0.0));
            let size = size.map(|[width, height]| format!(", size: ({width}, {height})"));
            format!("position: ({x}, {y}), pivot: (0.5, 0.5){}", size.unwrap_or_default())
        }
    };
    let lines: String = components.iter().map(|text| format!("\n    {text},")).collect();
    let components = if lines.is_empty() { lines } else { format!(", components: [{lines}\n]") };
    let text = format!("(version: 1, nodes: [\n(name: {name:?}, {place}{components}),\n])");
    model::edit(cx, step, |cx, document| document.paste(cx, &text, InsertAt::End).map(drop))
}
