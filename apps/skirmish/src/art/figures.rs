//! The units: one skeleton, one set of clips, and a mesh for each kind and side. They face −z.

use std::f32::consts::{FRAC_PI_2, TAU};

use viewfinder::prelude::*;

use super::kit::Kit;
use super::palette::*;
use crate::map::smooth;
use crate::rules::Kind;

const HIPS: f32 = 0.8;

pub fn skeleton() -> Result<Skeleton> {
    Skeleton::new([
        Joint::new("root"),
        Joint::new("chest").under("root").at(0.0, HIPS, 0.0),
        Joint::new("leg.l").under("root").at(-0.19, HIPS, 0.0),
        Joint::new("leg.r").under("root").at(0.19, HIPS, 0.0),
        Joint::new("arm.l").under("chest").at(-0.5, 0.7, 0.0),
        Joint::new("arm.r").under("chest").at(0.5, 0.7, 0.0),
        Joint::new("sack").under("chest").at(0.0, 0.4, 0.0),
    ])
}

pub fn body(kind: Kind, team: Color) -> Result<(Mesh, Skin)> {
    let mut kit = Kit::default();
    let (legs, sleeves) = match kind {
        Kind::Knight => (STEEL.darker(0.35), STEEL),
        Kind::Archer => (TIMBER, team.darker(0.2)),
        _ => (WOOD.darker(0.2), PLASTER),
    };
    for (side, leg, arm) in [(-1.0, "leg.l", "arm.l"), (1.0, "leg.r", "arm.r")] {
        kit.joint = leg;
        kit.tapered([side * 0.19, 0.0, -0.02], [0.24, HIPS, 0.32], [1.25, 0.9], legs);
        kit.joint = arm;
        kit.tapered([side * 0.52, 0.98, 0.0], [0.2, 0.62, 0.22], [1.6, 1.6], sleeves);
        kit.block([side * 0.52, 0.8, 0.0], [0.19, 0.18, 0.21], SKIN);
    }
    kit.joint = "chest";
    kit.turned([0.0, 0.62, 0.0], 6, &[(0.0, 0.46), (0.36, 0.36), (0.85, 0.47), (1.02, 0.24)], team);
    kit.turned([0.0, 1.6, 0.0], 6, &[(0.0, 0.22), (0.2, 0.3), (0.48, 0.27)], SKIN);
    match kind {
        Kind::Knight => {
            kit.turned([0.0, 1.84, 0.02], 6, &[(0.0, 0.36), (0.26, 0.33), (0.46, 0.0)], STEEL);
            kit.tapered([0.0, 2.2, 0.1], [0.12, 0.3, 0.35], [1.0, 1.9], team.lighter(0.2));
            kit.joint = "arm.r";
            kit.at([0.52, 0.9, -0.1], [0.0, -1.1, 0.0]).tapered(
                [0.0; 3],
                [0.07, 1.35, 0.2],
                [0.5, 0.3],
                Color::WHITE,
            );
            kit.block([0.0, 0.04, 0.0], [0.1, 0.08, 0.46], GOLD);
            kit.joint = "arm.l";
            kit.at([-0.56, 1.1, -0.2], [0.6, -FRAC_PI_2, 0.0]).turned(
                [0.0; 3],
                6,
                &[(0.0, 0.52), (0.07, 0.52)],
                STEEL,
            );
            kit.turned([0.0; 3], 6, &[(0.07, 0.44), (0.2, 0.0)], team);
        }
        Kind::Archer => {
            kit.turned([0.0, 1.72, 0.1], 6, &[(0.0, 0.34), (0.3, 0.35), (0.72, 0.0)], team.darker(0.3));
            kit.at([0.0, 1.0, 0.45], [0.0, 0.0, -0.4]).block([0.0; 3], [0.22, 0.75, 0.2], WOOD);
            kit.block([0.0, 0.75, 0.0], [0.16, 0.25, 0.14], Color::WHITE);
            kit.joint = "arm.l";
            for bend in [-1.2, 1.2] {
                kit.at([-0.52, 0.78, 0.0], [0.0, bend, 0.0]).tapered(
                    [0.0; 3],
                    [0.1, 0.95, 0.13],
                    [0.5, 0.5],
                    WOOD,
                );
            }
            kit.upright().block([-0.52, 1.1, 0.0], [0.03, 0.03, 1.76], PLASTER);
        }
        _ => {
            kit.turned([0.0, 2.0, 0.0], 7, &[(0.0, 0.56), (0.12, 0.26), (0.3, 0.18)], Color::hex(0xE6C873));
            kit.joint = "sack";
            kit.lump([0.0, 1.2, 0.55], 0.45, 0.8, GOLD);
            kit.joint = "arm.r";
            kit.at([0.52, 0.88, 0.15], [0.0, -1.4, 0.0]).block([0.0; 3], [0.08, 1.1, 0.08], WOOD);
            kit.tapered([0.0, 1.0, 0.0], [0.1, 0.16, 0.8], [1.0, 0.3], STEEL);
        }
    }
    let skin = kit.skin()?;
    Ok((kit.finish()?, skin))
}

/// Angles are in radians, and positive ones swing a limb forward.
#[derive(Clone, Copy, Default)]
struct Pose {
    lift: f32,
    fall: f32,
    lean: f32,
    twist: f32,
    stride: f32,
    arms: [f32; 2],
    has_sack: bool,
}

/// A clip whose pose is a function of how far it has come, from 0 to 1.
fn clip(name: &str, seconds: f32, pose: impl Fn(f32) -> Pose) -> Clip {
    let poses: Vec<_> =
        (0..=20_u8).map(|key| f32::from(key) / 20.0).map(|at| (at * seconds, pose(at))).collect();
    let turns =
        |turn: fn(&Pose) -> Quat| Keyframes::linear(poses.iter().map(|(time, pose)| (*time, turn(pose))));
    Clip::new(name)
        .position("root", Keyframes::linear(poses.iter().map(|(time, pose)| (*time, Vec3::Y * pose.lift))))
        .rotation("root", turns(|it| Quat::from_rotation_x(it.fall)))
        .rotation("chest", turns(|it| Quat::from_rotation_y(it.twist) * Quat::from_rotation_x(-it.lean)))
        .rotation("leg.l", turns(|it| Quat::from_rotation_x(it.stride)))
        .rotation("leg.r", turns(|it| Quat::from_rotation_x(-it.stride)))
        .rotation("arm.l", turns(|it| Quat::from_rotation_x(it.arms[0])))
        .rotation("arm.r", turns(|it| Quat::from_rotation_x(it.arms[1])))
        .scale("sack", Keyframes::step([(0.0, Vec3::splat(if pose(0.0).has_sack { 1.0 } else { 0.01 }))]))
}

pub fn clips() -> Result<Clips> {
    let (wave, rest) = (|at: f32| (at * TAU).portable_sin(), Pose::default());
    let walk = |at: f32| {
        let (swing, arms) = (wave(at), [0.2 - 0.5 * wave(at), 0.2 + 0.5 * wave(at)]);
        Pose {
            lift: 0.12 * swing * swing,
            lean: 0.15,
            twist: 0.12 * swing,
            stride: 0.8 * swing,
            arms,
            ..rest
        }
    };
    let swing = |at: f32| {
        let (raised, struck) =
            (smooth(0.0, 0.2, at) - smooth(0.2, 0.35, at), smooth(0.2, 0.35, at) - smooth(0.5, 1.0, at));
        let arms = [0.5, 0.6 + 2.0 * raised - 0.3 * struck];
        Pose {
            lean: 0.45 * struck - 0.15 * raised,
            twist: 0.4 * (struck - raised),
            stride: 0.35,
            arms,
            ..rest
        }
    };
    let shoot = |at: f32| Pose {
        twist: -0.35,
        stride: 0.3,
        arms: [1.75, 0.5 + 1.2 * smooth(0.2, 0.7, at) - 1.2 * smooth(0.9, 1.0, at)],
        ..rest
    };
    Clips::new([
        clip("Idle", 2.6, |at| Pose { lean: 0.03 * wave(at), arms: [0.15 + 0.06 * wave(at); 2], ..rest }),
        clip("Walk", 0.62, walk),
        clip("Carry", 0.62, |at| Pose { lean: 0.4, has_sack: true, ..walk(at) }),
        clip("Swing", Kind::Knight.stats().seconds_a_blow, swing),
        clip("Shoot", Kind::Archer.stats().seconds_a_blow, shoot),
        clip("Fall", 0.55, |at| Pose {
            lift: 0.3 * at,
            fall: 1.55 * at * at,
            arms: [2.6 * at, 2.0 * at],
            ..rest
        }),
    ])
}
