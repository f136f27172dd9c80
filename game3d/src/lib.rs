//! Viewfinder's 3D game layer: meshes, swept collision and characters. It needs no window and no GPU.
//!
//! Each stage has one 3D space, in metres, with y up and −z forward. Everything in it is a component on a node:
//!
//! - **Places.** A [`Transform3d`] composes down the node tree. [`Spawn3d`] sets it, and [`Space3d`] changes it.
//! - **Looks.** A [`Mesh`] and a [`Material`], a [`Model`], or an [`Emitter3d`]; [`DirectionalLight`], [`PointLight`],
//!   [`SpotLight`], [`AmbientLight`] and [`Environment`]; [`Sky`] and [`Fog`].
//! - **Overlays.** An [`Outline3d`], a [`Decal`], [`Lines3d`] and a [`Grid3d`] are what strategy games and editors draw.
//! - **Views.** An [`Eye`] paints a canvas with the space, and an [`Orbit`] or an [`RtsCamera`] moves it. The pointer
//!   reaches meshes by ray, with the same events as in 2D, and goes on into a [`WornCanvas`]. An [`Anchor3d`] keeps a 2D
//!   node over a 3D one.
//! - **Editing.** A [`Gizmo`] moves, turns and scales nodes, and [`Placing`] finds the ground under the pointer.
//! - **Bodies.** A [`Collider3d`] is solid, and [`BodySettings`] make it move. [`Physics3d`] drives and queries
//!   bodies, [`Steering`] pushes them, and they send [`ContactEnter`] and the like.
//! - **Animation.** An [`Animator`] plays [`Clip`]s on a [`Skeleton`], which [`Skin`]s and [`Socket`]s follow.
//! - **Ground.** A [`Terrain`] draws a [`HeightField`], which can be walked on and edited.
//! - **Navigation.** A [`NavSurface`] makes a walkable mesh, and [`Navigation`] sends a [`NavAgent`] over it.
//! - **Motion.** A [`Follower`] trails a leader, and [`Tween3d`] animates transforms.
//!
//! ```
//! use viewfinder_core::*;
//! use viewfinder_game3d::*;
//! use viewfinder_input::*;
//!
//! let mut world = World::default();
//! world.spawn((Mesh::plane(20.0, 20.0), Material::new(Color::GREEN), Collider3d::fitted()));
//! let body = (Collider3d::fitted(), BodySettings::moving());
//! let ball = world.spawn((Mesh::sphere(0.5), Material::new(Color::RED), body)).at_xyz(0.0, 3.0, 0.0).id();
//! world.listen(ball, move |cx, _: &ContactEnter| cx.set_color(ball, Color::BLUE))?;
//! world.spawn((Eye::default(), Orbit::around(ball)));
//!
//! world.run_ticks(120);
//! assert_eq!(world.color(ball)?, Color::BLUE);
//! assert_eq!(world.pick(vec2(640.0, 360.0)).unwrap().node, ball);
//! assert!(world.is_idle()); // The ball rests, so nothing ticks and nothing is drawn.
//! # Ok::<(), Error>(())
//! ```
//!
//! The [`collision`] module is what the bodies are built on, and works with no nodes at all.

#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests compare with the system's maths"))]

mod animation;
mod checks;
pub mod collision;
mod drawing;
mod gizmo;
mod model;
mod motion;
mod navigation;
mod physics;
mod registry;
mod simd;
mod space;
mod terrain;
#[cfg(test)]
mod tests;

pub use animation::{
    Animation, Animation3d, AnimationError, AnimationLayer, Animator, AnimatorMut, Clip, ClipEvent,
    ClipFinished, Clips, Ik, IkTarget, Joint, Keyframes, RootMotion, Skeleton, Skin, Socket,
};
pub use collision::{BodyKind, BodySettings, Bounds3d, Character, ConvexHull, HeightField, Ray, Shape3d};
pub use collision::{Hit2d, Shape2d, Slide2d, Solid2d, SolidTiles, Solids2d};
pub use drawing::api::Sight3d;
pub use drawing::deformation::MorphTarget;
pub use drawing::emitter::Emitter3d;
pub use drawing::environment::{Environment, Panorama};
pub use drawing::eye::{Eye, EyeProjection};
pub use drawing::lamps::{PointLight, SpotLight};
pub use drawing::levels_of_detail::LevelsOfDetail;
pub use drawing::lights::{AmbientLight, DirectionalLight, Fog, Sky};
pub use drawing::mapping::{Mapping, TextureFilter, TextureWrap};
pub use drawing::material::{Blending, Material};
pub use drawing::mesh::Mesh;
pub use drawing::mesh_data::{MeshData, MeshTopology};
pub use drawing::mesh_shader::MeshShader;
pub use drawing::overlays::decal::Decal;
pub use drawing::overlays::grid::Grid3d;
pub use drawing::overlays::lines::Lines3d;
pub use drawing::overlays::outline::Outline3d;
pub use drawing::placing::{Placing, Spot};
pub use drawing::tint::{ModelPart, ModelTint};
pub use drawing::worn_canvas::{Unpickable, WornCanvas};
pub use gizmo::{Gizmo, GizmoDragged, GizmoMode, GizmoPhase, Snapping};
pub use glam::{Affine3A, Quat, Vec3, vec3};
pub use model::{Model, ModelCamera};
pub use motion::anchor::Anchor3d;
pub use motion::follower::{FollowCycle, Follower};
pub use motion::orbit::Orbit;
pub use motion::rts_camera::RtsCamera;
pub use motion::tween::Tween3d;
pub use navigation::{AgentState, AgentStatus, NavAgent, NavArea, NavGrid, NavLink, NavMesh, NavPath};
pub use navigation::{NavPoint, NavSurface, Navigation, WalkFinished};
pub use physics::api::{BodyFilter, BodyHit, Footing, Physics3d};
pub use physics::collider::Collider3d;
pub use physics::events::{Contact3d, ContactEnter, ContactExit, ContactStay, Crushed, Encounter, Rebound};
pub use physics::steering::{Steering, SteeringGoal};
pub use registry::register_3d_components;
pub use space::api::Space3d;
pub use space::spawn::Spawn3d;
pub use space::transform::Transform3d;
pub use terrain::{Terrain, TerrainLayer};
pub use viewfinder_core::{MaterialMap, Quality, ToneMap};

/// For extensions that deform meshes on the GPU, as a [`Skin`] does.
pub mod deformation {
    pub use crate::drawing::deformation::{
        Deformation, JointRange, MeshPose, Moment, MorphTarget, PoseFn, VertexWeights, posed_mesh,
    };
    pub use crate::drawing::sync::mark_posed;
}

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::physics::api::bodies_of;
    pub use crate::space::api::position_of;
    pub use crate::space::transform_tree::own_transforms;
}
