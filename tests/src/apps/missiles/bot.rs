//! A player with a human's faults, who sees only where things are and has only a mouse.

use std::collections::BTreeMap;

use super::*;

const ROCKET_SPEED: f32 = 820.0;

/// Where to aim at a node so that it is in the blast just after the rocket bursts. Watching it takes a tick.
pub fn lead(app: &mut Harness, node: NodeId) -> Option<Vec2> {
    let before = place(app, node);
    let at = app.wait(1).world().world_position(node).ok()?;
    let velocity = (at - before) * 60.0;
    let bases = ["base-left", "base-middle", "base-right"].map(|base| app.position(base));
    let flight =
        |to: Vec2| bases.iter().map(|base| base.distance(to) - 30.0).fold(f32::MAX, f32::min) / ROCKET_SPEED;
    let is_smart = app.world().name(node) == Some("smart-bomb");
    let margin = if is_smart { 0.03 } else { 0.25 };
    Some((0..3).fold(at, |aim, _| at + velocity * (flight(aim) + margin)))
}

pub struct Bot {
    /// The ticks from one shot to the next.
    reaction: u64,
    /// How far a shot may stray, in pixels.
    tremor: f32,
    random: Random,
    /// What has been shot at, and until which tick that shot is trusted.
    covered: BTreeMap<NodeId, u64>,
}

impl Bot {
    pub fn new(reaction: u64, tremor: f32) -> Self {
        Self { reaction, tremor, random: Random::new(5), covered: BTreeMap::new() }
    }

    /// Plays until that wave begins, or the game is over.
    pub fn play(&mut self, app: &mut Harness, until_wave: u32) {
        let limit = u64::from(until_wave) * 90 * 60;
        while count(app, "city") > 0 && !label(app, "wave").starts_with(&format!("Wave {until_wave} ")) {
            assert!(app.world().ticks() < limit, "a wave never ends");
            let pause = if self.shoot(app).is_some() { self.reaction } else { 10 };
            app.wait(pause);
        }
    }

    fn shoot(&mut self, app: &mut Harness) -> Option<()> {
        let now = app.world().ticks();
        self.covered.retain(|_, until| *until > now);
        let names = ["missile", "smart-bomb", "bomber", "supplies"];
        let mut threats: Vec<_> = names.iter().flat_map(|name| app.world().find_all(name)).collect();
        let in_sight = Rect::new(20.0, 70.0, 1240.0, 490.0);
        threats.retain(|&node| !self.covered.contains_key(&node) && in_sight.contains(place(app, node)));
        let lowest = *threats.iter().max_by_key(|&&node| place(app, node).y as u32)?;
        for node in threats {
            if place(app, node).distance(place(app, lowest)) < 70.0 {
                self.covered.insert(node, now + 80);
            }
        }
        let aim = lead(app, lowest)? + self.random.direction() * self.random.unit() * self.tremor;
        app.click_at(aim.clamp(vec2(1.0, 70.0), vec2(1279.0, 600.0)));
        Some(())
    }
}

#[test]
fn a_fair_player_gets_through_the_first_waves_and_the_run_replays() {
    let mut app = game(&[]);
    Bot::new(45, 30.0).play(&mut app, 4);
    assert!(count(&app, "city") >= 5, "{} cities are left", count(&app, "city"));
    assert!(score(&app) > 3000, "the score is {}", score(&app));
    app.assert_replays();
}
