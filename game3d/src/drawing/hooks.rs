//! Makes the drawing types components, whose changes reach `sync`.

use viewfinder_core::extend::Kind;
use viewfinder_core::internal::cameras::{Link, Surface, link_surfaces, unlink_surfaces};
use viewfinder_core::{Color, Component, Context, NodeId, Result};

use super::deformation::Deformation;
use super::environment::Environment;
use super::eye::Eye;
use super::lamps::{PointLight, SpotLight};
use super::levels_of_detail::LevelsOfDetail;
use super::lights::{AmbientLight, DirectionalLight, Fog, Sky};
use super::material::Material;
use super::mesh::Mesh;
use super::overlays::decal::Decal;
use super::overlays::grid::Grid3d;
use super::overlays::lines::Lines3d;
use super::overlays::outline::Outline3d;
use super::sync::{
    mark_changed, mark_posed, track, track_environment, track_eye, track_mesh, track_overlay,
    untrack_environment, untrack_eye, untrack_mesh,
};
use super::tint::{ModelPart, ModelTint};
use super::worn_canvas::{Unpickable, WornCanvas};

/// `changed` reports a value that was made invalid through `get_mut`; such a component draws nothing.
macro_rules! components {
    ($($type:ty: $check:expr, $attach:expr, $detach:expr $(, $color:ident)?;)*) => {$(
        impl Component for $type {
            fn validate(&self) -> Result {
                $check(self)
            }

            fn attached(cx: &mut Context, node: NodeId) -> Result {
                $attach(cx, node)
            }

            fn changed(cx: &mut Context, node: NodeId) -> Result {
                mark_changed(cx, node);
                cx.get::<Self>(node)?.validate()
            }

            fn detached(cx: &mut Context, node: NodeId) -> Result {
                $detach(cx, node);
                Ok(())
            }

            $(
                fn main_color(&self) -> Option<Color> {
                    Some(self.$color)
                }

                fn set_main_color(&mut self, color: Color) {
                    self.$color = color;
                }
            )?
        }
    )*};
}

components! {
    Material: Material::check, track, mark_changed, color;
    LevelsOfDetail: LevelsOfDetail::check, track, mark_changed;
    Eye: Eye::check, track_eye, untrack_eye;
    DirectionalLight: DirectionalLight::check, track_environment, untrack_environment, color;
    AmbientLight: AmbientLight::check, track_environment, untrack_environment, color;
    PointLight: PointLight::check, track_environment, untrack_environment, color;
    SpotLight: SpotLight::check, track_environment, untrack_environment, color;
    Environment: Environment::check, track_environment, untrack_environment;
    Decal: Decal::check, track_overlay, untrack_environment, color;
    Grid3d: Grid3d::check, track_environment, untrack_environment, color;
    Lines3d: Lines3d::check, track_environment, untrack_environment, color;
    Outline3d: Outline3d::check, track_overlay, untrack_environment, color;
    Sky: |_| Ok(()), track_environment, untrack_environment;
    Fog: Fog::check, track_environment, untrack_environment, color;
}

impl Component for Mesh {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        track_mesh(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node);
        // Its weights may no longer suit the vertices, which its own hook reports.
        if cx.has::<Deformation>(node) {
            cx.get_mut::<Deformation>(node)?;
        }
        cx.get::<Self>(node)?.validate()
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        untrack_mesh(cx, node);
        Ok(())
    }
}

impl Component for ModelTint {
    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let parts: Vec<_> = cx.descendants(node).filter(|&part| cx.has::<ModelPart>(part)).collect();
        parts.into_iter().for_each(|part| mark_changed(cx, part));
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }

    fn main_color(&self) -> Option<Color> {
        Some(self.color)
    }

    fn set_main_color(&mut self, color: Color) {
        self.color = color;
    }
}

impl Component for ModelPart {
    fn changed(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }
}

impl Component for Deformation {
    const KIND: Kind = Kind::Cache;
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        track(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node);
        mark_posed(cx, &[node]);
        Self::of(cx, node).map(drop)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node);
        Ok(())
    }
}

impl Component for Unpickable {}

impl Component for WornCanvas {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let (canvas, stage) = (cx.get::<Self>(node)?.canvas, cx.stage_of(node)?);
        cx.canvas(canvas)?;
        track(cx, node)?;
        link_surfaces::<Self>(cx, node, Link { host: Surface::Space(stage), shown: Surface::Canvas(canvas) })
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        Self::attached(cx, node).inspect_err(|_| _ = cx.remove::<Self>(node))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        unlink_surfaces::<Self>(cx, node);
        mark_changed(cx, node);
        Ok(())
    }
}
