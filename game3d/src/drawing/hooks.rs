//! Makes the drawing types components, whose changes reach `draw_sync`.

use viewfinder_core::internal::cameras::{Link, Surface, link_surfaces, unlink_surfaces};
use viewfinder_core::{Color, Component, Context, NodeId, Result};

use super::eye::Eye;
use super::lights::{AmbientLight, DirectionalLight, Fog, PointLight, Sky};
use super::material::Material;
use super::mesh::Mesh;
use super::sync::{dismiss_eye, dismiss_fixture, revisit, track, track_eye, track_fixture, unseat};
use super::worn::{Unpickable, WornCanvas};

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
                revisit(cx, node);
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
    Mesh: Mesh::check, track, unseat;
    Material: Material::check, track, revisit, color;
    Eye: Eye::check, track_eye, dismiss_eye;
    DirectionalLight: DirectionalLight::check, track_fixture, dismiss_fixture, color;
    AmbientLight: AmbientLight::check, track_fixture, dismiss_fixture, color;
    PointLight: PointLight::check, track_fixture, dismiss_fixture, color;
    Sky: |_| Ok(()), track_fixture, dismiss_fixture;
    Fog: Fog::check, track_fixture, dismiss_fixture, color;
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
        revisit(cx, node);
        Ok(())
    }
}
