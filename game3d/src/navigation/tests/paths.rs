//! Paths on flat ground.

use glam::{IVec2, ivec2};

use super::support::*;

fn mesh(rows: &[&str]) -> NavMesh {
    NavMesh::new(&NavSurface::grid(grid(rows), 0.0)).unwrap()
}

#[test]
fn a_path_turns_only_at_the_corners_in_its_way() {
    let mesh = mesh(&[".....", ".###.", "...#."]);
    let path = mesh.find_path(vec2(2.5, 2.5), vec2(4.5, 2.5)).unwrap();
    assert_eq!(path.points, [vec2(2.5, 2.5), vec2(1.0, 2.0), vec2(1.0, 1.0), vec2(4.0, 1.0), vec2(4.5, 2.5)]);
    assert!(path.is_complete && (path.cost - path.length()).abs() < 0.01);
    assert_eq!(
        mesh.find_path(vec2(0.0, 0.0), vec2(5.0, 1.0)).unwrap().points,
        [vec2(0.0, 0.0), vec2(5.0, 1.0)]
    );
    assert_eq!(mesh.walk_straight(vec2(2.5, 2.5), vec2(4.5, 2.5)).unwrap(), vec2(3.0, 2.5));
}

#[test]
fn a_goal_that_cannot_be_reached_says_so_and_gives_the_nearest_point() {
    let mesh = mesh(&["..#..", "..#..", "...#."]);
    for (goal, nearest) in [
        (vec2(4.5, 0.2), vec2(3.0, 2.0)),
        (vec2(2.3, 0.5), vec2(2.0, 0.5)),
        (vec2(-90.0, 1.0), vec2(0.0, 1.0)),
    ] {
        let path = mesh.find_path(vec2(0.5, 2.5), goal).unwrap();
        assert!(!path.is_complete && path.end().distance(nearest) < 0.01, "{path:?}");
        assert!(!mesh.is_reachable(vec2(0.5, 2.5), goal).unwrap());
        assert_eq!(mesh.nearest_reachable(vec2(0.5, 2.5), goal).unwrap(), path.end());
    }
    assert!(mesh.nearest_point(vec2(2.8, 0.5)).unwrap().distance(vec2(3.0, 0.5)) < 0.01);
}

#[test]
fn dear_ground_is_gone_round_if_that_is_cheaper_and_crossed_straight_if_not() {
    let path = |swamp: &str| {
        mesh(&[".......", swamp, swamp, swamp, swamp, swamp])
            .find_path(vec2(0.5, 4.5), vec2(6.5, 4.5))
            .unwrap()
    };
    assert_eq!(path("..999..").points[1..3], [vec2(2.0, 1.0), vec2(5.0, 1.0)]);
    let across = path("...2...");
    assert!(across.points.len() == 2 && (across.cost - 7.0).abs() < 0.01, "{across:?}");
}

#[test]
fn a_road_is_worth_a_detour_and_agents_keep_to_it() {
    let mut world = rooms(&[Rect::new(0.0, 0.0, 40.0, 20.0)]);
    world.spawn(NavArea::cost(0.25)).at(0.0, 2.0).size(40.0, 2.0);
    let path = world.find_path(vec2(2.0, 8.0), vec2(38.0, 8.0)).unwrap();
    // By Snell's law, the best there is costs 9 + 8 √(1 − 1/16).
    assert!((16.7..17.1).contains(&path.cost), "{path:?}");
    let (unit, mut on_road) = (agent(&mut world, 2.0, 8.0), 0);
    world.go_to(unit, vec2(38.0, 8.0)).unwrap();
    run_to_rest(&mut world, 15, |world| on_road += u32::from(world.position(unit).unwrap().y < 4.1));
    assert!(on_road > 6 * TICK_RATE, "{on_road}");
}

#[test]
fn an_agent_fits_any_gap_of_a_grid_that_is_wider_than_it_and_keeps_its_radius_from_walls() {
    for (radius, fits) in [(0.1, true), (0.3, true), (0.44, true), (0.48, true), (0.52, false)] {
        let mesh = NavMesh::new(&NavSurface::grid(grid(&["..#..", ".....", "..#.."]), radius)).unwrap();
        let path = mesh.find_path(vec2(1.0, 0.6), vec2(4.0, 0.6)).unwrap();
        assert_eq!(path.is_complete, fits, "{radius}");
        for corner in mesh.polygons().flat_map(|(corners, _)| corners) {
            assert!(corner.xz().distance(corner.xz().clamp(vec2(2.0, 0.0), vec2(3.0, 1.0))) >= radius - 1e-3);
        }
    }
}

#[test]
fn polygons_that_touch_or_overlap_are_one_ground_whichever_way_they_wind() {
    let l_shape =
        [(0.0, 0.0), (10.0, 0.0), (10.0, 2.0), (2.0, 2.0), (2.0, 10.0), (0.0, 10.0)].map(Vec2::from);
    let slanted = [(10.0, 0.0), (10.0, 2.0), (20.0, 12.0), (21.0, 9.0)].map(Vec2::from);
    let mesh = NavMesh::new(&NavSurface::polygons([l_shape.to_vec(), slanted.to_vec()], 0.4)).unwrap();
    let path = mesh.find_path(vec2(1.0, 9.0), vec2(19.0, 9.5)).unwrap();
    assert!(path.is_complete && (26.0..29.0).contains(&path.length()), "{path:?}");
    assert!(
        !mesh.is_walkable(vec2(5.0, 5.0))
            && !mesh.is_walkable(vec2(0.2, 5.0))
            && mesh.is_walkable(vec2(0.5, 5.0))
    );
    assert!(mesh.polygon_count() < 20, "{mesh:?}");
}

/// The shortest paths of a grid by brute force. Points are in half squares.
struct Oracle<'a>(&'a NavGrid);

impl Oracle<'_> {
    fn is_free(&self, x: i32, y: i32) -> bool {
        self.0.cost(x as u32, y as u32).is_some()
    }

    fn around(&self, x: i32, y: i32) -> [bool; 4] {
        [(-1, -1), (0, -1), (0, 0), (-1, 0)].map(|(dx, dy)| self.is_free(x + dx, y + dy))
    }

    fn sees(&self, from: IVec2, to: IVec2) -> bool {
        let along = to - from;
        // At an even step the line may cross from one square to the next, and at an odd one it does not.
        let steps = 2 * along.x.abs().max(1) * along.y.abs().max(1);
        (1..steps).all(|step| {
            let (point, square) = (from * steps + along * step, 2 * steps);
            let [a, b, c, d] = self.around(point.x / square, point.y / square);
            match (point.x % square == 0, point.y % square == 0) {
                (true, true) => !(a == c && b == d && a != b),
                (true, false) => c || d,
                (false, true) => c || b,
                (false, false) => c,
            }
        })
    }

    /// From the first point to each.
    fn lengths(&self, points: &[IVec2]) -> Vec<f32> {
        let (mut lengths, mut open) =
            (vec![f32::INFINITY; points.len()], (0..points.len()).collect::<Vec<_>>());
        lengths[0] = 0.0;
        while let Some(at) = (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]])) {
            let from = open.swap_remove(at);
            for &to in &open {
                let length = lengths[from] + (points[to] - points[from]).as_vec2().length() / 2.0;
                if length < lengths[to] && self.sees(points[from], points[to]) {
                    lengths[to] = length;
                }
            }
        }
        lengths
    }
}

#[test]
fn paths_on_random_grids_are_the_shortest_there_are() {
    for seed in 0..super::seeds(40) {
        let mut random = Random::new(seed);
        let walls = random.range(0.05..0.4);
        // Across the corner of four tiles.
        let grid = NavGrid::from_fn(71, 71, 1.0, |x, y| x > 56 && y > 56 && !random.chance(walls)).unwrap();
        let (mesh, oracle) = (NavMesh::new(&NavSurface::grid(grid.clone(), 0.0)).unwrap(), Oracle(&grid));
        let squares = || (57..71).flat_map(|x| (57..71).map(move |y| ivec2(x, y)));
        let mut points: Vec<_> =
            squares().filter(|at| oracle.is_free(at.x, at.y)).map(|at| at * 2 + 1).collect();
        random.shuffle(&mut points);
        points.truncate(20);
        let is_corner = |at: &IVec2| oracle.around(at.x, at.y).into_iter().filter(|&free| free).count() == 3;
        points.extend(squares().filter(is_corner).map(|at| at * 2));
        for (goal, shortest) in points[..20].iter().zip(oracle.lengths(&points)) {
            let path = mesh.find_path(points[0].as_vec2() / 2.0, goal.as_vec2() / 2.0).unwrap();
            assert_eq!(path.is_complete, shortest.is_finite(), "seed {seed}: {path:?}");
            if path.is_complete {
                assert!((path.length() - shortest).abs() < 2e-3, "seed {seed}: {shortest} {path:?}");
                let halves = |point: Vec2| (point * 2.0).as_ivec2();
                assert!(path.points.windows(2).all(|ends| oracle.sees(halves(ends[0]), halves(ends[1]))));
            }
        }
    }
}

#[test]
fn random_costs_never_shut_a_way_nor_make_a_path_dearer_than_steps_between_squares() {
    for seed in 0..super::seeds(20) {
        let mut random = Random::new(seed);
        let mut grid = NavGrid::from_fn(16, 16, 1.0, |x, y| x + y == 0 || !random.chance(0.2)).unwrap();
        for _ in 0..12 {
            let (corner, cost) = ((random.range(0..13), random.range(0..13)), random.range(1..5) as f32);
            for (x, y) in (0..16).map(|at| (corner.0 + at % 4, corner.1 + at / 4)) {
                grid.set_cost(x, y, grid.cost(x, y).map(|_| cost)).unwrap();
            }
        }
        let (mut costs, mut open) =
            ([[f32::INFINITY; 16]; 16], std::collections::VecDeque::from([(0_u32, 0_u32, 0.0)]));
        while let Some((x, y, cost)) = open.pop_front() {
            if cost < costs[x as usize][y as usize] {
                costs[x as usize][y as usize] = cost;
                for (to_x, to_y) in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
                    let both = grid.cost(to_x, to_y).zip(grid.cost(x, y));
                    open.extend(both.map(|(to, from)| (to_x, to_y, cost + (to + from) / 2.0)));
                }
            }
        }
        let mesh = NavMesh::new(&NavSurface::grid(grid.clone(), 0.0)).unwrap();
        for (x, y) in (0..20).map(|_| (random.range(0..16), random.range(0..16))) {
            let (path, steps) =
                (mesh.find_path(vec2(0.5, 0.5), grid.center(x, y)).unwrap(), costs[x as usize][y as usize]);
            assert_eq!(path.is_complete, steps.is_finite(), "seed {seed}: {path:?}");
            assert!(path.cost <= steps * 1.002 + 0.01, "seed {seed}: {steps} {path:?}");
        }
    }
}
