//! The matches that releases wrote, in `tests/stored`. Every later release must open them as they are.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/0.2").join(name)
}

fn record(name: &str) -> MatchRecord {
    MatchRecord::from_bytes(&std::fs::read(path(name)).unwrap()).unwrap()
}

#[derive(Serialize, Deserialize)]
struct Push {
    ball: SharedId,
    by: f32,
}

impl SharedCommand for Push {
    fn apply(self, cx: &mut Context, player: Player) -> Result {
        let offset = [Vec2::X, Vec2::Y][player.index()] * self.by;
        cx.translate(cx.node_of(self.ball)?, offset)
    }
}

fn stage() -> SharedStage {
    let field = |cx: &mut Context| {
        let start = cx.match_settings::<Vec2>()?;
        cx.spawn(()).name("ball").at_point(start).finish()
    };
    SharedStage::new::<Push>(field).version("1")
}

fn game(stage: SharedStage) -> impl Fn(&mut Context) -> Result {
    move |cx| {
        let connection = Connection::from_arguments(cx)?;
        cx.start_match(stage.clone(), connection).map(drop)
    }
}

/// It started at (100, 200). The host pushed it by 5, and the guest by 7.
const END: Vec2 = vec2(105.0, 207.0);

#[test]
fn the_record_of_a_match_is_watched() {
    let file = path("whole.vfmatch");
    let mut app = Harness::with_app(
        App::new("Ball").match_flags(),
        &["--watch", file.to_str().unwrap()],
        game(stage()),
    );
    assert_eq!(app.position("ball"), vec2(100.0, 200.0));
    assert_eq!((app.wait(700).position("ball"), record("whole.vfmatch").player_count()), (END, 2));
}

#[test]
fn a_saved_match_is_played_on() {
    let mut app = Harness::new(game(stage().resuming(record("saved.vfmatch"))));
    let ball = app.world().shared_id(app.find("ball")).unwrap();
    app.world_mut().send_command(&Push { ball, by: 1.0 }).unwrap();
    assert_eq!(app.wait(1).position("ball"), END + Vec2::X);
}

#[test]
fn a_guests_recording_plays() {
    let app = Harness::replay(App::new("Ball").match_flags(), path("guest.vfrec"), game(stage()));
    assert_eq!(app.position("ball"), END);
}

/// Writes samples for a new version of the formats, into the folder that `VIEWFINDER_SAMPLES` names.
#[test]
#[ignore = "it makes samples, and checks nothing"]
fn generate() {
    let path = |name| PathBuf::from(std::env::var_os("VIEWFINDER_SAMPLES").unwrap()).join(name);
    let app = App::new("Ball").match_flags();
    for is_short in [true, false] {
        let mut peers = Peers::new(0);
        peers.add(
            app.clone(),
            &["--host", "127.0.0.1:7777", "--code", "secret"],
            game(stage().settings(&vec2(100.0, 200.0))),
        );
        let rec = path("guest.vfrec");
        let mut arguments = vec!["--join", "127.0.0.1:7777", "--code", "secret"];
        if is_short {
            arguments.extend(["--record", rec.to_str().unwrap()]);
        }
        peers.add(app.clone(), &arguments, game(stage()));
        peers.wait(12);
        for (peer, by) in [(0, 5.0), (1, 7.0)] {
            let ball = peers[0].world().shared_id(peers[0].find("ball")).unwrap();
            peers[peer].world_mut().send_command(&Push { ball, by }).unwrap();
        }
        peers.wait(if is_short { 12 } else { 620 });
        if !is_short {
            peers[0].world().match_record().unwrap().write(path("whole.vfmatch")).unwrap();
            peers[0].world().save_match().unwrap().write(path("saved.vfmatch")).unwrap();
        }
    }
}

#[test]
fn manual_page() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Unit {
        owner: Player,
    }
    impl Component for Unit {}

    #[derive(Serialize, Deserialize)]
    enum Order {
        Advance(SharedId),
    }

    impl SharedCommand for Order {
        fn apply(self, cx: &mut Context, player: Player) -> Result {
            let Order::Advance(id) = self;
            let unit = cx.node_of(id)?;
            if cx.get::<Unit>(unit)?.owner != player {
                return Err(Error::other("that unit is not yours"));
            }
            cx.translate(unit, vec2(50.0, 0.0))
        }
    }

    // The shared stage.
    fn field(cx: &mut Context) -> Result {
        cx.register_component::<Unit>("Unit");
        cx.spawn(Unit { owner: Player(1) }).name("scout").at(100.0, 100.0).size(40.0, 40.0).finish()
    }

    // The local stage.
    fn game(cx: &mut Context) -> Result {
        cx.listen(cx.node(), |cx, added: &ProxyAdded| {
            let id = added.id;
            let advance = Clickable::new().on_click(move |cx, _| cx.send_command(&Order::Advance(id)));
            cx.insert(added.proxy, (Shape::new(Color::ORANGE), advance))
        })?;
        let connection = Connection::from_arguments(cx)?;
        cx.start_match(SharedStage::new::<Order>(field).players(2), connection)?;
        Ok(())
    }

    // `app.run(game)` plays it. A test puts two machines on a simulated network.
    let app = App::new("Field").match_flags();
    let mut peers = Peers::new(0);
    let host = peers.add(app.clone(), &["--host", "127.0.0.1:7777", "--code", "secret"], game);
    let guest = peers.add(app, &["--join", "127.0.0.1:7777", "--code", "secret"], game);
    peers.wait(60)[guest].click("scout");
    peers.wait(30).assert_in_sync();
    assert_eq!(peers[host].position("scout"), vec2(150.0, 100.0));
}
