//! Shared stages as an app sees them, alone and over a simulated network.

mod records;
mod together;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Order {
    Train(Vec2),
    Walk(SharedId, Vec2),
    Disband(SharedId),
    Note(u32),
    Say(String),
    Nest(Box<Order>),
    Resign,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    owner: Player,
    goal: Vec2,
}
impl Component for Unit {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The notes, with who sent each and its tick.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Book(Vec<(Player, u32, u64)>);
impl Component for Book {}

#[derive(Clone)]
struct Trained;

fn own_unit(cx: &Context, id: SharedId, player: Player) -> Result<NodeId> {
    let node = cx.node_of(id)?;
    if cx.get::<Unit>(node)?.owner == player { Ok(node) } else { Err(Error::other("not yours")) }
}

impl SharedCommand for Order {
    fn apply(self, cx: &mut Context, player: Player) -> Result {
        match self {
            Self::Train(goal) => {
                cx.spawn(Unit { owner: player, goal }).name("unit").size(20.0, 20.0).try_id()?;
                cx.announce(Trained)?;
            }
            Self::Walk(id, goal) => cx.get_mut::<Unit>(own_unit(cx, id, player)?)?.goal = goal,
            Self::Disband(id) => _ = cx.despawn(own_unit(cx, id, player)?),
            Self::Note(number) => {
                let tick = cx.ticks();
                cx.get_mut::<Book>(cx.find("book")?)?.0.push((player, number, tick));
            }
            Self::Say(_) | Self::Nest(_) => {}
            Self::Resign => cx.quit(),
        }
        Ok(())
    }
}

/// Each unit draws from the one random stream, so their order counts.
#[derive(Clone, Serialize, Deserialize)]
struct Marching;

impl Service for Marching {
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.for_each(|cx, node, unit: &mut Unit| {
            let step = (unit.goal - cx.position(node)?).clamp_length_max(2.0) + cx.random().direction();
            cx.translate(node, step)
        })
    }
}

fn field(cx: &mut Context) -> Result {
    cx.register_component::<Unit>("Unit");
    cx.register_component::<Book>("Book");
    cx.register_saved::<Marching, _>("Marching");
    cx.spawn(Book::default()).name("book").try_id()?;
    cx.add_service(Marching)
}

fn stage() -> SharedStage {
    SharedStage::new::<Order>(field).version("1")
}

/// What the local stage has heard.
#[derive(Default)]
pub(super) struct Heard(pub Vec<String>);
impl Service for Heard {}

fn hear<E: 'static>(cx: &mut Context, line: fn(&E) -> String) -> Result {
    cx.listen(cx.node(), move |cx, event: &E| {
        cx.service_mut::<Heard>().map(|heard| heard.0.push(line(event)))
    })?;
    Ok(())
}

fn scene_with(stage: SharedStage, connection: Option<Connection>) -> Scene {
    Scene::from(move |cx: &mut Context| {
        cx.add_service(Heard::default())?;
        hear(cx, |it: &PlayerJoined| format!("{} joined", it.player))?;
        hear(cx, |it: &PlayerLeft| format!("{} left", it.player))?;
        hear(cx, |it: &CommandRefused| it.reason.clone())?;
        hear(cx, |it: &Desync| format!("{:?}: {it}", it.player))?;
        hear(cx, |_: &Trained| "trained".to_owned())?;
        cx.listen(cx.node(), |cx, added: &ProxyAdded| match cx.get_shared::<Unit>(added.proxy) {
            Ok(_) => {
                let disband = Clickable::new()
                    .on_click(|cx, _| cx.send_command(&Order::Disband(cx.shared_id(cx.node())?)));
                cx.insert(added.proxy, (Shape::new(Color::ORANGE), disband))
            }
            Err(_) => Ok(()),
        })?;
        let connection = connection.clone().map_or_else(|| Connection::from_arguments(cx), Ok)?;
        cx.start_match(stage.clone(), connection).map(drop)
    })
}

pub(super) fn scene(stage: SharedStage) -> Scene {
    scene_with(stage, None)
}

pub(super) fn app() -> App {
    App::new("Field").match_flags()
}

pub(super) const CODE: &str = "open sesame";
pub(super) const HOST: &[&str] = &["--host", "127.0.0.1:7777", "--code", CODE];
pub(super) const JOIN: &[&str] = &["--join", "127.0.0.1:7777", "--code", CODE];
const SPECTATE: &[&str] = &["--spectate", "127.0.0.1:7777", "--code", CODE];

pub(super) fn info(app: &Harness) -> MatchInfo {
    app.world().match_info().unwrap()
}

pub(super) fn heard(app: &Harness) -> &[String] {
    &app.world().service::<Heard>().unwrap().0
}

pub(super) fn send(app: &mut Harness, order: Order) {
    app.world_mut().send_command(&order).unwrap();
}

pub(super) fn notes(app: &Harness) -> Vec<(Player, u32, u64)> {
    let shared = app.world().shared().unwrap();
    shared.get::<Book>(shared.find("book").unwrap()).unwrap().0.clone()
}

fn hash(app: &Harness) -> String {
    super::dump(app.world()).unwrap()["hash"].to_string()
}

/// A host and `guests`, who are all playing.
pub(super) fn playing(stage: &SharedStage, guests: usize) -> Peers {
    let mut peers = Peers::new(1);
    peers.add(app(), HOST, scene(stage.clone()));
    for _ in 0..guests {
        let guest = peers.add(app(), JOIN, scene(stage.clone()));
        peers.wait_until(200, |peers| info(&peers[guest]).status != MatchStatus::Connecting);
    }
    peers.wait_until(200, |peers| (0..=guests).all(|peer| info(&peers[peer]).tick > 0));
    peers
}

/// Three places, of which one is still free.
pub(super) fn open_stage() -> SharedStage {
    stage().players(3).starts_with(2)
}

#[track_caller]
fn end_of(peers: &mut Peers, peer: usize) -> MatchEnd {
    peers.wait_until(2400, |peers| matches!(info(&peers[peer]).status, MatchStatus::Ended(_)));
    let MatchStatus::Ended(end) = info(&peers[peer]).status else { unreachable!() };
    end
}

fn random_order(app: &Harness, random: &mut Random) -> Order {
    let units = app.world().find_all("unit");
    let unit = random.choose(&units).map(|&proxy| app.world().shared_id(proxy).unwrap());
    let goal = random.point_in(Rect::new(0.0, 0.0, 600.0, 400.0));
    match (unit, random.range(0..4_u32)) {
        (Some(unit), 0) => Order::Disband(unit),
        (Some(unit), 1 | 2) => Order::Walk(unit, goal),
        _ => Order::Train(goal),
    }
}

#[test]
fn a_command_that_a_host_would_not_take_is_an_error_for_its_sender() {
    #[derive(Serialize, Deserialize)]
    struct Other;
    impl SharedCommand for Other {
        fn apply(self, _: &mut Context, _: Player) -> Result {
            Ok(())
        }
    }
    let mut peers = playing(&stage(), 1);
    let world = peers[1].world_mut();
    let deep = (0..100).fold(Order::Resign, |order, _| Order::Nest(Box::new(order)));
    for order in [Order::Train(Vec2::NAN), Order::Say("x".repeat(70_000)), deep] {
        assert!(world.send_command(&order).is_err());
    }
    assert!(world.send_command(&Other).is_err() && world.send_command_as(Player(0), &Order::Resign).is_err());
    assert_eq!((0..9).filter(|_| world.send_command(&Order::Say("x".repeat(60_000))).is_ok()).count(), 4);
    send(&mut peers[1], Order::Note(1));
    assert_eq!(notes(&peers.wait(120).assert_in_sync()[1]).len(), 1);
}

#[test]
fn flags_that_do_not_go_together_are_a_wrong_call() {
    for arguments in
        [&JOIN[..2], &[HOST, JOIN].concat(), &["--host", "7777"], &["--host", "127.0.0.1:1", "--code", " "]]
    {
        assert!(app().parse(arguments).is_err_and(|error| error.use_stderr()), "{arguments:?}");
    }
}

#[test]
fn proxies_follow_the_tree_and_keep_what_the_app_changed() {
    #[derive(Serialize, Deserialize)]
    struct Bail;
    impl SharedCommand for Bail {
        fn apply(self, cx: &mut Context, _: Player) -> Result {
            cx.despawn(cx.find("tank")?);
            #[cfg(feature = "3d")]
            cx.set_position_3d(cx.find("plane")?, Vec3::Y)?;
            Ok(())
        }
    }
    let convoy = |cx: &mut Context| {
        let tank = cx
            .spawn(())
            .name("tank")
            .at(10.0, 0.0)
            .order(3)
            .update(|cx| cx.translate(cx.node(), Vec2::X))
            .id();
        cx.spawn(OutlivesParent).name("driver").child_of(tank).at(0.0, 5.0);
        cx.spawn(()).name("turret").child_of(tank).visible(false);
        #[cfg(feature = "3d")]
        cx.spawn(Transform3d::at(1.0, 2.0, 3.0)).name("plane");
        Ok(())
    };
    let mut app = Harness::new(move |cx: &mut Context| {
        cx.start_match(SharedStage::new::<Bail>(convoy), Connection::Alone).map(drop)
    });
    let [tank, driver, turret] = ["tank", "driver", "turret"].map(|name| app.find(name));
    app.world_mut().set_visible(driver, false).unwrap();
    assert_eq!((app.wait(5).position("driver"), app.world().order(turret).unwrap()), (vec2(15.0, 5.0), 3));
    assert!(app.world().parent(driver) == Some(tank) && !app.world().is_shown(turret));
    app.world_mut().send_command(&Bail).unwrap();
    assert_eq!(app.wait(1).position("driver"), vec2(15.0, 5.0));
    assert!(!app.world().is_alive(tank) && !app.world().is_alive(turret) && !app.world().is_shown(driver));
    #[cfg(feature = "3d")]
    assert_eq!(app.world().position_3d(app.find("plane")).unwrap(), Vec3::Y);
}
