//! The rules of the chase game, played on a bare world.

use std::f32::consts::FRAC_PI_4;

use super::support::*;

const PLAYER: u64 = 1;

struct Game {
    world: CollisionWorld,
    player: BodyId,
    chasers: Vec<BodyId>,
    bounces: usize,
}

impl Game {
    fn new(player_at: Vec3, chasers_at: impl IntoIterator<Item = Vec3>) -> Self {
        let mut world = CollisionWorld::new();
        world.fix(block(50.0, 0.0, 50.0), Vec3::ZERO);
        world.fix(block(5.0, 0.5, 5.0), vec3(5.0, 0.25, 0.0));
        world.fix(block(3.0, 1.0, 3.0), vec3(5.0, 0.5, 0.0));
        world.fix(block(3.0, 1.0, 3.0), vec3(-3.5, 0.5, 0.0));
        world.fix(block(5.0, 0.5, 5.0), Pose::new(vec3(-5.0, 1.0, 0.0), Quat::from_rotation_z(-FRAC_PI_4)));
        let character = Character::new().slope_limit(40.0_f32.to_radians()).step_height(0.2).wall_jump();
        let player = world.add(ball(0.125), player_at, BodySettings::character(character).user_data(PLAYER));
        let chaser = BodySettings::moving().level().turn_share(0.1);
        let chasers = chasers_at.into_iter().map(|at| world.add(block(0.25, 0.5, 0.5), at, chaser)).collect();
        Self { world, player, chasers, bounces: 0 }
    }

    fn tick(&mut self) {
        let target = self.world.at(self.player).with_y(0.25);
        for &chaser in &self.chasers {
            let body = self.world.the(chaser);
            let force = steering::arrive(body.position(), body.velocity(), target, 4.0, f32::INFINITY);
            self.world.add_force(chaser, force).unwrap();
        }
        self.world.move_all(DT).unwrap();
        self.world.collide_with(|meeting| {
            if meeting.user_data().contains(&PLAYER) {
                let [first, second] = meeting.velocities();
                let away = (first - second).reflect(meeting.normal()).with_y(0.0).normalize_or(Vec3::X);
                let half = (first - second).length() / 2.0;
                let speed = if half < 1.0 { 2.0 } else { half };
                meeting.leave_with([away * speed, -away * speed]).unwrap();
                self.bounces += 1;
            }
        });
        self.world.turn_all();
    }
}

#[test]
fn player_and_chaser_meet_once_and_leave_at_half_their_relative_speed() {
    let mut game = Game::new(Vec3::Y * 0.125, [vec3(0.0, 0.25, -5.0)]);
    let ticks = (0..120).take_while(|_| (game.tick(), game.bounces == 0).1).count();
    assert!(ticks < 60 && game.bounces == 1);
    let event = game.world.contacts(game.player).find(|event| event.bodies[1] == game.chasers[0]).unwrap();

    let away = event.relative_velocity.reflect(event.normal) / 2.0;
    assert!(away.z > 2.0 && away.y == 0.0);
    assert_near(game.world.the(game.player).velocity(), away, 0.01);
    assert_near(game.world.the(game.chasers[0]).velocity(), -away, 0.01);
    assert_near(game.world.at(game.player), Vec3::Y * 0.125 + away * DT * (1.0 - event.time), MM);
}

#[test]
fn a_second_jump_off_the_wall_climbs_a_block() {
    for (jumps, height) in [(&[0][..], 0.125), (&[0, 20], 1.125)] {
        let Game { mut world, player, .. } = Game::new(vec3(-1.8, 0.125, 0.0), []);
        for tick in 0..90 {
            if jumps.contains(&tick) {
                assert_eq!(world.jump(player, 4.0), Ok(true));
            }
            world.march(player, Vec3::NEG_X, 1);
        }
        assert!((world.at(player).y - height).abs() < MM, "{}", world.at(player));
    }
}

#[test]
fn the_player_slides_down_the_ramp_and_cannot_walk_up_it() {
    let Game { mut world, player, .. } = Game::new(vec3(-6.0, 2.6, 2.0), []);
    world.march(player, Vec3::ZERO, 90);
    assert!((world.at(player).y - 0.125).abs() < MM);
    assert_eq!(world.march(player, Vec3::NEG_X * 5.0, 60), 60);
    assert!((world.at(player).y - 0.125).abs() < MM);
}

#[test]
fn the_camera_arm_shortens_at_a_box_but_not_at_a_chaser() {
    let game = Game::new(Vec3::Y * 0.125, [vec3(1.0, 0.25, 0.0)]);
    let (lens, filter) = (ball(0.1), QueryFilter::new().without_moving());
    let arm = game.world.sweep(&lens.at(Vec3::Y * 0.125).unwrap(), Vec3::X * 5.0, filter).unwrap().unwrap().1;
    assert!((arm.free_share() - 2.4 / 5.0).abs() < 1e-4);
}

#[test]
fn a_pile_of_chasers_stays_level_and_apart_and_follows_as_one_chaser_would() {
    let square = (0..49).map(|at| vec3((at % 7) as f32 - 3.0, 0.25, (at / 7) as f32 + 10.0));
    let mut games = [square.collect(), vec![vec3(0.0, 0.25, 13.0)]].map(|places| {
        // The player walks out of reach, above them.
        let mut game = Game::new(vec3(0.0, 3.125, 13.0), places);
        game.world.fix(block(60.0, 0.1, 60.0), Vec3::Y * 2.95);
        game
    });
    for pace in [0.0, 0.0, 5.0, 5.0, 0.0] {
        let [pile, lone] = games.each_mut().map(|game| {
            for _ in 0..60 {
                game.world.walk(game.player, Vec3::X * pace).unwrap();
                game.tick();
            }
            let places: Vec<Vec3> = game.chasers.iter().map(|&chaser| game.world.at(chaser)).collect();
            let middle = places.iter().sum::<Vec3>() / places.len() as f32;
            assert!(places.iter().all(|place| place.y == 0.25 && place.distance(middle) < 3.0));
            assert!(game.world.deepest_overlap() < MM);
            middle
        });
        assert_near(pile, lone, 0.3);
    }
}

#[test]
fn a_player_in_a_pile_is_bounced_about_and_never_overlapped() {
    let ring =
        (0..49).filter(|&at| at != 24).map(|at| vec3((at % 7) as f32 - 3.0, 0.25, (at / 7) as f32 + 10.0));
    let mut game = Game::new(vec3(0.0, 0.125, 13.0), ring);
    for _ in 0..4 {
        game.bounces = 0;
        for _ in 0..45 {
            game.tick();
            assert!(game.world.deepest_overlap() < MM && game.world.at(game.player).y > 0.125 - MM);
        }
        assert!(game.bounces > 0 && game.world.bodies().all(|body| body.velocity().length() < 30.0));
    }
}
