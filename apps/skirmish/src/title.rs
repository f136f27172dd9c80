//! The title: the menu, before a view of the bridge.

use viewfinder::prelude::*;

use crate::art::Art;
use crate::art::palette::GOLD;
use crate::map;
use crate::rules::{Kind, Scenario};
use crate::screen::{LastMatch, SAVED_GAME, Screen, go, watch};

pub fn scene() -> Scene {
    Scene::new("title", |cx| {
        cx.insert(cx.node(), Transient)?;
        backdrop(cx)?;
        let (can_continue, last) =
            (cx.has_saved_game(SAVED_GAME), cx.load_save::<LastMatch>().ok().flatten());
        let layout = Layout::column().width(340.0).padding(28.0).gap(10.0).anchor(Anchor::Left).margin(56.0);
        let tall = || Layout::new().height(40.0);
        cx.spawn((Panel::floating(), layout)).children(|cx| {
            cx.spawn(Label::title("Skirmish").size(52.0).color(GOLD));
            cx.spawn(Label::new("Dig gold, raise an army, and raze the other side's halls.").muted());
            let play = Button::new("Play").primary().on_click(|cx| start(cx, Connection::Alone));
            cx.spawn((play, tall(), AutoFocus)).tooltip("Against the computer");
            if can_continue {
                cx.spawn((
                    Button::new("Continue").on_click(|cx| cx.load_saved_game(SAVED_GAME).map(drop)),
                    tall(),
                ));
            }
            cx.spawn((Button::new("Host a match").on_click(|cx| ask_where(cx, true)), tall()));
            cx.spawn((Button::new("Join a match").on_click(|cx| ask_where(cx, false)), tall()));
            if let Some(LastMatch(bytes)) = last {
                let replay = move |cx: &mut Context| watch(cx, MatchRecord::from_bytes(&bytes)?);
                cx.spawn((Button::new("Watch the last match").on_click(replay), tall()));
            }
            cx.spawn((Button::new("Quit").on_click(quit), tall()));
        });
        Ok(())
    })
}

fn quit(cx: &mut Context) -> Result {
    cx.quit();
    Ok(())
}

fn start(cx: &mut Context, connection: Connection) -> Result {
    go(cx, Screen::Match(Scenario::Duel, connection))
}

fn ask_where(cx: &mut Context, is_host: bool) -> Result {
    let (title, verb, address, hint) = match is_host {
        true => ("Host a match", "Host", "0.0.0.0:7777", "Leave it empty to have one made"),
        false => ("Join a match", "Join", "", "The host sees it while they wait"),
    };
    cx.spawn(Dialog::new(title)).children(|cx| {
        cx.spawn(Label::new("Address"));
        let address = cx.spawn(TextField::new(address).placeholder("192.168.1.5:7777")).id();
        cx.spawn(Label::new("Code"));
        let code = cx.spawn(TextField::default().placeholder(hint)).id();
        let connect = move |cx: &mut Context| {
            let [address, code] =
                [address, code].map(|it| cx.get::<TextField>(it).map(|it| it.text().trim().to_owned()));
            let (address, code) = (address?, code?);
            match is_host {
                true => start(cx, Connection::Host { address, code: Some(code).filter(|it| !it.is_empty()) }),
                false => start(cx, Connection::Join { address, code }),
            }
        };
        cx.spawn(DialogButtons).children(|cx| {
            cx.spawn(Button::new("Cancel"));
            cx.spawn(Button::new(verb).primary().on_click(connect));
        });
    });
    Ok(())
}

fn backdrop(cx: &mut Context) -> Result {
    cx.service::<Art>()?.land.clone().spawn(cx)?;
    cx.spawn(Eye::default()).at_xyz(-17.0, 9.5, 21.0).looking_at(vec3(-4.0, 2.5, 0.0));
    for (index, player) in (0..12_u8).flat_map(|index| [(index, Player(0)), (index, Player(1))]) {
        let (rank, file) = (f32::from(index / 4), f32::from(index % 4));
        let (kind, clip) =
            [(Kind::Knight, "Swing"), (Kind::Knight, "Idle"), (Kind::Archer, "Shoot")][rank as usize];
        let animation = Animation::clip(clip).starting_at(cx.random().range(0.0..1.0));
        let point = map::for_player(player, vec2(-1.0 - 2.6 * rank, 2.2 * file - 3.3));
        let looks = cx.service::<Art>()?.looks(kind, Some(player), animation);
        cx.spawn(looks).at_xyz(point.x, 1.3, point.y).looking_at(vec3(0.0, 1.3, point.y));
    }
    for (kind, x, z) in [(Kind::Tower, 21.0, -11.0), (Kind::Hall, 42.0, -30.0), (Kind::House, 31.0, 8.0)] {
        let looks = cx.service::<Art>()?.looks(kind, Some(Player(1)), Animation::none());
        cx.spawn(looks).at_3d(map::ground(vec2(x, z)));
    }
    Ok(())
}
