//! Jobs cost what their size says, and idle things cost nothing. Work is counted in lookups of ids, never in time.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::world::lookup_counter::lookups_in;

/// `prepare` fills a world for a job of some size, and returns the job. Eight times the size may take twelve times the work.
#[track_caller]
fn assert_linear<J: FnOnce(&mut World)>(prepare: impl Fn(&mut World, usize) -> J) {
    let [small, large] = [250, 2000].map(|size| {
        let mut world = World::default();
        let job = prepare(&mut world, size);
        world.settle();
        let work = lookups_in(|| {
            job(&mut world);
            world.settle();
        });
        assert_no_faults(&mut world);
        work
    });
    assert!(small >= 250 && large <= 12 * small, "{small} lookups, and {large} at eight times the size");
}

/// Asserts that a tick and a frame in which a square moves take the same work beside few idle things and many.
#[track_caller]
fn assert_free_when_idle(add: impl Fn(&mut World, usize)) {
    assert_free_beside(
        |world| {
            world
                .spawn(Shape::rect(9.0, 9.0, Color::RED))
                .update(|cx| {
                    cx.bubble(cx.node(), Ping);
                    cx.translate(cx.node(), Vec2::X)
                })
                .listen(|_, _: &Ping| Ok(()));
        },
        add,
    );
}

#[track_caller]
fn assert_free_beside(busy: impl Fn(&mut World), add: impl Fn(&mut World, usize)) {
    let [few, many] = [200, 800].map(|count| {
        let (mut world, mut compositor) = (World::default(), Compositor::new());
        busy(&mut world);
        add(&mut world, count);
        let mut step = || {
            world.tick();
            assert!(compositor.needs_frame(&world));
            let request = FrameRequest::of(&world);
            assert!(!compositor.frame(&mut world, request).is_empty());
        };
        (0..3).for_each(|_| step());
        let work = lookups_in(step);
        assert_no_faults(&mut world);
        work
    });
    assert_eq!(few, many);
}

fn times<T>(count: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(count).collect()
}

#[derive(Clone)]
struct Go;

fn wait_for_go(cx: &mut Context) -> TaskId {
    cx.start_task(|task| async move { task.event::<Go>().await.map(drop) }).unwrap()
}

fn slide() -> Tween {
    Tween::position(vec2(100.0, 0.0), 1.0)
}

/// Cameras in the lower part of the screen, each with a canvas of its own.
fn add_cameras(world: &mut World, count: usize) {
    for index in 0..count {
        let canvas = world.add_canvas(8.0, 8.0).unwrap();
        world.set_background(canvas, Color::BLUE).unwrap();
        world.spawn(Camera::new(canvas)).at((index % 100) as f32 * 10.0, 400.0 + (index / 100) as f32 * 10.0);
    }
}

#[test]
fn timers_and_tweens_of_one_node_that_end_together_cost_their_number() {
    assert_linear(|world, size| {
        let node = world.spawn(()).id();
        times(size, || (world.after(1.0, |_| Ok(())).unwrap(), world.tween(node, slide()).unwrap()));
        world.run_ticks(59);
        |world: &mut World| {
            world.tick();
            assert_eq!(world.counts().behaviours, 0);
        }
    });
}

#[test]
fn unloading_timers_tasks_and_listeners_costs_their_number() {
    assert_linear(|world, size| {
        world.add_scene(move |cx: &mut Context| {
            times(size, || (cx.after(9.0, |_| Ok(())).unwrap(), wait_for_go(cx)));
            Ok(())
        });
        world.run_ticks(2);
        |world: &mut World| {
            world.unload();
            assert_eq!((world.counts().behaviours, world.counts().listeners), (0, 0));
        }
    });
}

#[test]
fn tasks_that_wait_for_one_event_node_or_task_cost_their_number() {
    assert_linear(|world, size| {
        let (node, first) = (world.spawn(()).id(), wait_for_go(world));
        move |world: &mut World| {
            times(size, || {
                wait_for_go(world);
                let wait = |task: Task| async move {
                    task.timeout(9.0, task.join(first)).await;
                    task.despawned(node).await;
                    Ok(())
                };
                world.start_task(wait).unwrap()
            });
            world.tick();
            world.send(Go);
            world.run_ticks(3);
            assert_eq!(world.counts().behaviours, size);
            world.despawn(node);
            world.tick();
            assert_eq!(world.counts().behaviours, 0);
        }
    });
}

#[test]
fn listeners_services_and_namesakes_come_and_go_at_the_cost_of_their_number() {
    assert_linear(|_, size| {
        move |world: &mut World| {
            let node = world.spawn(()).id();
            let listeners = times(size, || world.listen(node, |_, _: &Ping| Ok(())).unwrap());
            assert!(
                listeners
                    .into_iter()
                    .all(|listener| world.listens_for::<Ping>(node) && world.remove_listener(listener))
            );
            assert!(!world.listens_for::<Ping>(node));
        }
    });
    assert_linear(|_, size| {
        move |world: &mut World| {
            times(size, || world.add_service(Score(0)).unwrap());
            assert_eq!(
                std::iter::repeat_with(|| world.remove_service::<Score>()).take_while(|&it| it).count(),
                size
            );
        }
    });
    assert_linear(|_, size| {
        move |world: &mut World| {
            for node in times(size, || world.spawn(()).name("twin").tag("twins").id()) {
                assert_eq!(world.find("twin").unwrap(), node);
                world.despawn(node);
            }
        }
    });
}

#[test]
fn canvases_and_their_cameras_come_change_and_go_at_the_cost_of_their_number() {
    assert_linear(|_, size| {
        move |world: &mut World| {
            add_cameras(world, size);
            let screen = world.screen();
            for canvas in world.canvases().filter(|&canvas| canvas != screen).collect::<Vec<_>>() {
                world.set_canvas_rect(canvas, Rect::new(0.0, 0.0, 9.0, 9.0)).unwrap();
                assert!(world.remove_canvas(canvas));
            }
        }
    });
}

#[test]
fn unloading_a_scene_or_a_stage_costs_the_same_beside_any_number_of_other_nodes() {
    let [few, many] = [10, 1000].map(|count| {
        let mut world = World::default();
        times(count, || (world.spawn(()).id(), world.add_canvas(1.0, 1.0).unwrap()));
        let host = world.spawn(()).id();
        let before = world.counts();
        world.add_scene(move |cx: &mut Context| {
            cx.add_stage(9.0, 9.0, |cx: &mut Context| cx.spawn(()).finish())?;
            cx.spawn(()).child_of(host).finish()
        });
        world.settle();
        let work = lookups_in(|| world.unload());
        assert_eq!(world.counts(), before);
        work
    });
    assert_eq!(few, many);
}

#[test]
fn reversing_children_costs_their_number() {
    assert_linear(|world, size| {
        let parent = world.spawn(()).id();
        let mut children = times(size, || world.spawn(()).child_of(parent).id());
        children.reverse();
        move |world: &mut World| {
            (0..size).for_each(|index| world.set_child_index(children[index], index).unwrap());
            assert_eq!(world.children(parent).collect::<Vec<_>>(), children);
        }
    });
}

#[test]
fn many_children_that_come_go_and_are_shuffled_keep_the_order_of_a_list() -> Result {
    let (mut world, mut random) = (World::default(), rand_pcg::Pcg32::seed_from_u64(1));
    let (parent, mut expected) = (world.spawn(()).id(), Vec::new());
    for step in 0..9000 {
        let spawns = random.random_bool(if step < 4000 { 0.7 } else { 0.1 });
        let node = match spawns || expected.is_empty() {
            true => world.spawn(()).child_of(parent).id(),
            false => expected.remove(random.random_range(0..expected.len())),
        };
        if step >= 4000 && random.random_bool(0.7) {
            world.despawn(node);
        } else {
            let index = random.random_range(0..expected.len() + 3);
            world.set_child_index(node, index)?;
            expected.insert(index.min(expected.len()), node);
        }
        if step % 500 == 499 {
            world.settle();
            assert_eq!(world.children(parent).collect::<Vec<_>>(), expected);
        }
    }
    Ok(())
}

#[test]
fn still_cameras_cost_nothing_beside_a_square_a_window_or_a_view_that_moves() {
    assert_free_when_idle(add_cameras);
    for pans in [false, true] {
        let busy = |world: &mut World| {
            let board = world.add_canvas(5000.0, 5000.0).unwrap();
            world.set_background(board, Color::WHITE).unwrap();
            let camera = move |x: f32| Camera::new(board).zoomed(vec2(500.0 + x, 500.0), 1.0);
            world.spawn(camera(0.0)).size(20.0, 20.0).update(move |cx| match pans {
                true => cx.insert(cx.node(), camera(cx.ticks() as f32)),
                false => cx.translate(cx.node(), Vec2::X),
            });
        };
        assert_free_beside(busy, add_cameras);
    }
}

#[test]
fn the_tweens_timers_and_behaviours_of_inactive_nodes_and_paused_scenes_cost_nothing() {
    let add_busy_nodes = |cx: &mut Context, count, is_active| {
        for node in times(count, || cx.spawn(slide()).active(is_active).update(|_| Ok(())).id()) {
            cx.as_node(node, |cx| cx.every(Delay::Ticks(1), |_| Ok(()))).unwrap();
        }
    };
    assert_free_when_idle(|world, count| add_busy_nodes(world, count, false));
    assert_free_when_idle(|world, count| {
        world.add_scene(move |cx: &mut Context| {
            add_busy_nodes(cx, count, true);
            cx.set_scene_paused(cx.scene(), true)
        });
    });
}

#[test]
fn waiting_tasks_cost_nothing_even_to_events_that_bubble_past_them() {
    assert_free_when_idle(|world, count| _ = times(count, || wait_for_go(world)));
    let sleep = |task: Task| async move {
        task.seconds(99.0).await;
        Ok(())
    };
    assert_free_when_idle(|world, count| _ = times(count, || world.start_task(sleep).unwrap()));
}

#[test]
fn a_node_that_stops_resting_in_a_tick_is_updated_in_it_unless_its_place_has_gone_by() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let [early, switch, late, steady, last] = ["early", "switch", "late", "steady", "last"].map(|name| {
        let log = log.clone();
        world.spawn(()).active(matches!(name, "switch" | "steady")).update(move |_| log.note(name)).id()
    });
    world.run_ticks(2);
    assert_eq!(log.take(), "switch, steady, switch, steady");
    let activate = move |cx: &mut Context| {
        [last, early, late].into_iter().try_for_each(|node| cx.set_active(node, true))
    };
    world.as_node(switch, |cx| cx.after(Delay::Ticks(1), activate))?;
    world.tick();
    assert_eq!(log.take(), "switch, late, steady, last");
    world.despawn(steady);
    world.tick();
    assert_eq!(log.take(), "early, switch, late, last");
    Ok(())
}

#[test]
fn resuming_a_scene_brings_back_its_behaviours_under_other_scenes_nodes_too() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let (host, notes) = (world.spawn(()).id(), log.clone());
    world.add_scene(move |cx: &mut Context| {
        let (own, guest) = (notes.clone(), notes.clone());
        cx.spawn(()).update(move |_| own.note("own"));
        cx.spawn(()).child_of(host).update(move |_| guest.note("guest"));
        cx.set_scene_paused(cx.scene(), true)
    });
    world.run_ticks(3);
    assert_eq!((log.take().as_str(), world.is_idle()), ("", true));
    let scene = world.scene();
    world.set_scene_paused(scene, false)?;
    world.tick();
    assert_eq!(log.take(), "guest, own");
    Ok(())
}
