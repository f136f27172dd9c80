//! Two floating windows and a minimap, built from bare canvases and cameras, with no window widget.
//!
//! Each window is a camera that hangs from a title bar. The bars are on clear canvases of their own, which lets them
//! stack between the windows. The minimap is a second camera on the canvas of window B.

use viewfinder::prelude::*;

const INK: Color = Color::rgb(43, 48, 56);
const WINDOW: f32 = 500.0;
const TITLE_HEIGHT: f32 = 40.0;

/// The app's settings.
pub fn app() -> App {
    App::new("Desktop")
}

/// The scene `desktop`.
pub fn scene() -> Scene {
    Scene::new("desktop", build)
}

fn build(cx: &mut Context) -> Result {
    let backdrop = cx.add_screen_sized_canvas()?;
    let content_a = cx.add_canvas(1000.0, 1000.0)?;
    let chrome_a = cx.add_screen_sized_canvas()?;
    let content_b = cx.add_canvas(500.0, 500.0)?;
    let chrome_b = cx.add_screen_sized_canvas()?;
    let canvases = [backdrop, content_a, chrome_a, content_b, chrome_b];

    background(cx, backdrop, Color::rgb(239, 241, 243), label("Desktop", "デスクトップ", 22.0, INK))?;
    background(
        cx,
        content_a,
        Color::rgb(219, 211, 216),
        label("Canvas 1, at half size", "キャンバス1（半分の大きさ）", 32.0, INK),
    )?;
    background(cx, content_b, Color::rgb(216, 203, 199), label("Canvas 3", "キャンバス3", 18.0, INK))?;
    cx.spawn(Text::new("Minimap of window B · ミニマップ").size(14.0).color(INK))
        .on(backdrop)
        .at(230.0, 680.0);
    cx.spawn(instructions()).on(backdrop).at(12.0, 84.0).size(440.0, 200.0);

    let confined = Draggable::new().ending_outside_cameras();
    cx.spawn((Shape::rect(250.0, 150.0, Color::rgb(118, 137, 72)), confined))
        .with(label("Drag me on the desktop", "デスクトップの上でドラッグ", 16.0, Color::WHITE).within(250.0))
        .name("green")
        .on(backdrop)
        .at(100.0, 400.0)
        .order(5);
    cx.spawn((Shape::rect(250.0, 150.0, Color::rgb(75, 136, 162)), confined))
        .with(label("Drag me in here", "この中でドラッグ", 26.0, Color::WHITE).within(250.0))
        .name("blue")
        .on(content_a)
        .at(100.0, 100.0)
        .order(5);
    cx.spawn((Shape::rect(250.0, 200.0, Color::rgb(187, 10, 33)), Draggable::new().crossing_cameras()))
        .with(
            label(
                "Click me, or drag me into the minimap",
                "クリック、またはミニマップへドラッグ",
                16.0,
                Color::WHITE,
            )
            .within(250.0),
        )
        .with(Clickable::new().on_click(move |cx, _| spawn_square(cx, &canvases)))
        .name("red")
        .on(content_b)
        .at(100.0, 100.0)
        .order(5);

    let title_a = title_bar(cx, Color::rgb(34, 56, 67), "Window A · ウィンドウA")
        .name("title-a")
        .on(chrome_a)
        .at(500.0, 60.0)
        .id();
    let title_b = title_bar(cx, Color::rgb(46, 53, 50), "Window B · ウィンドウB")
        .name("title-b")
        .on(chrome_b)
        .at(700.0, 150.0)
        .id();

    let screen = cx.screen();
    cx.spawn(Camera::new(backdrop).filling_host()).name("backdrop").layer(0);
    cx.spawn(Camera::new(content_a))
        .name("window-a")
        .child_of(title_a)
        .on(screen)
        .at(0.0, TITLE_HEIGHT)
        .size(WINDOW, WINDOW)
        .layer(1);
    cx.spawn(Camera::new(chrome_a).filling_host()).name("chrome-a").layer(2);
    cx.spawn(Camera::new(content_b))
        .name("window-b")
        .child_of(title_b)
        .on(screen)
        .at(0.0, TITLE_HEIGHT)
        .layer(3);
    cx.spawn(Camera::new(chrome_b).filling_host()).name("chrome-b").layer(4);
    cx.spawn(Camera::new(content_b)).name("minimap").at(20.0, 500.0).size(200.0, 200.0).layer(5).order(-10);
    Ok(())
}

/// Text in English and Japanese, at the top left of its parent.
struct Caption {
    text: Text,
    width: f32,
}

fn label(english: &str, japanese: &str, size: f32, color: Color) -> Caption {
    let second_line = Span::new(format!("\n{japanese}")).size(size * 0.85).color(color.with_alpha(0.75));
    Caption {
        text: Text::new("").size(size).color(color).span(Span::new(english).bold()).span(second_line),
        width: 0.0,
    }
}

impl Caption {
    /// Wrapped to a parent of this width.
    fn within(self, width: f32) -> Self {
        Self { width, ..self }
    }
}

impl Bundle for Caption {
    fn attach(self, cx: &mut Context, parent: NodeId) -> Result {
        const MARGIN: f32 = 12.0;
        let width = self.width - 2.0 * MARGIN;
        let height = self.text.measure(cx, width).y;
        cx.spawn(self.text).child_of(parent).at(MARGIN, MARGIN * 0.75).size(width, height);
        Ok(())
    }
}

/// An opaque background stops the pointer.
fn background(cx: &mut Context, canvas: CanvasId, color: Color, caption: Caption) -> Result {
    let width = cx.canvas(canvas)?.rect().width();
    cx.spawn(caption.within(width)).on(canvas).order(-100);
    cx.set_background(canvas, color)
}

fn title_bar<'a>(cx: &'a mut Context, color: Color, title: &str) -> Spawn<'a, impl Bundle + use<>> {
    let title = Text::new(title).size(15.0).color(Color::WHITE).bold();
    let bar = Shape::rect(WINDOW, TITLE_HEIGHT, color);
    cx.spawn((bar, Draggable::new(), Cursor::Grab, Child((title, Transform::at(12.0, 10.0))))).order(-100)
}

fn instructions() -> Text {
    let lines = "Drag a title bar to move its window.\n\
                 Drag a box wherever you see it, in the minimap too.\n\
                 Click the red box to spawn a square for ten seconds.";
    Text::new(lines).size(14.0).line_height(1.6).color(INK.with_alpha(0.75))
}

fn spawn_square(cx: &mut Context, canvases: &[CanvasId]) -> Result {
    let random = cx.random();
    let color = Color::hsv(random.range(0.0..360.0), 0.65, 0.9);
    let canvas = canvases[random.range(0..canvases.len())];
    let place = random.point_in(Rect::new(0.0, 0.0, 500.0, 500.0));
    let order = random.range(0..11);
    cx.spawn((Shape::rect(50.0, 50.0, color), Draggable::new().crossing_cameras(), Lifetime::seconds(10.0)))
        .with(Child((Shape::rect(10.0, 10.0, Color::ORANGE), Transform::at(45.0, 45.0))))
        .name("spawned")
        .on(canvas)
        .at(place.x, place.y)
        .order(order);
    Ok(())
}
