//! The values of an app's own flags.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use viewfinder_core::Context;

use crate::sealed::Sealed;

/// By name. A switch that was given has an empty value.
#[derive(Clone, Debug, Default)]
pub(crate) struct ArgumentValues(pub BTreeMap<String, OsString>);
viewfinder_core::resource!(ArgumentValues, HostLink);

/// What was given on the command line for an app's own flags. Implemented for [`Context`].
///
/// A flag that the running app did not declare counts as not given, so a scene works unchanged inside another app.
pub trait Arguments: Sealed {
    /// The value of an [option](crate::App::option), as the type that it was declared with.
    fn argument<T: FromStr>(&self, name: &str) -> Option<T>;

    /// The value of an option or an [operand](crate::App::operand) as a path, which need not be valid Unicode.
    fn path_argument(&self, name: &str) -> Option<PathBuf>;

    /// Whether a [switch](crate::App::switch) or any other flag was given.
    fn has_argument(&self, name: &str) -> bool;
}

impl Arguments for Context {
    fn argument<T: FromStr>(&self, name: &str) -> Option<T> {
        self.resource::<ArgumentValues>()?.0.get(name)?.to_string_lossy().parse().ok()
    }

    fn path_argument(&self, name: &str) -> Option<PathBuf> {
        self.resource::<ArgumentValues>()?.0.get(name).map(PathBuf::from)
    }

    fn has_argument(&self, name: &str) -> bool {
        self.resource::<ArgumentValues>().is_some_and(|given| given.0.contains_key(name))
    }
}
