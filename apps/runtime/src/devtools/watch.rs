//! Values that an app shows in the developer tools for one frame.

use std::cell::RefCell;
use std::fmt::{self, Write as _};

const MOST_VALUES: usize = 64;
const MOST_BYTES: usize = 400;

thread_local! {
    /// `None` while no tools are on.
    pub(crate) static WATCHED: RefCell<Option<Vec<(String, String)>>> = const { RefCell::new(None) };
}

/// Shows a value in the developer tools, for this frame only. Call it every tick to keep it there.
///
/// The value is always evaluated, so state cannot depend on the tools, but it is formatted only while they are on.
/// A later value replaces one of the same name. It does nothing on a worker thread.
///
/// ```
/// # use viewfinder::prelude::*;
/// let (speed, lives) = (vec2(3.0, 4.0), 2);
/// watch!(lives);
/// watch!("speed", speed.length());
/// ```
#[macro_export]
macro_rules! watch {
    ($value:expr $(,)?) => {
        $crate::watch!(::core::stringify!($value), $value)
    };
    ($name:expr, $value:expr $(,)?) => {
        $crate::internal::watch(&$name, &&$value)
    };
}

/// Stops the formatting of a value that is too long to show.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(MOST_BYTES - self.0.len());
        self.0.push_str(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

pub(crate) fn bounded(text: fmt::Arguments<'_>) -> String {
    let mut written = Bounded(String::new());
    if written.write_fmt(text).is_err() {
        written.0.push('…');
    }
    written.0
}

pub(crate) fn set(values: &mut Vec<(String, String)>, name: String, value: String) {
    match values.iter().position(|known| known.0 == name) {
        Some(index) => values[index].1 = value,
        None if values.len() < MOST_VALUES => values.push((name, value)),
        None => {}
    }
}

/// What `watch!` expands to.
#[inline]
pub fn watch(name: &dyn fmt::Display, value: &dyn fmt::Debug) {
    if cfg!(feature = "devtools") && WATCHED.with_borrow(Option::is_some) {
        let (name, value) = (bounded(format_args!("{name}")), bounded(format_args!("{value:?}")));
        WATCHED.with_borrow_mut(|watched| watched.as_mut().map(|values| set(values, name, value)));
    }
}
