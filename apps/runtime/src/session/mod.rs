//! A running world and the log of what reached it: the part that windows, headless runs and tests share.

mod clock;
mod exit;
mod faults;
pub(crate) mod headless;
mod history;
#[cfg(test)]
mod history_tests;
pub(crate) mod host_io;
mod replay;
#[cfg(feature = "devtools")]
mod restart;
pub(crate) mod rewind_guard;
#[cfg(all(test, feature = "3d"))]
mod scene_file_tests;
pub(crate) mod screen;
#[cfg(test)]
mod side_effect_tests;
#[cfg_attr(not(feature = "3d"), path = "../feature_off/space.rs")]
pub(crate) mod space;
pub(crate) mod sync_check;
#[cfg(test)]
mod tests;

use tracing::Level;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::internal::files::saved_type_count;
use viewfinder_core::{EventLog, Scene, World};
use viewfinder_input::internal::{is_typing, source_display};
use viewfinder_input::{HostRequests, Input as _, InputEvent};
use viewfinder_ui::is_typing_secret;

use crate::app::arguments::ArgumentValues;
use crate::app::cli::Options;
use crate::app::settings::{Hook, Settings};
use crate::app::title::WindowTitle as _;
use crate::app::{close, error_notice};
use crate::devtools::log;
use crate::documents::kit::OpensAtStart;
use crate::error::RunError;
use crate::limits;
use crate::recording::format::Ending;
use crate::recording::header::Header;
use crate::recording::recorder::Recorder;
use crate::recording::replay::Replay;
use crate::saves::games;
use crate::session::history::History;
use crate::session::host_io::HostIo;
use crate::session::rewind_guard::RewindGuard;
use crate::session::sync_check::SyncChecker;

/// Where copied text goes.
pub(crate) trait Clipboard {
    fn write(&mut self, text: String);
    fn read(&mut self) -> String;
}

/// Headless runs and tests leave the real clipboard alone.
impl Clipboard for String {
    fn write(&mut self, text: String) {
        *self = text;
    }

    fn read(&mut self) -> String {
        self.clone()
    }
}

pub(crate) struct Session {
    pub world: World,
    pub log: EventLog<InputEvent>,
    pub clipboard: Box<dyn Clipboard>,
    /// What the world last wanted of its window.
    pub requests: HostRequests,
    /// Whether any hook has failed.
    pub has_failed: bool,
    pub host_io: HostIo,
    /// While there is one, it is the world's only input.
    pub replay: Option<Replay>,
    /// How a replay first differed from its recording.
    pub divergence: Option<String>,
    pub rewind_guard: RewindGuard,
    pub history: History,
    pub sync_checker: Option<SyncChecker>,
    /// Whether a text input has been typed in since the start or the last reset.
    #[cfg_attr(not(feature = "devtools"), allow(dead_code))]
    pub has_typed: bool,
    faults: faults::Faults,
    recorder: Option<Recorder>,
    /// How many events the world has had, which is more than are logged once the oldest have been dropped.
    events: usize,
    needs_input_release: bool,
    /// `None` once it has finished.
    exit_hooks: Option<Vec<Hook>>,
}

impl Session {
    pub fn start(settings: &Settings, options: &Options, scene: Scene, seed: u64) -> Result<Self, RunError> {
        let options = &mut options.clone();
        let replay = replay::load(settings, options)?;
        let (size, scale) = (options.size.unwrap_or(settings.size), options.scale.unwrap_or(1.0));
        limits::check_screen(size, scale).map_err(RunError::Usage)?;
        let (arguments, title) = (options.arguments.clone(), settings.title.clone());
        let mut builder = World::builder()
            .seed(options.seed.unwrap_or(seed))
            .size(size.x, size.y)
            .scale_factor(scale)
            .tick_rate(settings.tick_rate);
        let mut host_io = HostIo::new(settings, options);
        replay.iter().for_each(|(_, replay)| host_io.begin_replay(&replay.events()));
        builder = builder
            .setup(host_io.setup())
            .setup(register_components)
            .setup(close::install)
            .setup(error_notice::install)
            .setup(crate::file_dialog::waiting::install)
            .setup(move |cx| {
                *cx.resource_mut::<ArgumentValues>() = arguments.clone();
                cx.set_window_title(&title);
                Ok(())
            });
        if let Some(threads) = options.threads {
            builder = builder.threads(threads);
        }
        for setup in settings.setups.iter().cloned() {
            builder = builder.setup(move |cx| setup(cx));
        }
        #[cfg(feature = "devtools")]
        let builder = builder.setup(restart::note_baseline);
        let mut session = Self {
            world: builder.scene(scene).build()?,
            log: EventLog::default(),
            clipboard: Box::new(String::new()),
            requests: HostRequests::default(),
            has_failed: false,
            host_io,
            replay: None,
            divergence: None,
            rewind_guard: RewindGuard::new(options.dev || options.has_tools && !options.headless),
            has_typed: false,
            faults: faults::Faults::default(),
            recorder: None,
            events: 0,
            history: History::new(options.has_tools),
            sync_checker: None,
            needs_input_release: false,
            exit_hooks: Some(settings.exit_hooks.clone()),
        };
        let header = |world: &World| Header::of(settings, options, world);
        session.recorder = options
            .record
            .as_ref()
            .map(|path| Recorder::start(path, &header(&session.world), &session.world));
        if let Some((recorded, replay)) = replay {
            session.replay = Some(replay);
            recorded.mismatches(&header(&session.world)).into_iter().for_each(|it| session.note_mismatch(it));
        }
        session.handle_requests();
        session.await_first_document();
        options.load_game.iter().try_for_each(|path| session.load_game(path))?;
        Ok(session)
    }

    /// The file that an app was started with is open before the first frame, and before any input.
    fn await_first_document(&mut self) {
        if self.replay.is_none() && self.world.resource::<OpensAtStart>().is_some() {
            self.host_io.side_effect_results(true).into_iter().for_each(|event| self.dispatch_only(event));
            self.handle_requests();
        }
    }

    fn load_game(&mut self, path: &std::path::Path) -> Result<(), RunError> {
        let refuse = |why: String| RunError::Usage(format!("cannot load {}: {why}", path.display()));
        if self.replay.is_some() {
            return Err(refuse("--replay starts where its recording did; leave one of the two out".into()));
        }
        self.log_faults();
        self.dispatch_only(games::load_event(path).map_err(|why| refuse(why.to_string()))?);
        if let Some(fault) = self.take_faults().into_iter().find(|fault| fault.owner == "SavedGame") {
            return Err(refuse(fault.error.to_string()));
        }
        self.handle_requests();
        Ok(())
    }

    /// Whether the app has registered anything for saved games.
    pub fn has_saved_types(&self) -> bool {
        self.world
            .resource::<BuiltInTypes>()
            .is_some_and(|built_in| saved_type_count(&self.world) > built_in.0)
    }

    /// Logs an event and gives it to the world, unless a replay is under way.
    pub fn dispatch(&mut self, event: InputEvent) {
        if event == close::request() {
            self.leave_replay();
        }
        if let Some(replay) = &mut self.replay {
            replay.has_missed_input |=
                !matches!(event, InputEvent::MouseMoved(_) | InputEvent::Display(_) | InputEvent::Moved(_));
            return;
        }
        // A window still has events queued when the app quits, and the recording has ended by then.
        if self.world.has_quit() {
            return;
        }
        self.release_replayed_input();
        self.dispatch_only(event);
        self.handle_requests();
    }

    /// Like [`dispatch`](Self::dispatch), and names the window first where that matters. The keys that come from a window
    /// of the tools go to the one of the app's that had the keyboard last.
    pub fn dispatch_from(&mut self, display: &DisplayId, event: InputEvent) {
        use InputEvent::{FocusLost, KeyUp, Message, ModifiersChanged, PadButton, PadStick, RawMotion};
        let is_meant = |&(name, screen): &(&str, _)| match display.is_of_overlay {
            true => screen == self.world.focused_display(),
            false => *name == *display.name,
        };
        let Some((name, screen)) = self.world.displays().find(is_meant) else { return };
        let is_from_any = matches!(
            event,
            FocusLost
                | KeyUp(_)
                | ModifiersChanged(_)
                | RawMotion(_)
                | PadButton(..)
                | PadStick(..)
                | Message(..)
        );
        if !is_from_any && screen != source_display(&self.world) {
            self.dispatch(InputEvent::Display(name.to_owned()));
        }
        self.dispatch(event);
    }

    fn dispatch_only(&mut self, event: InputEvent) {
        let tick = self.world.elapsed_ticks();
        self.recorder.iter_mut().for_each(|recorder| recorder.event(&self.world, self.events, &event));
        if matches!(event, InputEvent::Text(_) | InputEvent::Paste(_)) && is_typing(&self.world) {
            self.has_typed = true;
            if is_typing_secret(&self.world) && self.replay.is_none() {
                self.rewind_guard.note_password();
            }
        }
        if let Some(path) = self.run_app(true, |world| host_io::apply(world, &event)) {
            self.note_mismatch(format!(
                "the asset {} is not what it was when it was recorded",
                path.display()
            ));
        }
        self.collect_faults(faults::is_command(&event));
        self.log_event(tick, event);
        self.note_step(Ending::QuitByEvent);
    }

    /// Lets the world do something, under the eye of the rewind guard if the app's code may run.
    fn run_app<R>(&mut self, is_busy: bool, work: impl FnOnce(&mut World) -> R) -> R {
        let before = is_busy.then(|| self.rewind_guard.before()).flatten();
        let result = work(&mut self.world);
        let knew_of_replays = self.host_io.side_effects.take_was_asked();
        self.rewind_guard.after(before, self.world.elapsed_ticks(), knew_of_replays);
        result
    }

    fn note_step(&mut self, if_quit: Ending) {
        self.history.steps += 1;
        self.recorder.iter_mut().for_each(|recorder| recorder.step(&self.world, self.events, if_quit));
    }

    /// Does what the world asks of its host. Answers are events like any other.
    fn handle_requests(&mut self) {
        self.collect_faults(false);
        self.play_due();
        if self.replay.is_none() {
            self.answer_requests();
        }
        self.keep_history();
    }

    fn answer_requests(&mut self) {
        self.host_io.exchange(&self.world).into_iter().for_each(|event| self.dispatch_only(event));
        self.host_io.network.exchange(&self.world).into_iter().for_each(|event| self.dispatch_only(event));
        self.send_error_reports();
        self.requests = HostRequests::take(&mut self.world);
        if let Some(text) = self.requests.copied.take() {
            self.clipboard.write(text);
        }
        if self.requests.wants_paste {
            let text = self.clipboard.read();
            self.dispatch_only(InputEvent::Paste(text));
        }
    }

    pub fn print_faults(&mut self) {
        self.log_faults();
        if let Some(failure) = self.take_recording_failure() {
            eprintln!("error: {failure}");
            log::add(Level::ERROR, failure);
        }
        // In a window the replay goes on, since after a rebuild the point is to get back to where one was.
        if let Some(divergence) = self.divergence.take() {
            tracing::warn!("{divergence}");
        }
    }

    pub fn take_recording_failure(&mut self) -> Option<RunError> {
        self.recorder.as_mut()?.take_failure().inspect(|_| self.has_failed = true)
    }

    pub fn end_recording(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| recorder.end(&self.world, self.events));
    }
}

/// How many types saved games knew before the app's own code ran.
#[derive(Default)]
struct BuiltInTypes(usize);
viewfinder_core::resource!(BuiltInTypes, HostLink);

fn register_components(cx: &mut viewfinder_core::Context) -> viewfinder_core::Result {
    viewfinder_input::register_input_components(cx);
    viewfinder_ui::register_ui_components(cx);
    crate::shared::register(cx);
    #[cfg(feature = "3d")]
    viewfinder_game3d::register_3d_components(cx);
    #[cfg(feature = "sound")]
    crate::sound::register(cx);
    cx.resource_mut::<BuiltInTypes>().0 = saved_type_count(cx);
    Ok(())
}
