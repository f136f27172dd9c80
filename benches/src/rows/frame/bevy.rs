//! The CPU time of whole frames beside Bevy, from the first move until the frame has been submitted.
//!
//! Ours is by the clock on the wall, and Bevy's is what its threads used. Where it has several ways to do a job, the fastest counts.

use serde_json::{Value, json};
use viewfinder::prelude::*;

use super::meshes::pyramid;
use super::offscreen::Offscreen;
use super::sprites::{self, SCREEN, SIDE, Swarm};
use crate::peer::Peer;
use crate::row::{Failure, Times};
use crate::timer::Timer;

const FIRST_STEPS: u32 = 2;
const FRAMES: usize = 15;

const MESHES: usize = 10_000;
const KINDS: u16 = 10;
const EYE: Vec3 = vec3(0.0, 50.0, 60.0);
const SUN: Vec3 = vec3(-1.0, -0.6, 0.3);
const SHADOW_DISTANCE: f32 = 150.0;
const GROUND_SIDE: f32 = 400.0;

fn frames() -> Value {
    json!({ "screen": SCREEN, "first_steps": FIRST_STEPS })
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Times each of Bevy's ways, in turns with us, once `check` has accepted the two pictures.
fn compare(
    mut ours: Offscreen,
    ways: &[(&str, Value)],
    check: fn(&[u8], &[u8]) -> Result<(), Failure>,
) -> Result<Times, Failure> {
    let (picture, mut our_frames, mut times) = (ours.picture_after(FIRST_STEPS)?, Vec::new(), Vec::new());
    for (way, job) in ways {
        let mut peer = Peer::start("bevy")?;
        let theirs: Vec<u8> = peer.ask(job)?;
        if theirs.len() != picture.len() {
            return Err(
                format!("Bevy's picture has {} bytes, and ours {}", theirs.len(), picture.len()).into()
            );
        }
        check(&picture, &theirs).map_err(|cause| format!("with {way}, {cause}"))?;
        let mut their_frames = Vec::new();
        for _ in 0..FRAMES {
            their_frames.push(peer.ask(&1)?);
            our_frames.push(ours.frame()?[0].as_nanos() as f64);
        }
        times.push((way, median(their_frames)));
    }
    let best = times.iter().map(|(_, ns)| *ns).fold(f64::INFINITY, f64::min);
    let each: Vec<_> = times.iter().map(|(way, ns)| format!("{:.1} ms with {way}", ns / 1e6)).collect();
    Ok(Times::new(median(our_frames), best).note(format!("Bevy takes {}", each.join(", "))))
}

pub fn sprites(_: &mut Timer) -> Result<Times, Failure> {
    let texels: Vec<_> = sprites::texels().collect();
    let Swarm { places, velocities } = Swarm::new();
    let job = |is_cut_out: bool| {
        json!({ "Sprites": {
            "frames": frames(), "side": SIDE, "texels": texels, "places": places, "velocities": velocities,
            "is_cut_out": is_cut_out,
        }})
    };
    let ways = [("blending", job(false)), ("cut-outs", job(true))];
    compare(sprites::ours(sprites::spawn_nodes)?, &ways, |ours, theirs| {
        // Edges differ: Bevy blends in linear light, or not at all. Sprites in other places or in another order would
        // leave the pictures about as far apart as ours is from itself a few sprites along.
        let apart = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>();
        let share = apart(ours, theirs) as f64 / apart(ours, &ours[16 * SIDE as usize..]) as f64;
        if share < 0.25 {
            Ok(())
        } else {
            Err(format!("the pictures are {share:.2} as far apart as any").into())
        }
    })
}

/// What a pixel of the meshes' scene shows.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Mesh,
    Ground,
    Shadow,
}

/// The two sides light differently, so shadow is told by how bright the open ground at the top is.
fn classify(picture: &[u8]) -> impl Iterator<Item = Seen> {
    let pixels = picture.as_chunks::<4>().0;
    let open = f32::from(pixels[SCREEN.x as usize / 2][1]);
    pixels.iter().map(move |&[red, green, blue, _]| {
        let (most, least) = (f32::from(red.max(green).max(blue)), f32::from(red.min(green).min(blue)));
        match () {
            () if least < 0.6 * most => Seen::Mesh,
            () if most < 0.9 * open => Seen::Shadow,
            () => Seen::Ground,
        }
    })
}

/// For each side: of the pixels in which it shows `what`, the share in which the other does too.
fn shared(ours: &[u8], theirs: &[u8], what: Seen) -> [f32; 2] {
    let pairs = || classify(ours).zip(classify(theirs));
    let both = pairs().filter(|&pair| pair == (what, what)).count() as f32;
    [ours, theirs].map(|picture| both / classify(picture).filter(|&seen| seen == what).count().max(1) as f32)
}

pub fn meshes(_: &mut Timer) -> Result<Times, Failure> {
    let kind = |kind: u16| (pyramid(3 + kind), Color::hsv(36.0 * f32::from(kind), 1.0, 1.0));
    let kinds: Vec<_> = (0..KINDS).map(kind).collect();
    let homes: Vec<_> =
        (0..MESHES).map(|at| vec3((at % 100) as f32 - 50.0, 0.0, (at / 100) as f32 - 50.0)).collect();
    // Ten in a row, so that every kind moves.
    let moving: Vec<_> = (0..MESHES).filter(|at| at / 10 % 10 == at / 100 % 10).collect();

    let mut world = World::builder().size(SCREEN.x as f32, SCREEN.y as f32).threads(1).build()?;
    world
        .spawn(Eye::default().multisampled(false))
        .at_xyz(EYE.x, EYE.y, EYE.z)
        .looking_at(Vec3::ZERO)
        .finish()?;
    world.spawn(DirectionalLight::new(SUN).shadows(SHADOW_DISTANCE)).finish()?;
    world.spawn(AmbientLight::new(Color::WHITE, 0.1)).finish()?;
    world.spawn((Mesh::plane(GROUND_SIDE, GROUND_SIDE), Material::new(Color::WHITE))).finish()?;
    let mut looks = Vec::new();
    for (corners, color) in &kinds {
        looks.push((Mesh::new(MeshData::new(corners.clone()))?, Material::new(*color)));
    }
    let spawn =
        |(&home, look): (&Vec3, &(Mesh, Material))| world.spawn((look.clone(), Transform3d::from(home))).id();
    let nodes: Vec<_> = homes.iter().zip(looks.iter().cycle()).map(spawn).collect();
    let (bobbing, mut steps) = (moving.iter().map(|&at| (nodes[at], homes[at])).collect::<Vec<_>>(), 0.0);
    let bob = move |world: &mut World| {
        steps += 1.0;
        let height = |home: Vec3| 1.0 + f32::sin(home.x + 0.1 * steps);
        bobbing.iter().try_for_each(|&(node, home)| world.set_position_3d(node, home.with_y(height(home))))
    };

    let kinds: Vec<_> =
        kinds.iter().map(|(corners, color)| (corners, color.to_array()[..3].to_vec())).collect();
    let job = |way: &str| {
        json!({ "Meshes": {
            "frames": frames(), "kinds": kinds, "homes": homes, "moving": moving, "eye": EYE, "sun": SUN,
            "shadow_distance": SHADOW_DISTANCE, "ground_side": GROUND_SIDE,
            "way": way,
        }})
    };
    let ways = [
        ("its defaults", job("Usual")),
        ("no culling on the CPU", job("NoCpuCulling")),
        ("no indirect draws", job("NoIndirectDrawing")),
    ];
    compare(Offscreen::new(world, Box::new(bob))?, &ways, |ours, theirs| {
        let ([a, b], [c, d]) = (shared(ours, theirs, Seen::Mesh), shared(ours, theirs, Seen::Shadow));
        // The shadows are a few texels wide, and each side blurs and biases them in its own way.
        match (a.min(b), c.min(d)) {
            (0.95.., 0.5..) => Ok(()),
            (meshes, shadows) => {
                Err(format!("the meshes agree by {meshes:.2}, and the shadows by {shadows:.2}").into())
            }
        }
    })
}
