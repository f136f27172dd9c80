//! The world's limits. Passing one gives [`Error::Limit`](crate::Error::Limit) and changes nothing.

/// Living nodes in one world.
pub(crate) const NODES: usize = 16_000_000;
/// Levels of the node tree.
pub(crate) const TREE_DEPTH: usize = 1024;
/// Canvases in one world, the screens included.
pub(crate) const CANVASES: usize = 16_384;
/// Cameras within cameras.
pub(crate) const CAMERA_DEPTH: usize = 32;
/// Chains of cameras that start on one canvas.
pub(crate) const CAMERA_PATHS: usize = 16_384;
/// Windows of the system beside the main one.
pub(crate) const DISPLAYS: usize = 64;
/// Device pixels on a side of one.
pub(crate) const DISPLAY_PIXELS: f32 = 16_384.0;
/// Stages in one world.
pub(crate) const STAGES: usize = 256;
/// Loaded scenes in one stage.
pub(crate) const SCENES: usize = 256;
/// Events of which each is sent by the handler of the one before.
pub(crate) const EVENT_CHAIN: usize = 256;
/// Events that handlers send while one batch is delivered, which stops a chain that branches.
pub(crate) const CAUSED_EVENTS: usize = 1_000_000;
/// Rounds in which hooks, events and layout may go on causing each other.
pub(crate) const SETTLE_ROUNDS: usize = 128;
/// Hooks that are running inside each other, as when a component's `attached` spawns a node.
pub(crate) const HOOK_DEPTH: u32 = 128;
/// Scene changes carried out in one settling, which stops scenes that ask for several of themselves.
pub(crate) const SCENE_CHANGES: usize = 4096;
/// States in one machine's stack.
pub(crate) const STATE_STACK: usize = 64;
/// Changes of one machine's state that hooks cause in one go.
pub(crate) const STATE_CHANGES: usize = 256;
/// Loops within loops of a tween.
pub(crate) const TWEEN_NESTING: usize = 8;
/// Living particles of one emitter.
pub(crate) const PARTICLES: usize = 250_000;
/// Frames in a sheet or an animation.
pub(crate) const SHEET_FRAMES: usize = 65_535;
/// Columns or rows of a tile map.
pub(crate) const TILE_MAP_SIDE: usize = 65_536;
/// Cells of a tile map.
pub(crate) const TILES: usize = 1 << 28;
/// Sprites in one batch.
pub(crate) const BATCH_SPRITES: usize = 1 << 24;
/// Bytes of a shader's text.
pub(crate) const SHADER_BYTES: usize = 256 << 10;
/// Operators in a shader's statement, `else`s in a function, and functions in a shader.
pub(crate) const SHADER_NESTING: usize = 1024;
/// Bytes of a shader's uniform. Every device has room for this many.
pub(crate) const SHADER_PARAMETER_BYTES: usize = 16 << 10;
/// Textures that a shader declares.
pub(crate) const SHADER_TEXTURES: usize = 8;
/// Worker threads.
pub(crate) const THREADS: usize = 1024;
/// Busy ticks run to catch up with the wall clock before the rest of the delay is dropped.
pub(crate) const CATCH_UP_TICKS: u32 = 8;
/// Faults kept until the host takes them.
pub(crate) const FAULTS: usize = 256;
/// Ticks a second.
pub(crate) const TICK_RATE: u32 = 10_000;
/// How many times faster or slower than normal a stage runs.
pub(crate) const STAGE_SPEED: f32 = 64.0;
/// Bytes of a saved game, before it is compressed.
pub(crate) const SAVED_GAME_BYTES: usize = 1 << 29;
/// Levels of one value in a saved game.
pub(crate) const SAVED_NESTING: usize = 128;
