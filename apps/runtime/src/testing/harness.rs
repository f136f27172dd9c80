//! Testing an app without a window.

use std::path::Path;

use glam::Vec2;
use viewfinder_core::{Fault, NodeId, Scene, World};
use viewfinder_input::{HostRequests, InputEvent, Key, MouseButton};
use viewfinder_render::{Pixels, RenderStats, Renderer};
use viewfinder_ui::{Role, Semantics, Ui, ValueWidget};

use crate::app::builder::App;
use crate::app::cli::Options;
use crate::devtools::overlay::Tools;
use crate::error::RunError;
use crate::session::Session;
use crate::session::screen::{LastFrame, Screen};
use crate::session::sync_check::{SyncCheck, SyncChecker};
use crate::testing::script::command::Command;
use crate::testing::script::{parse, play};
use crate::testing::{dump, find};

/// Runs an app in a test, with simulated time and real picking. It needs a GPU only once pixels are asked for.
///
/// Like an assertion, a method panics with the cause when it cannot do what it was told, or when a hook of the app
/// failed meanwhile. After each method a frame is made, if anything changed.
///
/// ```
/// use viewfinder::prelude::*;
///
/// let mut app = Harness::new(|cx: &mut Context| {
///     cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).name("box").at(100.0, 100.0);
///     Ok(())
/// });
/// app.drag([110.0, 110.0], [310.0, 210.0]).wait(60);
/// assert_eq!(app.position("box"), vec2(300.0, 200.0));
/// app.assert_replays();
/// ```
pub struct Harness {
    pub(crate) session: Session,
    pub(crate) screen: Screen,
    tolerates_faults: bool,
}

impl std::fmt::Debug for Harness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Harness").field("world", &self.session.world).finish_non_exhaustive()
    }
}

#[track_caller]
fn expect<T>(result: Result<T, impl std::fmt::Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Harness {
    /// Starts a scene on a 1280×720 screen, with seed 0.
    #[track_caller]
    pub fn new(scene: impl Into<Scene>) -> Self {
        Self::with_app(App::new("Test"), &[], scene)
    }

    /// Starts a scene with an app's settings and these arguments, such as `["--scale", "2", "--seed", "7"]`.
    ///
    /// It refuses `--script`, `--ticks`, `--screenshot` and `--dump`, for which it has methods.
    #[track_caller]
    pub fn with_app(app: App, arguments: &[&str], scene: impl Into<Scene>) -> Self {
        Self::start(&app, expect(app.parse(arguments)), scene.into())
    }

    #[track_caller]
    pub(crate) fn start(app: &App, mut options: Options, scene: Scene) -> Self {
        let Options { script, ticks, screenshot, dump, .. } = &options;
        assert!(
            script.is_none() && ticks.is_none() && screenshot.is_none() && dump.is_none(),
            "a harness takes no --script, --ticks, --screenshot or --dump; call `script`, `wait`, `screenshot` or `dump`"
        );
        (options.headless, options.has_tools) = (true, true);
        let tools = Tools::new(&app.0, &options);
        let session = expect(Session::start(&app.0, &options, scene, 0));
        let render_options = app.render_options(&options);
        let screen = Screen::new(Box::new(move || Renderer::new(&render_options)), tools);
        let mut harness = Self { session, screen, tolerates_faults: false };
        harness.act(|session, _| session.verify_recording());
        harness
    }

    /// Plays a file that `--record` wrote, and fails at the first tick whose state differs. The test can go on from
    /// its end.
    ///
    /// ```no_run
    /// # use viewfinder::prelude::*;
    /// # fn game(_: &mut Context) -> Result { Ok(()) }
    /// Harness::replay(App::new("Game"), "tests/stuck-in-a-wall.vfrec", game);
    /// ```
    #[track_caller]
    pub fn replay(app: App, recording: impl AsRef<Path>, scene: impl Into<Scene>) -> Self {
        Self::start(
            &app,
            Options { replay: Some(recording.as_ref().to_owned()), ..Options::default() },
            scene.into(),
        )
    }

    /// Draws every frame with Vulkan from here on, as otherwise happens from the first call for pixels.
    #[must_use]
    #[track_caller]
    pub fn with_gpu(mut self) -> Self {
        expect(self.screen.open());
        self.frame();
        self
    }

    /// From here on, runs every stretch of this many ticks again from a restored state, with the same input. It fails
    /// unless that leads to the same state, and names the first type that differs.
    #[must_use]
    pub fn with_sync_check(mut self, kind: SyncCheck, ticks: u64) -> Self {
        self.session.sync_checker = Some(SyncChecker::new(kind, ticks));
        self
    }

    /// Lets hooks fail from here on without a panic. See [`take_faults`](Self::take_faults).
    #[must_use]
    pub fn tolerating_faults(mut self) -> Self {
        self.tolerates_faults = true;
        self
    }

    /// The hooks that failed since the last call.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.session.take_faults()
    }

    /// The world, to look at.
    pub fn world(&self) -> &World {
        &self.session.world
    }

    /// The world, to change. Such changes are not input, so a replay does not repeat them.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.session.world
    }

    /// Settles the world and makes a frame, if anything changed.
    #[track_caller]
    pub fn frame(&mut self) -> &mut Self {
        self.session.run_ticks(0);
        expect(play::draw(&mut self.session, &mut self.screen));
        expect(self.session.take_recording_failure().map_or(Ok(()), Err));
        expect(
            self.session.sync_checker.as_mut().and_then(|checker| checker.failure.take()).map_or(Ok(()), Err),
        );
        if !self.tolerates_faults {
            let faults: Vec<_> = self.session.take_faults().iter().map(Fault::to_string).collect();
            assert!(faults.is_empty(), "{}", faults.join("\n"));
        }
        self
    }

    #[track_caller]
    pub(crate) fn act(
        &mut self,
        action: impl FnOnce(&mut Session, &mut Screen) -> Result<(), RunError>,
    ) -> &mut Self {
        self.session.world.settle();
        expect(action(&mut self.session, &mut self.screen));
        self.frame()
    }

    #[track_caller]
    fn perform(&mut self, command: &Command) -> &mut Self {
        self.act(|session, screen| play::perform(command, session, screen))
    }

    /// Plays the lines of a script, as `--script` does.
    #[track_caller]
    pub fn script(&mut self, text: &str) -> &mut Self {
        self.act(|session, screen| play::play(&parse::parse("the script", text)?, session, screen))
    }

    /// Dispatches any event.
    #[track_caller]
    pub fn send(&mut self, event: InputEvent) -> &mut Self {
        self.perform(&Command::Event(event))
    }

    /// Lets ticks pass.
    #[track_caller]
    pub fn wait(&mut self, ticks: u64) -> &mut Self {
        self.perform(&Command::Wait(ticks))
    }

    /// Lets ticks pass until `is_done` holds, which must be within `most` of them.
    #[track_caller]
    pub fn wait_until(&mut self, most: u64, mut is_done: impl FnMut(&World) -> bool) -> &mut Self {
        self.act(|session, _| {
            for _ in 0..most {
                if is_done(&session.world) {
                    return Ok(());
                }
                session.run_ticks(1);
            }
            is_done(&session.world)
                .then_some(())
                .ok_or_else(|| RunError::Failed(format!("still waiting after {most} ticks")))
        })
    }

    /// Moves the mouse to a point of the screen.
    #[track_caller]
    pub fn move_to(&mut self, point: impl Into<Vec2>) -> &mut Self {
        self.send(InputEvent::MouseMoved(point.into()))
    }

    /// Moves the mouse to where the node with this name or label can be seen.
    #[track_caller]
    pub fn hover(&mut self, name: &str) -> &mut Self {
        let point = self.locate(name);
        self.move_to(point)
    }

    /// Presses the left button.
    #[track_caller]
    pub fn press(&mut self) -> &mut Self {
        self.send(InputEvent::MouseDown(MouseButton::Left))
    }

    /// Releases the left button.
    #[track_caller]
    pub fn release(&mut self) -> &mut Self {
        self.send(InputEvent::MouseUp(MouseButton::Left))
    }

    /// Clicks where the node with this name or label can be seen. It fails if real picking cannot reach the node.
    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.perform(&Command::Click(name.to_owned()))
    }

    /// Clicks at a point of the screen.
    #[track_caller]
    pub fn click_at(&mut self, point: impl Into<Vec2>) -> &mut Self {
        self.move_to(point).press().release()
    }

    /// Drags with the left button from one point of the screen to another, by way of their middle.
    #[track_caller]
    pub fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        self.move_to(from).press().move_to(from.midpoint(to)).move_to(to).release()
    }

    /// Turns the wheel by this many lines; +y is up.
    #[track_caller]
    pub fn wheel(&mut self, lines: impl Into<Vec2>) -> &mut Self {
        self.send(InputEvent::Wheel(lines.into()))
    }

    /// Presses a key and holds it.
    #[track_caller]
    pub fn key_down(&mut self, key: Key) -> &mut Self {
        self.send(InputEvent::KeyDown(key, None))
    }

    /// Releases a key.
    #[track_caller]
    pub fn key_up(&mut self, key: Key) -> &mut Self {
        self.send(InputEvent::KeyUp(key))
    }

    /// Presses and releases a key. It types nothing.
    #[track_caller]
    pub fn tap(&mut self, key: Key) -> &mut Self {
        self.chord(&[key])
    }

    /// Presses keys in order and releases them in reverse: `[Key::COMMAND, Key::KeyZ]`.
    #[track_caller]
    pub fn chord(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.key_down(key);
        }
        for &key in keys.iter().rev() {
            self.key_up(key);
        }
        self
    }

    /// Types text.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.send(InputEvent::Text(text.to_owned()))
    }

    /// Resizes the screen. An empty size stands for a minimised window.
    #[track_caller]
    pub fn resize(&mut self, width: f32, height: f32) -> &mut Self {
        self.perform(&Command::Resize(Vec2::new(width, height)))
    }

    /// Chooses the window of the system that gets the following input, and whose pixels are read. The first is `main`,
    /// which is chosen again while the chosen one is closed.
    #[track_caller]
    pub fn display(&mut self, name: &str) -> &mut Self {
        self.perform(&Command::Display(name.to_owned()))
    }

    fn display_name(&self) -> &str {
        &self.screen.chosen(&self.session.world).name
    }

    /// Asks to close the [chosen](Self::display) window, as its close button does.
    #[track_caller]
    pub fn request_close(&mut self) -> &mut Self {
        self.perform(&Command::Close)
    }

    /// The one node, in any stage, with this name or label.
    #[track_caller]
    pub fn find(&self, name: &str) -> NodeId {
        expect(find::find(&self.session.world, self.display_name(), None, name))
    }

    /// The one widget, in any stage, with this role and this name or label.
    #[track_caller]
    pub fn find_by_role(&self, role: Role, name: &str) -> NodeId {
        expect(find::find(&self.session.world, self.display_name(), Some(role), name))
    }

    /// Like [`click`](Self::click), where widgets of several roles have one label.
    #[track_caller]
    pub fn click_by_role(&mut self, role: Role, name: &str) -> &mut Self {
        self.session.world.settle();
        let node = self.find_by_role(role, name);
        let point = expect(find::press_point(&self.session.world, self.display_name(), node, name));
        self.click_at(point)
    }

    /// The role, label, value and state of the widget with this name or label, as assistive tools get them.
    #[track_caller]
    pub fn semantics(&self, name: &str) -> Semantics {
        let node = self.find(name);
        expect(self.session.world.semantics(node).ok_or_else(|| format!("{name:?} is no widget")))
    }

    /// The value of the widget of this type with this name or label: `app.value::<Slider>("Volume")`.
    #[track_caller]
    pub fn value<W: ValueWidget>(&self, name: &str) -> W::Value {
        let node = self.find(name);
        expect(self.session.world.get::<W>(node)).value()
    }

    /// A point of the screen where a press reaches the node with this name or label.
    #[track_caller]
    pub fn locate(&mut self, name: &str) -> Vec2 {
        self.session.world.settle();
        expect(play::locate(&mut self.session, &mut self.screen, name))
    }

    /// The top left corner, on its canvas, of the node with this name or label.
    #[track_caller]
    pub fn position(&self, name: &str) -> Vec2 {
        let node = self.find(name);
        expect(self.session.world.world_transform(node)).translation
    }

    /// The text on the harness's own clipboard.
    pub fn clipboard(&mut self) -> String {
        self.session.clipboard.read()
    }

    /// Puts text on the harness's own clipboard.
    pub fn set_clipboard(&mut self, text: &str) -> &mut Self {
        self.session.clipboard.write(text.to_owned());
        self
    }

    /// What the app wants of its window: the cursor's shape, the place of the caret, and so on.
    pub fn host_requests(&self) -> &HostRequests {
        &self.session.requests
    }

    /// The picture as it is now. This needs Vulkan.
    #[track_caller]
    pub fn pixels(&mut self) -> Pixels {
        expect(self.screen.pixels(&mut self.session.world))
    }

    /// Writes the picture as a PNG. This needs Vulkan.
    #[track_caller]
    pub fn screenshot(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.perform(&Command::Screenshot(path.as_ref().to_owned()))
    }

    /// The JSON that `--dump` writes.
    pub fn dump(&mut self) -> String {
        dump::to_json(&mut self.session.world, &self.screen)
    }

    /// How many frames have drawn anything.
    pub fn frames_drawn(&self) -> u64 {
        self.screen.frames_drawn
    }

    /// What the last of those took.
    pub fn last_frame(&self) -> LastFrame {
        self.screen.last_frame
    }

    /// What the GPU holds once its frames are done and caches are trimmed, for finding leaks. This needs Vulkan.
    #[track_caller]
    pub fn gpu_memory(&mut self) -> RenderStats {
        expect(self.screen.open());
        self.frame().session.history.drop_checkpoints();
        self.frame().screen.compositor.trim();
        let renderer = expect(self.frame().screen.open());
        expect(renderer.trim());
        renderer.stats()
    }

    /// Goes back to an earlier tick, as the developer tools do, to play on from there. Sounds, saves and
    /// [side effects](viewfinder_core::Context::side_effect) are not repeated. Keys and buttons that were held at that tick
    /// are released before the next input or tick.
    #[track_caller]
    pub fn rewind(&mut self, tick: u64) -> &mut Self {
        self.act(|session, _| {
            let now = session.world.elapsed_ticks();
            if tick > now {
                return Err(RunError::Failed(format!(
                    "cannot rewind to tick {tick}: the run is only at tick {now}"
                )));
            }
            session.sync_checker.iter_mut().for_each(SyncChecker::forget_stretch);
            session.rewind_to(tick)?;
            session.run_ticks(tick.saturating_sub(session.world.elapsed_ticks()));
            session.take_over();
            Ok(())
        })
    }

    /// The tick of the checkpoint from which the last [rewind](Self::rewind) played; 0 if it played from the start.
    pub fn rewound_from(&self) -> u64 {
        self.session.history.rewound_from
    }

    /// Resets the app, replays all input so far, and fails unless that leads to the same state hash.
    ///
    /// It finds state that depends on anything but the seed and the input, such as the wall clock.
    #[track_caller]
    pub fn assert_replays(&mut self) -> &mut Self {
        let (tick, hash) = (self.frame().world().elapsed_ticks(), self.world().state_hash());
        expect(self.session.rewind_to_start());
        self.session.run_ticks(tick.saturating_sub(self.world().elapsed_ticks()));
        assert_eq!(self.world().state_hash(), hash, "replaying {tick} ticks led to another state");
        self.frame()
    }
}

impl Drop for Harness {
    fn drop(&mut self) {
        self.session.end_recording();
        if !std::thread::panicking() {
            expect(self.screen.close());
        }
    }
}
