//! The functions that were registered for the steps: adding, running and timing them.

use std::any::{TypeId, type_name};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::frame_order::Step;
use crate::error::{Error, Result};
use crate::world::context::Context;

#[derive(Clone)]
struct Entry {
    /// Its step, then 0 for the step's own function, or else its turn among those that follow the step.
    place: (Step, usize),
    function: TypeId,
    name: &'static str,
    run: Rc<dyn Fn(&mut Context) -> Result>,
}

#[derive(Clone)]
struct StepTable {
    /// Sorted by place.
    entries: Vec<Entry>,
    /// For each step, and for the end: how many entries come before it.
    starts: [usize; Step::ALL.len() + 1],
}
crate::resource!(StepTable, Cache);

impl Default for StepTable {
    fn default() -> Self {
        Self { entries: Vec::new(), starts: [0; _] }
    }
}

impl StepTable {
    #[inline]
    fn of(&self, steps: RangeInclusive<Step>) -> &[Entry] {
        &self.entries[self.starts[*steps.start() as usize]..self.starts[*steps.end() as usize + 1]]
    }
}

/// The steps that this crate carries out in every world.
const OWN: [Step; 6] =
    [Step::Behaviours, Step::Events, Step::Despawns, Step::SceneChanges, Step::ChangeHooks, Step::Transforms];

/// Has `run` called just after one of the steps, and after what was added to that step before.
///
/// Adding the same function again does nothing, so a component's `attached` hook is a good place for the call. An
/// error or a panic is reported as a [`Fault`](crate::Fault). A tick runs only while its stage is awake, so a step
/// with work left calls [`keep_awake`](crate::extend::keep_awake).
pub fn add_step_after<F: Fn(&mut Context) -> Result + 'static>(cx: &mut Context, step: Step, run: F) {
    let entries = cx.resource_mut::<StepTable>().of(step..=step);
    if !entries.iter().any(|entry| entry.function == TypeId::of::<F>()) {
        let turn = entries.len() + 1;
        insert::<F>(cx, (step, turn), Rc::new(run));
    }
}

/// Gives a step its own function. If it has another one already, the running hook fails.
pub fn set_step<F: Fn(&mut Context) + 'static>(cx: &mut Context, step: Step, run: F) {
    let own = cx.resource_mut::<StepTable>().of(step..=step).first().filter(|entry| entry.place.1 == 0);
    match own.map(|entry| entry.function) {
        Some(function) if function == TypeId::of::<F>() => {}
        None if !OWN.contains(&step) => {
            let run = move |cx: &mut Context| {
                run(cx);
                Ok(())
            };
            insert::<F>(cx, (step, 0), Rc::new(run));
        }
        _ => cx.defer_error("set_step", Error::other(format!("the step {step:?} has a function already"))),
    }
}

fn insert<F: 'static>(cx: &mut Context, place: (Step, usize), run: Rc<dyn Fn(&mut Context) -> Result>) {
    // Only then does the type tell one function from another.
    const {
        assert!(
            size_of::<F>() == 0,
            "a step is a function that captures nothing; keep its state in a resource"
        )
    };
    let StepTable { entries, starts } = cx.resource_mut();
    starts[place.0 as usize + 1..].iter_mut().for_each(|start| *start += 1);
    let at = entries.partition_point(|entry| entry.place < place);
    entries.insert(at, Entry { place, function: TypeId::of::<F>(), name: type_name::<F>(), run });
    cx.unsettled = true;
}

/// The wall time that the steps took, summed over all ticks and settles. Nothing in the world can read it.
#[derive(Clone, Debug, Default)]
pub struct StepTimes(Vec<Duration>);

impl StepTimes {
    /// The time of these steps together, with that of what was added after them.
    pub fn of(&self, steps: RangeInclusive<Step>) -> Duration {
        self.0.get(*steps.start() as usize..=*steps.end() as usize).into_iter().flatten().sum()
    }
}

/// Starts or stops the timing of steps. A reset stops it too.
pub fn time_steps(cx: &mut Context, is_on: bool) {
    cx.step_times.resize(if is_on { Step::ALL.len() } else { 0 }, Duration::ZERO);
}

/// The times so far, which start again from zero.
pub fn take_step_times(cx: &mut Context) -> StepTimes {
    StepTimes(cx.step_times.iter_mut().map(std::mem::take).collect())
}

impl Context {
    #[inline]
    fn timed(&mut self, step: Step, work: impl FnOnce(&mut Self)) {
        let start = (!self.step_times.is_empty()).then(Instant::now);
        work(self);
        if let Some((start, sum)) = start.zip(self.step_times.get_mut(step as usize)) {
            *sum += start.elapsed();
        }
    }

    /// Runs one of this crate's own steps, and what was added after it.
    #[inline]
    pub(crate) fn run_step(&mut self, step: Step, work: impl FnOnce(&mut Self)) {
        self.timed(step, work);
        self.run_steps(step..=step);
    }

    #[inline]
    pub(crate) fn run_steps(&mut self, steps: RangeInclusive<Step>) {
        if self.resource::<StepTable>().is_some_and(|table| !table.of(steps.clone()).is_empty()) {
            self.run_entries(steps);
        }
    }

    #[inline(never)]
    fn run_entries(&mut self, steps: RangeInclusive<Step>) {
        let mut from = (*steps.start(), 0);
        // Found anew each time, since a step may add steps.
        while let Some(Entry { place, name, run, .. }) = self.resource::<StepTable>().and_then(|table| {
            table.of(from.0..=*steps.end()).iter().find(|entry| entry.place >= from).cloned()
        }) {
            from = (place.0, place.1 + 1);
            self.timed(place.0, |cx| _ = cx.run_hook(cx.scope, name, "step", |cx| run(cx)));
        }
    }
}
