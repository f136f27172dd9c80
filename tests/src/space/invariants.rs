//! Picking agrees with drawing, and damage with a fresh start, in random worlds with 3D-mounted canvases.

use viewfinder::internal::compositor;
use viewfinder::prelude::*;

use super::{color_at, is_like, start};

const SIZE: Vec2 = vec2(192.0, 144.0);

/// A room in a turned window, whose meshes wear canvases that show a further canvas through a turned camera. Every
/// node that can be hit has a flat colour of its own.
struct Room {
    random: Random,
    panels: [CanvasId; 3],
    nodes: Vec<NodeId>,
    eye: NodeId,
    colors: u8,
}

impl Room {
    fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        let mut random = Random::new(seed);
        let view = cx.add_canvas(SIZE.x, SIZE.y)?;
        let panels = [(); 3].map(|()| cx.add_canvas(100.0, 100.0).unwrap());
        panels.into_iter().try_for_each(|panel| cx.set_background(panel, Color::BLACK))?;
        cx.spawn(Camera::new(view))
            .centered()
            .at(SIZE.x / 2.0, SIZE.y / 2.0)
            .rotated((seed % 3) as f32 * 0.3);
        cx.spawn(Camera::new(panels[2])).on(panels[0]).at(50.0, 0.0).size(50.0, 50.0).rotated(random.unit());
        let eye = if seed.is_multiple_of(2) { Eye::default() } else { Eye::orthographic(5.0) };
        let eye = cx.spawn(eye).on(view).at_xyz(0.0, 0.0, 6.0).try_id()?;
        let mut room = Self { random, panels, nodes: Vec::new(), eye, colors: 0 };
        (0..24).try_for_each(|_| room.add(cx))?;
        Ok(room)
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.random.range(-reach..reach)))
    }

    fn place(&mut self) -> Transform3d {
        let scale = self.vector(0.4) + 1.0;
        let scale = if self.random.chance(0.2) { -scale } else { scale };
        Transform3d::new(self.vector(2.0), Quat::from_scaled_axis(self.vector(1.5)), scale)
    }

    fn add(&mut self, cx: &mut Context) -> Result {
        self.colors += 1;
        let level = |digit: u8| 60 + 48 * (digit % 5);
        let color = Color::rgb(level(self.colors), level(self.colors / 5), level(self.colors / 25));
        let meshes = [Mesh::panel(2.0, 2.0), Mesh::cube(1.3), Mesh::sphere(0.8), Mesh::cylinder(0.7, 1.5)];
        let (mesh, place) = (self.random.choose(&meshes).unwrap().clone(), self.place());
        let node = match self.random.range(0..5_usize) {
            0 => cx.spawn((mesh, place, Material::new(color).unlit())).try_id()?,
            1 => cx
                .spawn((mesh, place, WornCanvas::new(self.panels[self.random.range(0..2_usize)])))
                .try_id()?,
            kind => {
                let at = self.vector(40.0) + 30.0;
                let card = (Shape::rect(45.0, 35.0, color), Collider::rect());
                cx.spawn(card).on(self.panels[kind - 2]).at(at.x, at.y).try_id()?
            }
        };
        self.nodes.push(node);
        Ok(())
    }

    fn edit(&mut self, cx: &mut Context) -> Result {
        let index = self.random.range(0..self.nodes.len());
        let (node, other) = (self.nodes[index], *self.random.choose(&self.nodes).unwrap());
        match self.random.range(0..8) {
            0 => self.add(cx)?,
            1 => _ = cx.despawn(node),
            2 => cx.set_visible(node, !cx.is_self_visible(node))?,
            3 => cx.set_transform_3d(
                self.eye,
                Transform3d::from(self.vector(3.0) + Vec3::Z * 7.0).looking_at(Vec3::ZERO),
            )?,
            4 if cx.is_3d(node) && cx.is_3d(other) => _ = cx.set_parent(node, other, Keep::Local),
            _ if cx.is_3d(node) => cx.set_transform_3d(node, self.place())?,
            _ => cx.translate(node, self.vector(20.0).truncate())?,
        }
        self.nodes.retain(|&node| cx.is_alive(node));
        Ok(())
    }
}

fn empty_app() -> Harness {
    start("192x144", |_: &mut Context| Ok(()))
}

#[test]
fn the_node_picked_at_a_pixel_is_the_one_drawn_there() {
    let (mut app, mut on_meshes, mut on_walls) = (empty_app(), 0, 0);
    for seed in 0..8 {
        app.world_mut().reset(seed);
        let mut room = Room::new(app.world_mut(), seed).unwrap();
        (0..10).for_each(|_| room.edit(app.world_mut()).unwrap());
        let (pixels, world) = (app.frame().pixels(), app.world());
        for _ in 0..600 {
            let point = room.random.point_in(Rect::from_size(SIZE).grown(-2.0)).floor() + 0.5;
            let around = |reach: f32| {
                Rect::from_center(point, Vec2::splat(reach)).corners().into_iter().chain([point])
            };
            let (drawn, pick) = (color_at(&pixels, point), |point| world.pick(point).map(|hit| hit.node));
            // Edges aside: all round it the picture is the same, and so is the pick.
            if !around(2.0).all(|near| color_at(&pixels, near) == drawn)
                || !around(3.0).all(|near| pick(near) == pick(point))
            {
                continue;
            }
            let painted = room
                .nodes
                .iter()
                .copied()
                .find(|&node| world.color(node).is_ok_and(|own| is_like(own, drawn)));
            let picked = pick(point).filter(|&node| !world.has::<WornCanvas>(node));
            assert_eq!(picked, painted, "seed {seed} at {point}");
            on_meshes += usize::from(painted.is_some_and(|node| world.is_3d(node)));
            on_walls += usize::from(painted.is_some_and(|node| !world.is_3d(node)));
        }
    }
    assert!(on_meshes > 100 && on_walls > 100, "only {on_meshes} and {on_walls} pixels were compared");
}

#[test]
fn a_frame_drawn_from_damage_equals_one_drawn_from_scratch() {
    let mut app = empty_app();
    for seed in 0..6 {
        app.world_mut().reset(seed);
        let mut room = Room::new(app.world_mut(), seed).unwrap();
        app.world_mut().spawn(DirectionalLight::default().shadows((seed % 2 * 12) as f32));
        app.world_mut().spawn(Mesh::plane(9.0, 9.0)).at_xyz(0.0, -2.0, 0.0);
        if seed >= 4 {
            let world = app.world_mut();
            world.get_mut::<Eye>(room.eye).unwrap().bloom = 1.0;
            world.spawn(Environment::white().intensity(0.3).backdrop(seed == 4));
            let glow = (Mesh::cube(0.5), Material::default().emissive(Color::RED).emissive_strength(9.0));
            room.nodes.push(world.spawn((glow, SpotLight::default().shadows())).id());
            room.nodes.push(world.spawn(PointLight::default().shadows()).at_xyz(0.0, 3.0, 0.0).id());
        }
        if seed == 2 || seed == 3 {
            let world = app.world_mut();
            let meshes: Vec<_> = room.nodes.iter().copied().filter(|&node| world.is_3d(node)).collect();
            for pair in meshes.as_chunks::<2>().0 {
                let ring = Decal::ring(1.5, Color::CYAN.with_alpha(0.6)).onto(pair[0]);
                world.insert(pair[0], Outline3d::new(Color::GOLD.with_alpha(0.7))).unwrap();
                world.insert(pair[1], (ring, Lines3d::circle(1.2).width(5.0))).unwrap();
            }
            room.nodes.push(world.spawn((Grid3d::default(), Decal::disc(2.0, Color::RED))).id());
        }
        for round in 0..6 {
            for _ in 0..3 {
                room.edit(app.world_mut()).unwrap();
                app.frame();
            }
            let patched = app.pixels();
            compositor(&mut app).invalidate();
            assert!(app.pixels().bytes() == patched.bytes(), "seed {seed}, round {round}");
        }
    }
}
