//! Names this crate's components, for scene files and tools.

use glam::Vec3;
use viewfinder_core::internal::files::{Place3dAccess, register_built_in, register_place_3d};
use viewfinder_core::{Context, Handle, register_built_ins};

use crate::*;

/// Lets a world's scene files have 3D nodes and their components. An `App` does this by itself.
pub fn register_3d_components(cx: &mut Context) {
    register_built_ins!(cx: AmbientLight, DirectionalLight, Eye, Fog, Material, Mesh, PointLight, Sky, Unpickable);
    register_built_ins!(cx: Anchor3d, BodySettings, Collider3d, Emitter3d, Follower, Orbit, Steering, WornCanvas);
    register_built_ins!(cx: Environment, LevelsOfDetail, MeshShader, RtsCamera, SpotLight);
    register_built_ins!(cx: NavAgent, NavArea, NavLink, NavSurface);
    register_built_ins!(cx: ModelCamera, ModelPart, ModelTint, Terrain);
    register_built_ins!(cx: Decal, Grid3d, Lines3d, Outline3d);
    register_built_ins!(cx: Animator, Clips, Skeleton, Skin, Socket);
    register_built_in::<Handle<Clips>>(cx, "ClipFile");
    register_built_in::<Handle<Model>>(cx, "Model");
    cx.register_saved::<animation::Running, _>("viewfinder.AnimatorRunning");
    cx.register_saved::<motion::tween::Vector, _>("viewfinder.TweenVector3d");
    cx.register_saved::<motion::tween::TurnTo, _>("viewfinder.TweenTurnTo");
    cx.register_saved::<motion::tween::TurnBy, _>("viewfinder.TweenTurnBy");
    cx.register_saved::<physics::saved::SavedPhysics, _>("viewfinder.Physics");
    cx.register_saved::<AgentState, _>("viewfinder.AgentState");
    let access = Place3dAccess {
        get: |cx, node| {
            let own = cx.transform_3d(node).ok().filter(|_| cx.is_3d(node))?;
            Some((own.position, own.rotation, own.scale))
        },
        set: |cx, node, (position, rotation, scale)| {
            cx.insert(node, Transform3d::new(position, rotation, scale))
        },
        restore: |cx, node, (position, rotation, scale)| {
            let mut local = Transform3d::IDENTITY;
            (local.position, local.rotation, local.scale) = (position, rotation, scale);
            space::transform_tree::restore(cx, node, local)
        },
        is_moving: |cx, node| {
            [cx.velocity(node), cx.angular_velocity(node)].iter().flatten().any(|&it| it != Vec3::ZERO)
        },
    };
    register_place_3d(cx, access);
}
