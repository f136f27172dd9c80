//! `growth-*`: jobs that are apt to cost the square of their size, and idle things that are apt to cost anything.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;
use viewfinder_core::{Compositor, FrameRequest, World};
use viewfinder_input::dispatch;

use crate::row::{Failure, Growth};

type Timed = std::result::Result<Duration, Failure>;

pub const GROWTHS: &[Growth] = &[
    Growth { name: "growth-timers-fire", sizes: [10_000, 100_000], run: timers_fire },
    Growth { name: "growth-unload-timers", sizes: [5000, 50_000], run: |size| unload(size, add_timer) },
    Growth { name: "growth-unload-tasks", sizes: [5000, 50_000], run: |size| unload(size, add_task) },
    Growth { name: "growth-tasks-wake", sizes: [5000, 50_000], run: tasks_wake },
    Growth { name: "growth-add-canvases", sizes: [1600, 16_000], run: add_canvases },
    Growth { name: "growth-reverse-children", sizes: [1000, 10_000], run: reverse_children },
    Growth { name: "growth-dock-drag", sizes: [100, 1000], run: dock_drag },
    Growth { name: "growth-save-kilobytes", sizes: [200, 2000], run: save },
    Growth { name: "growth-refuse-tile-map", sizes: [6000, 16_000], run: refuse_tile_map },
    Growth { name: "growth-idle-cameras", sizes: [0, 10_000], run: |size| beside(size, add_camera) },
    Growth { name: "growth-idle-inactive", sizes: [0, 50_000], run: |size| beside(size, add_inactive) },
    Growth { name: "growth-idle-paused", sizes: [0, 50_000], run: |size| beside(size, add_paused) },
    Growth { name: "growth-idle-windows", sizes: [0, 1000], run: |size| beside(size, add_window) },
    Growth { name: "growth-idle-tasks", sizes: [0, 50_000], run: |size| beside(size, add_task) },
];

/// Adds one thing, given how many came before it.
type Add = fn(&mut Context, usize) -> Result;

#[derive(Clone)]
struct Go;

fn add_timer(cx: &mut Context, _: usize) -> Result {
    cx.after(1.0, |_| Ok(())).map(drop)
}

fn add_task(cx: &mut Context, _: usize) -> Result {
    cx.start_task(|task| async move { task.event::<Go>().await.map(drop) }).map(drop)
}

/// On the screen, and clear of the square that moves along its top.
fn add_camera(cx: &mut Context, index: usize) -> Result {
    let canvas = cx.add_canvas(4.0, 4.0)?;
    cx.set_background(canvas, Color::BLUE)?;
    cx.spawn(Camera::new(canvas)).at((index % 200) as f32 * 6.0, 100.0 + (index / 200) as f32 * 6.0).finish()
}

fn add_inactive(cx: &mut Context, _: usize) -> Result {
    cx.spawn(Tween::rotate_by(1.0, 1.0).forever()).update(|_| Ok(())).active(false).finish()
}

fn add_paused(cx: &mut Context, _: usize) -> Result {
    cx.set_scene_paused(cx.scene(), true)?;
    cx.spawn(Tween::rotate_by(1.0, 1.0).forever()).update(|_| Ok(())).finish()
}

fn window(index: usize) -> FloatingWindow {
    FloatingWindow::new(|_| Ok(())).title(format!("Window {index}"))
}

fn add_window(cx: &mut Context, index: usize) -> Result {
    let (x, y) = ((index % 40) as f32 * 25.0, 100.0 + (index / 40) as f32 * 18.0);
    cx.spawn(window(index)).at(x, y).size(200.0, 120.0).finish()
}

/// A world whose scene has so many things, one tick on.
fn world_of(size: usize, add: Add) -> Result<World> {
    let mut world = World::builder()
        .scene(move |cx: &mut Context| (0..size).try_for_each(|index| add(cx, index)))
        .build()?;
    world.tick();
    world.take_faults().pop().map_or(Ok(world), |fault| Err(Error::other(fault.to_string())))
}

fn time(work: impl FnOnce() -> Result) -> Timed {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

/// The median time of a step, with the frame after it, once the first few have filled the caches.
fn time_frames(world: &mut World, mut step: impl FnMut(&mut World, u8)) -> Timed {
    let (mut compositor, request, mut times) = (Compositor::new(), FrameRequest::of(world), Vec::new());
    for index in 0..25 {
        times.push(time(|| {
            step(world, index);
            compositor.frame(world, request);
            Ok(())
        })?);
    }
    times[4..].sort();
    Ok(times[14])
}

fn checked(is_done: bool, time: Duration) -> Timed {
    if is_done { Ok(time) } else { Err("the job was not done".into()) }
}

/// The time of something that ends all the timers or tasks of a world.
fn time_ending(mut world: World, end: fn(&mut World)) -> Timed {
    let spent = time(|| {
        end(&mut world);
        Ok(())
    })?;
    checked(world.counts().behaviours == 0, spent)
}

fn timers_fire(size: usize) -> Timed {
    time_ending(world_of(size, add_timer)?, |world| world.run_ticks(60))
}

fn unload(size: usize, add: Add) -> Timed {
    time_ending(world_of(size, add)?, World::unload)
}

fn tasks_wake(size: usize) -> Timed {
    time_ending(world_of(size, add_task)?, |world| {
        world.send(Go);
        world.tick();
    })
}

/// Each gets a background and a camera.
fn add_canvases(size: usize) -> Timed {
    let mut world = World::default();
    time(|| (0..size).try_for_each(|index| add_camera(&mut world, index)).map(|()| world.settle()))
}

fn reverse_children(size: usize) -> Timed {
    let mut world = World::default();
    let parent = world.spawn(()).id();
    let mut children: Vec<_> = (0..size).map(|_| world.spawn(()).child_of(parent).id()).collect();
    children.reverse();
    world.settle();
    let spent = time(|| {
        (0..size).try_for_each(|index| world.set_child_index(children[index], index)).map(|()| world.settle())
    })?;
    checked(world.children(parent).eq(children), spent)
}

/// A step of dragging one more window over them by its title bar. They lie as tabs in up to 32 panes.
fn dock_drag(size: usize) -> Timed {
    const PANES: usize = 32;
    let (mut world, mut docked) = (World::default(), Vec::new());
    world.spawn(DockSpace::new());
    for index in 0..size {
        let dock = match index {
            0 => Dock::Center,
            1..PANES => {
                let side = [Arrow::Right, Arrow::Down][index.ilog2() as usize % 2];
                Dock::Beside(docked[index - (1 << index.ilog2())], side, 0.5)
            }
            _ => Dock::With(docked[index % PANES]),
        };
        docked.push(world.spawn(window(index)).try_id()?);
        world.dock_window(docked[index], dock)?;
    }
    let dragged = world.spawn(window(size)).at(400.0, 300.0).size(260.0, 180.0).try_id()?;
    world.settle();
    let grab = vec2(500.0, 312.0);
    dispatch(&mut world, &InputEvent::MouseMoved(grab));
    dispatch(&mut world, &InputEvent::MouseDown(MouseButton::Left));
    let spent = time_frames(&mut world, |world, index| {
        dispatch(world, &InputEvent::MouseMoved(grab + vec2(7.0, 3.0) * f32::from(index)));
    })?;
    checked(world.world_position(dragged)?.x > 500.0, spent)
}

/// How long the frame is held by a save of so many kilobytes over the one before.
fn save(kilobytes: usize) -> Timed {
    #[derive(Serialize, Deserialize)]
    struct Numbers(Vec<u32>);

    impl Save for Numbers {
        const NAME: &str = "numbers";
    }

    // A number takes ten bytes with its comma.
    let mut numbers = Numbers((100_000_000..).take(kilobytes * 100).collect());
    let mut app = Harness::new(|_: &mut Context| Ok(()));
    app.world_mut().save(&numbers)?;
    app.wait(1);
    numbers.0.reverse();
    time(|| Ok(app.world_mut().save(&numbers)?))
}

/// A map with so many cells a side is too large for a scene file.
fn refuse_tile_map(side: usize) -> Timed {
    let (mut world, sheet) = (World::default(), SpriteSheet::new(&Image::new(16, 16, Color::RED)?, 16, 16)?);
    let map = world.spawn(TileMap::new(&sheet, side as u32, side as u32)?).try_id()?;
    let start = Instant::now();
    checked(world.export_scene([map], "map.ron").is_err(), start.elapsed())
}

/// A tick and a frame in which one square moves.
fn beside(size: usize, add: Add) -> Timed {
    let mut world = world_of(size, add)?;
    let square = world.persistently(|cx| {
        cx.spawn(Shape::rect(9.0, 9.0, Color::RED)).update(|cx| cx.translate(cx.node(), Vec2::X)).id()
    });
    let spent = time_frames(&mut world, |world, _| world.tick())?;
    checked(world.position(square)?.x == 25.0, spent)
}

#[test]
fn every_job_is_done_at_a_small_size() {
    for job in GROWTHS {
        // Only a large map is refused.
        let size = if job.name.ends_with("tile-map") { job.sizes[0] } else { 40 };
        (job.run)(size).unwrap_or_else(|cause| panic!("{}: {cause}", job.name));
    }
}
