//! The system's own file dialog, as a session reaches it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use viewfinder_core::internal::assets::HostWaker;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::InputEvent;
use winit::window::Window;

use super::answer::{Answer, open_dialog};
use super::request::FileDialog;

/// rfd answers a system that has no dialog as it does a user who cancels, but hardly anybody cancels sooner than this.
const QUICKEST_USER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct SystemDialogs {
    /// With none, every dialog is the built-in one.
    pub parent: Weak<Window>,
    /// The world's dialog that waits, and where its answer will come.
    showing: Option<(NodeId, Receiver<Answer>)>,
}

/// GTK's dialog does not add the filter's extension to a name that is typed with none. It has not asked about replacing
/// the file that has the extension, so where that exists the name stays as it was typed.
pub(super) fn with_extension(typed: &Path, extension: Option<&String>) -> PathBuf {
    let longer = extension.filter(|_| typed.extension().is_none()).map(|it| typed.with_extension(it));
    longer.filter(|longer| !longer.exists() && !typed.exists()).unwrap_or_else(|| typed.to_owned())
}

fn show(request: &FileDialog, parent: &Window, waker: HostWaker) -> Receiver<Answer> {
    let mut dialog = rfd::AsyncFileDialog::new().set_parent(parent).set_title(&request.title);
    dialog =
        request.filters.iter().fold(dialog, |dialog, (name, extensions)| dialog.add_filter(name, extensions));
    dialog = request.folder.iter().fold(dialog, rfd::AsyncFileDialog::set_directory);
    // macOS wants the dialog made on the main thread. Any thread can wait for it.
    let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match request.is_saving {
        true => Box::pin(dialog.set_file_name(&request.file_name).save_file()),
        false => Box::pin(dialog.pick_file()),
    };
    let extension =
        request.filters.first().filter(|_| request.is_saving).and_then(|it| it.1.first().cloned());
    let ((sender, receiver), start) = (channel(), Instant::now());
    _ = std::thread::Builder::new().name("viewfinder-dialog".into()).spawn(move || {
        _ = sender.send(match pollster::block_on(answer) {
            Some(file) => Answer::chosen(with_extension(file.path(), extension.as_ref())),
            None if start.elapsed() < QUICKEST_USER => Answer::NoSystemDialog,
            None => Answer::Cancelled,
        });
        waker();
    });
    receiver
}

impl SystemDialogs {
    /// Shows the dialog that the world waits for, and gives its answer once there is one.
    pub fn exchange(&mut self, cx: &Context, waker: Option<&HostWaker>) -> Option<InputEvent> {
        let open = open_dialog(cx).filter(|open| !open.is_built_in);
        self.showing.take_if(|showing| open.is_none_or(|open| open.dialog != showing.0));
        let open = open?;
        let Some((parent, waker)) = self.parent.upgrade().zip(waker) else {
            return Some(Answer::NoSystemDialog.to_event());
        };
        let (_, answers) = self
            .showing
            .get_or_insert_with(|| (open.dialog, show(&open.request, &parent, Arc::clone(waker))));
        let answer = match answers.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.unwrap_or(Answer::NoSystemDialog),
        };
        self.showing = None;
        Some(answer.to_event())
    }
}
