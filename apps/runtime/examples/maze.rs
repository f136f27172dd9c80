//! Two teams of 2D agents that cross a grid again and again. Click a square to build or clear a wall.

use viewfinder::prelude::*;

const SQUARE: f32 = 40.0;
const MAP: [&str; 10] = [
    "................",
    "....#.....##....",
    "....#......#....",
    "....####...#....",
    "...........#....",
    "....#...........",
    "....#...####....",
    "....#......#....",
    "....##.....#....",
    "................",
];
const WALL: Color = Color::hex(0x59627A);
const FLOOR: Color = Color::hex(0x222734);

fn main() -> ExitCode {
    App::new("Maze").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let is_free = |x: u32, y: u32| MAP[y as usize].as_bytes()[x as usize] == b'.';
    let surface = cx.spawn(NavSurface::grid(NavGrid::from_fn(16, 10, SQUARE, is_free)?, 7.0)).id();
    for (x, y) in (0..160).map(|index| (index % 16, index / 16)) {
        let toggle = move |cx: &mut Context, _: &Pointer| {
            let Some(grid) = cx.get_mut::<NavSurface>(surface)?.grid_mut() else { return Ok(()) };
            let was_wall = grid.cost(x, y).is_none();
            grid.set_cost(x, y, was_wall.then_some(1.0))?;
            cx.set_color(cx.node(), if was_wall { FLOOR } else { WALL })
        };
        let square =
            Shape::rect(SQUARE - 2.0, SQUARE - 2.0, if is_free(x, y) { FLOOR } else { WALL }).rounded(4.0);
        let (left, top) = (x as f32 * SQUARE + 1.0, y as f32 * SQUARE + 1.0);
        cx.spawn((square, Collider::default(), Clickable::new().on_click(toggle))).at(left, top);
    }

    for (color, home, away) in [(0xF2A03D, 70.0, 570.0), (0x5BC0EB, 570.0, 70.0)] {
        for index in 0..40 {
            let start = vec2(home + (index % 4) as f32 * 18.0 - 27.0, 60.0 + (index / 4) as f32 * 30.0);
            let unit = (Shape::circle(6.5, Color::hex(color)), NavAgent::new(7.0, 90.0));
            let unit = cx.spawn(unit).centered().at_point(start).id();
            let mut goals = [vec2(away - home + start.x, 400.0 - start.y), start];
            cx.go_to(unit, goals[0])?;
            cx.listen(unit, move |cx, finished: &WalkFinished| {
                if finished.status == AgentStatus::Arrived {
                    goals.reverse();
                    cx.go_to(unit, goals[0])?;
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}
