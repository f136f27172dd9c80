//! Small line drawings that stay sharp at any size.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::draw::svg_icon;
use viewfinder_core::{Color, Painter, Path, Rect, Result, Sprite, Stroke};

use super::svg_icon::SvgIcon;

macro_rules! icons {
    ($($name:ident)*) => {
        /// A small symbol, for buttons, menus and [`UiPainter::icon`](crate::UiPainter::icon). By itself it is a widget.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Icon {
            $(#[doc = concat!("The ", stringify!($name), " symbol.")] $name,)*
            /// One of your own, from [`Icon::svg`].
            Svg(SvgIcon),
        }

        impl Icon {
            /// Every built-in icon.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

icons! {
    Check Close Plus Minus ChevronUp ChevronDown ChevronLeft ChevronRight Maximize Restore Menu More
    Search Settings Play Pause Undo Redo Refresh File Folder Save Copy Trash Edit Eye Grid Cube Sun Moon
    Info Warning
}

impl Icon {
    /// The side of the square in which the built-in ones are drawn.
    const GRID: f32 = 16.0;

    /// An icon of your own, from the text of an SVG. It needs the `svg` feature.
    ///
    /// Only its shape counts: it takes the colour that a built-in icon would have in its place. One that cannot be
    /// read is drawn as [`Warning`](Self::Warning), and the cause is logged.
    ///
    /// ```
    /// # use viewfinder_ui::*;
    /// const DIAMOND: Icon = Icon::svg(r#"<svg viewBox="0 0 16 16"><path d="M8 1 14 8 8 15 2 8z"/></svg>"#);
    /// const ADD_GEM: Command = Command::new("Add a gem").icon(DIAMOND);
    /// ```
    pub const fn svg(text: &'static str) -> Self {
        Self::Svg(SvgIcon { text, colored: false })
    }

    /// Like [`svg`](Self::svg), for a text that is read while the program runs. One that is no good is an error.
    ///
    /// Each distinct text is kept until the program ends, up to 16 MiB in all.
    pub fn from_svg(text: &str) -> Result<Self> {
        svg_icon(text, false)?;
        SvgIcon::keeping(text, false).map(Self::Svg)
    }

    /// Makes an icon of your own keep its colours, as a flag or a logo should.
    #[must_use]
    pub const fn colored(self) -> Self {
        match self {
            Self::Svg(icon) => Self::Svg(SvgIcon { colored: true, ..icon }),
            built_in => built_in,
        }
    }

    /// Draws it in a square, whose sides lie on whole pixels.
    pub(crate) fn draw(self, painter: &mut Painter<'_>, square: Rect, color: Color) {
        let Self::Svg(icon) = self else {
            let placed = Affine2::from_scale_angle_translation(square.size() / Self::GRID, 0.0, square.min);
            return painter.transform(placed, |painter| self.draw_lines(painter, color));
        };
        let Some(image) = icon.image() else { return Self::Warning.draw(painter, square, color) };
        let size = image.size().as_vec2();
        let tint = if icon.colored { Color::WHITE.with_alpha(color.alpha()) } else { color };
        let place = Rect::from_center(square.center(), square.size() * size / size.max_element());
        painter.sprite(place, &Sprite::new(&image).tinted(tint));
    }

    fn draw_lines(self, painter: &mut Painter<'_>, color: Color) {
        painter.stroke_path(&self.outline(), Stroke::new(1.4, color).round());
        let dots: &[(f32, f32)] = match self {
            Self::More => &[(3.5, 8.0), (8.0, 8.0), (12.5, 8.0)],
            Self::Info => &[(8.0, 5.2)],
            Self::Warning => &[(8.0, 11.3)],
            _ => &[],
        };
        for &dot in dots {
            painter.circle(dot, if self == Self::More { 1.25 } else { 0.85 }, color);
        }
    }

    fn outline(self) -> Path {
        let lines = |path: Path, lines: &[&[f32]]| {
            lines.iter().fold(path, |path, line| {
                let start = path.move_to((line[0], line[1]));
                line[2..].chunks_exact(2).fold(start, |path, point| path.line_to((point[0], point[1])))
            })
        };
        let open = |all: &[&[f32]]| lines(Path::new(), all);
        let closed = |line: &[f32]| open(&[line]).close();
        let ring =
            |path: Path, x: f32, y: f32, radius| path.move_to((x + radius, y)).arc((x, y), radius, 0.0, TAU);
        let square = |x, y, side| Path::rect(Rect::new(x, y, side, side), 1.5);
        match self {
            Self::Check => open(&[&[3.5, 8.5, 6.5, 11.5, 12.5, 4.5]]),
            Self::Close => open(&[&[4.0, 4.0, 12.0, 12.0], &[12.0, 4.0, 4.0, 12.0]]),
            Self::Plus => open(&[&[8.0, 3.0, 8.0, 13.0], &[3.0, 8.0, 13.0, 8.0]]),
            Self::Minus => open(&[&[3.5, 8.0, 12.5, 8.0]]),
            Self::ChevronUp => open(&[&[4.5, 9.75, 8.0, 6.25, 11.5, 9.75]]),
            Self::ChevronDown => open(&[&[4.5, 6.25, 8.0, 9.75, 11.5, 6.25]]),
            Self::ChevronLeft => open(&[&[9.75, 4.5, 6.25, 8.0, 9.75, 11.5]]),
            Self::ChevronRight => open(&[&[6.25, 4.5, 9.75, 8.0, 6.25, 11.5]]),
            Self::Maximize => square(3.5, 3.5, 9.0),
            Self::Restore => lines(square(3.5, 5.5, 7.0), &[&[6.0, 3.0, 12.0, 3.0, 13.0, 4.0, 13.0, 10.0]]),
            Self::Menu => open(&[&[2.5, 4.5, 13.5, 4.5], &[2.5, 8.0, 13.5, 8.0], &[2.5, 11.5, 13.5, 11.5]]),
            Self::More | Self::Svg(_) => Path::new(),
            Self::Search => ring(open(&[&[10.3, 10.3, 13.5, 13.5]]), 7.0, 7.0, 4.5),
            Self::Settings => {
                let rails = open(&[
                    &[2.5, 4.5, 8.5, 4.5],
                    &[12.5, 4.5, 13.5, 4.5],
                    &[2.5, 11.5, 3.5, 11.5],
                    &[7.5, 11.5, 13.5, 11.5],
                ]);
                ring(ring(rails, 10.5, 4.5, 2.0), 5.5, 11.5, 2.0)
            }
            Self::Play => closed(&[4.5, 3.0, 13.0, 8.0, 4.5, 13.0]),
            Self::Pause => open(&[&[5.5, 3.5, 5.5, 12.5], &[10.5, 3.5, 10.5, 12.5]]),
            Self::Undo => open(&[&[5.5, 2.5, 2.5, 5.5, 5.5, 8.5], &[2.5, 5.5, 9.5, 5.5]])
                .arc((9.5, 9.0), 3.5, -PI / 2.0, PI)
                .line_to((6.5, 12.5)),
            Self::Redo => open(&[&[10.5, 2.5, 13.5, 5.5, 10.5, 8.5], &[13.5, 5.5, 6.5, 5.5]])
                .arc((6.5, 9.0), 3.5, -PI / 2.0, -PI)
                .line_to((9.5, 12.5)),
            Self::Refresh => {
                open(&[&[13.0, 2.5, 13.0, 5.7, 9.8, 5.7], &[13.0, 5.7]]).arc((8.0, 8.0), 5.2, -0.5, -5.3)
            }
            Self::File => lines(
                closed(&[3.5, 2.0, 9.0, 2.0, 12.5, 5.5, 12.5, 14.0, 3.5, 14.0]),
                &[&[8.5, 2.5, 8.5, 6.0, 12.0, 6.0]],
            ),
            Self::Folder => closed(&[2.0, 3.5, 6.0, 3.5, 7.5, 5.5, 14.0, 5.5, 14.0, 12.5, 2.0, 12.5]),
            Self::Save => open(&[
                &[8.0, 2.5, 8.0, 10.0],
                &[5.0, 7.0, 8.0, 10.0, 11.0, 7.0],
                &[2.5, 10.5, 2.5, 13.5, 13.5, 13.5, 13.5, 10.5],
            ]),
            Self::Copy => lines(square(5.5, 5.5, 8.0), &[&[2.5, 10.0, 2.5, 3.5, 3.5, 2.5, 10.0, 2.5]]),
            Self::Trash => open(&[
                &[2.5, 4.5, 13.5, 4.5],
                &[6.0, 4.5, 6.0, 2.5, 10.0, 2.5, 10.0, 4.5],
                &[4.0, 4.5, 4.7, 13.5, 11.3, 13.5, 12.0, 4.5],
            ]),
            Self::Edit => closed(&[2.5, 13.5, 3.2, 10.3, 11.0, 2.5, 13.5, 5.0, 5.7, 12.8]),
            Self::Eye => {
                let lids = Path::new().move_to((1.5, 8.0)).cubic_to((4.5, 2.2), (11.5, 2.2), (14.5, 8.0));
                ring(lids.cubic_to((11.5, 13.8), (4.5, 13.8), (1.5, 8.0)).close(), 8.0, 8.0, 1.8)
            }
            Self::Grid => lines(square(2.5, 2.5, 11.0), &[&[8.0, 2.5, 8.0, 13.5], &[2.5, 8.0, 13.5, 8.0]]),
            Self::Cube => lines(
                closed(&[8.0, 1.8, 13.5, 4.8, 13.5, 11.2, 8.0, 14.2, 2.5, 11.2, 2.5, 4.8]),
                &[&[2.8, 5.0, 8.0, 8.0, 13.2, 5.0], &[8.0, 8.0, 8.0, 14.0]],
            ),
            Self::Sun => (0..8_u8).fold(ring(Path::new(), 8.0, 8.0, 2.6), |path, ray| {
                let way = Vec2::from_angle(f32::from(ray) * PI / 4.0);
                path.move_to(8.0 + way * 5.2).line_to(8.0 + way * 6.4)
            }),
            Self::Moon => open(&[&[13.4, 9.2]])
                .arc((8.0, 8.0), 5.5, 0.22, 4.27)
                .cubic_to((4.6, 7.2), (8.8, 11.4), (13.4, 9.2))
                .close(),
            Self::Info => ring(open(&[&[8.0, 7.6, 8.0, 11.0]]), 8.0, 8.0, 6.0),
            Self::Warning => lines(closed(&[8.0, 2.2, 14.3, 13.5, 1.7, 13.5]), &[&[8.0, 6.5, 8.0, 9.0]]),
        }
    }
}
