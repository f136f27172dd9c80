//! Updating all components of a type on several threads, with the same result at any number of them.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use rayon::prelude::*;

use crate::error::{Error, Result, require_finite};
use crate::math::random::Random;
use crate::math::transform::Transform;
use crate::schedule::workers::Workers;
use crate::world::bundle::Bundle;
use crate::world::component::{Component, mark_changed};
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot, StageId};
use crate::world::store::node::{Node, flag};
use crate::world::store::tree::Tree;

/// Components that one thread takes at a time. It is fixed, so that nothing depends on the number of threads.
const BATCH: usize = 128;

enum Command {
    Place(NodeId, Transform),
    Despawn(NodeId),
    Run(Box<dyn FnOnce(&mut Context) -> Result + Send>),
}

/// What came of one batch.
#[derive(Default)]
struct Outcome {
    commands: Vec<Command>,
    /// A bit for each of its components.
    visited: u128,
    error: Option<Error>,
}

/// Kept between calls for their memory.
#[derive(Default)]
struct Outcomes(Vec<Outcome>);
crate::resource!(Outcomes, Cache);

impl Clone for Outcomes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Copy)]
struct Shared<'a> {
    tree: &'a Tree,
    stage: StageId,
    ticks: u64,
    dt: f32,
    seed: u64,
}

/// What the closure of [`Context::par_for_each`] has in place of the context.
///
/// It reads the world as it was when the loop began. What it asks for happens when the loop is over, component by
/// component in the loop's order.
pub struct Worker<'a> {
    shared: &'a Shared<'a>,
    node: &'a Node,
    commands: &'a mut Vec<Command>,
    /// What its node's transform was set to.
    placed: Option<Transform>,
    random: Option<Random>,
}

impl std::fmt::Debug for Worker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Worker").field("node", &self.node.id).finish_non_exhaustive()
    }
}

impl Worker<'_> {
    /// The node whose component is being updated.
    #[inline]
    pub fn node(&self) -> NodeId {
        self.node.id
    }

    /// The length of a tick, in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.shared.dt
    }

    /// How many ticks the stage has run.
    #[inline]
    pub fn ticks(&self) -> u64 {
        self.shared.ticks
    }

    /// A random stream for this component and this loop alone, seeded from the stage's.
    #[inline]
    pub fn random(&mut self) -> &mut Random {
        self.random.get_or_insert_with(|| Random::new(self.shared.seed ^ u64::from(Slot::of(self.node.id).0)))
    }

    /// Its node's transform, with the changes that were made here.
    #[inline]
    pub fn transform(&self) -> Transform {
        self.placed.unwrap_or_else(|| self.shared.tree.local(Slot::of(self.node.id)))
    }

    /// Sets its node's transform.
    #[inline]
    pub fn set_transform(&mut self, transform: Transform) -> Result {
        require_finite(transform.is_finite(), "a transform")?;
        self.placed = Some(transform);
        match self.commands.last_mut() {
            Some(Command::Place(node, last)) if *node == self.node.id => *last = transform,
            _ => self.commands.push(Command::Place(self.node.id, transform)),
        }
        Ok(())
    }

    /// Its node's position, with the changes that were made here.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.transform().position
    }

    /// Sets its node's position.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) -> Result {
        self.set_transform(Transform { position, ..self.transform() })
    }

    /// Where any node's pivot was on its canvas when the loop began.
    pub fn world_position_of(&self, node: NodeId) -> Result<Vec2> {
        let tree = self.shared.tree;
        let entry =
            tree.unfreed(node).filter(|entry| !entry.has(flag::DEAD)).ok_or(Error::StaleNode(node))?;
        Ok(tree.world_transform(entry.parent).transform_point2(tree.local(Slot::of(node)).position))
    }

    /// Despawns any node.
    pub fn despawn(&mut self, node: NodeId) {
        self.commands.push(Command::Despawn(node));
    }

    /// Spawns a node; a [`Transform`] in the bundle places it.
    pub fn spawn(&mut self, bundle: impl Bundle + Send + 'static) {
        self.defer(|cx| cx.spawn(bundle).finish());
    }

    /// Sends an event to the stage.
    pub fn send<E: Any + Send>(&mut self, event: E) {
        self.defer(|cx| {
            cx.send(event);
            Ok(())
        });
    }

    /// Does anything else, with the context of the loop's caller.
    pub fn defer(&mut self, work: impl FnOnce(&mut Context) -> Result + Send + 'static) {
        self.commands.push(Command::Run(Box::new(work)));
    }
}

impl Outcome {
    fn run<T>(
        &mut self,
        shared: &Shared<'_>,
        (owners, values): (&[Slot], &mut [Option<T>]),
        work: &impl Fn(&mut Worker<'_>, &mut T) -> Result,
    ) {
        // Local until the end, since the outcomes of other threads share its cache line.
        let Self { mut commands, mut visited, mut error } = Self { visited: 0, ..std::mem::take(self) };
        for (index, (&slot, value)) in owners.iter().zip(values).enumerate() {
            let node = &shared.tree[slot];
            let Some(value) = value.as_mut().filter(|_| shared.tree.is_active_in(slot, shared.stage)) else {
                continue;
            };
            visited |= 1 << index;
            let mut worker = Worker { shared, node, commands: &mut commands, placed: None, random: None };
            match catch_unwind(AssertUnwindSafe(|| work(&mut worker, value))) {
                Ok(Ok(())) => {}
                Ok(Err(failure)) => _ = error.get_or_insert(failure),
                Err(payload) => _ = error.get_or_insert(Error::from_panic(payload.as_ref())),
            }
        }
        *self = Self { commands, visited, error };
    }
}

impl Context {
    /// Calls `work` for each component that [`iter`](Self::iter) gives, on the world's
    /// [threads](crate::WorldBuilder::threads). The result is the same at any number of them.
    ///
    /// An error or a panic stops nothing: every component has its turn, all that was asked for is done, and the first
    /// error in the loop's order is returned.
    ///
    /// ```
    /// # use viewfinder_core::*;
    /// struct Boid { velocity: Vec2 }
    /// impl Component for Boid {}
    ///
    /// let mut world = World::default();
    /// let boid = world.spawn(Boid { velocity: vec2(60.0, 0.0) }).id();
    /// world.par_for_each(|worker, boid: &mut Boid| {
    ///     boid.velocity += worker.random().direction();
    ///     worker.set_position(worker.position() + boid.velocity * worker.dt())
    /// })?;
    /// assert!(world.position(boid)?.x > 0.9);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn par_for_each<T: Component + Send>(
        &mut self,
        work: impl Fn(&mut Worker<'_>, &mut T) -> Result + Sync,
    ) -> Result {
        let (stage, ticks, dt, seed) = (self.stage(), self.ticks(), self.dt(), self.random().bits());
        let mut outcomes = std::mem::take(&mut self.resource_mut::<Outcomes>().0);
        let workers = Workers::of(self);
        let mut batches = 0;
        if let Some((index, column)) = self.columns.of_mut::<T>() {
            column.flags.iter_mut().for_each(|flags| flags.mark_edited());
            batches = column.owners.len().div_ceil(BATCH);
            outcomes.resize_with(batches.max(outcomes.len()), Outcome::default);
            let shared = Shared { tree: &self.tree, stage, ticks, dt, seed };
            let (owners, values) = (&column.owners, &mut column.values);
            let run = |(batch, outcome): ((&[Slot], &mut [Option<T>]), &mut Outcome)| {
                outcome.run(&shared, batch, &work)
            };
            if batches > 1 && workers.count() > 1 {
                let all =
                    owners.par_chunks(BATCH).zip(values.par_chunks_mut(BATCH)).zip(&mut outcomes[..batches]);
                workers.install(|| all.with_max_len(4).for_each(run));
            } else {
                owners.chunks(BATCH).zip(values.chunks_mut(BATCH)).zip(&mut outcomes).for_each(run);
            }
            if column.paints.get() || column.watches_changes {
                let is_visited = |row: &usize| outcomes[row / BATCH].visited >> (row % BATCH) & 1 == 1;
                for row in (0..column.owners.len()).filter(is_visited) {
                    let slot = column.owners[row];
                    mark_changed((index, column), row, slot, &mut self.tree, &mut self.changed);
                }
            }
        }
        let mut result = Ok(());
        for outcome in &mut outcomes[..batches] {
            result = result.and(outcome.error.take().map_or(Ok(()), Err));
            for command in outcome.commands.drain(..) {
                result = result.and(self.carry_out(command));
            }
        }
        self.resource_mut::<Outcomes>().0 = outcomes;
        result
    }

    #[inline]
    fn carry_out(&mut self, command: Command) -> Result {
        match command {
            Command::Place(node, transform) if self.is_alive(node) => self.set_transform(node, transform)?,
            Command::Place(..) => {}
            Command::Despawn(node) => _ = self.despawn(node),
            Command::Run(work) => self.guarded(self.scope, work)?,
        }
        Ok(())
    }
}
