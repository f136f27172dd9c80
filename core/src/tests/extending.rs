//! Steps, resources and the registry.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::extend::*;
use crate::internal::schedule::set_step;
use crate::*;

#[derive(Default)]
struct Order(Vec<&'static str>);
resource!(Order, Cache);

fn note(cx: &mut Context, what: &'static str) -> Result {
    cx.resource_mut::<Order>().0.push(what);
    Ok(())
}

#[test]
fn steps_run_in_the_order_of_the_list_and_then_in_the_order_they_were_added() {
    let mut world = World::default();
    for _ in 0..2 {
        add_step_after(&mut world, Step::Collision, |cx| note(cx, "z"));
        add_step_after(&mut world, Step::Collision, |cx| note(cx, "a"));
        set_step(&mut world, Step::Collision, |cx| _ = note(cx, "collision"));
        add_step_after(&mut world, Step::Tasks, |cx| note(cx, "tasks"));
    }
    world.spawn(()).update(|cx| note(cx, "behaviour"));
    world.tick();
    assert_eq!(world.resource_mut::<Order>().0, ["tasks", "behaviour", "collision", "z", "a"]);
    assert!(world.take_faults().is_empty());
}

#[test]
fn every_step_of_the_list_runs_once_in_a_busy_tick() {
    let mut world = World::default();
    for &step in Step::ALL {
        add_step_after(&mut world, step, |cx| note(cx, if is_ticking(cx) { "tick" } else { "settle" }));
    }
    world.settle();
    let stage = world.stage();
    keep_awake(&mut world, stage);
    world.resource_mut::<Order>().0.clear();
    world.tick_stage(stage);
    world.settle();
    let expected = Step::ALL.iter().map(|&step| if step <= Step::Transitions { "tick" } else { "settle" });
    assert_eq!(world.resource_mut::<Order>().0, expected.collect::<Vec<_>>());
}

#[test]
fn a_second_function_for_a_step_is_an_error_and_the_first_stays() {
    let mut world = World::default();
    set_step(&mut world, Step::Layout, |cx| _ = note(cx, "first"));
    set_step(&mut world, Step::Layout, |cx| _ = note(cx, "second"));
    set_step(&mut world, Step::Events, |cx| _ = note(cx, "third"));
    world.settle();
    let faults: Vec<_> = world.take_faults().iter().map(|fault| fault.error.to_string()).collect();
    assert_eq!(faults, ["the step Layout has a function already", "the step Events has a function already"]);
    assert_eq!(world.resource_mut::<Order>().0, ["first"]);
}

#[test]
fn only_state_is_hashed_and_asking_for_a_resource_changes_nothing() {
    #[derive(Default)]
    struct Score(u32);
    resource!(Score, State, |it, _, hasher| hasher.add(it.0));
    #[derive(Default)]
    struct Memo(u32);
    resource!(Memo, Cache, |it, _, hasher| hasher.add(it.0));

    let mut world = World::default();
    let mut hashes = vec![world.state_hash()];
    world.resource_mut::<Score>();
    world.resource_mut::<Memo>().0 = 1;
    assert_eq!(world.state_hash(), hashes[0]);
    world.resource_mut::<Score>().0 = 1;
    hashes.push(world.state_hash());
    world.stage_resource_mut::<Score>().0 = std::mem::take(&mut world.resource_mut::<Score>().0);
    hashes.push(world.state_hash());
    assert_eq!(hashes.iter().collect::<HashSet<_>>().len(), 3);
}

/// Resources and components cannot be kept without a kind. This does the same for the fields that the world has
/// itself: a new one does not compile until it is listed here, and if it is state, `world_hash.rs` and `checkpoint.rs` need it.
#[test]
fn every_field_of_the_world_is_declared_and_the_caches_among_them_are_not_hashed() {
    let mut world = World::default();
    world.spawn((Shape::circle(4.0, Color::RED), Camera::new(CanvasId::default()))).name("dot").tag("round");
    world.settle();
    let hash = world.state_hash();
    #[rustfmt::skip]
    let Context {
        // State.
        tree: _, canvases: _, scenes: _, stages: _, stage_order: _, tick_rate: _, scale_factor: _, in_motion: _,
        explicit_components: _, origins: _, canvas_scales: _,
        // Each of their types has a kind of its own.
        columns: _, resources: _,
        // Caches.
        names, tags, graph, canvas_revision, scale_revision, registry: _, before_removal: _,
        // Caches that are empty whenever the world has settled.
        dead: _, changed: _, resized: _, unsettled: _, scope: _, removing: _, hooked: _, ticking: _, hook_depth: _,
        deferred_error: _,
        // Host links.
        step_times, epoch, faults,
    } = &mut *world;
    (*names, *tags, *graph, *canvas_revision, *scale_revision) = Default::default();
    (*step_times, *epoch, *faults) = Default::default();
    assert_eq!(world.state_hash(), hash);
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Unit {
    health: f32,
    target: NodeId,
    route: Vec<u8>,
    seen: HashSet<u32>,
    stock: HashMap<(u8, u8), u32>,
}

impl Component for Unit {
    fn validate(&self) -> Result {
        if self.health < 0.0 { Err(Error::other("it is dead")) } else { Ok(()) }
    }
}

fn with_unit(unit: Unit) -> (World, NodeId) {
    let mut world = World::default();
    world.register_component::<Unit>("Unit");
    let node = world.spawn(unit).id();
    (world, node)
}

#[test]
fn a_registered_component_is_hashed_by_its_fields_whatever_the_order_of_its_hash_tables() {
    let hash = |unit| with_unit(unit).0.state_hash();
    let full = || Unit {
        seen: (0..99).collect(),
        stock: (0..99).map(|it| ((it, 0), 1)).collect(),
        ..Unit::default()
    };
    assert_eq!(hash(full()), hash(full()));
    let units = [
        Unit::default(),
        full(),
        Unit { health: 1.0, ..Unit::default() },
        Unit { target: with_unit(Unit::default()).1, ..Unit::default() },
        Unit { route: vec![1, 2], ..Unit::default() },
        Unit { route: vec![2, 1], ..Unit::default() },
        Unit { seen: [0].into(), ..Unit::default() },
        Unit { stock: [((0, 0), 1)].into(), ..Unit::default() },
        Unit { stock: [((0, 0), 2)].into(), ..Unit::default() },
    ];
    assert_eq!(units.map(hash).iter().collect::<HashSet<_>>().len(), 9);
}

#[test]
fn fields_are_read_set_and_copied_by_name() -> Result {
    let (mut world, node) = with_unit(Unit::default());
    let other = world.spawn(Sprite::new(&Image::from_rgba(2, 1, [9; 8])?)).id();
    *world.get_mut(node)? = Unit { target: other, health: f32::INFINITY, ..Unit::default() };
    set_component_field(&mut world, node, "Unit", "route", "[4, 5]")?;
    let fields = component_fields(&world, node, "Unit")?;
    assert_eq!((&*fields[2].name, &*fields[2].value), ("route", "[4, 5]"));

    copy_component(&mut world, "Unit", node, other)?;
    copy_component(&mut world, "Sprite", other, node)?;
    assert_eq!(
        world.get::<Unit>(other)?,
        &Unit { target: other, health: f32::INFINITY, route: vec![4, 5], ..Unit::default() }
    );
    assert_eq!(world.get::<Sprite>(node)?.image(), world.get::<Sprite>(other)?.image());

    let mut set = |component, field, value| {
        set_component_field(&mut world, node, component, field, value).unwrap_err().to_string()
    };
    assert_eq!(set("Unit", "health", "-1"), "Unit: it is dead");
    assert_eq!(set("Unit", "helth", "1"), "there is no field `helth` here; did you mean \"health\"?");
    assert!(set("Unti", "health", "1").ends_with("did you mean \"Unit\"?"));
    assert!(set("Unit", "route", "[4,").starts_with("Unit: "));
    assert_eq!(world.get::<Unit>(node)?, world.get::<Unit>(other)?);
    Ok(())
}

#[test]
fn a_component_without_named_fields_has_one_with_no_name() -> Result {
    #[derive(Serialize, Deserialize)]
    struct Gold(u32);
    impl Component for Gold {}

    let mut world = World::default();
    world.register_component::<Gold>("Gold");
    let node = world.spawn(Gold(3)).id();
    assert_eq!(component_fields(&world, node, "Gold")?, [Field { name: String::new(), value: "3".into() }]);
    set_component_field(&mut world, node, "Gold", "", "7")?;
    assert_eq!(world.get::<Gold>(node)?.0, 7);
    Ok(())
}
