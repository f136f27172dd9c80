//! A picture of each kind for the panels: its own model, which an eye of its own paints on a canvas.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::art::Art;
use crate::rules::{Kind, PLAYERS};

const STUDIO: Mask = Mask::channel(1);

/// For each side, by kind. A canvas that no camera shows costs nothing.
#[derive(Clone, Serialize, Deserialize)]
pub struct Portraits(Vec<CanvasId>);

impl Portraits {
    pub fn new(cx: &mut Context) -> Result<Self> {
        (0..2 * Kind::ALL.len()).map(|_| cx.add_canvas(64.0, 64.0)).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, kind: Kind, owner: Option<Player>) -> Camera {
        Camera::new(self.0[owner.unwrap_or_default().index() * Kind::ALL.len() + kind as usize])
            .click_through()
    }

    pub fn paint(&self, cx: &mut Context) -> Result {
        cx.spawn((DirectionalLight::new(vec3(0.5, -0.6, -0.6)), AmbientLight::new(Color::WHITE, 0.55)))
            .mask(STUDIO);
        let sitters = PLAYERS.into_iter().flat_map(|player| Kind::ALL.map(|kind| (kind, player)));
        for (index, (kind, player)) in sitters.enumerate() {
            let (at, looks) = (
                vec3(index as f32 * 100.0, -1000.0, 0.0),
                cx.service::<Art>()?.looks(kind, Some(player), Animation::none()),
            );
            let (height, turn) = (
                [2.6, 2.7, 2.6, 6.2, 10.0, 12.0, 12.0, 6.5][kind as usize],
                if kind.is_unit() { 3.5 } else { 0.0 },
            );
            cx.spawn(looks).at_3d(at).rotated_3d(Quat::from_rotation_y(turn)).mask(STUDIO);
            let (center, eye) =
                (at + Vec3::Y * height * 0.42, Eye::orthographic(height * 1.15).range(1.0, 60.0));
            let canvas = self.of(kind, Some(player)).canvas;
            cx.spawn(eye.with_mask(STUDIO))
                .on(canvas)
                .at_3d(center + vec3(-8.0, 9.0, 24.0))
                .looking_at(center);
        }
        Ok(())
    }
}
