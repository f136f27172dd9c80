use super::*;

fn top(world: &World, x: f32, y: f32) -> Option<NodeId> {
    world.pick(vec2(x, y)).map(|hit| hit.node)
}

#[test]
fn a_stretching_camera_maps_points_alike_at_every_scale_factor() {
    for scale in [1.0, 1.25, 2.0] {
        let mut world = World::builder().scale_factor(scale).build().unwrap();
        let canvas = world.add_canvas(600.0, 450.0).unwrap();
        block(&mut world, 0.0, 0.0, 600.0, 450.0).on(canvas);
        let camera = world.spawn(Camera::new(canvas)).size(800.0, 600.0).id();
        world.settle();
        let hit = world.pick(vec2(400.0, 300.0)).unwrap();
        assert_eq!((hit.point, hit.path.nodes().collect()), (vec2(300.0, 225.0), vec![camera]));
        assert_near(hit.path.to_root(&world, vec2(-75.0, 0.0)).unwrap(), vec2(-100.0, 0.0));
    }
}

#[test]
fn boxes_are_half_open() {
    let mut world = World::default();
    let node = block(&mut world, 64.0, 64.0, 64.0, 64.0).id();
    world.settle();
    assert_eq!([top(&world, 64.0, 64.0), top(&world, 127.99, 127.99)], [Some(node); 2]);
    assert_eq!([top(&world, 128.0, 100.0), top(&world, 100.0, 128.0), top(&world, 63.99, 100.0)], [None; 3]);
}

#[test]
fn the_pointer_falls_through_clear_canvases_and_click_through_cameras_but_not_backgrounds() {
    let mut world = World::default();
    let under = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let camera = world.spawn(Camera::new(canvas)).id();
    world.settle();
    assert_eq!(top(&world, 50.0, 50.0), Some(under));
    world.set_background(canvas, Color::WHITE).unwrap();
    world.settle();
    assert_eq!((top(&world, 50.0, 50.0), world.pick_all(vec2(50.0, 50.0))), (None, vec![]));
    world.get_mut::<Camera>(camera).unwrap().interactive = false;
    world.settle();
    assert_eq!(top(&world, 50.0, 50.0), Some(under));
}

#[test]
fn a_camera_with_no_area_or_no_canvas_picks_nothing() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).on(canvas).id();
    let camera = world.spawn(Camera::new(canvas)).size(0.0, 100.0).id();
    world.spawn(Camera::new(canvas).cropped(Rect::ZERO)).size(100.0, 100.0);
    world.settle();
    assert_eq!(top(&world, 0.0, 50.0), None);
    world.set_size(camera, vec2(100.0, 100.0)).unwrap();
    world.settle();
    assert_eq!(top(&world, 0.0, 50.0), Some(node));
    world.remove_canvas(canvas);
    world.settle();
    assert_eq!(top(&world, 0.0, 50.0), None);
}

#[test]
fn each_collider_has_its_own_outline() {
    let wire = Path::polyline([[0.0, 0.0], [100.0, 100.0]]);
    let notched = [[0.0, 0.0], [100.0, 0.0], [50.0, 20.0], [0.0, 100.0]];
    for (collider, inside, outside) in [
        (Collider::rounded(30.0), vec2(12.0, 12.0), vec2(6.0, 6.0)),
        (Collider::circle(), vec2(16.0, 16.0), vec2(13.0, 13.0)),
        (Collider::polygon(notched), vec2(20.0, 50.0), vec2(48.0, 40.0)),
        (Collider::stroke(&wire, 10.0), vec2(53.0, 47.0), vec2(54.0, 46.0)),
        (Collider::matching(&Shape::circle(50.0, Color::RED)), vec2(16.0, 16.0), vec2(13.0, 13.0)),
    ] {
        let mut world = World::default();
        let node = world
            .spawn(collider.clone())
            .size(100.0, 100.0)
            .at(300.0, 300.0)
            .rotated(0.7)
            .scaled(2.0, -1.5)
            .id();
        world.settle();
        let (screen, to_screen) = (world.screen(), world.world_transform(node).unwrap());
        for (point, expected) in [(inside, vec![node]), (outside, vec![])] {
            let point = to_screen.transform_point2(point);
            assert_eq!(Vec::from_iter(top(&world, point.x, point.y)), expected, "{collider:?}");
            assert_eq!(world.pick_area(screen, Area::Circle(point, 0.3)), expected, "{collider:?}");
        }
        assert_eq!(world.pick_area(screen, Rect::new(0.0, 0.0, 1280.0, 720.0)), [node]);
    }
}

#[test]
fn bad_colliders_are_refused() {
    let mut world = World::default();
    assert!(matches!(world.spawn(Collider::rounded(f32::NAN)).try_id(), Err(Error::NonFinite { .. })));
    assert!(matches!(world.spawn(Collider::rounded(-1.0)).try_id(), Err(Error::Invalid { .. })));
    assert!(world.spawn(Collider::polygon([[f32::INFINITY, 0.0]])).try_id().is_err());
}

#[test]
fn an_area_through_a_camera_finds_what_is_seen_there() {
    let mut world = World::default();
    let canvas = world.add_canvas(1000.0, 1000.0).unwrap();
    let seen = block(&mut world, 100.0, 100.0, 20.0, 20.0).on(canvas).id();
    let over = block(&mut world, 110.0, 110.0, 20.0, 20.0).on(canvas).id();
    block(&mut world, 100.0, 100.0, 20.0, 20.0).on(canvas).mask(Mask::channel(3));
    block(&mut world, 600.0, 100.0, 20.0, 20.0).on(canvas);
    let clip = world.spawn(Group::clipped()).on(canvas).size(50.0, 50.0).id();
    block(&mut world, 100.0, 100.0, 20.0, 20.0).child_of(clip);
    let camera = Camera::new(canvas).cropped(Rect::new(0.0, 0.0, 500.0, 500.0)).with_mask(Mask::DEFAULT);
    let camera = world.spawn(camera).size(100.0, 100.0).id();
    world.settle();
    assert_eq!(world.pick_area_through(camera, Rect::new(15.0, 15.0, 900.0, 900.0)), [over, seen]);
    assert_eq!(world.pick_area_through(camera, Area::Circle(vec2(18.0, 21.0), 2.5)), [seen]);
    assert_eq!(world.pick_area(canvas, Area::Circle(Vec2::NAN, 1.0)), []);
}

#[test]
fn flat_mirrored_far_and_huge_nodes_are_picked_where_they_are() {
    let mut world = World::default();
    let huge = block(&mut world, -1e20, -1e20, 3e20, 3e20).id();
    block(&mut world, 0.0, 0.0, 100.0, 100.0).scaled(0.0, 1.0);
    block(&mut world, 1e30, 1e30, 100.0, 100.0);
    block(&mut world, 0.0, 0.0, 1e30, 1e30).scaled(1e30, 1e30);
    let mirrored = block(&mut world, 300.0, 0.0, 100.0, 100.0).scaled(-1.0, 1.0).id();
    let tiny = block(&mut world, 500.0, 500.0, 0.01, 0.01).id();
    world.settle();
    assert_eq!([top(&world, 0.0, 50.0), top(&world, 350.0, 50.0)], [Some(huge); 2]);
    assert_eq!([top(&world, 250.0, 50.0), top(&world, 500.005, 500.005)], [Some(mirrored), Some(tiny)]);
    assert_eq!(top(&world, f32::NAN, 0.0), None);
}

#[test]
fn the_same_one_of_three_equals_stays_on_top_while_others_come_and_go() {
    let (mut world, mut others) = (World::default(), Vec::new());
    others.push(block(&mut world, 200.0, 0.0, 50.0, 50.0).id());
    let three = [0.0, 5.0, 10.0].map(|x| block(&mut world, x, 0.0, 50.0, 50.0).id());
    for frame in 0..100 {
        others.push(block(&mut world, 0.0, 40.0, 50.0, 50.0).id());
        if frame % 3 != 0 {
            world.despawn(others.remove(0));
        }
        world.tick();
        assert_eq!(top(&world, 20.0, 20.0), Some(three[2]));
    }
}

#[test]
fn a_covered_or_large_node_is_located_where_it_is_seen() {
    let mut world = World::default();
    let board = world.add_canvas(100_000.0, 100_000.0).unwrap();
    let large = block(&mut world, 0.0, 0.0, 100_000.0, 100_000.0).on(board).id();
    let unseen = block(&mut world, 0.0, 0.0, 10.0, 10.0).on(board).id();
    world.spawn(Camera::new(board).zoomed(vec2(7000.0, 9000.0), 1.0)).at(100.0, 100.0).size(200.0, 200.0);
    block(&mut world, 0.0, 0.0, 280.0, 720.0);
    world.settle();
    assert_eq!(world.pick(world.locate(large).unwrap()).unwrap().node, large);
    assert_eq!(world.locate(unseen), None);
}

#[test]
fn an_explanation_gives_each_step_and_why_each_loser_lost() {
    let mut world = World::default();
    block(&mut world, 0.0, 0.0, 300.0, 300.0).name("floor");
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    block(&mut world, 10.0, 10.0, 50.0, 50.0).on(canvas).name("winner");
    let clip = world.spawn(Group::clipped()).on(canvas).size(5.0, 5.0).name("list").id();
    block(&mut world, 0.0, 0.0, 50.0, 50.0).child_of(clip);
    world.spawn(Camera::new(canvas)).size(200.0, 200.0).name("window");
    let overlay = world.add_canvas(100.0, 100.0).unwrap();
    block(&mut world, 0.0, 0.0, 50.0, 50.0).on(overlay).name("badge");
    world.spawn(Camera::new(overlay).click_through()).name("hud");
    block(&mut world, 0.0, 0.0, 50.0, 50.0).name("ghost").visible(false);
    world.spawn(Collider::circle()).size(42.0, 42.0).name("ball");
    world.settle();
    let expected = r#"At (40.0, 40.0): "winner"
  "ball": outside its collider; canvas (40.0, 40.0), local (40.0, 40.0)
  "ghost": hidden; canvas (40.0, 40.0), local (40.0, 40.0)
  "hud": click-through; canvas (40.0, 40.0), local (40.0, 40.0)
    "badge": click-through; canvas (40.0, 40.0), local (40.0, 40.0)
  "window": the pointer goes in; canvas (40.0, 40.0), local (40.0, 40.0)
    a Collider in "list": clipped by "list"; canvas (20.0, 20.0), local (20.0, 20.0)
    "winner": HIT; canvas (20.0, 20.0), local (10.0, 10.0)
  "floor": covered by "winner"; canvas (40.0, 40.0), local (40.0, 40.0)"#;
    assert_eq!(world.explain(vec2(40.0, 40.0)).to_string(), expected);
}

/// Every hit on the screen, by testing every node.
fn scan(world: &World, point: Vec2) -> Vec<NodeId> {
    let holds = |node| {
        world.to_local(node, point).is_ok_and(|at| Rect::from_size(world.size(node).unwrap()).contains(at))
    };
    let is_clipped = |node| world.ancestors(node).any(|above| world.has::<Group>(above) && !holds(above));
    let mut hits: Vec<_> =
        world.nodes().filter(|&n| world.is_shown(n) && world.has::<Collider>(n) && holds(n)).collect();
    hits.retain(|&node| !is_clipped(node));
    hits.sort_by(|&a, &b| world.compare_stacking(b, a).unwrap());
    hits
}

#[test]
fn the_index_agrees_with_a_scan_through_any_changes() {
    for seed in 0..12 {
        let (mut world, mut random, mut nodes) = (World::default(), Random::new(seed), Vec::new());
        // A small area makes piles, whose cells take their changes in batches.
        let area = Rect::new(-20.0, -20.0, 1.0, 1.0)
            .union(Rect::from_size(Vec2::splat([60.0, 600.0][seed as usize % 2])));
        let mut hits = 0;
        for round in 0..12 {
            for _ in 0..if round == 0 { 500 } else { random.range(1..150) } {
                let node = random.choose(&nodes).copied().unwrap_or_default();
                let size = Vec2::new(random.range(0.2..1.0), random.range(0.2..1.0))
                    * [3.0, 50.0, 50.0, 400.0][random.range(0..4)];
                _ = match if round == 0 { 0 } else { random.range(0..12) } {
                    0 | 1 => {
                        let at = random.point_in(area);
                        nodes.push(
                            block(&mut world, at.x, at.y, size.x, size.y).order(random.range(0..3)).id(),
                        );
                        Ok(())
                    }
                    2 => world.set_position(node, random.point_in(area)),
                    3 | 4 => world.translate(node, random.direction() * 2.0),
                    5 => world.set_rotation(node, random.range(0.0..6.0)),
                    6 => world.set_size(node, size),
                    7 => world.set_order(node, random.range(0..3)).and(world.raise(node)),
                    8 => world.set_parent(node, random.choose(&nodes).copied(), Keep::World),
                    9 => world.set_visible(node, random.chance(0.6)),
                    10 => world.insert(node, Group::clipped()),
                    _ if random.chance(0.3) => world.remove::<Collider>(node).map(drop),
                    _ => Ok(_ = world.despawn(node)),
                };
            }
            world.settle();
            for point in (0..12).map(|_| random.point_in(area).abs()) {
                let expected = scan(&world, point);
                let found: Vec<_> = world.pick_all(point).iter().map(|hit| hit.node).collect();
                assert_eq!(found, expected, "seed {seed}, round {round}, at {point}");
                assert_eq!(top(&world, point.x, point.y), expected.first().copied());
                assert_eq!(world.explain(point).hit().map(|hit| hit.node), expected.first().copied());
                hits += expected.len();
            }
        }
        assert!(hits > 500);
    }
}

#[test]
fn a_hit_test_of_ones_own_decides_and_a_mouse_move_asks_it_once() {
    #[derive(Default)]
    struct Asked(std::cell::Cell<u32>);
    resource!(Asked, Cache);

    let mut world = World::default();
    world.resource_mut::<Asked>();
    let under = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let left_half = HitTest(|cx, _, point| {
        cx.resource::<Asked>().unwrap().0.update(|count| count + 1);
        point.x < 50.0
    });
    let over = world.spawn(left_half).size(100.0, 100.0).id();
    assert_eq!(world.move_to(60.0, 10.0).hovered(), Some(under));
    world.resource_mut::<Asked>().0.set(0);
    assert_eq!(world.move_to(40.0, 10.0).hovered(), Some(over));
    assert_eq!(world.resource_mut::<Asked>().0.get(), 1);

    world.translate(over, vec2(-20.0, 0.0)).unwrap();
    world.settle();
    assert_eq!(world.hovered(), Some(under));
    world.remove::<HitTest>(over).unwrap();
    world.settle();
    assert_eq!(world.hovered(), Some(over));
}

#[test]
fn the_pointer_hits_the_sprites_of_a_batch_through_a_camera_and_passes_between_them() -> Result {
    let mut world = World::default();
    let canvas = world.add_canvas(400.0, 300.0)?;
    let ground = block(&mut world, 0.0, 0.0, 400.0, 300.0).on(canvas).id();
    let mut batch = SpriteBatch::new(&SpriteSheet::single(&Image::new(10, 10, Color::WHITE)?));
    batch.extend([vec2(-50.0, 0.0), vec2(50.0, 0.0)])?;
    let node = world.spawn((Collider::rect(), batch)).on(canvas).at(100.0, 100.0).id();
    world.spawn(Camera::new(canvas)).size(800.0, 600.0);
    world.settle();
    assert_eq!([100.0, 200.0, 300.0].map(|x| top(&world, x, 200.0)), [node, ground, node].map(Some));
    assert_eq!(world.pick_area(canvas, Rect::new(70.0, 90.0, 70.0, 20.0)), [ground]);
    assert_eq!(world.pick_area(canvas, Area::Circle(vec2(140.0, 100.0), 6.0)), [node, ground]);

    assert_eq!(world.move_to(700.0, 500.0).hovered(), Some(ground));
    world.get_mut::<SpriteBatch>(node)?.move_all([vec2(250.0, 150.0)], |position, new| *position = new);
    world.settle();
    assert_eq!(world.hovered(), Some(node));
    world.remove::<SpriteBatch>(node)?;
    world.settle();
    assert_eq!(world.hovered(), Some(ground));
    Ok(())
}
