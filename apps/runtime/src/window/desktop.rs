//! Places on the desktop. Its units are pixels, but on macOS points, which alone agree between monitors there.

use glam::Vec2;
use viewfinder_core::{DesktopPlace, Rect};
use winit::dpi::{LogicalPosition, PhysicalPosition, Position};
use winit::monitor::MonitorHandle;
use winit::window::Window;

/// A window can be taken hold of if this point of its frame is on a monitor.
const HANDLE: Vec2 = Vec2::new(80.0, 16.0);

fn pixels_per_unit(scale_factor: f64) -> f32 {
    if cfg!(target_os = "macos") { scale_factor as f32 } else { 1.0 }
}

fn point(position: PhysicalPosition<i32>) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32)
}

pub(super) fn to_position(point: Vec2) -> Position {
    match cfg!(target_os = "macos") {
        true => LogicalPosition::new(point.x, point.y).into(),
        false => PhysicalPosition::new(point.x, point.y).into(),
    }
}

/// `None` on Wayland. `scale_factor` is the one that the window is drawn at.
pub(super) fn place_of(window: &Window, scale_factor: f32) -> Option<DesktopPlace> {
    let pixels = pixels_per_unit(window.scale_factor());
    let (frame, content) = (window.outer_position().ok()?, window.inner_position().ok()?);
    Some(DesktopPlace {
        frame: point(frame) / pixels,
        content: point(content) / pixels,
        unit: scale_factor / pixels,
    })
}

pub(super) struct Monitor {
    bounds: Rect,
    logical_size: Vec2,
}

impl Monitor {
    pub fn all(monitors: impl Iterator<Item = MonitorHandle>) -> Vec<Self> {
        let describe = |monitor: MonitorHandle| {
            let (size, scale_factor) = (monitor.size(), monitor.scale_factor());
            let (size, pixels) =
                (Vec2::new(size.width as f32, size.height as f32), pixels_per_unit(scale_factor));
            let bounds = Rect::from_size(size / pixels).translated(point(monitor.position()) / pixels);
            Self { bounds, logical_size: size / scale_factor as f32 }
        };
        monitors.map(describe).filter(|monitor| !monitor.bounds.is_empty()).collect()
    }
}

/// A position and a size at which a window is within reach. One whose monitor has gone comes to the first.
pub(super) fn within_reach(monitors: &[Monitor], position: Option<Vec2>, size: Vec2) -> (Option<Vec2>, Vec2) {
    let holder =
        position.and_then(|position| monitors.iter().find(|it| it.bounds.contains(position + HANDLE)));
    match (holder, monitors.first()) {
        (Some(monitor), _) => (position.map(|at| at.with_y(at.y.max(monitor.bounds.min.y))), size),
        (None, Some(first)) if position.is_some() => {
            let size = size.min(first.logical_size * 0.9).floor();
            let margin = (1.0 - size / first.logical_size) * first.bounds.size() / 2.0;
            (Some((first.bounds.min + margin).round()), size)
        }
        _ => (position, size),
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_window_whose_monitor_has_gone_comes_to_the_middle_of_the_first_and_fits_it() {
        let monitor = |x, scale: f32| Monitor {
            bounds: Rect::new(x, 0.0, 2000.0, 1000.0),
            logical_size: vec2(2000.0, 1000.0) / scale,
        };
        let (monitors, there) = ([monitor(0.0, 2.0), monitor(-2000.0, 1.0)], Some(vec2(-1500.0, 100.0)));
        assert_eq!(within_reach(&monitors, there, vec2(400.0, 800.0)), (there, vec2(400.0, 800.0)));
        let back = (Some(vec2(600.0, 50.0)), vec2(400.0, 450.0));
        assert_eq!(within_reach(&monitors[..1], there, vec2(400.0, 800.0)), back);
        assert_eq!(within_reach(&monitors, Some(vec2(9.0, -9.0)), Vec2::ONE).0, Some(vec2(9.0, 0.0)));
        assert_eq!(within_reach(&monitors, None, Vec2::ONE), (None, Vec2::ONE));
    }
}
