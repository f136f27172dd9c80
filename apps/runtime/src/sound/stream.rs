//! Decoding ahead on a thread of its own, so that the device never waits for a disk or a synthesizer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use glam::Vec2;
use viewfinder_core::{Error, Result};

use super::samples::Sound;

/// The least samples in a block, and the blocks that wait: together, over a second at 48 kHz.
const BLOCK: usize = 2048;
const BLOCKS_AHEAD: usize = 24;

/// The blocks of a sound from this sample on. The thread ends with the sound, or when the receiver is dropped.
pub(super) fn start(sound: Sound, first: u64, is_looping: bool) -> Receiver<Vec<Vec2>> {
    let (sender, receiver) = sync_channel(BLOCKS_AHEAD);
    let work = move || {
        let result = catch_unwind(AssertUnwindSafe(|| send_all(&sound, first, is_looping, &sender)));
        if let Err(why) = result.unwrap_or_else(|_| Err(Error::other("it or its SoundFont is damaged"))) {
            tracing::warn!("cannot go on playing a sound: {why}");
        }
    };
    if let Err(why) = std::thread::Builder::new().name("viewfinder-stream".into()).spawn(work) {
        tracing::warn!("cannot play a sound: {why}");
    }
    receiver
}

fn send_all(sound: &Sound, first: u64, is_looping: bool, sender: &SyncSender<Vec<Vec2>>) -> Result {
    let (mut read, mut block) = (sound.reader(first, is_looping)?, Vec::new());
    while let Some(samples) = read()? {
        block.extend(samples);
        if block.len() >= BLOCK && sender.send(std::mem::take(&mut block)).is_err() {
            return Ok(());
        }
    }
    _ = sender.send(block);
    Ok(())
}
