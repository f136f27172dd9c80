//! The mix itself, which the device's thread draws. The world's thread only sends it commands, so neither waits.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Vec2, Vec3};

use super::samples::{Content, Sound};
use super::stream;

/// The sounds of all stages at a time.
const MOST_SOUNDS: usize = 1024;
/// Changes take this many seconds, so that they do not click.
const SMOOTHING: f32 = 0.012;

/// How one sound is to be heard.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Levels {
    pub gain: f32,
    pub pan: f32,
    pub pitch: f32,
    pub is_resting: bool,
}

impl Levels {
    /// The left and right gains, with the same power wherever the sound is, and the pitch.
    fn factors(self) -> Vec3 {
        let gain = if self.is_resting { 0.0 } else { self.gain };
        Vec3::new(gain * (1.0 - self.pan).sqrt(), gain * (1.0 + self.pan).sqrt(), self.pitch)
    }
}

pub(super) enum Command {
    Start(Box<Player>),
    Set(Levels),
    Stop,
}

/// Where a player's samples come from.
enum Feed {
    Memory { frames: Arc<[Vec2]>, is_looping: bool },
    Stream { blocks: Receiver<Vec<Vec2>>, block: Vec<Vec2> },
}

/// One sound in the mix.
pub(super) struct Player {
    feed: Feed,
    /// The index of the feed's next sample.
    next: usize,
    rate: f64,
    /// The samples around the present moment, which lies `fraction` of the way from the second to the third.
    window: [Vec2; 4],
    fraction: f64,
    /// How many samples of silence have followed its end.
    past_end: u8,
    levels: Levels,
    factors: Vec3,
    /// The seconds in which the factors reach those of the levels.
    smoothing: f32,
    is_stopping: bool,
}

impl Player {
    pub fn new(sound: &Sound, first: u64, is_looping: bool, levels: Levels) -> Self {
        let (feed, next) = match &sound.content {
            Content::Samples(frames) => {
                (Feed::Memory { frames: Arc::clone(frames), is_looping }, first as usize)
            }
            _ => (
                Feed::Stream { blocks: stream::start(sound.clone(), first, is_looping), block: Vec::new() },
                0,
            ),
        };
        Self {
            feed,
            next,
            rate: f64::from(sound.sample_rate()),
            window: [Vec2::ZERO; 4],
            fraction: 3.0,
            past_end: 0,
            levels,
            factors: levels.factors(),
            smoothing: 0.0,
            is_stopping: false,
        }
    }

    fn set(&mut self, levels: Levels) {
        (self.levels, self.smoothing) = (levels, SMOOTHING);
    }

    /// The next sample, or silence after the last; `None` if it has not been decoded yet.
    fn pull(&mut self, may_wait: bool) -> Option<Vec2> {
        let sample = match &mut self.feed {
            Feed::Memory { frames, is_looping } => {
                if *is_looping && self.next >= frames.len() {
                    self.next = 0;
                }
                frames.get(self.next)
            }
            Feed::Stream { blocks, block } => {
                if self.next >= block.len() {
                    *block =
                        match if may_wait { blocks.recv().map_err(Into::into) } else { blocks.try_recv() } {
                            Ok(block) => block,
                            Err(TryRecvError::Empty) => return None,
                            Err(TryRecvError::Disconnected) => Vec::new(),
                        };
                    self.next = 0;
                }
                block.get(self.next)
            }
        };
        self.next += 1;
        self.past_end = self.past_end.saturating_add(sample.is_none().into());
        Some(sample.copied().unwrap_or_default())
    }

    /// Adds itself to the mix, and returns whether it has more.
    fn add_to(&mut self, mix: &mut [Vec2], rate: u32, may_wait: bool) -> bool {
        let (target, step, speed) = (self.levels.factors(), 1.0 / rate as f32, self.rate / f64::from(rate));
        for out in mix {
            if self.smoothing > 0.0 {
                let is_there = self.smoothing <= step;
                self.factors =
                    if is_there { target } else { self.factors.lerp(target, step / self.smoothing) };
                self.smoothing -= step;
            } else if self.levels.is_resting {
                return !self.is_stopping;
            }
            while self.fraction >= 1.0 {
                let Some(sample) = self.pull(may_wait) else { return !self.is_stopping };
                let [_, a, b, c] = self.window;
                self.window = [a, b, c, sample];
                self.fraction -= 1.0;
            }
            *out += catmull_rom(self.window, self.fraction as f32) * self.factors.truncate();
            self.fraction += speed * f64::from(self.factors.z);
        }
        self.past_end < 4
    }
}

fn catmull_rom([before, from, to, after]: [Vec2; 4], t: f32) -> Vec2 {
    let (leaving, arriving, rise) = ((to - before) * 0.5, (after - from) * 0.5, to - from);
    from + t * (leaving + t * (3.0 * rise - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * rise)))
}

struct Mix {
    commands: Receiver<(u64, Command)>,
    players: BTreeMap<u64, Box<Player>>,
    sum: Vec<Vec2>,
}

/// Where the mixed samples are drawn from: by a device's thread, or by a test.
#[derive(Clone)]
pub(crate) struct Tap(Arc<Mutex<Mix>>);

impl Tap {
    /// A tap, and the way to command its players by their numbers.
    pub(super) fn new() -> (Self, Sender<(u64, Command)>) {
        let (sender, commands) = channel();
        (Self(Arc::new(Mutex::new(Mix { commands, players: BTreeMap::new(), sum: Vec::new() }))), sender)
    }

    /// Mixes the next interleaved samples for a device. A stream that has fallen behind is left out.
    pub fn fill(&self, samples: &mut [f32], channels: u16, rate: u32) {
        self.mix(samples, channels, rate, false);
    }

    /// Mixes the next left and right samples, and waits for streams, so that the result is always the same.
    pub fn fill_offline(&self, samples: &mut [[f32; 2]]) {
        self.mix(samples.as_flattened_mut(), 2, Sound::SAMPLE_RATE, true);
    }

    fn mix(&self, samples: &mut [f32], channels: u16, rate: u32, may_wait: bool) {
        let Mix { commands, players, sum } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (number, command) in commands.try_iter() {
            let has_room = players.len() < MOST_SOUNDS;
            match (command, players.get_mut(&number)) {
                (Command::Start(player), _) if has_room => _ = players.insert(number, player),
                (Command::Set(levels), Some(player)) => player.set(levels),
                (Command::Stop, Some(player)) => {
                    player.set(Levels { is_resting: true, ..player.levels });
                    player.is_stopping = true;
                }
                _ => {}
            }
        }
        sum.clear();
        sum.resize(samples.len() / usize::from(channels), Vec2::ZERO);
        players.retain(|_, player| player.add_to(sum, rate, may_wait));
        samples.fill(0.0);
        for (out, frame) in samples.chunks_exact_mut(channels.into()).zip(sum.iter()) {
            let Vec2 { x: left, y: right } = frame.clamp(Vec2::NEG_ONE, Vec2::ONE);
            match out {
                [only] => *only = (left + right) * 0.5,
                _ => out[..2].copy_from_slice(&[left, right]),
            }
        }
    }
}
