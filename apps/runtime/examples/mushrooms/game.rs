use std::f32::consts::TAU;

use viewfinder::prelude::*;

fn paint(color: u32) -> Material {
    Material::new(Color::hex(color)).roughness(0.9)
}

fn cone(radius: f32, height: f32) -> Result<Mesh> {
    let rim = |side: u8| Quat::from_rotation_y(f32::from(side) * TAU / 10.0) * Vec3::X * radius;
    let corners = (0..10).flat_map(|side| [rim(side), rim(side + 1), Vec3::Y * height]);
    Mesh::new(MeshData::new(Vec::from_iter(corners)))
}

fn wood(cx: &mut Context) -> Result<NodeId> {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(40.0)));
    let crown = cone(1.0, 2.4)?;
    for _ in 0..40 {
        let at = Vec2::from_angle(cx.random().range(0.0..TAU)) * cx.random().range(5.0..18.0);
        let trunk = (Mesh::cylinder(0.25, 1.6), paint(0x7A5638), Collider3d::fitted());
        let trunk = cx.spawn(trunk).at_xyz(at.x, 0.8, at.y).id();
        cx.spawn((crown.clone(), paint(0x2F6B45), Unpickable)).child_of(trunk).at_xyz(0.0, 0.2, 0.0);
    }
    cx.spawn((Mesh::plane(400.0, 400.0), paint(0x4E7A42), Unpickable)).at_xyz(0.0, -0.05, 0.0);
    cx.spawn((Mesh::plane(30.0, 30.0), paint(0x6FA355), Collider3d::fitted())).name("ground").try_id()
}

fn clips() -> Result<Clips> {
    let swing = |seconds: f32, angle: f32| {
        let key = |share: f32, angle: f32| (share * seconds, Quat::from_rotation_x(angle));
        Keyframes::linear([key(0.0, angle), key(0.5, -angle), key(1.0, angle)])
    };
    let walk =
        Clip::new("Walk").rotation("left leg", swing(0.5, 0.7)).rotation("right leg", swing(0.5, -0.7));
    let walk = walk.rotation("left arm", swing(0.5, -0.8)).rotation("right arm", swing(0.5, 0.8));
    let bow = [(0.0, Quat::IDENTITY), (0.25, Quat::from_rotation_x(-1.0)), (0.6, Quat::IDENTITY)];
    let pick = Clip::new("Pick").rotation("chest", Keyframes::linear(bow));
    Clips::new([Clip::new("Idle").rotation("chest", swing(2.0, 0.04)), walk, pick])
}

fn gnome(cx: &mut Context) -> Result<NodeId> {
    let skeleton = Skeleton::new([
        Joint::new("chest").at(0.0, 0.5, 0.0),
        Joint::new("left arm").under("chest").at(-0.36, 0.5, 0.0),
        Joint::new("right arm").under("chest").at(0.36, 0.5, 0.0),
        Joint::new("left leg").at(-0.14, 0.5, 0.0),
        Joint::new("right leg").at(0.14, 0.5, 0.0),
    ])?;
    let animator = Animator::playing("Idle").layer(AnimationLayer::new("top").only("chest"));
    let gnome = cx.spawn((skeleton, clips()?, animator)).name("gnome").id();
    for (joint, mesh, color, offset) in [
        ("chest", Mesh::capsule(0.3, 0.8), 0x3D6FD1, vec3(0.0, 0.28, 0.0)),
        ("chest", Mesh::sphere(0.24), 0xF2C9A0, vec3(0.0, 0.82, 0.0)),
        ("chest", Mesh::sphere(0.18), 0xF4F1EA, vec3(0.0, 0.66, -0.17)),
        ("chest", cone(0.27, 0.6)?, 0xD9483B, vec3(0.0, 0.92, 0.0)),
        ("left arm", Mesh::capsule(0.09, 0.5), 0x3D6FD1, vec3(0.0, -0.18, 0.0)),
        ("right arm", Mesh::capsule(0.09, 0.5), 0x3D6FD1, vec3(0.0, -0.18, 0.0)),
        ("left leg", Mesh::capsule(0.11, 0.55), 0x4A3728, vec3(0.0, -0.23, 0.0)),
        ("right leg", Mesh::capsule(0.11, 0.55), 0x4A3728, vec3(0.0, -0.23, 0.0)),
    ] {
        cx.spawn((mesh, paint(color), Socket::new(joint).offset(offset.into()))).child_of(gnome);
    }
    Ok(gnome)
}

const SPEED: f32 = 3.5;

fn walk_on_click(cx: &mut Context, gnome: NodeId, ground: NodeId) -> Result {
    cx.spawn(NavSurface::colliders());
    cx.insert(gnome, NavAgent::new(0.4, SPEED))?;
    let mark = cx.spawn(Decal::ring(0.4, Color::WHITE).onto(ground)).visible(false).id();
    cx.listen(ground, move |cx, click: &Click| {
        let Some(surface) = click.surface else { return Ok(()) };
        cx.set_position_3d(mark, surface.point)?;
        cx.set_visible(mark, true)?;
        cx.go_to(gnome, surface.point)
    })?;
    cx.listen(gnome, move |cx, _: &WalkFinished| cx.set_visible(mark, false))?;
    cx.spawn(()).update(move |cx| {
        let speed = cx.agent(gnome)?.velocity::<Vec3>().length();
        cx.animator(gnome)?.play(Animation::blend([(0.0, "Idle"), (SPEED, "Walk")]).at(speed))
    });
    Ok(())
}

const MUSHROOMS: u32 = 6;

struct Basket(u32);
impl Service for Basket {}

fn mushroom(cx: &mut Context, gnome: NodeId, at: Vec3) {
    let pick = move |cx: &mut Context| {
        if cx.position_3d(gnome)?.distance(at) < 1.0 {
            cx.service_mut::<Basket>()?.0 += 1;
            cx.despawn(cx.node());
            cx.animator(gnome)?.on_layer("top")?.play(Animation::clip("Pick").then(Animation::none()))?;
        }
        Ok(())
    };
    let stem = (Mesh::cylinder(0.1, 0.8), paint(0xF4F1EA));
    let stem = cx
        .spawn(stem)
        .name("mushroom")
        .at_3d(at)
        .update(pick)
        .listen(move |cx, _: &Click| cx.go_to(gnome, at))
        .id();
    cx.spawn((Mesh::sphere(0.34), paint(0xF2B632)))
        .child_of(stem)
        .at_xyz(0.0, 0.42, 0.0)
        .scaled_xyz(1.0, 0.55, 1.0);
}

fn panel(cx: &mut Context) {
    let status = |basket: &Basket| match basket.0 {
        MUSHROOMS => "Your basket is full!".to_owned(),
        count => format!("{count} of {MUSHROOMS} mushrooms"),
    };
    cx.spawn((Panel::new(), Layout::column().anchor(Anchor::TopLeft).margin(16.0))).children(|cx| {
        cx.spawn(Label::title("").bind_text(status)).name("status");
        cx.spawn(Label::caption("Click to walk. The arrows and the wheel move the view."));
    });
}

pub fn build(cx: &mut Context) -> Result {
    let ground = wood(cx)?;
    let gnome = gnome(cx)?;
    cx.spawn((Eye::default(), Orbit::around(gnome).angles(0.3, 0.85).arm(14.0))).name("eye");
    walk_on_click(cx, gnome, ground)?;
    cx.add_service(Basket(0))?;
    for index in 0..MUSHROOMS {
        let at = Vec2::from_angle(index as f32 * TAU / MUSHROOMS as f32) * cx.random().range(2.5..4.2);
        mushroom(cx, gnome, vec3(at.x, 0.0, at.y));
    }
    panel(cx);
    Ok(())
}
