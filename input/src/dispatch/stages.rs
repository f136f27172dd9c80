//! Events for whole stages.

use std::any::Any;

use viewfinder_core::extend::stages;
use viewfinder_core::{Context, Result, StageId};

pub(super) fn send_to_stage(cx: &mut Context, stage: StageId, event: impl Any) {
    _ = cx.in_stage(stage, |cx| -> Result {
        cx.send(event);
        Ok(())
    });
}

pub(super) fn send_to_all(cx: &mut Context, event: &(impl Any + Clone)) {
    for stage in stages(cx).to_vec() {
        send_to_stage(cx, stage, event.clone());
    }
}
