//! The runtime's limits.

use glam::Vec2;

/// Pixels on a side of the screen.
pub(crate) const SCREEN_PIXELS: f32 = 16_384.0;
/// Ticks in one `wait` or `--ticks`: 19 days at 60 a second.
pub(crate) const TICKS: u64 = 100_000_000;
/// Bytes in a script.
pub(crate) const SCRIPT_BYTES: u64 = 64 << 20;
/// Events kept in memory for replay: hours of constant input.
pub(crate) const LOGGED_EVENTS: usize = 2_000_000;
/// The same in a run that cannot be rewound, which only needs to know what a replay left held.
pub(crate) const LOGGED_EVENTS_WITHOUT_TOOLS: usize = 10_000;
/// The bytes of their texts, such as what side effects have read.
pub(crate) const LOGGED_BYTES: usize = 256 << 20;
/// The fewest events and busy ticks between two checkpoints.
pub(crate) const CHECKPOINT_STEPS: usize = 240;
/// Checkpoints of one run.
pub(crate) const CHECKPOINTS: usize = 128;
/// The nodes, components, behaviours and listeners in all of them together. Two are kept of a world of any size.
pub(crate) const CHECKPOINTED_THINGS: usize = 1_000_000;
/// Bytes in a recording that is replayed.
pub(crate) const RECORDING_BYTES: u64 = 256 << 20;
/// Its events and hashes: over a day of a game.
pub(crate) const RECORDING_ENTRIES: usize = 8_000_000;
/// Of a wait in simulated time, the last ticks that each get a frame while the tools graph frames.
pub(crate) const GRAPHED_TICKS: u64 = 150;
/// Worker threads.
pub(crate) const THREADS: u64 = 1024;

/// Those of shared stages.
#[cfg(feature = "network")]
pub(crate) mod shared {
    pub const PLAYERS: u8 = 8;
    pub const SPECTATORS: usize = 16;
    /// Those that are not let in yet count too.
    pub const CONNECTIONS: usize = 64;
    /// Bytes in one command.
    pub const COMMAND_BYTES: usize = 64 << 10;
    /// Bytes of a player's commands: at once, for each second of the match, and in all of it.
    pub const COMMAND_BURST: usize = 256 << 10;
    pub const COMMAND_BYTES_A_SECOND: u64 = 64 << 10;
    pub const COMMAND_BYTES_IN_ALL: usize = 30 << 20;
    /// Levels of a command or a message.
    pub const NESTING: usize = 32;
    /// Packets from one guest.
    pub const PACKETS_A_SECOND: u32 = 4000;
    /// Bytes in a record, or in a saved game for a guest.
    pub const RECORD_BYTES: usize = 256 << 20;
    /// Shared ticks in a local one.
    pub const SPEED: f32 = 64.0;
}

/// Refuses a screen that has more pixels than can be drawn.
pub(crate) fn check_screen(size: Vec2, scale_factor: f32) -> Result<(), String> {
    if (size * scale_factor).max_element() <= SCREEN_PIXELS {
        return Ok(());
    }
    Err(format!(
        "a screen of {}x{} at scale {scale_factor} is over the limit of {SCREEN_PIXELS} pixels a side; choose a smaller \
         size or scale",
        size.x, size.y
    ))
}
