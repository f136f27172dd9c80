//! Whole frames of the apps, offscreen at 1280×720: input, a tick, the compositor and Vulkan, until the device is done.

use std::time::Instant;

use viewfinder::internal::renderer;
use viewfinder::prelude::*;

use crate::row::Failure;
use crate::timer::Timer;

/// An app, what its user does first, and what they do in each frame.
pub struct Play {
    pub name: &'static str,
    start: fn() -> Harness,
    opening: &'static str,
    frame: fn(&mut Harness, u32),
}

pub struct PlayLine {
    pub name: &'static str,
    pub first_frame_ns: f64,
    pub frame_ns: f64,
    /// The same frames with no renderer: input, a tick and the data to draw.
    pub cpu_ns: f64,
}

fn tick(app: &mut Harness, _: u32) {
    app.wait(1);
}

/// Round and round, so that the frames stay alike.
fn circle(frame: u32, radius: f32) -> Vec2 {
    Vec2::from_angle(frame as f32 * 0.1) * radius
}

fn drag_title(app: &mut Harness, frame: u32) {
    app.move_to(vec2(1000.0, 120.0) + circle(frame, 50.0));
}

/// Sweeps the pointer over the widgets, whose hover looks fade in and out. It draws twice, as for a move and a tick.
fn sweep_pointer(app: &mut Harness, frame: u32) {
    app.move_to(vec2(400.0, 360.0) + circle(frame, 280.0)).wait(1);
}

pub const PLAYS: &[Play] = &[
    Play {
        name: "app-desktop",
        start: || Harness::with_app(desktop::app(), &[], desktop::scene()),
        opening: "move 1100 170\ndown left",
        frame: drag_title,
    },
    Play {
        name: "app-gallery",
        start: || Harness::new(workbench::gallery::scene),
        opening: "",
        frame: sweep_pointer,
    },
    Play {
        name: "app-chase",
        start: || Harness::with_app(chase::app(), &[], chase::scene()),
        opening: "stick right 1 0",
        frame: tick,
    },
    Play {
        name: "app-chase-2000",
        start: || Harness::with_app(chase::app(), &["--chasers", "2000"], chase::scene()),
        opening: "wait 300",
        frame: tick,
    },
    Play {
        name: "app-followers",
        start: || Harness::with_app(followers::app(), &[], followers::scene()),
        opening: "stick right 1 0",
        frame: tick,
    },
    Play {
        name: "app-missiles",
        start: || Harness::with_app(missiles::app(), &[], missiles::scene()),
        opening: "wait 60\nclick Play\nwait 600",
        frame: tick,
    },
    Play {
        name: "app-skirmish",
        start: || {
            Harness::with_app(
                skirmish::app(),
                &["--scenario", "battle", "--quality", "low"],
                skirmish::scene(),
            )
        },
        opening: "wait 720",
        frame: tick,
    },
    Play {
        name: "app-workbench",
        start: || Harness::with_app(workbench::app(), &[], workbench::scene()),
        opening: "wait 60",
        frame: tick,
    },
];

impl Play {
    pub fn measure(&self) -> Result<PlayLine, Failure> {
        let finish = |app: &mut Harness| renderer(app).map(|renderer| renderer.wait()).transpose();
        let start = Instant::now();
        let mut app = (self.start)().with_gpu();
        finish(&mut app)?;
        let first_frame_ns = start.elapsed().as_nanos() as f64;
        let mut failure = None;
        let frame_ns = self.time(app, "frame", |app| failure = failure.take().or(finish(app).err()));
        if let Some(failure) = failure {
            return Err(failure.into());
        }
        let cpu_ns = self.time((self.start)(), "no renderer", |_| ());
        Ok(PlayLine { name: self.name, first_frame_ns, frame_ns, cpu_ns })
    }

    fn time(&self, mut app: Harness, label: &str, mut after: impl FnMut(&mut Harness)) -> f64 {
        app.script(self.opening);
        let mut frames = 0;
        Timer::new(self.name).time(label, || {
            frames += 1;
            (self.frame)(&mut app, frames);
            after(&mut app);
        })
    }
}
