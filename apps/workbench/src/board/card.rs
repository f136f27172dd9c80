//! Cards and wires.

use viewfinder::prelude::*;

use super::model::{Board, KINDS};

pub const SIZE: Vec2 = vec2(160.0, 88.0);
pub const OUTPUT: Vec2 = vec2(SIZE.x, HEADER / 2.0);
const HEADER: f32 = 30.0;

pub fn input_at(input: usize) -> Vec2 {
    vec2(0.0, HEADER + 17.0 + 23.0 * input as f32)
}

#[derive(Default)]
pub struct Card {
    pub kind: usize,
    pub number: usize,
    /// The wire at each input, which may be gone.
    pub inputs: [NodeId; 2],
    pub outputs: Vec<NodeId>,
}

impl Card {
    pub fn title(&self) -> String {
        format!("{} {}", KINDS[self.kind].name, self.number)
    }

    pub fn wires(&self) -> Vec<NodeId> {
        self.outputs.iter().chain(&self.inputs).copied().collect()
    }
}

impl Component for Card {
    fn paint(&self, painter: &mut Painter) {
        let (theme, kind, bounds) = (painter.theme(), &KINDS[self.kind], painter.bounds());
        let middle = theme.text_style().vertical_align(VerticalAlign::Middle);
        painter.shadow(bounds, 8.0, BoxShadow::new(7.0, theme.shadow.faded(0.7)).offset(0.0, 3.0));
        painter.rounded_rect(bounds, 8.0, theme.raised);
        painter.rounded_rect(Rect::new(0.0, 0.0, SIZE.x, HEADER), Radii::top(8.0), kind.color.faded(0.24));
        painter.border(bounds, 8.0, (1.0, theme.control_border));
        painter.text_at((12.0, OUTPUT.y), kind.name, &middle.weight(FontWeight::SEMIBOLD));
        for (input, name) in kind.inputs.into_iter().enumerate() {
            let at = input_at(input);
            painter.text_at(at + vec2(12.0, 0.0), name, &middle.size(12.0).color(theme.text_muted));
            let level = 0.2 + 0.1 * ((self.number * 7 + input * 3) % 8) as f32;
            painter.rounded_rect(Rect::new(76.0, at.y - 2.0, 70.0, 4.0), 2.0, theme.track);
            painter.rounded_rect(Rect::new(76.0, at.y - 2.0, 70.0 * level, 4.0), 2.0, kind.color);
            painter.circle(at, 4.5, theme.raised);
            painter.ring(at, 4.5, (1.5, theme.text_muted));
        }
        painter.circle(OUTPUT, 5.0, kind.color);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.kind, self.inputs));
    }
}

/// Runs from its node's origin, which is at a card's output.
pub struct Wire {
    pub from: NodeId,
    /// The card and the input at its other end, unless that is still being dragged.
    pub to: Option<(NodeId, usize)>,
    pub end: Vec2,
    pub color: Color,
}

impl Component for Wire {
    fn paint(&self, painter: &mut Painter) {
        let bend = Vec2::X * (self.end.x.abs() * 0.55).max(44.0);
        let curve = Path::new().move_to(Vec2::ZERO).cubic_to(bend, self.end - bend, self.end);
        painter.stroke_path(&curve, Stroke::new(2.0, self.color.faded(0.85)));
    }
}

pub fn spawn_wire(cx: &mut Context, from: NodeId, to: Option<(NodeId, usize)>) -> Result<NodeId> {
    let (root, color) = (cx.service::<Board>()?.root, KINDS[cx.get::<Card>(from)?.kind].color);
    let wire = cx.spawn(Wire { from, to, end: Vec2::ZERO, color }).child_of(root).try_id()?;
    lay_wire(cx, wire).map(|()| wire)
}

/// Wires a card's output to an input of another, in place of what was there.
pub fn connect(cx: &mut Context, from: NodeId, to: NodeId, input: usize) -> Result {
    let wire = spawn_wire(cx, from, Some((to, input)))?;
    cx.get_mut_quietly::<Card>(from)?.outputs.push(wire);
    let old = std::mem::replace(&mut cx.get_mut_quietly::<Card>(to)?.inputs[input], wire);
    cx.despawn(old);
    Ok(())
}

/// Puts a wire's ends on its cards. One whose two cards moved together is only moved, not painted again.
pub fn lay_wire(cx: &mut Context, wire: NodeId) -> Result {
    let Ok(&Wire { from, to, end: before, .. }) = cx.get(wire) else { return Ok(()) };
    let start = cx.position(from)? + OUTPUT;
    if let Some((to, input)) = to {
        let end = cx.position(to)? + input_at(input) - start;
        if end != before {
            cx.get_mut::<Wire>(wire)?.end = end;
        }
    }
    cx.set_position(wire, start)
}
