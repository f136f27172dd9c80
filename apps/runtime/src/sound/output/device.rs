//! Keeps the mix going to a sound device, whether there is none, or one that goes and comes back.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use crate::sound::tap::Tap;

/// With no device the mix is drawn and dropped at this rate, so that sounds end on time rather than pile up.
const DRAIN_RATE: u32 = 8000;
/// The pause between attempts to open a device doubles up to this many rounds.
const MOST_ROUNDS_BETWEEN: u32 = 32;

/// A way to the speakers.
pub(crate) trait Output: Send + 'static {
    /// Draws from the tap until it is dropped.
    type Stream;

    fn open(&mut self, tap: &Tap) -> Result<Self::Stream, String>;

    fn is_working(&mut self, stream: &Self::Stream) -> bool;
}

/// A thread that looks after the device until this is dropped.
pub(crate) struct Supervisor {
    _alive: Sender<()>,
}

impl Supervisor {
    /// It looks at the device once a `round`.
    pub fn start(mut output: impl Output, tap: Tap, round: Duration) -> Self {
        let (alive, dropped) = channel();
        let work = move || {
            let (mut stream, mut pause, mut rounds_left) = (None, 1, 0);
            loop {
                stream.take_if(|stream| !output.is_working(stream));
                if stream.is_none() && rounds_left == 0 {
                    let opened = output.open(&tap);
                    if let (Err(why), 1) = (&opened, pause) {
                        tracing::warn!("there is no sound ({why}); it will return when a device does");
                    }
                    pause = if opened.is_ok() { 1 } else { (pause * 2).min(MOST_ROUNDS_BETWEEN) };
                    (stream, rounds_left) = (opened.ok(), pause);
                }
                rounds_left -= rounds_left.min(1);
                let before = Instant::now();
                if dropped.recv_timeout(round) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                if stream.is_none() {
                    let count = before.elapsed().as_secs_f32().min(1.0) * DRAIN_RATE as f32;
                    tap.fill(&mut vec![0.0; count as usize], 1, DRAIN_RATE);
                }
            }
        };
        if let Err(why) = std::thread::Builder::new().name("viewfinder-sound".into()).spawn(work) {
            tracing::warn!("there is no sound: {why}");
        }
        Self { _alive: alive }
    }
}
