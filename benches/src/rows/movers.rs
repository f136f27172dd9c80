//! Bodies that walk among solids: here balls among turned boxes.

use glam::{Quat, Vec3, vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rapier3d::control::KinematicCharacterController;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use viewfinder_game3d::collision::{
    BodyId, BodySettings, Character, CollisionError, CollisionWorld, Pose, QueryFilter, Ray, Shape3d,
    penetration, steering,
};

use super::sweeps::{peer_pose, peer_shape, peer_vector};
use crate::{Failure, Row, Scaling, Step, Timer, Times};

pub const ROWS: &[Row] = &[
    Row::new("movers-10k", "rapier3d's character controller", movers).target(45.0),
    Row::new("crowd-10k", "rapier3d's step", crowd).target(6.0),
];

pub const SCALING: Scaling = Scaling { name: "scaling-movers", usual_size: 1000, build: scaled_crowd };

pub const PILE: Scaling = Scaling { name: "scaling-pile", usual_size: 20, build: scaled_pile };

pub const ONE_SPOT: Scaling = Scaling { name: "scaling-one-spot", usual_size: 100, build: one_spot };

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.8;
const RADIUS: f32 = 0.25;
const SPEED: f32 = 3.0;
/// Each ball turns back after this many ticks, so that the crowd stays as it is however long it is timed.
const LEG_TICKS: usize = 120;

pub(super) struct Field {
    solids: Vec<(Shape3d, Pose)>,
    walker: Shape3d,
    starts: Vec<Vec3>,
    headings: Vec<Vec3>,
}

fn turn(random: &mut Pcg64Mcg) -> Quat {
    Quat::from_rotation_y(random.random_range(0.0..std::f32::consts::TAU))
}

impl Field {
    /// Puts walkers on the places that `place` gives, where there is room for `room`.
    pub(super) fn with_walkers(
        solids: Vec<(Shape3d, Pose)>,
        [walker, room]: [Shape3d; 2],
        count: usize,
        random: &mut Pcg64Mcg,
        place: impl Fn(&mut Pcg64Mcg) -> Vec3,
    ) -> Result<Self, CollisionError> {
        let mut field = Self { solids, walker, starts: Vec::new(), headings: Vec::new() };
        let mut taken = field.our_solids()?;
        while field.starts.len() < count {
            let (start, mut is_free) = (place(random), true);
            taken.overlapping(&room.at(start)?, QueryFilter::new(), |_| is_free = false);
            if is_free {
                taken.insert(room.clone(), start, BodySettings::fixed())?;
                field.starts.push(start);
                field.headings.push(turn(random) * Vec3::X * SPEED);
            }
        }
        Ok(field)
    }

    /// 10,000 balls come with 2,000 boxes and 200 m of fenced ground; other numbers keep those densities.
    fn new(balls: usize) -> Result<Self, CollisionError> {
        let (random, side) = (&mut Pcg64Mcg::seed_from_u64(2), 2.0 * (balls as f32).sqrt());
        let place = |random: &mut Pcg64Mcg, y: f32, edge: f32| {
            vec3(random.random_range(-edge..edge), y, random.random_range(-edge..edge))
        };
        let mut solids = vec![(vec3(side, 1.0, side), Pose::from(Vec3::NEG_Y * 0.5))];
        for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            solids
                .push(((side - outward.abs() * (side - 1.0)).with_y(4.0), Pose::from(outward * side / 2.0)));
        }
        for _ in 0..balls / 5 {
            let size = vec3(
                random.random_range(0.5..3.0),
                random.random_range(1.0..2.0),
                random.random_range(0.5..3.0),
            );
            solids.push((size, Pose::new(place(random, size.y / 2.0, side / 2.0), turn(random))));
        }
        let solid = |(size, pose): (Vec3, Pose)| Ok((Shape3d::cuboid(size.x, size.y, size.z)?, pose));
        let solids = solids.into_iter().map(solid).collect::<Result<_, CollisionError>>()?;
        let shapes = [Shape3d::sphere(RADIUS)?, Shape3d::sphere(RADIUS + 0.01)?];
        Self::with_walkers(solids, shapes, balls, random, |random| {
            place(random, RADIUS + 0.02, side / 2.0 - 8.0)
        })
    }

    fn velocity(headings: &[Vec3], ball: usize, tick: usize) -> Vec3 {
        if ((tick + ball) / LEG_TICKS).is_multiple_of(2) { headings[ball] } else { -headings[ball] }
    }

    fn our_solids(&self) -> Result<CollisionWorld, CollisionError> {
        let mut world = CollisionWorld::new();
        for (shape, pose) in &self.solids {
            world.insert(shape.clone(), *pose, BodySettings::fixed())?;
        }
        Ok(world)
    }

    fn peer_solids(&self) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        world.gravity = peer_vector(Vec3::NEG_Y * GRAVITY);
        for (shape, pose) in &self.solids {
            let solid = ColliderBuilder::new(peer_shape(shape));
            world.insert_collider(solid.position(peer_pose(*pose)).friction(0.0), None);
        }
        world
    }
}

/// One side of a row. A tick sets every ball's velocity, moves it, and reads where it has got to.
pub(super) trait Walkers {
    fn tick(&mut self);
    fn positions(&self) -> &[Vec3];
}

pub(super) struct Ours {
    world: CollisionWorld,
    balls: Vec<BodyId>,
    positions: Vec<Vec3>,
    headings: Vec<Vec3>,
    ticks: usize,
}

impl Ours {
    pub(super) fn new(field: &Field, count: usize, meet: bool) -> Result<Self, CollisionError> {
        let mut world = field.our_solids()?;
        world.set_parallel(false);
        // Stairs are off, as they are by default in the peer.
        let settings =
            BodySettings::character(Character::new().step_height(0.0)).layers(2, if meet { 3 } else { 1 });
        let (ball, positions) = (&field.walker, field.starts[..count].to_vec());
        let balls = positions
            .iter()
            .zip(0..)
            .map(|(&at, index)| world.insert(ball.clone(), at, settings.user_data(index)));
        let balls = balls.collect::<Result<_, _>>()?;
        Ok(Self { world, balls, positions, headings: field.headings.clone(), ticks: 0 })
    }
}

impl Walkers for Ours {
    fn tick(&mut self) {
        for (at, &ball) in self.balls.iter().enumerate() {
            self.world.walk(ball, Field::velocity(&self.headings, at, self.ticks)).expect("the ball exists");
        }
        self.world.step(DT).expect("the tick's length is valid");
        self.world.moved().for_each(|body| self.positions[body.user_data() as usize] = body.position());
        self.ticks += 1;
    }

    fn positions(&self) -> &[Vec3] {
        &self.positions
    }
}

/// The balls are not in the peer's world at all, so it has only its queries to pay for.
struct PeerControllers {
    world: PhysicsWorld,
    positions: Vec<Vec3>,
    walker: SharedShape,
    falls: Vec<f32>,
    headings: Vec<Vec3>,
    ticks: usize,
}

impl PeerControllers {
    fn new(field: &Field, count: usize) -> Self {
        let mut world = field.peer_solids();
        world.step();
        let positions = field.starts[..count].to_vec();
        let walker = peer_shape(&field.walker);
        Self { world, positions, walker, falls: vec![0.0; count], headings: field.headings.clone(), ticks: 0 }
    }
}

impl Walkers for PeerControllers {
    fn tick(&mut self) {
        let (controller, ball) = (KinematicCharacterController::default(), &*self.walker);
        let queries = self.world.query_pipeline();
        for (at, (position, fall)) in self.positions.iter_mut().zip(&mut self.falls).enumerate() {
            let wanted = peer_vector(Field::velocity(&self.headings, at, self.ticks).with_y(*fall) * DT);
            let moved =
                controller.move_shape(DT, &queries, ball, &peer_pose((*position).into()), wanted, |_| {});
            *position += Vec3::from_array(moved.translation.to_array());
            // Pressing a grounded ball down would cost the peer a further cast.
            *fall = if moved.grounded { 0.0 } else { *fall - GRAVITY * DT };
        }
        self.ticks += 1;
    }

    fn positions(&self) -> &[Vec3] {
        &self.positions
    }
}

struct PeerBodies {
    world: PhysicsWorld,
    balls: Vec<RigidBodyHandle>,
    positions: Vec<Vec3>,
    headings: Vec<Vec3>,
    ticks: usize,
}

impl PeerBodies {
    fn new(field: &Field) -> Self {
        let mut world = field.peer_solids();
        let insert = |&start: &Vec3| {
            let body = RigidBodyBuilder::dynamic()
                .translation(peer_vector(start))
                .ccd_enabled(true)
                .lock_rotations();
            world.insert(body, ColliderBuilder::ball(RADIUS).friction(0.0)).0
        };
        let balls = field.starts.iter().map(insert).collect();
        Self { world, balls, positions: field.starts.clone(), headings: field.headings.clone(), ticks: 0 }
    }
}

impl Walkers for PeerBodies {
    fn tick(&mut self) {
        for (at, &ball) in self.balls.iter().enumerate() {
            let body = &mut self.world.bodies[ball];
            let velocity = Field::velocity(&self.headings, at, self.ticks).with_y(body.linvel().y);
            body.set_linvel(peer_vector(velocity), true);
        }
        self.world.step();
        for (position, &ball) in self.positions.iter_mut().zip(&self.balls) {
            *position = Vec3::from_array(self.world.bodies[ball].translation().to_array());
        }
        self.ticks += 1;
    }

    fn positions(&self) -> &[Vec3] {
        &self.positions
    }
}

/// Runs some ticks, and returns the way that all the balls went together.
fn travel(walkers: &mut impl Walkers, ticks: usize) -> f32 {
    let one_tick = |_| {
        let before = walkers.positions().to_vec();
        walkers.tick();
        before.iter().zip(walkers.positions()).map(|(from, to)| from.distance(*to)).sum::<f32>()
    };
    (0..ticks).map(one_tick).sum()
}

fn check_outside(field: &Field, side: &str, walkers: &impl Walkers, tolerance: f32) -> Result<(), Failure> {
    let (solids, mut deepest) = (field.our_solids()?, 0.0_f32);
    for &position in walkers.positions() {
        let ball = field.walker.at(position)?;
        if solids.cast_ray(&Ray::new(position, Vec3::NEG_Y)?, QueryFilter::new()).is_none() {
            return Err(format!("a walker of {side} has fallen through the ground").into());
        }
        solids.overlapping(&ball, QueryFilter::new(), |solid| {
            deepest = deepest.max(penetration(&ball, &solid.placed()).map_or(0.0, |contact| contact.depth()));
        });
    }
    if deepest > tolerance {
        Err(format!("a walker of {side} ends {deepest} m inside a solid").into())
    } else {
        Ok(())
    }
}

/// Both sides must end outside every solid and have gone the same way, within 5%.
fn check(field: &Field, ours: &mut Ours, theirs: &mut impl Walkers, ticks: usize) -> Result<String, Failure> {
    let ratio = travel(ours, ticks) / travel(theirs, ticks);
    check_outside(field, "ours", ours, 0.001)?;
    // The peer's contacts are soft, and it may let a ball sink by a tick's way.
    check_outside(field, "the peer's", theirs, SPEED * DT)?;
    let note = format!("ours go {:.1}% of the peer's way", ratio * 100.0);
    if (0.95..=1.05).contains(&ratio) { Ok(note) } else { Err(note.into()) }
}

fn time(
    timer: &mut Timer,
    field: &Field,
    mut ours: Ours,
    mut theirs: impl Walkers,
) -> Result<Times, Failure> {
    let times = Times::new(timer.time("ours", || ours.tick()), timer.time("rapier3d", || theirs.tick()));
    check_outside(field, "ours", &ours, 0.001)?;
    Ok(times)
}

/// Times walkers that do not meet each other beside the peer's character controller.
pub(super) fn compare_controllers(timer: &mut Timer, field: &Field) -> Result<Times, Failure> {
    // A thousand of them show the agreement in a part of the peer's time.
    let note = check(field, &mut Ours::new(field, 1000, false)?, &mut PeerControllers::new(field, 1000), 90)?;
    let count = field.starts.len();
    Ok(time(timer, field, Ours::new(field, count, false)?, PeerControllers::new(field, count))?.note(note))
}

fn movers(timer: &mut Timer) -> Result<Times, Failure> {
    compare_controllers(timer, &Field::new(10_000)?)
}

fn crowd(timer: &mut Timer) -> Result<Times, Failure> {
    let field = Field::new(10_000)?;
    let (mut ours, mut theirs) = (Ours::new(&field, 10_000, true)?, PeerBodies::new(&field));
    let note = check(&field, &mut ours, &mut theirs, 90)?;
    Ok(time(timer, &field, ours, theirs)?.note(note))
}

fn scaled_crowd(balls: usize) -> Result<Step, Failure> {
    let mut ours = Ours::new(&Field::new(balls)?, balls, true)?;
    (0..20).for_each(|_| ours.tick());
    Ok(Box::new(move || ours.tick()))
}

/// Capsule characters that are spawned on one spot. A step is the tick that parts them and the nine after it.
fn one_spot(count: usize) -> Result<Step, Failure> {
    let mut spawned = CollisionWorld::new();
    spawned.set_parallel(false);
    spawned.insert(Shape3d::cuboid(200.0, 0.0, 200.0)?, Vec3::ZERO, BodySettings::fixed())?;
    for _ in 0..count {
        spawned.insert(
            Shape3d::capsule(0.3, 1.8)?,
            Vec3::Y * 0.9,
            BodySettings::character(Character::new()),
        )?;
    }
    let run = move || {
        let mut world = spawned.clone();
        (0..10).for_each(|_| world.step(DT).expect("the tick's length is valid"));
        world
    };
    let (world, mut overlaps) = (run(), 0);
    for body in world.bodies() {
        world.overlapping(&body.placed(), QueryFilter::new().except(body.id()), |_| overlaps += 1);
    }
    if overlaps > 0 {
        return Err(format!("{overlaps} overlaps are left").into());
    }
    Ok(Box::new(move || drop(run())))
}

/// The worst case: boxes that all press toward one circling point, turning as they go.
fn scaled_pile(count: usize) -> Result<Step, Failure> {
    let (mut world, side) = (CollisionWorld::new(), count.isqrt());
    world.set_parallel(false);
    world.insert(Shape3d::cuboid(200.0, 0.0, 200.0)?, Vec3::ZERO, BodySettings::fixed())?;
    let (shape, settings) =
        (Shape3d::cuboid(0.25, 0.5, 0.5)?, BodySettings::moving().level().turn_share(0.1));
    let place =
        |at: usize| (vec3((at % side) as f32, 0.0, (at / side) as f32) - side as f32 / 2.0).with_y(0.25);
    let boxes: Vec<BodyId> =
        (0..count).map(|at| world.insert(shape.clone(), place(at), settings)).collect::<Result<_, _>>()?;
    let mut angle = 0.0;
    let mut tick = move || {
        angle += 0.5 * DT;
        let target = Quat::from_rotation_y(angle) * vec3(2.0, 0.25, 0.0);
        for &id in &boxes {
            let body = world.body(id).expect("the box exists");
            let force = steering::arrive(body.position(), body.velocity(), target, 4.0, f32::INFINITY);
            world.add_force(id, force).expect("the force is finite");
        }
        world.step(DT).expect("the tick's length is valid");
    };
    (0..120).for_each(|_| tick());
    Ok(Box::new(tick))
}
