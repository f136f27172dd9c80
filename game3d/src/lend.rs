//! Working on a piece of the world's state together with the rest.

use std::any::Any;

use viewfinder_core::Context;
use viewfinder_core::internal::Extensions;

/// What stands in while a value is out, kept so that lending allocates nothing.
#[derive(Default)]
struct StandIn<T>(Option<T>);

/// Meanwhile the context holds an empty `T`. `work` must run no user code that can change the world, or panic.
pub(crate) fn lend<T: Any + Default, R>(cx: &mut Context, work: impl FnOnce(&mut Context, &mut T) -> R) -> R {
    let stand_in = cx.extension_mut::<StandIn<T>>().0.take().unwrap_or_default();
    let mut value = std::mem::replace(cx.extension_mut::<T>(), stand_in);
    let result = work(cx, &mut value);
    cx.extension_mut::<StandIn<T>>().0 = Some(std::mem::replace(cx.extension_mut(), value));
    result
}
