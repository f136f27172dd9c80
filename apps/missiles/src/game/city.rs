//! The cities.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::field::{self, CITIES, Depth, GROUND};
use crate::palette::{FRIEND, GOLD};

/// Its node is named `city` while it stands, and `ruin` after.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct City {
    pub stands: bool,
    /// Chooses its skyline.
    seed: u64,
}

pub fn add_all(cx: &mut Context) -> Result {
    let cities = cx.spawn(()).name("cities").id();
    for x in CITIES {
        let city = City { stands: true, seed: x as u64 };
        field::place(cx, vec2(x, GROUND), Depth::Buildings, city)?.name("city").child_of(cities);
    }
    Ok(())
}

/// The cities that stand, or else the ruins, from the left.
pub fn all(cx: &Context, standing: bool) -> Vec<NodeId> {
    cx.iter::<City>().filter(|(_, city)| city.stands == standing).map(|(node, _)| node).collect()
}

pub fn set_standing(cx: &mut Context, city: NodeId, stands: bool) -> Result {
    cx.get_mut::<City>(city)?.stands = stands;
    cx.set_name(city, if stands { "city" } else { "ruin" })?;
    // It collapses from its old height, or rises to its new one.
    cx.set_scale(city, vec2(1.0, if stands { 0.2 } else { 3.0 }))?;
    cx.tween(city, Tween::scale(Vec2::ONE, 0.7).eased(if stands { Ease::OutBack } else { Ease::OutBounce }))?;
    Ok(())
}

impl Component for City {
    fn paint(&self, painter: &mut Painter) {
        let mut random = Random::new(self.seed);
        for column in [-3.0_f32, 3.0, -1.0, 1.0, -2.0, 2.0, 0.0] {
            let height = (random.range(30.0..58.0) - 5.5 * column.abs()).round();
            let left = column * 12.0 - 7.0;
            if !self.stands {
                let stump = [(0.0, 0.0), (0.0, 0.3), (6.0, 0.14), (9.0, 0.22), (14.0, 0.08), (14.0, 0.0)];
                let stump = Path::polygon(stump.map(|(x, y)| vec2(left + x, -y * height)));
                painter.fill_path(&stump, Color::hex(0x3A2C3E).darker(random.range(0.0..0.4)));
                continue;
            }
            let wall = Color::hex(0x3B5BA8).darker(random.range(0.0..0.35));
            painter.rect(Rect::new(left, -height, 14.0, height), Fill::vertical(wall, wall.darker(0.55)));
            painter.rect(Rect::new(left, -height, 14.0, 1.0), FRIEND.with_alpha(0.8));
            for window in 0..(height as u32 - 5) / 6 * 2 {
                if random.chance(0.55) {
                    let (x, y) =
                        (left + 3.0 + (window % 2 * 5) as f32, (window / 2 * 6) as f32 + 4.0 - height);
                    painter.rect(Rect::new(x, y, 3.0, 3.0), GOLD.with_alpha(random.range(0.5..1.0)));
                }
            }
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.stands);
    }
}
