//! The course of a game, phase by phase. It rests while the scene is paused.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::base::{self, Base};
use super::missile::{self, ENEMY};
use super::progress::Progress;
use super::{bomber, city, hud, supplies};
use crate::audio::{self, Effect};
use crate::effects;
use crate::palette::{FOE, FRIEND, GOLD, INK, SUPPLY};
use crate::scenery::Scenery;
use crate::screen::Screen;

/// A ruin is rebuilt after every so many waves.
const WAVES_FOR_A_CITY: u32 = 2;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
enum Attack {
    /// Missiles close together, which one good shot can chain.
    Salvo(u32),
    Splitter,
    SmartBomb,
    Bomber,
    Supplies,
}

fn plan(wave: u32, random: &mut Random) -> Vec<Attack> {
    let mut attacks: Vec<_> =
        (0..5 + wave / 3).map(|_| Attack::Salvo(random.range(2..4 + wave / 7))).collect();
    for (attack, count) in
        [(Attack::Splitter, (wave + 1) / 4), (Attack::SmartBomb, wave / 4), (Attack::Bomber, 1 + wave / 7)]
    {
        attacks.extend((0..count).map(|_| attack));
    }
    random.shuffle(&mut attacks[1..]);
    if wave >= 2 {
        attacks.insert(attacks.len() / 2, Attack::Supplies);
    }
    attacks
}

fn advice(wave: u32) -> &'static str {
    match wave {
        1 => "Aim ahead of the missiles, and let them fly into the blast",
        2 => "Shoot the green crate for more rockets",
        3 => "Golden missiles split in three: catch them high",
        4 => "Smart bombs dodge: burst right on top of them",
        5 => "Every link of a chain is worth more than the last",
        _ => "They are getting faster",
    }
}

/// Where a game has got to. It is a behaviour and not a task, since a saved game cannot hold a task.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Waves {
    scenery: NodeId,
    wave: u32,
    phase: Phase,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
enum Phase {
    Begin,
    Plan,
    /// The attacks that are still to come, and the ticks until the next few do.
    Raids(Vec<Attack>, u64),
    Cleared,
    /// The sites that earn a bonus, and how many of them have been paid.
    Bonus(Vec<(NodeId, u32)>, usize),
    /// How many of its steps the sky has changed by.
    NewSky(u32),
    Over,
}

impl Waves {
    pub fn new(scenery: NodeId) -> Self {
        Self { scenery, wave: 1, phase: Phase::Begin }
    }

    /// Does what is due, and gives the next phase with the seconds until it.
    fn step(&mut self, cx: &mut Context, phase: Phase) -> Result<(Phase, f32)> {
        let wave = self.wave;
        Ok(match phase {
            Phase::Begin => begin(cx, wave).map(|()| (Phase::Plan, 1.5))?,
            Phase::Plan => {
                let attacks = plan(wave, cx.random());
                self.step(cx, Phase::Raids(attacks, 0))?
            }
            Phase::Raids(..) if is_lost(cx) => {
                hud::announce(cx, "THE END", "The last city has fallen", FOE, 3.0)?;
                (Phase::Over, 3.0)
            }
            Phase::Raids(attacks, wait @ 1..) => (Phase::Raids(attacks, wait - 1), 0.0),
            Phase::Raids(attacks, _) if attacks.is_empty() => match cx.find_tagged(ENEMY).is_empty() {
                true => (Phase::Cleared, 1.0),
                false => (Phase::Raids(attacks, 0), 0.0),
            },
            Phase::Raids(mut attacks, _) => {
                // Several come at once, so that the player must choose what to shoot first.
                let later = attacks.split_off((2 + wave as usize / 5).min(attacks.len()));
                attacks.into_iter().try_for_each(|attack| launch(cx, attack))?;
                let breather = Delay::Seconds((5.4 - 0.08 * wave as f32).max(3.5));
                (Phase::Raids(later, breather.in_ticks(cx.tick_rate()) - 1), 0.0)
            }
            Phase::Cleared => {
                hud::announce(cx, "WAVE CLEARED", "A bonus for every city and spare rocket", FRIEND, 2.6)?;
                (Phase::Bonus(bonuses(cx), 0), 0.16)
            }
            Phase::Bonus(sites, paid) if paid < sites.len() => {
                pay(cx, sites[paid], paid)?;
                let seconds = if paid + 1 < sites.len() { 0.16 } else { 0.7 };
                (Phase::Bonus(sites, paid + 1), seconds)
            }
            Phase::Bonus(..) => {
                if wave.is_multiple_of(WAVES_FOR_A_CITY) {
                    rebuild_a_city(cx)?;
                }
                self.step(cx, Phase::NewSky(1))?
            }
            // A new sky repaints the whole screen, so it comes in a few small steps rather than at every tick.
            Phase::NewSky(step @ ..=10) => {
                cx.insert(self.scenery, Scenery { hour: (wave - 1) as f32 + step as f32 / 10.0 })?;
                (Phase::NewSky(step + 1), 0.08)
            }
            Phase::NewSky(_) => {
                self.wave += 1;
                self.step(cx, Phase::Begin)?
            }
            Phase::Over => {
                cx.send(Screen::Scores(Some(cx.service::<Progress>()?.so_far)));
                (Phase::Over, f32::INFINITY)
            }
        })
    }
}

impl Behaviour for Waves {
    fn update(&mut self, cx: &mut Context) -> Result {
        let phase = std::mem::replace(&mut self.phase, Phase::Over);
        let (next, seconds) = self.step(cx, phase)?;
        self.phase = next;
        cx.sleep_for(seconds);
        Ok(())
    }
}

fn is_lost(cx: &Context) -> bool {
    city::all(cx, true).is_empty()
}

fn begin(cx: &mut Context, wave: u32) -> Result {
    cx.service_mut::<Progress>()?.so_far.wave = wave;
    base::all(cx).into_iter().try_for_each(|node| base::set_wrecked(cx, node, false))?;
    hud::announce(cx, &format!("WAVE {wave}"), advice(wave), INK, 3.0)?;
    audio::play(cx, Effect::Siren)
}

fn launch(cx: &mut Context, attack: Attack) -> Result {
    let from = missile::entry(cx);
    match attack {
        Attack::Salvo(count) => (0..count).try_for_each(|_| {
            let offset = vec2(cx.random().range(-90.0..90.0), cx.random().range(-60.0..0.0));
            missile::ballistic(cx, from + offset, None)
        }),
        Attack::Splitter => missile::splitter(cx, from),
        Attack::SmartBomb => missile::smart_bomb(cx, from),
        Attack::Bomber => bomber::launch(cx),
        Attack::Supplies => supplies::drop_from(cx, from - vec2(0.0, 20.0)),
    }
}

/// Pays for what is left at a site. Each rings higher than the one before.
fn pay(cx: &mut Context, (node, points): (NodeId, u32), index: usize) -> Result {
    let (at, points) = (cx.position(node)?, cx.service_mut::<Progress>()?.award(points));
    effects::shout(cx, at - vec2(0.0, 66.0), format!("+{points}"), 22.0, GOLD)?;
    audio::play_at(cx, Effect::Chime, at, (index as f32 / 6.0).portable_exp2())
}

fn bonuses(cx: &Context) -> Vec<(NodeId, u32)> {
    let cities = city::all(cx, true).into_iter().map(|node| (node, 100));
    let rockets = cx.iter::<Base>().map(|(node, base)| (node, 10 * base.ammunition));
    cities.chain(rockets).filter(|&(_, points)| points > 0).collect()
}

fn rebuild_a_city(cx: &mut Context) -> Result {
    let Some(&ruin) = city::all(cx, false).first() else { return Ok(()) };
    let above = cx.position(ruin)? - vec2(0.0, 70.0);
    city::set_standing(cx, ruin, true)?;
    effects::sparks(cx, above, 40, SUPPLY)?;
    effects::shout(cx, above, "Rebuilt".into(), 24.0, SUPPLY)?;
    audio::play(cx, Effect::Fanfare)
}
