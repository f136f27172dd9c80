//! Scenarios that drive a world through `dispatch`, as a host does.

mod actions;
mod dragging;
mod keyboard;
mod layouts;
mod pauses;
mod picking;
mod pointers;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use viewfinder_core::*;

use crate::*;

type Heard<E> = Rc<RefCell<Vec<E>>>;

/// Records the events of one type that a node hears.
fn hear<E: Any + Clone>(world: &mut World, node: NodeId) -> Heard<E> {
    let heard = Heard::default();
    let list = Rc::clone(&heard);
    let record = move |_: &mut Context, event: &E| {
        list.borrow_mut().push(event.clone());
        Ok(())
    };
    world.listen(node, record).unwrap();
    heard
}

fn consume<E: Any>(cx: &mut Context, _: &E) -> Result {
    cx.consume_event();
    Ok(())
}

fn block(world: &mut World, x: f32, y: f32, width: f32, height: f32) -> Spawn<'_, Collider> {
    world.spawn(Collider::rect()).at(x, y).size(width, height)
}

trait Drive {
    fn input(&mut self, event: InputEvent) -> &mut Self;

    fn move_to(&mut self, x: f32, y: f32) -> &mut Self {
        self.input(InputEvent::MouseMoved(vec2(x, y)))
    }

    fn down(&mut self) -> &mut Self {
        self.input(InputEvent::MouseDown(MouseButton::Left))
    }

    fn up(&mut self) -> &mut Self {
        self.input(InputEvent::MouseUp(MouseButton::Left))
    }

    fn click(&mut self, x: f32, y: f32) -> &mut Self {
        self.move_to(x, y).down().up()
    }

    fn key_down(&mut self, key: Key) -> &mut Self {
        self.input(InputEvent::KeyDown(key, None))
    }

    fn tap(&mut self, key: Key) -> &mut Self {
        self.key_down(key).input(InputEvent::KeyUp(key))
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, x: f32, y: f32) -> &mut Self {
        self.input(InputEvent::Touch(finger, phase, vec2(x, y)))
    }
}

impl Drive for World {
    #[track_caller]
    fn input(&mut self, event: InputEvent) -> &mut Self {
        dispatch(self, &event);
        let faults = self.take_faults();
        assert!(faults.is_empty(), "{faults:?}");
        self
    }
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 0.01), "{found} is not {expected}");
}
