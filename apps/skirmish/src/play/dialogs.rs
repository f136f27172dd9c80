//! The menu, and what the player is told when a match waits, breaks off or ends.

use viewfinder::prelude::*;

use super::control::*;
use super::hud::clock;
use crate::art::palette::TEAM_NAMES;
use crate::rules::{Instruction, Ledger};
use crate::screen::{LastMatch, SAVED_GAME, Screen, go, watch};

const KEYS: [(&str, &str); 10] = [
    ("Arrows, screen edges, middle-drag", "Look about"),
    ("Wheel; Page Up, Page Down", "Zoom; turn"),
    ("Click, drag, double-click", "Select; with Shift, add"),
    ("Right-click", "Order; with Shift, queue"),
    ("A, S, H, G", "Attack, stop, hold, formation"),
    ("Q, W, E, R", "Train or build"),
    ("Ctrl+digit; digit", "Make a group; select it"),
    ("X, I, B", "Army, idle worker, next trainer"),
    ("F, M", "Follow a unit, map in a window"),
    ("Space", "Go to the last attack"),
];

type Choice = (&'static str, Act);

const SAVE: Choice = ("Save", |cx| {
    cx.save_game(SAVED_GAME)?;
    notify(cx, "Saved. Continue, on the title, comes back to it")
});
const LOAD: Choice = ("Load", |cx| {
    let load: Choice = ("Load", |cx| match cx.load_saved_game(SAVED_GAME)? {
        true => Ok(()),
        false => refuse(cx, "No game has been saved"),
    });
    say(cx, "Load the saved game?", UNSAVED.into(), &[CANCEL, load])
});
const RESIGN: Choice = ("Resign", |cx| cx.send_command(&Instruction::Resign));
const ALONE: Choice = ("Play on against the computer", |cx| cx.continue_match_alone());
const REPLAY: Choice = ("Watch the replay", |cx| keep_record(cx).and(watch(cx, cx.match_record()?)));
const LEAVE: Choice = ("Leave", |cx| keep_record(cx).and(go(cx, Screen::Title)));
const ASK_TO_LEAVE: Choice = ("Leave", |cx| {
    let save: Choice =
        ("Save and leave", |cx| cx.save_game(SAVED_GAME).map_err(Error::from).and_then(|()| LEAVE.1(cx)));
    say(cx, "Leave the match?", UNSAVED.into(), &[("Leave without saving", LEAVE.1), CANCEL, save])
});
const CANCEL: Choice = ("Cancel", |_| Ok(()));
const UNSAVED: &str = "What has happened since the last save will be lost.";

/// Asks before the window closes on a match that a person is playing.
pub fn close_requested(cx: &mut Context, request: &CloseRequested) -> Result {
    fn quit(cx: &mut Context) -> Result {
        cx.quit();
        keep_record(cx)
    }
    let is_unfinished =
        cx.match_info().is_some_and(|it| it.tick > 0 && it.status != MatchStatus::Ended(MatchEnd::Finished));
    if !is_unfinished || viewer(cx).is_none() || request.is_reset() {
        return Ok(());
    }
    request.refuse();
    let save: Choice = ("Save and quit", |cx| {
        cx.save_game(SAVED_GAME)?;
        cx.when_settled(quit);
        Ok(())
    });
    say(cx, "Quit the game?", UNSAVED.into(), &[("Quit without saving", quit), CANCEL, save])
}

/// While a dialog is open the view stands still, and so does a match that is played alone.
pub fn pause(cx: &mut Context) -> Result {
    let (is_open, camera) = (cx.find("dialog").is_ok(), cx.find("camera")?);
    if cx.get::<RtsCamera>(camera)?.controlled == is_open {
        cx.get_mut::<RtsCamera>(camera)?.controlled = !is_open;
    }
    // Scrolling at the edges needs a pointer that stays in the window, but not while it is wanted elsewhere.
    let is_confined = !is_open && viewer(cx).is_some() && cx.display("map").is_none();
    cx.set_pointer_confined(is_confined);
    let can_pause = cx.match_info().is_some_and(|it| !it.is_networked && it.player.is_some());
    if can_pause { cx.set_match_speed(if is_open { 0.0 } else { 1.0 }) } else { Ok(()) }
}

fn keep_record(cx: &mut Context) -> Result {
    let record = cx.match_record().ok().filter(|record| me(cx).is_some() && *record.ticks().end() > 0);
    record.map_or(Ok(()), |record| Ok(cx.save(&LastMatch(record.to_bytes()))?))
}

fn close(cx: &mut Context) -> Result {
    cx.find_all("dialog").into_iter().for_each(|dialog| _ = cx.despawn(dialog));
    Ok(())
}

/// The last of the choices is the one that Enter takes.
fn open(cx: &mut Context, title: &str, choices: &[Choice], content: impl FnOnce(&mut Context)) -> Result {
    close(cx)?;
    cx.spawn((Dialog::new(title), Layout::column().width(520.0), Transient)).name("dialog").children(|cx| {
        content(cx);
        cx.spawn(DialogButtons).children(|cx| {
            for (index, &(label, act)) in choices.iter().enumerate() {
                let button = Button::new(label);
                cx.spawn(if index + 1 == choices.len() { button.primary() } else { button }.on_click(act));
            }
        });
    });
    Ok(())
}

fn say(cx: &mut Context, title: &str, text: String, choices: &[Choice]) -> Result {
    open(cx, title, choices, |cx| _ = cx.spawn(Label::new(text)))
}

pub fn open_menu(cx: &mut Context) -> Result {
    let Some(info) = cx.match_info() else { return Ok(()) };
    let resume: Choice = ("Resume", |_| Ok(()));
    let choices = match (&info.status, info.player) {
        (MatchStatus::Playing, Some(_)) => {
            vec![if viewer(cx).is_some() { ASK_TO_LEAVE } else { LEAVE }, RESIGN, LOAD, SAVE, resume]
        }
        (MatchStatus::Playing | MatchStatus::Ended(MatchEnd::Finished), None) => vec![LEAVE, resume],
        _ => return show_status(cx, &info.status),
    };
    open(cx, "Menu", &choices, |cx| {
        cx.spawn(Layout::grid([Track::Auto, Track::Auto]).gaps(24.0, 6.0)).children(|cx| {
            for (keys, meaning) in KEYS {
                cx.spawn(Label::new(keys));
                cx.spawn(Label::new(meaning).muted());
            }
            for (name, group) in [("Music", SoundGroup::MUSIC), ("Effects", SoundGroup::EFFECTS)] {
                cx.spawn(Label::new(name));
                let slider = Slider::new(0.0..=1.0).with_value(cx.volume(group.clone()));
                cx.spawn(slider.on_change(move |cx, &volume| {
                    cx.set_volume(group.clone(), volume);
                    Ok(())
                }));
            }
        });
    })
}

pub fn show_status(cx: &mut Context, status: &MatchStatus) -> Result {
    let Some(info) = cx.match_info() else { return Ok(()) };
    match status {
        MatchStatus::Connecting | MatchStatus::Waiting { .. } => {
            open(cx, &status.to_string(), &[LEAVE], |cx| {
                cx.spawn(ProgressBar::busy());
                for (name, text) in [("Address", info.address), ("Code", info.code)] {
                    let Some(text) = text else { continue };
                    cx.spawn(Label::new(name));
                    cx.spawn(TextField::new(text).read_only());
                }
            })
        }
        MatchStatus::Reconnecting => {
            say(cx, "Reconnecting", "The host does not answer.".into(), &[ASK_TO_LEAVE, SAVE, ALONE])
        }
        MatchStatus::Ended(MatchEnd::Finished) => {
            let winner = cx.shared()?.service::<Ledger>()?.winner.unwrap_or_default();
            let text = format!("{} has won, at {}.", TEAM_NAMES[winner.index()], clock(info.tick));
            match info.player {
                Some(me) => say(cx, if me == winner { "Victory" } else { "Defeat" }, text, &[LEAVE, REPLAY]),
                None => notify(cx, text),
            }
        }
        MatchStatus::Ended(end) if info.tick == 0 => {
            say(cx, "The match could not start", format!("Reason: {end}."), &[LEAVE])
        }
        MatchStatus::Ended(end) => {
            say(cx, "The match broke off", format!("Reason: {end}."), &[ASK_TO_LEAVE, SAVE, ALONE])
        }
        _ if info.is_networked => close(cx),
        _ => Ok(()),
    }
}

pub fn player_joined(cx: &mut Context, _: &PlayerJoined) -> Result {
    if cx.match_info().is_some_and(|it| it.is_networked) { close(cx) } else { Ok(()) }
}

pub fn player_left(cx: &mut Context, left: &PlayerLeft) -> Result {
    if cx.match_info().is_none_or(|it| !it.is_networked || it.player.is_none_or(|me| me == left.player)) {
        return Ok(());
    }
    let text =
        format!("{} has left, or lost the connection. They can join again.", TEAM_NAMES[left.player.index()]);
    say(cx, "A player is gone", text, &[SAVE, ALONE, ("Wait", |_| Ok(()))])
}
