//! Services: state that is found by its type.

use std::any::{Any, TypeId, type_name};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::schedule::behaviour::Behaviour;
use crate::schedule::id_list::push_pruning;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, StageId};
use crate::world::state_hash::StateHasher;

/// State that any code of a stage finds by its type, such as a score or the app's model. An empty `impl` is enough.
///
/// It lives with the scene that added it; one added inside [`Context::persistently`] outlasts scene changes.
#[allow(unused_variables)]
pub trait Service: Any {
    /// Called every tick, before the behaviours of its scene's nodes. The default goes to [sleep](Context::sleep).
    /// After an error it sleeps too, until the service is next borrowed mutably.
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.sleep();
        Ok(())
    }

    /// Adds its state to the state hash.
    fn hash_state(&self, hasher: &mut StateHasher) {}
}

/// A service runs as a behaviour on its scene's root.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Running<S>(S);

impl<S: Service> Behaviour for Running<S> {
    fn update(&mut self, cx: &mut Context) -> Result {
        touch::<S>(cx);
        // Rather than being switched off, it tries again when it is next changed.
        self.0.update(cx).inspect_err(|_| cx.sleep())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.0.hash_state(hasher);
    }
}

#[derive(Clone, Default)]
struct Services {
    /// The newest that still exists hides the others.
    by_type: FxHashMap<TypeId, (&'static str, SmallVec<[BehaviourId; 1]>)>,
    /// How often one of each type was borrowed mutably.
    borrows: FxHashMap<TypeId, u64>,
}
crate::resource!(Services, State; transient);

/// Makes a behaviour of the current stage its newest service of this type.
pub(crate) fn adopt<S: Service>(cx: &mut Context, id: BehaviourId) {
    cx.edit_service_ids::<S>(|cx, ids| {
        push_pruning(ids, id, |ids| ids.retain(|id| cx.behaviour_exists(*id)))
    });
    touch::<S>(cx);
}

pub(crate) fn is_service(cx: &Context, stage: StageId, id: BehaviourId) -> bool {
    let services = cx.resource_of_stage::<Services>(stage);
    services.is_some_and(|services| services.by_type.values().any(|(_, ids)| ids.contains(&id)))
}

/// Counts every service of the current stage as changed.
pub(crate) fn touch_all(cx: &mut Context) {
    cx.stage_resource_mut::<Services>().borrows.values_mut().for_each(|borrows| *borrows += 1);
    cx.unsettled = true;
}

fn touch<S: Service>(cx: &mut Context) {
    *cx.stage_resource_mut::<Services>().borrows.entry(TypeId::of::<S>()).or_default() += 1;
    cx.unsettled = true;
}

/// Is different whenever the current stage's service of this type may have changed, or has given way to another.
pub fn service_revision<S: Service>(cx: &Context) -> u64 {
    let borrows =
        cx.stage_resource::<Services>().and_then(|services| services.borrows.get(&TypeId::of::<S>()));
    borrows.unwrap_or(&0).wrapping_add((cx.service_ids::<S>().count() as u64) << 48)
}

/// A service, without waking it or counting as a change: for reading it through an accessor that takes `&mut`.
pub fn service_mut_quietly<S: Service>(cx: &mut Context) -> Result<&mut S> {
    let running = cx.behaviour_by_id_mut::<Running<S>>(cx.service_id::<S>()?);
    running.map(|running| &mut running.0).map_err(|_| Error::InUse(type_name::<S>()))
}

/// The type names of the current stage's services, sorted.
pub fn service_names(cx: &Context) -> Vec<&'static str> {
    let all = cx.stage_resource::<Services>().into_iter().flat_map(|services| services.by_type.values());
    let mut names: Vec<_> =
        all.filter(|(_, ids)| ids.iter().any(|&id| cx.behaviour_exists(id))).map(|s| s.0).collect();
    names.sort_unstable();
    names
}

impl Context {
    /// Adds a service to the current scene. It hides one of its type that was added before, for as long as it lives.
    pub fn add_service<S: Service>(&mut self, service: S) -> Result {
        let root = self.scene_root(self.scope.scene)?;
        let id = self.add_named_behaviour(root, type_name::<S>(), Box::new(Running(service)), None)?;
        adopt::<S>(self, id);
        Ok(())
    }

    /// Removes the service of this type. Returns false if there is none.
    pub fn remove_service<S: Service>(&mut self) -> bool {
        touch::<S>(self);
        let Ok(id) = self.service_id::<S>() else { return false };
        self.edit_service_ids::<S>(|_, ids| while ids.pop().is_some_and(|last| last != id) {});
        self.remove_behaviour(id)
    }

    /// This stage's service of this type.
    pub fn service<S: Service>(&self) -> Result<&S> {
        let running = self.behaviour_by_id::<Running<S>>(self.service_id::<S>()?);
        running.map(|running| &running.0).map_err(|_| Error::InUse(type_name::<S>()))
    }

    /// This stage's service of this type, to change. If it is asleep, it is woken.
    pub fn service_mut<S: Service>(&mut self) -> Result<&mut S> {
        let id = self.service_id::<S>()?;
        touch::<S>(self);
        self.wake_behaviour(id);
        let running = self.behaviour_by_id_mut::<Running<S>>(id);
        running.map(|running| &mut running.0).map_err(|_| Error::InUse(type_name::<S>()))
    }

    fn edit_service_ids<S: Service>(&mut self, edit: impl FnOnce(&Self, &mut SmallVec<[BehaviourId; 1]>)) {
        let (_, mut ids) =
            self.stage_resource_mut::<Services>().by_type.remove(&TypeId::of::<S>()).unwrap_or_default();
        edit(self, &mut ids);
        self.stage_resource_mut::<Services>().by_type.insert(TypeId::of::<S>(), (type_name::<S>(), ids));
    }

    fn service_ids<S: Service>(&self) -> impl DoubleEndedIterator<Item = BehaviourId> {
        let found =
            self.stage_resource::<Services>().and_then(|services| services.by_type.get(&TypeId::of::<S>()));
        found.into_iter().flat_map(|(_, ids)| ids).copied().filter(|&id| self.behaviour_exists(id))
    }

    fn service_id<S: Service>(&self) -> Result<BehaviourId> {
        self.service_ids::<S>().next_back().ok_or(Error::NoService(type_name::<S>()))
    }
}
