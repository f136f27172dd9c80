//! The ball.

use viewfinder::prelude::*;

const RADIUS: f32 = 0.125;
const START: Vec3 = vec3(0.0, RADIUS, 0.0);
const SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 4.0;
/// The share of its speed that is left after 1/60 s with the stick let go.
const COASTING: f32 = 0.9;
const STUN_SECONDS: f32 = 10.0 / 60.0;
/// Below this height it has fallen off the ground.
const ABYSS: f32 = -5.0;

pub fn spawn(cx: &mut Context) -> Result<NodeId> {
    cx.bind("move", (Stick::Left, Binding::WASD));
    cx.bind("jump", (PadButton::South, Key::Space));

    let glass = Material::textured(&stripes()?).see_through().double_sided().roughness(0.25);
    let legs = Character::new().slope_limit(40_f32.to_radians()).step_height(0.2).wall_jump();
    let body =
        (Collider3d::fitted(), BodySettings::character(legs).turn_share(0.1), Rebound::new(bounce_apart));
    cx.spawn((Mesh::sphere(RADIUS), glass, body))
        .name("player")
        .at_3d(START)
        .behaviour(Player::default())
        .try_id()
}

/// Solid and clear stripes, as on a marble.
fn stripes() -> Result<Image> {
    Image::from_fn(
        192,
        4,
        |x, _| if x % 32 < 16 { Color::hex(0x1554E0) } else { Color::WHITE.with_alpha(0.45) },
    )
}

/// Both leave level, reflected about the contact, at half their relative speed or else at 2 m/s.
fn bounce_apart(_: &Context, hit: &Encounter) -> Option<[Vec3; 2]> {
    let relative = hit.velocity - hit.other_velocity;
    let away = relative.reflect(hit.normal).with_y(0.0).normalize_or(Vec3::X);
    let half = relative.length() / 2.0;
    let speed = if half < 1.0 { 2.0 } else { half };
    Some([away * speed, -away * speed])
}

#[derive(Default)]
struct Player {
    /// For how many more ticks the stick is ignored.
    stun: u32,
}

impl Behaviour for Player {
    fn update(&mut self, cx: &mut Context) -> Result {
        let ball = cx.node();
        let is_blow =
            |it: Contact3d| cx.has::<Steering>(it.other) && it.relative_velocity.dot(it.normal) < 0.0;
        if cx.contacts(ball).any(is_blow) {
            self.stun = (STUN_SECONDS / cx.dt()).round() as u32;
        }
        let stick = if self.stun > 0 { Vec2::ZERO } else { cx.action("move").vector() };
        self.stun = self.stun.saturating_sub(1);

        let velocity = if stick.length() < 0.1 {
            cx.velocity(ball)? * COASTING.portable_powf(60.0 * cx.dt())
        } else {
            cx.get::<Orbit>(cx.find("camera")?)?.heading(stick) * SPEED
        };
        cx.walk(ball, velocity)?;
        watch!("speed", format_args!("{:.2} m/s", velocity.with_y(0.0).length()));
        watch!("grounded", cx.ground(ball).is_some());
        if cx.action("jump").was_pressed() {
            cx.jump(ball, JUMP_SPEED)?;
        }
        if cx.position_3d(ball)?.y < ABYSS {
            cx.teleport_3d(ball, START)?;
            cx.set_velocity(ball, Vec3::ZERO)?;
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.stun);
    }
}
