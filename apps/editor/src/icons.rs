//! The icons that the toolkit does not have, drawn like those that it has.

use viewfinder::prelude::*;

macro_rules! lines {
    ($path:literal) => {
        Icon::svg(concat!(
            r#"<svg viewBox="0 0 16 16" fill="none" stroke="black" stroke-width="1.4" "#,
            r#"stroke-linecap="round" stroke-linejoin="round"><path d=""#,
            $path,
            r#""/></svg>"#,
        ))
    };
}

pub const MOVE: Icon =
    lines!("M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2");
pub const TURN: Icon = lines!("M13.3 9.5A5.5 5.5 0 1 1 12.6 5M13 2v3.2H9.8");
pub const SCALE: Icon = lines!("M2.5 9.5h4v4h-4zM2.5 6.5v-4h4M9.5 13.5h4v-4M8.5 7.5l5-5M9.8 2.5h3.7v3.7");
pub const AXES: Icon =
    lines!("M6 10 4.5 2.5M6 10l7.5-1.5M6 10l-3 3.5M3 4.5l1.5-2L6.7 3.8M11.5 7l2 1.5-1.3 2.2");
pub const MAGNET: Icon = lines!("M3 2.5h3V8a2 2 0 0 0 4 0V2.5h3V8A5 5 0 0 1 3 8zM3 5.5h3M10 5.5h3");
pub const FRAME: Icon = lines!("M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M6.5 6.5h3v3h-3z");
pub const STOP: Icon = lines!("M4 4h8v8H4z");
pub const OUTLINE: Icon = lines!("M2.5 3.5h8M4.5 3.5v9h2M4.5 8h2M9 8h4.5M9 12.5h4.5");
pub const SPHERE: Icon = lines!("M2 8a6 6 0 0 0 12 0A6 6 0 0 0 2 8c1.5 3 10.5 3 12 0");
pub const CYLINDER: Icon = lines!("M3 4a5 2 0 0 0 10 0A5 2 0 0 0 3 4v8a5 2 0 0 0 10 0V4");
pub const CAPSULE: Icon = lines!("M4.5 5.3a3.5 3.5 0 0 1 7 0v5.4a3.5 3.5 0 0 1-7 0z");
pub const PLANE: Icon = lines!("M4.5 5h10l-3 6h-10z");
pub const LAMP: Icon = lines!("M6 11c0-2-2-2.5-2-5a4 4 0 0 1 8 0c0 2.5-2 3-2 5zM6.5 13.7h3");
pub const SPOT: Icon = lines!("M6.5 2h3l2.5 6H4zM8 11v3M4.8 10.7l-1.3 2.5M11.2 10.7l1.3 2.5");
pub const SKY: Icon = lines!("M4.5 12.5a3 3 0 0 1-.3-6 4 4 0 0 1 7.7.5 2.75 2.75 0 0 1-.4 5.5z");
pub const CAMERA: Icon = lines!("M1.7 4.5h8.8v7H1.7zM10.5 7l4-2v6l-4-2");
pub const POINT: Icon = lines!("M8 2.5v3M8 10.5v3M2.5 8h3M10.5 8h3");
pub const PREFAB: Icon = lines!("M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3");
pub const RECTANGLE: Icon = lines!("M2.5 4h11v8h-11z");
pub const CIRCLE: Icon = lines!("M2.5 8a5.5 5.5 0 0 0 11 0 5.5 5.5 0 0 0-11 0");
pub const TEXT: Icon = lines!("M3.5 5V3h9v2M8 3v10M6 13h4");
pub const BUTTON: Icon = lines!("M4.5 4.5h7a3.5 3.5 0 0 1 0 7h-7a3.5 3.5 0 0 1 0-7M5.5 8h5");
pub const IMAGE: Icon = lines!("M2.5 3h11v10h-11zM2.5 11.5 6 8l2.5 2.5L10.5 9l3 2.5M10.3 6h.1");
