//! The course of a game, written from top to bottom as one task. It rests while the scene is paused.

use viewfinder::prelude::*;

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

#[derive(Clone, Copy)]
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

pub async fn run(task: Task, scenery: NodeId) -> Result {
    for wave in 1.. {
        task.with(|cx| begin(cx, wave)).await?;
        task.seconds(1.5).await;
        let breather = (5.4 - 0.08 * wave as f32).max(3.5);
        let attacks = task.with(|cx| plan(wave, cx.random())).await;
        // Several come at once, so that the player must choose what to shoot first.
        for raid in attacks.chunks(2 + wave as usize / 5) {
            task.with(|cx| raid.iter().try_for_each(|&attack| launch(cx, attack))).await?;
            task.timeout(Delay::Seconds(breather), task.until(|cx| is_lost(cx))).await;
            if task.with(|cx| is_lost(cx)).await {
                break;
            }
        }
        task.until(|cx| is_lost(cx) || cx.find_tagged(ENEMY).is_empty()).await;
        if task.with(|cx| is_lost(cx)).await {
            break;
        }
        task.seconds(1.0).await;
        count_bonus(&task, wave).await?;
        // A new sky repaints the whole screen, so it comes in a few small steps rather than at every tick.
        for step in 1..=10 {
            let hour = (wave - 1) as f32 + step as f32 / 10.0;
            task.with(|cx| cx.insert(scenery, Scenery { hour })).await?;
            task.seconds(0.08).await;
        }
    }
    task.with(|cx| hud::announce(cx, "THE END", "The last city has fallen", FOE, 3.0)).await?;
    task.seconds(3.0).await;
    task.with(|cx| {
        cx.send(Screen::Scores(Some(cx.service::<Progress>()?.so_far)));
        Ok(())
    })
    .await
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

/// Pays for what is left, one site after another.
async fn count_bonus(task: &Task, wave: u32) -> Result {
    task.with(|cx| hud::announce(cx, "WAVE CLEARED", "A bonus for every city and spare rocket", FRIEND, 2.6))
        .await?;
    let sites = task.with(|cx| bonuses(cx)).await;
    for (index, (node, points)) in sites.into_iter().enumerate() {
        task.seconds(0.16).await;
        task.with(|cx| {
            let (at, points) = (cx.position(node)?, cx.service_mut::<Progress>()?.award(points));
            effects::shout(cx, at - vec2(0.0, 66.0), format!("+{points}"), 22.0, GOLD)?;
            audio::play_at(cx, Effect::Chime, at, (index as f32 / 6.0).portable_exp2())
        })
        .await?;
    }
    task.seconds(0.7).await;
    if wave.is_multiple_of(WAVES_FOR_A_CITY) { task.with(rebuild_a_city).await } else { Ok(()) }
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
