//! Fingers, and pinches made of two.

use glam::Vec2;
use viewfinder_core::Context;

use super::events::Pinch;
use super::route::Route;
use super::state::{all_pointers, place_pointer, pointer, pointer_mut};
use super::{gesture, hover};
use crate::device::{MouseButton, PointerId, TouchPhase};

/// More fingers than this at once are ignored.
const MOST_FINGERS: usize = 32;

/// Two fingers on nodes that listen for `Pinch`.
#[derive(Clone)]
struct Pair {
    fingers: [PointerId; 2],
    route: Route,
}

#[derive(Clone, Default)]
struct Pairs(Vec<Pair>);
viewfinder_core::resource!(Pairs, State; transient);

pub(crate) fn touch(cx: &mut Context, number: u64, phase: TouchPhase, position: Vec2) {
    let id = PointerId::Touch(number);
    let is_down = pointer(cx, id).is_some_and(|finger| finger.is_present);
    if !is_down && (phase != TouchPhase::Down || all_pointers(cx).len() > MOST_FINGERS) {
        return;
    }
    let from = place_pointer(cx, id, position);
    if phase == TouchPhase::Move {
        hover::update_unless_held(cx, id);
    } else {
        hover::update(cx, id);
    }
    if phase == TouchPhase::Down {
        unpair(cx, |finger| finger == id);
        if pair_up(cx, id).is_none() {
            gesture::press(cx, id, MouseButton::Left);
        }
        return;
    }
    if from != position && phase != TouchPhase::Cancel && pinch(cx, id, from).is_none() {
        gesture::moved(cx, id, from);
    }
    if phase != TouchPhase::Move {
        unpair(cx, |finger| finger == id);
        gesture::end(cx, id, MouseButton::Left, phase == TouchPhase::Cancel);
        pointer_mut(cx, id).is_present = false;
    }
}

pub(crate) fn unpair(cx: &mut Context, is_lifted: impl Fn(PointerId) -> bool) {
    cx.resource_mut::<Pairs>().0.retain(|pair| !pair.fingers.into_iter().any(&is_lifted));
}

/// Makes a pinch of a new finger and an earlier one that is on the same listening node, and cancels that one's press.
fn pair_up(cx: &mut Context, id: PointerId) -> Option<()> {
    let mut route = pointer(cx, id)?.hover.clone()?;
    route.receivers.retain(|receiver| cx.listens_for::<Pinch>(receiver.node));
    let is_paired =
        |id| cx.resource::<Pairs>().is_some_and(|all| all.0.iter().any(|pair| pair.fingers.contains(&id)));
    let (other, held) = all_pointers(cx)
        .iter()
        .filter(|other| other.id != id && other.id != PointerId::Mouse && !is_paired(other.id))
        .filter_map(|other| Some((other.id, other.hover.as_ref()?)))
        .find(|(_, under)| route.receivers.iter().any(|receiver| under.has(receiver.node)))?;
    route.receivers.retain(|receiver| held.has(receiver.node));
    gesture::end(cx, other, MouseButton::Left, true);
    cx.resource_mut::<Pairs>().0.push(Pair { fingers: [other, id], route });
    Some(())
}

fn pinch(cx: &mut Context, id: PointerId, from: Vec2) -> Option<()> {
    let pair = cx.resource::<Pairs>()?.0.iter().find(|pair| pair.fingers.contains(&id))?;
    let still = pointer(cx, pair.fingers[usize::from(pair.fingers[0] == id)])?.position;
    let (route, to) = (pair.route.clone(), pointer(cx, id)?.position);
    for receiver in &route.receivers {
        let event = |cx: &Context| {
            let pointer = route.view(cx, receiver, id, still.midpoint(to))?;
            // On the canvas, so that it holds under any camera.
            let [still, from, to] = [still, from, to].map(|point| pointer.path.to_canvas(cx, point));
            let (before, after) = (from? - still?, to? - still?);
            let zoom = Some(after.length() / before.length()).filter(|zoom| zoom.is_normal())?;
            Some(Pinch { pointer, zoom, rotation: before.angle_to(after), pan: (after - before) * 0.5 })
        };
        if super::route::deliver(cx, receiver, event) {
            break;
        }
    }
    Some(())
}

pub(crate) fn magnify(cx: &mut Context, zoom: f32) {
    let over @ (_, screen) = pointer_mut(cx, PointerId::Mouse).over;
    let route = Route::at(cx, over, Vec::new());
    route.bubble(cx, PointerId::Mouse, screen, |pointer| Pinch {
        pointer,
        zoom,
        rotation: 0.0,
        pan: Vec2::ZERO,
    });
}
