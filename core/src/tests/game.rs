//! A small game that uses every kind of state and changes at random, for the tests of checkpoints and saved games.

use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Score {
    pub points: u64,
    last: Option<NodeId>,
}

impl Service for Score {}

impl Score {
    /// The order of the calls matters, so that a change in any order shows.
    fn note(cx: &mut Context, what: u64) -> Result {
        let node = cx.node();
        let score = cx.service_mut::<Self>()?;
        (score.points, score.last) = (score.points.wrapping_mul(31).wrapping_add(what), Some(node));
        Ok(())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wind(f32);
resource!(Wind, State);

struct Bell;

/// Its hook gives it three turrets and a listener, and resets a field.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tank {
    pub turrets: Vec<NodeId>,
    pub rings: u64,
}

impl Component for Tank {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let turret =
            |x| cx.spawn(Shape::circle(2.0, Color::RED)).name("turret").at(x, 0.0).child_of(node).id();
        let turrets = [1.0, 2.0, 3.0].map(turret).to_vec();
        *cx.get_mut::<Self>(node)? = Self { turrets, rings: cx.random().range(0..9) };
        let ring = |cx: &mut Context, _: &Bell| {
            let tank = cx.get_mut::<Self>(cx.node())?;
            tank.rings += 1;
            let rings = tank.rings;
            Score::note(cx, rings)
        };
        cx.listen(node, ring).map(drop)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Chaser {
    prey: NodeId,
    speed: f32,
    fade: TweenId,
}

impl Chaser {
    fn hear(&mut self, cx: &mut Context, _: &Bell) -> Result {
        self.speed += 0.25;
        cx.stop_tween(self.fade);
        Score::note(cx, self.speed.to_bits().into())
    }
}

impl Behaviour for Chaser {
    fn start(&mut self, cx: &mut Context) -> Result {
        self.fade = cx.tween(cx.node(), Tween::opacity(0.2, 1.5))?;
        cx.subscribe(Self::hear).map(drop)
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let Ok(goal) = cx.world_position(self.prey) else {
            cx.sleep_for(Delay::Ticks(7));
            return Ok(());
        };
        cx.set_position(cx.node(), cx.position(cx.node())?.move_towards(goal, self.speed))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Door {
    Shut,
    Open(u64),
}

impl State for Door {
    fn enter(&mut self, cx: &mut Context) -> Result {
        cx.spawn(Lifetime::ticks(25)).name("creak").finish()
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        match (self.clone(), cx.ticks_in_state(cx.node())?) {
            (Self::Shut, 9) => {
                let ticks = cx.random().range(1..20);
                cx.push_state(cx.node(), Self::Open(ticks))
            }
            (Self::Open(until), ticks) if ticks >= until => cx.pop_state(cx.node()),
            _ => Ok(()),
        }
    }
}

fn ring(cx: &mut Context) -> Result {
    cx.send(Bell);
    Ok(())
}

fn hear(cx: &mut Context, _: &Bell) -> Result {
    Score::note(cx, 7)
}

fn drift(cx: &mut Context) -> Result {
    let wind = cx.stage_resource_mut::<Wind>().0;
    cx.translate(cx.node(), vec2(wind, 0.5))
}

/// Does one thing at random.
fn stir(cx: &mut Context) -> Result {
    let nodes: Vec<_> = cx.nodes().collect();
    let (some, other) = (cx.random().choose(&nodes).copied(), cx.random().choose(&nodes).copied());
    let (some, other) = (some.unwrap_or_default(), other.unwrap_or_default());
    let at = cx.random().point_in(Rect::new(0.0, 0.0, 99.0, 99.0));
    match cx.random().range(0..17) {
        0 => cx.spawn(Tank::default()).at_point(at).tag("tank").finish(),
        1 => cx.spawn(()).behaviour(Chaser { prey: some, speed: 1.0, fade: TweenId::default() }).finish(),
        2 => cx.spawn(StateMachine::new(Door::Shut)).finish(),
        3 => cx.spawn(Emitter::new(Particles::stream(20.0).lasting(0.5)).despawn_when_done()).finish(),
        4 => cx.spawn(()).listen(hear).update(drift).finish(),
        5 => {
            let sheet = SpriteSheet::new(&Image::new(8, 2, Color::TEAL)?, 2, 2)?;
            cx.spawn((SpriteAnimation::new(&sheet, 0..4, 9.0).once(), TileMap::new(&sheet, 2, 2)?)).finish()
        }
        6 => {
            let canvas = cx.add_canvas(50.0, 50.0)?;
            cx.spawn((Shape::rect(5.0, 5.0, Color::GOLD), StacksByY)).on(canvas);
            cx.spawn(Camera::new(canvas)).size(20.0, 20.0).finish()
        }
        7 => cx.persistently(|cx| cx.spawn(Lifetime::seconds(0.6)).name("guest").finish()),
        8 => {
            cx.stage_resource_mut::<Wind>().0 = at.x;
            cx.after(Delay::Ticks(at.y as u64), ring).map(drop)
        }
        _ if !cx.is_alive(some) => Ok(()),
        9 => {
            let swing = Tween::rotate_by(1.0, 0.2).ping_pong().repeated(2);
            cx.tween(some, Tween::move_by(at, 0.3).then(Tween::call(ring)).then(swing)).map(drop)
        }
        10 => cx.tween(some, Tween::scale(at, 0.4).then_despawn()).map(drop),
        11 => cx.set_parent(some, other, Keep::Local).or(Ok(())),
        12 => cx.set_child_index(some, 0).and(cx.set_layer(other, at.x as i32)),
        13 => cx.set_active(some, !cx.is_self_active(some)),
        14 => cx.set_color(some, Color::BLUE).or(Ok(())),
        15 => {
            let rings: Vec<_> = cx.iter::<Tank>().map(|(_, tank)| tank.rings).collect();
            rings.into_iter().try_for_each(|rings| Score::note(cx, rings))
        }
        _ => {
            cx.despawn(some);
            Ok(())
        }
    }
}

pub fn register(cx: &mut Context) -> Result {
    cx.register_saved::<Score, _>("Score");
    cx.register_saved::<Wind, _>("Wind");
    cx.register_saved::<Tank, _>("Tank");
    cx.register_saved::<Chaser, _>("Chaser");
    cx.register_saved::<Door, _>("Door");
    cx.register_function("ring", ring);
    cx.register_function("drift", drift);
    cx.register_function("stir", stir);
    cx.register_listener("hear", hear);
    cx.register_subscription("Chaser::hear", Chaser::hear);
    Ok(())
}

pub fn scene() -> Scene {
    Scene::new("game", |cx| {
        cx.add_service(Score::default())?;
        cx.every(Delay::Ticks(2), stir).map(drop)
    })
}

pub fn world(seed: u64) -> World {
    World::builder().seed(seed).setup(register).scene(scene()).build().unwrap()
}

/// The hashes after each of the next ticks.
pub fn play(world: &mut World, ticks: usize) -> Vec<TypeHashes> {
    let all = (0..ticks).map(|_| {
        world.tick();
        world.state_hashes()
    });
    all.collect()
}

#[track_caller]
pub fn assert_same(straight: &[TypeHashes], again: &[TypeHashes], seed: u64) {
    for (tick, (straight, again)) in straight.iter().zip(again).enumerate() {
        assert_eq!(straight.first_difference(again), None, "seed {seed}, {tick} ticks on");
    }
}
