//! How many frames a second the window shows.

use std::time::{Duration, Instant};

use viewfinder_core::Context;

use crate::sealed::Sealed;

/// Frames are counted over at least this long, so that a readout can be read.
const PERIOD: Duration = Duration::from_millis(500);

/// The measured frame rate. Implemented for [`Context`].
pub trait FrameRate: Sealed {
    /// The frames a second that the window lately drew; `None` at first, and when headless.
    ///
    /// It comes from the wall clock. Paint it, but keep it out of the state, or a run will not replay.
    fn frame_rate(&self) -> Option<f32>;
}

#[derive(Default)]
struct Meter {
    since: Option<Instant>,
    frames: u32,
    rate: Option<f32>,
}
viewfinder_core::resource!(Meter, HostLink);

impl FrameRate for Context {
    fn frame_rate(&self) -> Option<f32> {
        self.resource::<Meter>()?.rate
    }
}

pub(crate) fn count_frame(cx: &mut Context, now: Instant) {
    let meter = cx.resource_mut::<Meter>();
    let Some(since) = meter.since else { return meter.since = Some(now) };
    meter.frames += 1;
    if now - since >= PERIOD {
        *meter = Meter {
            since: Some(now),
            frames: 0,
            rate: Some(meter.frames as f32 / (now - since).as_secs_f32()),
        };
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::World;

    use super::*;

    #[test]
    fn frames_20_ms_apart_read_as_50_a_second_and_leave_the_state_alone() {
        let (mut world, start) = (World::default(), Instant::now());
        let hash = world.state_hash();
        assert_eq!(world.frame_rate(), None);
        (0..30).for_each(|frame| count_frame(&mut world, start + Duration::from_millis(20 * frame)));
        assert_eq!((world.frame_rate(), world.state_hash()), (Some(50.0), hash));
    }
}
