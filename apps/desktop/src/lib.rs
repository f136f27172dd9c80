//! Two floating windows and a minimap, built from bare canvases and cameras, with no window widget.
//!
//! Each window is a camera that hangs from a title bar. The bars are on clear canvases of their own, which lets them
//! stack between the windows. The minimap is a second camera on the canvas of window B.

mod caption;

use viewfinder::prelude::*;

use crate::caption::Caption;

const INK: Color = Color::rgb(43, 48, 56);
const WINDOW: f32 = 500.0;
const TITLE_HEIGHT: f32 = 40.0;
const INSTRUCTIONS: &str = "Drag a title bar to move its window.\n\
                            Drag a box wherever you see it, in the minimap too.\n\
                            Click the red box to spawn a square for ten seconds.";

/// The app's settings.
pub fn app() -> App {
    App::new("Desktop")
}

/// The scene `desktop`.
pub fn scene() -> Scene {
    Scene::new("desktop", |cx| {
        let canvases = Canvases {
            backdrop: cx.add_screen_sized_canvas()?,
            content_a: cx.add_canvas(1000.0, 1000.0)?,
            chrome_a: cx.add_screen_sized_canvas()?,
            content_b: cx.add_canvas(WINDOW, WINDOW)?,
            chrome_b: cx.add_screen_sized_canvas()?,
        };
        backgrounds(cx, canvases)?;
        boxes(cx, canvases);
        windows(cx, canvases);
        Ok(())
    })
}

#[derive(Clone, Copy)]
struct Canvases {
    backdrop: CanvasId,
    content_a: CanvasId,
    chrome_a: CanvasId,
    content_b: CanvasId,
    chrome_b: CanvasId,
}

fn backgrounds(cx: &mut Context, canvases: Canvases) -> Result {
    let Canvases { backdrop, content_a, content_b, .. } = canvases;
    for (canvas, color, english, japanese, size) in [
        (backdrop, Color::rgb(239, 241, 243), "Desktop", "デスクトップ", 20.0),
        (content_a, Color::rgb(219, 211, 216), "A canvas at half size", "半分の大きさのキャンバス", 30.0),
        (content_b, Color::rgb(216, 203, 199), "A canvas seen twice", "二か所に映るキャンバス", 16.0),
    ] {
        // An opaque background stops the pointer.
        cx.set_background(canvas, color)?;
        let width = cx.canvas(canvas)?.rect().width().max(200.0);
        cx.spawn(Caption::new(english, japanese, size, INK)).on(canvas).size(width, 100.0).order(-100);
    }
    let instructions = Text::new(INSTRUCTIONS).size(14.0).line_height(1.6).color(INK.with_alpha(0.75));
    cx.spawn(instructions).on(backdrop).at(12.0, 84.0).order(-100);
    let caption = Caption::new("Minimap of window B", "ミニマップ", 14.0, INK).on_one_line().to_text(cx);
    cx.spawn(caption).on(backdrop).at(230.0, 680.0).order(-100);
    Ok(())
}

fn boxes(cx: &mut Context, canvases: Canvases) {
    let confined = Draggable::new().ending_outside_cameras();
    cx.spawn((Shape::rect(250.0, 150.0, Color::rgb(118, 137, 72)), confined, Cursor::Grab))
        .with(Caption::new("Drag me on the desktop", "デスクトップの上でドラッグ", 15.0, Color::WHITE))
        .name("green")
        .on(canvases.backdrop)
        .at(100.0, 400.0)
        .order(5);
    cx.spawn((Shape::rect(250.0, 150.0, Color::rgb(75, 136, 162)), confined, Cursor::Grab))
        .with(Caption::new("Drag me in here", "この中でドラッグ", 24.0, Color::WHITE))
        .name("blue")
        .on(canvases.content_a)
        .at(100.0, 100.0)
        .order(5);
    cx.spawn((Shape::rect(250.0, 200.0, Color::rgb(187, 10, 33)), Draggable::new().crossing_cameras()))
        .with(Caption::new(
            "Click me, or drag me into the minimap",
            "クリック、またはドラッグ",
            15.0,
            Color::WHITE,
        ))
        .with((Clickable::new().on_click(move |cx, _| spawn_square(cx, canvases)), Cursor::Hand))
        .name("red")
        .on(canvases.content_b)
        .at(100.0, 100.0)
        .order(5);
}

fn windows(cx: &mut Context, canvases: Canvases) {
    let Canvases { backdrop, content_a, chrome_a, content_b, chrome_b } = canvases;
    let title_a = title_bar(Color::rgb(34, 56, 67), "Window A", "ウィンドウA");
    let title_a = cx.spawn(title_a).name("title-a").on(chrome_a).at(500.0, 60.0).order(-100).id();
    let title_b = title_bar(Color::rgb(46, 53, 50), "Window B", "ウィンドウB");
    let title_b = cx.spawn(title_b).name("title-b").on(chrome_b).at(700.0, 150.0).order(-100).id();

    let screen = cx.screen();
    for (name, canvas, title, layer) in
        [("window-a", content_a, title_a, 1), ("window-b", content_b, title_b, 3)]
    {
        let window = cx.spawn(Camera::new(canvas)).name(name).child_of(title).on(screen);
        window.at(0.0, TITLE_HEIGHT).size(WINDOW, WINDOW).layer(layer);
    }
    for (name, canvas, layer) in
        [("backdrop", backdrop, 0), ("chrome-a", chrome_a, 2), ("chrome-b", chrome_b, 4)]
    {
        cx.spawn(Camera::new(canvas).filling_host()).name(name).layer(layer);
    }
    cx.spawn(Camera::new(content_b)).name("minimap").at(20.0, 500.0).size(200.0, 200.0).layer(5).order(-10);
}

fn title_bar(color: Color, english: &'static str, japanese: &'static str) -> impl Bundle {
    let caption = Caption::new(english, japanese, 15.0, Color::WHITE).on_one_line();
    (Shape::rect(WINDOW, TITLE_HEIGHT, color), Draggable::new(), Cursor::Grab, caption)
}

fn spawn_square(cx: &mut Context, canvases: Canvases) -> Result {
    let Canvases { backdrop, content_a, chrome_a, content_b, chrome_b } = canvases;
    let random = cx.random();
    let color = Color::hsv(random.range(0.0..360.0), 0.65, 0.9);
    let canvas = [backdrop, content_a, chrome_a, content_b, chrome_b][random.range(0..5)];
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
