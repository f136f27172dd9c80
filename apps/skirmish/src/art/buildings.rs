//! The buildings, the mine and the bridge. Doors face +z, which is toward the camera.

use std::f32::consts::{FRAC_PI_2, TAU};

use viewfinder::prelude::*;

use super::kit::Kit;
use super::palette::*;
use crate::map;
use crate::rules::Kind;

const DARK: Color = Color::hex(0x2A211C);

/// A half-timbered house under a roof whose ridge runs along x.
fn cottage(kit: &mut Kit, [x, y, z]: [f32; 3], [width, height, depth]: [f32; 3], roof: Color) {
    kit.block([x, y, z], [width, height, depth], PLASTER);
    kit.block([x, y + height - 0.25, z], [width + 0.12, 0.25, depth + 0.12], TIMBER);
    let bays = (width / 1.5).round();
    for bay in 0..=bays as u8 {
        let along = x + width * (f32::from(bay) / bays - 0.5);
        kit.block([along, y, z], [0.22, height, depth + 0.14], TIMBER);
        if f32::from(bay) < bays {
            kit.block([along + width / bays / 2.0, y + height * 0.42, z], [0.5, 0.65, depth + 0.06], DARK);
        }
    }
    kit.tapered([x, y + height, z], [width, depth * 0.5, depth], [1.0, 0.0], PLASTER);
    // Each course of tiles overhangs the one below.
    for course in 0..4_u8 {
        let (low, color) = (f32::from(course) / 4.0, roof.darker(0.24 - 0.18 * f32::from(course % 2)));
        let size = [width + 0.7, depth * 0.15, (depth + 0.8) * (1.0 - low) + 0.16];
        kit.tapered([x, y + height + depth * 0.6 * low, z], size, [1.0, (0.75 - low) / (1.0 - low)], color);
    }
    kit.block([x, y + height + depth * 0.57, z], [width + 0.9, 0.22, 0.3], TIMBER);
}

fn turret(kit: &mut Kit, [x, z]: [f32; 2], radius: f32, height: f32, roof: Color) {
    let wall = [(-1.5, 1.2), (0.8, 1.05), (height - 1.2, 0.9), (height - 0.8, 1.15), (height, 1.15)];
    kit.turned([x, 0.0, z], 8, &wall.map(|(y, share)| (y, share * radius)), STONE);
    kit.turned(
        [x, height, z],
        8,
        &[(0.0, radius * 1.35), (radius * 0.7, radius * 0.7), (radius * 2.2, 0.0)],
        roof,
    );
    kit.block([x, height * 0.55, z], [0.3, 0.9, radius * 1.82], DARK);
}

fn flag(kit: &mut Kit, [x, y, z]: [f32; 3], color: Color) {
    kit.block([x, y, z], [0.1, 2.2, 0.1], TIMBER);
    kit.at([x, y + 1.75, z], [0.3, 0.0, -FRAC_PI_2]).tapered([0.0; 3], [0.85, 1.6, 0.06], [0.1, 1.0], color);
    kit.upright();
}

fn door(kit: &mut Kit, [x, z]: [f32; 2], width: f32, height: f32) {
    kit.block([x, 0.0, z], [width + 0.5, height + 0.3, 0.25], STONE.darker(0.2));
    kit.block([x, 0.0, z], [width, height, 0.32], TIMBER);
}

pub fn building(kit: &mut Kit, kind: Kind, team: Color) {
    let radius = kind.stats().radius;
    let yard = if kind == Kind::Mine { ROCK.darker(0.2) } else { Color::hex(0xA8946E) };
    kit.turned([0.0; 3], 12, &[(-1.2, radius + 0.9), (0.12, radius)], yard);
    match kind {
        Kind::House => {
            kit.block([0.0; 3], [4.0, 0.5, 3.2], STONE);
            cottage(kit, [0.0, 0.5, 0.0], [3.8, 2.0, 3.0], team);
            kit.block([1.1, 2.5, -0.7], [0.6, 2.2, 0.6], STONE);
            door(kit, [0.0, 1.55], 0.8, 1.7);
            kit.turned([1.5, 0.0, 2.0], 7, &[(0.0, 0.3), (0.45, 0.4), (0.9, 0.3)], WOOD);
        }
        Kind::Barracks => {
            kit.block([0.0, 0.0, -0.9], [6.6, 1.7, 4.2], STONE);
            cottage(kit, [0.0, 1.7, -0.9], [6.4, 1.8, 4.0], team);
            door(kit, [-0.6, 1.25], 1.7, 2.2);
            turret(kit, [2.6, 1.5], 1.1, 4.6, team);
            flag(kit, [2.6, 6.8, 1.5], team);
            for (ring, color) in [(0.65, PLASTER), (0.42, team), (0.18, GOLD)] {
                kit.at([-2.4, 1.0, 2.5], [0.3, 1.3, 0.0]).turned(
                    [0.0; 3],
                    10,
                    &[(0.0, ring), (0.3 - ring / 4.0, ring)],
                    color,
                );
            }
        }
        Kind::Tower => {
            turret(kit, [0.0, 0.0], 1.55, 7.0, team);
            door(kit, [0.0, 1.5], 0.8, 1.6);
            flag(kit, [0.0, 10.0, 0.0], team);
        }
        Kind::Hall => {
            kit.block([0.0; 3], [6.8, 3.2, 6.4], STONE);
            for step in [-1.6, -0.55, 0.55, 1.6] {
                kit.block([step, 3.2, 3.0], [0.6, 0.55, 0.4], STONE);
            }
            cottage(kit, [0.0, 3.2, -0.4], [5.6, 2.6, 4.4], team);
            for [x, z] in [[-3.3, 3.0], [3.3, 3.0], [-3.3, -3.0], [3.3, -3.0]] {
                turret(kit, [x, z], 1.1, if z > 0.0 { 4.6 } else { 6.6 }, team);
            }
            door(kit, [0.0, 3.2], 1.9, 2.4);
            flag(kit, [0.0, 8.3, -0.4], GOLD);
        }
        _ => {
            kit.lump([0.0, -0.4, -0.5], 3.0, 4.2, ROCK);
            for (index, angle) in (0..9_u8).map(|it| (it, 2.3 + f32::from(it) * 0.6)) {
                let (at, size) = (Vec2::from_angle(angle) * 2.3, 0.9 + f32::from(index % 3) * 0.25);
                kit.at([at.x, -0.2, at.y], [angle, 0.2, 0.1]).lump(
                    [0.0; 3],
                    size,
                    size * 1.7,
                    ROCK.lighter(0.1),
                );
                let crystal = [(0.0, 0.3), (1.0, 0.5), (1.5, 0.0)].map(|(y, r)| (y * size, r * size));
                kit.at([at.x * 0.75, 1.0 + f32::from(index % 2), at.y * 0.75], [FRAC_PI_2 - angle, 0.6, 0.0]);
                kit.turned([0.0; 3], 5, &crystal, GOLD);
            }
            kit.upright().block([0.0, 0.0, 1.7], [1.7, 2.0, 1.4], DARK);
            kit.block([0.0, 2.0, 1.9], [2.7, 0.4, 1.5], WOOD);
            for x in [-1.0, 1.0] {
                kit.block([x, 0.0, 2.4], [0.35, 2.0, 0.35], WOOD);
            }
            kit.lump([1.9, 0.0, 2.4], 0.6, 0.7, GOLD);
        }
    }
}

/// Poles and planks round a site whose radius is 1.
pub fn scaffold(kit: &mut Kit) {
    for turn in (0..8_u8).map(|side| f32::from(side) * TAU / 8.0) {
        kit.at([0.0; 3], [turn, 0.0, 0.0]).block([0.38, -0.5, 0.92], [0.05, 4.0, 0.05], TIMBER);
        kit.block([0.0, 1.3, 0.92], [0.8, 0.12, 0.12], WOOD);
        kit.block([0.0, 2.9, 0.92], [0.8, 0.12, 0.12], WOOD);
    }
}

pub fn bridge(kit: &mut Kit) {
    let edge = map::BRIDGE_WIDTH / 2.0;
    for (span, length) in map::bridge_spans() {
        kit.place = span;
        let planks = (length / 0.9).round();
        for plank in 0..planks as u8 {
            let (x, shade) =
                (length * ((f32::from(plank) + 0.5) / planks - 0.5), f32::from(plank * 7 % 5) * 0.04);
            kit.block([x, -0.3, 0.0], [length / planks - 0.05, 0.3, map::BRIDGE_WIDTH], WOOD.darker(shade));
        }
        for z in [-edge, edge] {
            kit.block([0.0, -0.9, z], [length + 0.1, 1.6, 0.6], STONE);
        }
    }
    kit.upright();
    for (joint, z) in map::BRIDGE.into_iter().flat_map(|joint| [(joint, -edge), (joint, edge)]) {
        kit.tapered([joint.x, -4.0, z], [2.2, 5.5 + joint.y, 2.2], [0.55, 0.55], STONE.darker(0.12));
        kit.tapered([joint.x, 1.5 + joint.y, z], [1.5, 0.6, 1.5], [0.2, 0.2], STONE.lighter(0.15));
    }
}
