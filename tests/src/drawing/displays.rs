//! The invariants that concern pixels, with several windows of the system at scales of their own.

use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::*;
use viewfinder_input::Picking;
use viewfinder_render::internal::read_display;
use viewfinder_render::{FrameStats, Pixels};

use super::random_world::{Cast, RandomWorld};
use super::reference::Reference;
use super::{Screen, at, seeds, worst_difference};

fn with_displays(seed: u64, cast: Cast) -> RandomWorld {
    let mut random = RandomWorld::new(seed, cast);
    random.add_displays();
    random
}

fn stir(random: &mut RandomWorld) {
    random.change_display();
    random.stir();
}

fn picture(screen: &mut Screen, name: &str) -> Pixels {
    read_display(&mut screen.renderer, &DisplayId { name: name.into(), is_of_overlay: false }).unwrap()
}

#[test]
fn the_node_picked_at_a_pixel_of_any_display_is_the_one_that_vulkan_drew_there() {
    let (mut screen, mut hits_beside_main) = (Screen::new(), [0; 3]);
    for seed in seeds(10) {
        let mut random = with_displays(seed, Cast::Solid);
        for round in 0..5 {
            screen.draw_at(&mut random.world, 1.0);
            let world = &random.world;
            for (name, canvas) in world.displays() {
                let (pixels, reference) = (picture(&mut screen, name), Reference::of_display(world, canvas));
                for index in (round..pixels.width() * pixels.height()).step_by(47) {
                    let (x, y) = (index % pixels.width(), index / pixels.width());
                    let seen = reference.pixel(x, y);
                    if seen.near_edge {
                        continue;
                    }
                    let point = (vec2(x as f32, y as f32) + 0.5) / world.scale_factor_of(canvas);
                    let hit = world.pick_on(canvas, point);
                    let place = || format!("seed {seed}, round {round}, ({x}, {y}) of {name}");
                    assert_eq!(hit.as_ref().map(|hit| hit.node), seen.node, "{}", place());
                    let color = |node| world.get::<Shape>(node).unwrap().color();
                    let expected = hit.as_ref().map_or(Color::from_srgb(seen.color), |hit| color(hit.node));
                    assert_eq!(Color::from(at(&pixels, x, y)), expected, "{}", place());
                    let hit = hit.filter(|_| name != Display::MAIN);
                    hit.iter().for_each(|hit| hits_beside_main[hit.path.nodes().len().min(2)] += 1);
                }
            }
            (0..4).for_each(|_| stir(&mut random));
        }
    }
    assert!(hits_beside_main.iter().all(|&hits| hits > 100), "hits by depth: {hits_beside_main:?}");
}

#[test]
fn every_display_drawn_from_damage_equals_one_drawn_from_scratch() {
    let (mut kept, mut fresh, mut compared) = (Screen::new(), Screen::new(), 0);
    for seed in seeds(3) {
        let [mut first, mut second] = [0; 2].map(|_| with_displays(seed, Cast::Everything));
        for round in 0..14 {
            if kept.compositor.needs_frame(&first.world) {
                kept.draw_at(&mut first.world, 1.0);
            }
            fresh.compositor.invalidate();
            fresh.draw_at(&mut second.world, 1.0);
            for (name, _) in first.world.displays() {
                let (worst, x, y) = worst_difference(&picture(&mut kept, name), &picture(&mut fresh, name));
                assert!(worst <= 1, "seed {seed}, round {round}: ({x}, {y}) of {name} differs by {worst}");
                compared += usize::from(name != Display::MAIN);
            }
            stir(&mut first);
            stir(&mut second);
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn an_idle_world_with_several_displays_records_no_commands_and_does_not_wake() {
    let mut screen = Screen::new();
    for seed in seeds(4) {
        let mut random = with_displays(seed, Cast::Everything);
        for _ in 0..4 {
            (0..5).for_each(|_| stir(&mut random));
            random.world.run_ticks(2);
            screen.draw_at(&mut random.world, 0.5);
            let submissions = screen.renderer.stats().submissions;

            random.world.run_ticks(1000);
            assert_eq!(random.world.time_until_due(), None);
            assert!(!screen.compositor.needs_frame(&random.world), "seed {seed}");
            assert_eq!(screen.draw_at(&mut random.world, 0.7), FrameStats::default());
            assert_eq!(screen.renderer.stats().submissions, submissions);
        }
    }
}
