//! Printing on Windows, where a program that opens no console window has nowhere to print at first.

/// Has the program print to the terminal that started it, if one did.
pub(super) fn attach() {
    #[cfg(windows)]
    // SAFETY: these calls take no pointers, and the handles that are put back were the process's own.
    unsafe {
        use windows_sys::Win32::System::Console::{
            ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE,
            SetStdHandle,
        };
        let before = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|which| (which, GetStdHandle(which)));
        if AttachConsole(ATTACH_PARENT_PROCESS) != 0 {
            // What was sent to a file or a pipe still goes there.
            for (which, handle) in before.into_iter().filter(|(_, handle)| handle.addr().cast_signed() > 0) {
                SetStdHandle(which, handle);
            }
        }
    }
}

/// Says why the app stopped: on the terminal, or to a player who has none, in a box.
pub(super) fn report(title: &str, error: &str, is_headless: bool) {
    eprintln!("error: {error}");
    #[cfg(windows)]
    if !is_headless && std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null() {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(title)
            .set_description(error)
            .show();
    }
    #[cfg(not(windows))]
    let _ = (title, is_headless);
}
