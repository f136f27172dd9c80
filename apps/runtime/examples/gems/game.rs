use viewfinder::prelude::*;

const SIDE: f32 = 2000.0;

fn meadow(cx: &mut Context) -> Result<CanvasId> {
    let map = cx.add_canvas(SIDE, SIDE)?;
    cx.set_background(map, Color::hex(0x1D3B2F))?;
    for _ in 0..150 {
        let at = cx.random().point_in(Rect::new(0.0, 0.0, SIDE, SIDE));
        let radius = cx.random().range(15.0..60.0);
        cx.spawn(Shape::circle(radius, Color::hex(0x27503C))).on(map).centered().at(at.x, at.y);
    }
    Ok(map)
}

fn player(cx: &mut Context, map: CanvasId, view: NodeId) -> NodeId {
    cx.bind("walk", (Binding::WASD, Binding::ARROWS, Stick::Left));
    let walk = move |cx: &mut Context| {
        // On a stick, up is +y. On a canvas, down is.
        let step = cx.action("walk").vector() * vec2(1.0, -1.0) * 420.0 * cx.dt();
        let at = (cx.position(cx.node())? + step).clamp(Vec2::ZERO, Vec2::splat(SIDE));
        cx.get_mut::<Camera>(view)?.framing = Framing::Centered { center: at, zoom: 1.0 };
        cx.set_position(cx.node(), at)
    };
    let body = Shape::circle(20.0, Color::ORANGE).border(3.0, Color::WHITE);
    cx.spawn(body).name("player").on(map).centered().at(SIDE / 2.0, SIDE / 2.0).update(walk).id()
}

const GEMS: u32 = 8;

struct Found(u32);
impl Service for Found {}

fn gem(cx: &mut Context, map: CanvasId, player: NodeId) {
    let collect = move |cx: &mut Context| {
        if cx.position(cx.node())?.distance(cx.position(player)?) < 45.0 {
            cx.service_mut::<Found>()?.0 += 1;
            cx.despawn(cx.node());
            let sparks = Particles::burst(40).speed(80.0, 260.0).size(5.0, 9.0).random_hues();
            cx.spawn(Emitter::new(sparks).despawn_when_done()).child_of(player).at(20.0, 20.0);
        }
        Ok(())
    };
    let at = cx.random().point_in(Rect::new(0.0, 0.0, SIDE, SIDE).grown(-100.0));
    let spin = Tween::rotate_by(std::f32::consts::TAU, 4.0).forever();
    let body = Shape::rect(40.0, 40.0, Color::CYAN).rounded(8.0);
    cx.spawn((body, spin)).name("gem").on(map).centered().at(at.x, at.y).update(collect);
}

fn minimap(cx: &mut Context, map: CanvasId, view: NodeId) {
    let corner = Layout::new().size(220.0, 220.0).anchor(Anchor::BottomRight).margin(16.0);
    cx.spawn((Minimap::of(map).following(view).passing_pointer(), corner)).name("minimap");
}

fn panel(cx: &mut Context) -> Result<NodeId> {
    let status = |found: &Found| match found.0 {
        GEMS => "You found them all!".to_owned(),
        count => format!("{count} of {GEMS} gems"),
    };
    let restart = |cx: &mut Context| {
        cx.reset_scene(cx.scene());
        Ok(())
    };
    cx.spawn((Panel::new(), Layout::column().anchor(Anchor::TopLeft).margin(16.0))).children(|cx| {
        cx.spawn(Label::title("").bind_text(status)).name("status");
        cx.spawn(Label::caption("Walk with WASD or the arrows"));
        cx.spawn(Button::new("New meadow").pointer_only().on_click(restart));
        Ok(())
    })
}

pub fn build(cx: &mut Context) -> Result {
    let map = meadow(cx)?;
    let view = cx.spawn(Camera::new(map).zoomed(Vec2::splat(SIDE / 2.0), 1.0).filling_host()).id();
    let player = player(cx, map, view);
    cx.add_service(Found(0))?;
    for _ in 0..GEMS {
        gem(cx, map, player);
    }
    minimap(cx, map, view);
    panel(cx)?;
    Ok(())
}
