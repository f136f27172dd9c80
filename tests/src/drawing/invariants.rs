//! The invariants that concern pixels, over seeded random worlds.

use viewfinder_core::*;
use viewfinder_input::Picking;
use viewfinder_render::{FrameStats, Pixels};
use viewfinder_ui::Text;

use super::random_world::{Cast, RandomWorld};
use super::reference::Reference;
use super::{Screen, at, difference, keep_picture, seeds, worst_difference};

/// Every 23rd pixel, from another one in each round.
fn samples(pixels: &Pixels, round: u32) -> impl Iterator<Item = (u32, u32)> {
    (round % 23..pixels.width() * pixels.height())
        .step_by(23)
        .map(|index| (index % pixels.width(), index / pixels.width()))
}

#[test]
fn the_node_picked_at_a_pixel_is_the_topmost_one_that_vulkan_drew_there() {
    let (mut screen, mut all, mut by_depth) = (Screen::new(), 0, [0; 4]);
    for seed in seeds(24) {
        let mut random = RandomWorld::new(seed, Cast::Solid);
        for round in 0..6 {
            let (pixels, world) = (screen.show(&mut random.world), &random.world);
            let reference = Reference::of(world);
            for (x, y) in samples(&pixels, round) {
                let seen = reference.pixel(x, y);
                all += 1;
                if seen.near_edge {
                    continue;
                }
                let hit = world.pick((vec2(x as f32, y as f32) + 0.5) / world.scale_factor());
                let place = || format!("seed {seed}, round {round}, ({x}, {y})");
                assert_eq!(hit.as_ref().map(|hit| hit.node), seen.node, "{}", place());
                // No two shapes or backgrounds have one colour, so where nothing is hit no shape was drawn.
                let color = |node| world.get::<Shape>(node).unwrap().color();
                let expected = hit.as_ref().map_or(Color::from_srgb(seen.color), |hit| color(hit.node));
                assert_eq!(Color::from(at(&pixels, x, y)), expected, "{}", place());
                hit.iter().for_each(|hit| by_depth[hit.path.nodes().len().min(3)] += 1);
            }
            (0..4).for_each(|_| random.stir());
        }
    }
    assert!(by_depth.iter().all(|&hits| hits > all / 2000), "hits by depth: {by_depth:?} of {all}");
}

#[test]
fn translucent_groups_and_cameras_blend_as_the_reference_says() {
    let (mut screen, mut checked, mut all) = (Screen::new(), 0, 0);
    for seed in seeds(16) {
        let mut random = RandomWorld::new(seed, Cast::Translucent);
        for round in 0..6 {
            let (pixels, reference) = (screen.show(&mut random.world), Reference::of(&random.world));
            for (x, y) in samples(&pixels, round) {
                let seen = reference.pixel(x, y);
                let (found, expected) = (at(&pixels, x, y), Color::from_srgb(seen.color).to_array());
                (checked, all) = (checked + u32::from(!seen.near_edge), all + 1);
                // Every layer and framebuffer on the way rounds to eight bits.
                if !seen.near_edge && difference(found, expected) > 4 {
                    keep_picture("unlike-reference", &pixels);
                    panic!("seed {seed}, round {round}: ({x}, {y}) is {found:?}, not {expected:?}");
                }
            }
            (0..4).for_each(|_| random.stir());
        }
    }
    assert!(checked > all / 2, "only {checked} of {all} pixels were clear of edges");
}

#[test]
fn a_frame_drawn_from_damage_equals_one_drawn_from_scratch() {
    let (partial, all) = compare_with_scratch(30, |random, _| random.stir());
    assert!(partial > all / 3, "only {partial} of {all} frames repainted less than half of the screen");
}

#[test]
fn pixels_that_a_pan_has_kept_equal_those_drawn_from_scratch() {
    compare_with_scratch(14, |random, round| {
        random.pan();
        if round % 2 == 1 {
            random.stir();
        }
    });
}

/// Gives the number of frames that repainted less than half of the screen, and of all frames.
fn compare_with_scratch(rounds: usize, change: fn(&mut RandomWorld, usize)) -> (u32, u32) {
    let (mut kept, mut fresh, mut partial, mut all) = (Screen::new(), Screen::new(), 0, 0);
    for seed in seeds(8) {
        // Twins, so that drawing one from scratch cannot mend what is kept for the other.
        let [mut first, mut second] = [0; 2].map(|_| RandomWorld::new(seed, Cast::Everything));
        for round in 0..rounds {
            let fraction = [1.0, 0.3, 0.7][round % 3];
            if round % 7 == 0 {
                kept.draw_at(&mut first.world, 0.1);
            }
            if kept.compositor.needs_frame(&first.world) {
                kept.draw_at(&mut first.world, fraction);
            }
            fresh.compositor.invalidate();
            fresh.draw_at(&mut second.world, fraction);
            let [from_damage, from_scratch] =
                [&mut kept, &mut fresh].map(|screen| screen.renderer.read_pixels().unwrap());
            // A translucent group, or what a pan has kept, was drawn at another place, where edges can round differently.
            let (worst, x, y) = worst_difference(&from_damage, &from_scratch);
            if worst > 1 || round == 0 {
                keep_picture(&format!("from-damage-{seed}"), &from_damage);
                keep_picture(&format!("from-scratch-{seed}"), &from_scratch);
            }
            assert!(worst <= 1, "seed {seed}, round {round}: ({x}, {y}) differs by {worst}");

            let repainted: f32 =
                kept.compositor.stats().damage.iter().map(|rect| rect.width() * rect.height()).sum();
            (partial, all) =
                (partial + u32::from(repainted < (from_damage.bytes().len() / 8) as f32), all + 1);
            change(&mut first, round);
            change(&mut second, round);
        }
    }
    (partial, all)
}

#[test]
fn an_idle_world_records_no_commands_uploads_nothing_and_does_not_wake() {
    let mut screen = Screen::new();
    for seed in seeds(8) {
        let mut random = RandomWorld::new(seed, Cast::Everything);
        for _ in 0..4 {
            (0..5).for_each(|_| random.stir());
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

#[test]
fn an_unloaded_scene_leaves_no_node_and_no_gpu_allocation_behind() {
    let mut screen = Screen::new();
    let census = |screen: &mut Screen, world: &mut World| {
        world.resize(vec2(240.0, 180.0), 1.0).unwrap();
        screen.compositor.trim();
        screen.draw_at(world, 1.0);
        screen.renderer.trim().unwrap();
        let (gpu, kept) = (screen.renderer.stats(), screen.compositor.stats());
        (
            world.counts(),
            gpu.allocations,
            gpu.allocated_bytes,
            kept.views,
            kept.framebuffer_bytes,
            kept.atlas_bytes,
            kept.images,
        )
    };
    for seed in seeds(6) {
        let mut random = RandomWorld::empty(seed, Cast::Everything);
        let before = census(&mut screen, &mut random.world);

        random.world.add_scene(Scene::new("random", |_| Ok(())));
        random.world.settle();
        let scene = random.world.find_scene("random").unwrap();
        random.populate();
        for _ in 0..15 {
            screen.draw_at(&mut random.world, 1.0);
            random.stir();
        }
        assert!(screen.renderer.stats().allocations > before.1);

        let mut world = random.into_world();
        world.unload_scene(scene);
        world.settle();
        assert_eq!(census(&mut screen, &mut world), before, "seed {seed}");
    }
}

#[test]
fn what_lies_halfway_between_pixels_is_not_torn_by_a_pan() {
    struct Ties;
    impl Component for Ties {
        fn paint(&self, painter: &mut Painter) {
            painter.screen_sized([35.0, 45.0], |it| it.rect(Rect::new(0.0, 0.0, 30.0, 30.0), Color::RED));
            painter.clip(Rect::new(45.0, 85.0, 40.0, 40.0), 0.0, |it| it.rect(it.bounds(), Color::WHITE));
        }
    }
    let (mut kept, mut fresh) = (Screen::new(), Screen::new());
    let [mut first, mut second] = [0; 2].map(|_| {
        let mut world = super::blank(240.0, 180.0, 1.0, Color::BLACK);
        let canvas = world.add_canvas(2000.0, 2000.0).unwrap();
        world.spawn(Ties).on(canvas).size(200.0, 200.0);
        world.spawn(Text::new("Halfway")).on(canvas).at(45.0, 135.0);
        world.spawn(Camera::new(canvas)).size(240.0, 180.0).name("camera");
        world
    });
    for step in (-12..8_i8).rev() {
        for world in [&mut first, &mut second] {
            let top_left = vec2(10.0, 3.0) * f32::from(step);
            let camera = world.find("camera").unwrap();
            world.get_mut::<Camera>(camera).unwrap().framing = Framing::Scrolled { top_left, zoom: 1.1 };
        }
        fresh.compositor.invalidate();
        let (worst, x, y) = worst_difference(&kept.show(&mut first), &fresh.show(&mut second));
        assert!(worst <= 1, "step {step}: ({x}, {y}) differs by {worst}");
    }
}
