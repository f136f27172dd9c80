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
        &["--watch-match", file.to_str().unwrap()],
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
