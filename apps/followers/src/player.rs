//! The ball that leads.

use viewfinder::prelude::*;

pub const RADIUS: f32 = 0.125;
const START: Vec3 = vec3(0.0, RADIUS, 0.0);
/// 0.5 m/s each 1/60 s.
const ACCELERATION: f32 = 30.0;
const TOP_SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 4.0;
/// The share of its speed that is left after 1/60 s with the stick let go.
const COASTING: f32 = 0.9;
/// Below this height it has fallen off the ground.
const ABYSS: f32 = -5.0;

pub fn spawn(cx: &mut Context) -> Result<NodeId> {
    cx.bind("move", (Stick::Left, Binding::WASD));
    cx.bind("jump", (PadButton::South, Key::Space));

    let stripes =
        Image::from_fn(192, 4, |x, _| Color::WHITE.with_alpha(if x % 32 < 16 { 1.0 } else { 0.4 }))?;
    let glass = Material::textured(&stripes).see_through().double_sided().roughness(0.25);
    let body = (Collider3d::fitted(), BodySettings::character(Character::new()).turn_share(0.1));
    cx.spawn((Mesh::sphere(RADIUS), glass, body))
        .name("player")
        .at_3d(START)
        .behaviour(Player::default())
        .try_id()
}

#[derive(Default)]
struct Player {
    is_falling: bool,
}

impl Behaviour for Player {
    fn update(&mut self, cx: &mut Context) -> Result {
        let (ball, stick) = (cx.node(), cx.action("move").vector());
        let velocity = cx.velocity(ball)?;
        let level = if stick.length() < 0.1 {
            velocity * COASTING.portable_powf(60.0 * cx.dt())
        } else {
            let push = cx.get::<Orbit>(cx.find("camera")?)?.heading(stick) * ACCELERATION * cx.dt();
            (velocity.with_y(0.0) + push).clamp_length_max(TOP_SPEED)
        };
        cx.walk(ball, level)?;

        let position = cx.position_3d(ball)?;
        if self.is_falling && cx.ground(ball).is_some() {
            cx.spawn(sparks()).name("sparks").at_3d(position);
        }
        self.is_falling = velocity.y < 0.0;
        if cx.action("jump").was_pressed() && cx.jump(ball, JUMP_SPEED)? {
            cx.spawn(flames()).name("flames").at_3d(position);
        }
        if position.y < ABYSS {
            cx.teleport_3d(ball, START)?;
            cx.set_velocity(ball, Vec3::ZERO)?;
            self.is_falling = false;
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.is_falling);
    }
}

fn flames() -> Emitter3d {
    let flames = Particles::burst(16).lifetime(0.5, 0.5).in_radius(0.12).toward(Vec3::Y, 1.1).speed(0.4, 1.6);
    let heat = [Color::hex(0xFFE066), Color::hex(0xFFA51F), Color::hex(0xFF6A1A), Color::hex(0xF03A17)];
    let cooling = [Color::WHITE, Color::WHITE.with_alpha(0.8), Color::RED.with_alpha(0.0)];
    let flames = flames.size(0.12, 0.24).size_over_life([0.8, 1.0, 0.4]).tints(heat).color_over_life(cooling);
    Emitter3d::new(flames).despawn_when_done()
}

fn sparks() -> Emitter3d {
    let sparks = Particles::burst(64)
        .lifetime(0.5, 0.5)
        .toward(Vec3::Y, 1.3)
        .speed(1.5, 3.5)
        .gravity(Vec3::NEG_Y * 5.0);
    let colors = [Color::WHITE, Color::WHITE, Color::WHITE.with_alpha(0.0)];
    Emitter3d::new(sparks.size(0.04, 0.08).color_over_life(colors).random_hues().additive())
        .despawn_when_done()
}
