//! A small, complete real-time strategy game: dig gold, build, raise an army and raze the other side's halls.
//!
//! | folder or file | shows how to |
//! |---|---|
//! | `rules/`, `map.rs` | write a shared stage, whose commands, saved games and replays then need no more code |
//! | `play/` | show that stage: selection, orders, fog of war, a minimap, panels and a timeline |
//! | `computer.rs` | write a player that sends commands as a person does |
//! | `art/` | make models, clips, shaders and sounds by code |

mod art;
mod computer;
mod map;
mod play;
mod rules;
mod screen;
mod title;

use std::str::FromStr;

use art::Art;
use rules::Scenario;
use screen::Screen;
use viewfinder::prelude::*;

const MOST_UNITS: u32 = 10_000;

/// What `--scenario` names: a scenario that has yet to be told its number of units.
struct ScenarioFlag(fn(u32) -> Scenario);

impl FromStr for ScenarioFlag {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "march" => Ok(Self(Scenario::March)),
            "battle" => Ok(Self(Scenario::Battle)),
            _ => Err("give march or battle"),
        }
    }
}

struct UnitsFlag(u32);

impl FromStr for UnitsFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = text.parse().ok().filter(|&count| count <= MOST_UNITS);
        count.map(Self).ok_or_else(|| format!("give a whole number up to {MOST_UNITS}"))
    }
}

/// The game's window and its flags.
pub fn app() -> App {
    App::new("Skirmish")
        .min_size(900.0, 540.0)
        .option::<ScenarioFlag>(
            "scenario",
            "march|battle",
            "Watch an army cross the bridge, or the computer play itself",
        )
        .option::<UnitsFlag>("units", "N", "How many units the scenario starts with; 12 by default")
        .match_flags()
}

/// The whole game. It starts at the title, unless the flags ask for a match.
pub fn scene() -> Scene {
    Scene::new("skirmish", |cx| {
        cx.set_theme(art::palette::theme())?;
        cx.register_transient::<Art>();
        cx.register_scene(title::scene());
        play::register(cx);
        // A stage that is restarted has these already.
        if cx.service::<Art>().is_err() {
            cx.persistently(|cx| {
                cx.add_service(Art::new()?)?;
                cx.spawn(Transient).listen(navigate).finish()
            })?;
            let tune = Playback::new(&cx.service::<Art>()?.sounds.tune).volume(0.35);
            cx.play_music(tune, 2.0);
        }
        let units = cx.argument("units").map_or(12, |UnitsFlag(count)| count);
        let screen = match (cx.argument("scenario"), Connection::from_arguments(cx)?) {
            (None, Connection::Alone) => Screen::Title,
            (flag, connection) => {
                Screen::Match(flag.map_or(Scenario::Duel, |ScenarioFlag(of)| of(units)), connection)
            }
        };
        navigate(cx, &screen)
    })
}

fn navigate(cx: &mut Context, screen: &Screen) -> Result {
    cx.leave_match();
    cx.set_pointer_confined(false);
    cx.change_scene(match screen.clone() {
        Screen::Title => title::scene(),
        Screen::Match(scenario, connection) => {
            Scene::new("match", move |cx| play::build(cx, scenario, connection.clone()))
        }
    });
    Ok(())
}
