//! Viewfinder's 3D game layer: meshes, swept collision and characters.

mod actors;
mod checks;
pub mod collision;
mod drawing;
mod model;
mod lend;
mod physics;
mod space;
#[cfg(test)]
mod tests;

pub use actors::anchor::Anchor3d;
pub use actors::follower::{FollowCycle, Follower};
pub use actors::orbit::Orbit;
pub use actors::tween::Tween3d;
pub use collision::{BodyKind, BodySettings, Character, Ray, Shape3d};
pub use drawing::api::Sight3d;
pub use drawing::emitter::Emitter3d;
pub use drawing::eye::{Eye, EyeProjection};
pub use drawing::lights::{AmbientLight, DirectionalLight, Fog, PointLight, Sky};
pub use drawing::material::{Blending, Material, TextureFilter, TextureWrap};
pub use drawing::mesh::Mesh;
pub use drawing::mesh_data::MeshData;
pub use drawing::worn::{Unpickable, WornCanvas};
pub use glam::{Affine3A, Quat, Vec3, vec3};
pub use model::Model;
pub use physics::api::{BodyFilter, BodyHit, Footing, Physics3d};
pub use physics::collider::Collider3d;
pub use physics::events::{Contact3d, ContactEnd, ContactStart, ContactStay, Crushed, Encounter, Rebound};
pub use physics::steering::{Steering, SteeringGoal};
pub use space::api::Space3d;
pub use space::spawn::Spawn3d;
pub use space::transform::Transform3d;

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::space::api::position_of;
}
