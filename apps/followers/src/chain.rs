//! The ten followers, and their two states.

use std::f32::consts::PI;

use viewfinder::prelude::*;

use crate::player::RADIUS;

const GAP: f32 = 0.25;
/// 0.1 radians each 1/60 s.
const SWING_SPEED: f32 = 6.0;
const SWING_END: f32 = PI + 0.5;

pub fn spawn(cx: &mut Context, player: NodeId) -> Result {
    cx.bind("attack", (PadButton::West, Key::KeyX));
    let mut leader = player;
    for number in 1..=10_u8 {
        let color = Color::hsv(52.0 - 11.0 * f32::from(number), 0.8, 1.0);
        let paint = Material::new(color).roughness(0.25).emissive(color).emissive_strength(0.25);
        let mind =
            (Follower::new(leader).above(RADIUS), StateMachine::new(Link::Follow { is_first: number == 1 }));
        let ball = cx.spawn((Mesh::sphere(RADIUS), paint, mind)).name(format!("follower-{number}"));
        leader = ball.at_xyz(f32::from(number), RADIUS, 0.0).try_id()?;
    }
    Ok(())
}

/// Only the first ball swings. The rest take its rotation, and so swing with it.
#[derive(Clone, Copy, Debug)]
enum Link {
    Follow { is_first: bool },
    Attack { is_first: bool },
}

impl State for Link {
    fn enter(&mut self, cx: &mut Context) -> Result {
        let (offset, share) = match self {
            Self::Follow { .. } => (vec3(0.0, 0.0, GAP), 0.2),
            Self::Attack { is_first: true } => (vec3(0.0, 0.0, GAP), 0.5),
            Self::Attack { is_first: false } => (vec3(0.0, GAP, GAP), 0.5),
        };
        let follower = cx.get_mut::<Follower>(cx.node())?;
        follower.set_offset(offset);
        follower.set_share(share);
        if let Self::Attack { .. } = self { self.update(cx) } else { Ok(()) }
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let ball = cx.node();
        // The angle that this tick ends on.
        let angle = SWING_SPEED * (cx.seconds_in_state(ball)? + cx.dt());
        match *self {
            Self::Follow { is_first } if cx.action("attack").was_pressed() => {
                cx.change_state(ball, Self::Attack { is_first })?
            }
            Self::Attack { is_first } if angle >= SWING_END => {
                cx.change_state(ball, Self::Follow { is_first })?
            }
            Self::Attack { is_first: true } => {
                let swung = Transform3d::at(0.0, GAP * angle.portable_sin(), GAP * angle.portable_cos());
                cx.get_mut::<Follower>(ball)?.move_offset(swung.rotated(Quat::from_rotation_x(-angle)));
            }
            Self::Follow { .. } | Self::Attack { .. } => {}
        }
        Ok(())
    }
}
