//! The component that draws many sprites as one node.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::draw::batch_data::{BatchData, BatchStyle, PaintedBatch};
use crate::draw::color::Color;
use crate::draw::painter::Painter;
use crate::draw::picture::Command;
use crate::draw::sheet::SpriteSheet;
use crate::error::{Error, Result};
use crate::frame::sprite_batch::SpriteLook;
use crate::limits;
use crate::math::rect::Rect;
use crate::world::changes::mark_changed;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::state_hash::StateHasher;
use crate::world::store::change_lists::Change;

/// One sprite of a [`SpriteBatch`]. One with no area, no alpha or a number that is not finite is neither drawn nor
/// picked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BatchSprite {
    /// Its centre, in the space of the batch's node.
    pub position: Vec2,
    /// Multiplies the size of a frame of the sheet. A negative number mirrors it.
    pub scale: Vec2,
    /// About its centre: clockwise, in radians.
    pub rotation: f32,
    /// Multiplies the image.
    pub color: Color,
    /// Which frame of the sheet it shows. Numbers past the last frame wrap round.
    pub frame: u32,
}

impl Default for BatchSprite {
    fn default() -> Self {
        Self::at(0.0, 0.0)
    }
}

impl From<Vec2> for BatchSprite {
    fn from(position: Vec2) -> Self {
        Self::at(position.x, position.y)
    }
}

impl BatchSprite {
    /// The sheet's first frame at its own size, with its centre here.
    pub const fn at(x: f32, y: f32) -> Self {
        Self { position: Vec2::new(x, y), scale: Vec2::ONE, rotation: 0.0, color: Color::WHITE, frame: 0 }
    }

    /// With this scale.
    #[must_use]
    pub const fn scaled(self, x: f32, y: f32) -> Self {
        Self { scale: Vec2::new(x, y), ..self }
    }

    /// With this rotation.
    #[must_use]
    pub const fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With this colour.
    #[must_use]
    pub const fn tinted(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Showing this frame.
    #[must_use]
    pub const fn with_frame(self, frame: u32) -> Self {
        Self { frame, ..self }
    }

    #[inline]
    fn from_parts(position: Vec2, SpriteLook { scale, rotation, color, frame }: SpriteLook) -> Self {
        Self { position, scale, rotation, color: color.into(), frame }
    }

    #[inline]
    fn look(&self) -> SpriteLook {
        SpriteLook {
            scale: self.scale,
            rotation: self.rotation,
            color: self.color.to_array(),
            frame: self.frame,
        }
    }
}

/// Many sprites from one sheet, as one node: bullets, crowds, the dots of a chart.
///
/// It is a list, drawn from the first sprite to the last. The sprites stay on the GPU and only those that change are
/// sent again, so moving the node or a camera sends nothing. They may lie anywhere, also outside the node's box. With a
/// plain `Collider` on the node, the pointer hits the sprites and passes between them.
///
/// ```
/// # use viewfinder_core::*;
/// # let image = Image::new(8, 8, Color::WHITE)?;
/// let mut stars = SpriteBatch::new(&SpriteSheet::new(&image, 8, 8)?);
/// stars.extend((0..1000).map(|index| BatchSprite::at(index as f32 * 10.0, 50.0)))?;
///
/// let velocities = vec![vec2(0.0, 100.0); stars.len()];
/// stars.move_all(&velocities, |position, velocity| *position += velocity);
/// assert_eq!(stars.sprite_at(vec2(31.0, 152.0)), Some(3));
/// World::default().spawn(stars);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "SpriteBatchFields", into = "SpriteBatchFields")]
pub struct SpriteBatch {
    /// Clones share it until one of them changes.
    data: Arc<BatchData>,
    style: BatchStyle,
}

const TOO_MANY: Error =
    Error::Limit { what: "the number of sprites in a batch", limit: limits::BATCH_SPRITES };
const NO_SUCH_SPRITE: Error =
    Error::Invalid { what: "a sprite's index", why: "must be less than its batch's length" };

impl SpriteBatch {
    /// A batch with no sprites yet.
    pub fn new(sheet: &SpriteSheet) -> Self {
        let style = BatchStyle { tint: Color::WHITE, is_additive: false, is_pixelated: false };
        Self { data: Arc::new(BatchData::new(sheet.clone())), style }
    }

    /// Multiplies all its sprites by a colour.
    #[must_use]
    pub fn tinted(mut self, tint: Color) -> Self {
        self.style.tint = tint;
        self
    }

    /// Adds its sprites to what lies beneath, as light, instead of covering it.
    #[must_use]
    pub fn additive(mut self) -> Self {
        self.style.is_additive = true;
        self
    }

    /// Shows magnified pixels as squares instead of blending them.
    #[must_use]
    pub fn pixelated(mut self) -> Self {
        self.style.is_pixelated = true;
        self
    }

    /// The sheet whose frames the sprites show.
    pub fn sheet(&self) -> &SpriteSheet {
        &self.data.sheet
    }

    /// How many sprites it has.
    pub fn len(&self) -> usize {
        self.data.positions.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sprite at an index.
    pub fn get(&self, index: usize) -> Option<BatchSprite> {
        Some(BatchSprite::from_parts(*self.data.positions.get(index)?, self.data.looks[index]))
    }

    /// All sprites, from back to front.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = BatchSprite> + DoubleEndedIterator {
        let parts = self.data.positions.iter().zip(self.data.looks.iter());
        parts.map(|(&position, &look)| BatchSprite::from_parts(position, look))
    }

    /// The centres of all sprites.
    pub fn positions(&self) -> &[Vec2] {
        &self.data.positions
    }

    /// Calls `step` with the centre of each sprite and the next of `items`, such as its velocity, until either runs out.
    /// It may take a few items before it calls `step` for the first of them.
    ///
    /// This is the fastest way to move most sprites. They are sent to the GPU again, at 8 bytes each.
    ///
    /// # Panics
    ///
    /// If `items` is faulty, and ends before the lower bound of its own `size_hint`.
    #[inline]
    pub fn move_all<T>(&mut self, items: impl IntoIterator<Item = T>, step: impl FnMut(&mut Vec2, T)) {
        Arc::make_mut(&mut self.data).move_all(items.into_iter(), step);
    }

    /// Adds a sprite in front of the others, and gives its index.
    pub fn push(&mut self, sprite: impl Into<BatchSprite>) -> Result<usize> {
        let (sprite, index) = (sprite.into(), self.len());
        if index == limits::BATCH_SPRITES {
            return Err(TOO_MANY);
        }
        let data = Arc::make_mut(&mut self.data);
        let (positions, looks) = data.sprites_mut();
        positions.push(sprite.position);
        looks.push(sprite.look());
        data.note(index..index + 1, true, true, Some([Rect::ZERO, data.sprite_bounds(index)]));
        Ok(index)
    }

    /// Adds sprites in front of the others. If they would be too many, none is added.
    pub fn extend(&mut self, sprites: impl IntoIterator<Item = impl Into<BatchSprite>>) -> Result {
        let before = self.len();
        sprites
            .into_iter()
            .try_for_each(|sprite| self.push(sprite).map(drop))
            .inspect_err(|_| self.truncate(before))
    }

    /// Replaces the sprite at an index.
    pub fn set(&mut self, index: usize, sprite: impl Into<BatchSprite>) -> Result {
        self.edit(index, |old| *old = sprite.into())
    }

    /// Changes the sprite at an index. Only where it was and where it is now are drawn again.
    pub fn edit(&mut self, index: usize, edit: impl FnOnce(&mut BatchSprite)) -> Result {
        let old = self.get(index).ok_or(NO_SUCH_SPRITE)?;
        let mut new = old;
        edit(&mut new);
        if new != old {
            let data = Arc::make_mut(&mut self.data);
            let was = data.sprite_bounds(index);
            let (positions, looks) = data.sprites_mut();
            (positions[index], looks[index]) = (new.position, new.look());
            let (moved, restyled) = (new.position != old.position, new.look() != old.look());
            data.note(index..index + 1, moved, restyled, Some([was, data.sprite_bounds(index)]));
        }
        Ok(())
    }

    /// Calls `edit` with the index of each sprite and the sprite. Only what it changes is sent to the GPU again.
    pub fn edit_all(&mut self, mut edit: impl FnMut(usize, &mut BatchSprite)) {
        let data = Arc::make_mut(&mut self.data);
        for chunk in 0..data.chunks.len() {
            let (mut moved, mut restyled) = (false, false);
            let (sprites, (positions, looks)) = (data.sprites_of(chunk), data.sprites_mut());
            for index in sprites {
                let (position, look) = (&mut positions[index], &mut looks[index]);
                let mut sprite = BatchSprite::from_parts(*position, *look);
                edit(index, &mut sprite);
                moved |= std::mem::replace(position, sprite.position) != sprite.position;
                restyled |= std::mem::replace(look, sprite.look()) != sprite.look();
            }
            if moved || restyled {
                data.note(data.sprites_of(chunk), moved, restyled, None);
            }
        }
    }

    /// Takes out the sprite at an index. The last sprite takes its place, and its index.
    pub fn swap_remove(&mut self, index: usize) -> Result<BatchSprite> {
        let removed = self.get(index).ok_or(NO_SUCH_SPRITE)?;
        let data = Arc::make_mut(&mut self.data);
        let last = data.positions.len() - 1;
        let places = [index, last].map(|index| data.sprite_bounds(index));
        let (positions, looks) = data.sprites_mut();
        positions.swap_remove(index);
        looks.swap_remove(index);
        data.note(index..index + 1, true, true, Some(places));
        // The last chunk's bounds may have shrunk.
        data.note(last..last + 1, true, true, Some([Rect::ZERO; 2]));
        Ok(removed)
    }

    /// Keeps only so many sprites.
    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            let data = Arc::make_mut(&mut self.data);
            let (positions, looks) = data.sprites_mut();
            positions.truncate(len);
            looks.truncate(len);
            data.note(len..len + 1, true, true, None);
        }
    }

    /// Takes out all sprites.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// A rectangle that holds all its sprites. It may be somewhat larger than it need be.
    pub fn bounds(&self) -> Rect {
        self.data.extent().0
    }

    /// The corners of the sprite at an index, if it is drawn.
    pub fn corners(&self, index: usize) -> Option<[Vec2; 4]> {
        let (center, turn, half) = self.placement(index)?;
        Some(Rect { min: -half, max: half }.corners().map(|corner| center + turn.rotate(corner)))
    }

    /// The index of the topmost sprite at a point of its node's space, such as a pointer event's local one.
    pub fn sprite_at(&self, point: Vec2) -> Option<usize> {
        self.data.near(Rect { min: point, max: point }).rfind(|&index| {
            self.placement(index).is_some_and(|(center, turn, half)| {
                Rect { min: -half, max: half }.contains(turn.with_y(-turn.y).rotate(point - center))
            })
        })
    }

    /// The indices of the sprites that touch a rectangle of its node's space, from back to front.
    pub fn sprites_in(&self, rect: Rect) -> impl DoubleEndedIterator<Item = usize> {
        self.data.near(rect).filter(move |&index| {
            self.placement(index).is_some_and(|(center, turn, half)| {
                // Two boxes are apart if a side of either shows it.
                let reach = |half: Vec2| half * turn.x.abs() + Vec2::new(half.y, half.x) * turn.y.abs();
                let rect = rect.intersection(Rect { min: center - reach(half), max: center + reach(half) });
                let offset = turn.with_y(-turn.y).rotate(rect.center() - center);
                rect.min.cmple(rect.max).all() && offset.abs().cmple(half + reach(rect.size() * 0.5)).all()
            })
        })
    }

    /// A sprite's centre, the direction of its x axis and half its size, if it is drawn.
    fn placement(&self, index: usize) -> Option<(Vec2, Vec2, Vec2)> {
        let BatchSprite { position, scale, rotation, color, .. } = self.get(index)?;
        let half = (scale * self.sheet().frame_size().as_vec2()).abs() * 0.5;
        let is_drawn =
            (position + half + rotation).is_finite() && half.min_element() > 0.0 && !color.is_transparent();
        is_drawn.then(|| (position, Vec2::from_angle(rotation), half))
    }
}

impl Component for SpriteBatch {
    fn changed(cx: &mut Context, node: NodeId) -> Result {
        mark_changed(cx, node, Change::RESHAPED);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.push(self.bounds(), Command::Batch(PaintedBatch::new(&self.data, self.style)));
    }

    fn main_color(&self) -> Option<Color> {
        Some(self.style.tint)
    }

    fn set_main_color(&mut self, color: Color) {
        self.style.tint = color;
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        for BatchSprite { position, scale, rotation, color, frame } in self.iter() {
            hasher.add_floats([position.x, position.y, scale.x, scale.y, rotation]);
            hasher.add(u64::from(u32::from_le_bytes(color.to_array())) << 32 | u64::from(frame));
        }
    }
}

impl fmt::Debug for SpriteBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpriteBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// A batch as a scene file has it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SpriteBatch", deny_unknown_fields)]
struct SpriteBatchFields {
    sheet: SpriteSheet,
    #[serde(default)]
    tint: Option<Color>,
    #[serde(default)]
    additive: bool,
    #[serde(default)]
    pixelated: bool,
    #[serde(default)]
    sprites: Vec<BatchSprite>,
}

impl From<SpriteBatch> for SpriteBatchFields {
    fn from(batch: SpriteBatch) -> Self {
        let BatchStyle { tint, is_additive: additive, is_pixelated: pixelated } = batch.style;
        Self {
            sheet: batch.sheet().clone(),
            tint: Some(tint),
            additive,
            pixelated,
            sprites: batch.iter().collect(),
        }
    }
}

impl TryFrom<SpriteBatchFields> for SpriteBatch {
    type Error = Error;

    fn try_from(
        SpriteBatchFields { sheet, tint, additive, pixelated, sprites }: SpriteBatchFields,
    ) -> Result<Self> {
        let style =
            BatchStyle { tint: tint.unwrap_or(Color::WHITE), is_additive: additive, is_pixelated: pixelated };
        let mut batch = Self { style, ..Self::new(&sheet) };
        batch.extend(sprites)?;
        Ok(batch)
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    fn batch() -> SpriteBatch {
        SpriteBatch::new(&SpriteSheet::single(&Image::new(10, 4, Color::WHITE).unwrap()))
    }

    #[test]
    fn random_edits_agree_with_a_plain_list_and_leave_a_clone_alone() -> Result {
        let (mut random, mut batch, mut plain) = (Random::new(3), batch(), Vec::new());
        let mut kept = (batch.clone(), plain.clone());
        for round in 0..200 {
            let sprite = BatchSprite::from(random.point_in(Rect::new(-50.0, -50.0, 100.0, 100.0)));
            let index = random.range(0..plain.len() as u32 + 1) as usize;
            match random.range(0..6) {
                0 if index < plain.len() => assert_eq!(batch.swap_remove(index)?, plain.swap_remove(index)),
                1 if index < plain.len() => (plain[index], ()) = (sprite, batch.set(index, sprite)?),
                2 if round % 9 == 0 => ((), ()) = (batch.truncate(index), plain.truncate(index)),
                3 => {
                    batch.move_all(0..2 * index, |position, _| position.x += 1.0);
                    plain
                        .iter_mut()
                        .take(2 * index)
                        .for_each(|sprite: &mut BatchSprite| sprite.position.x += 1.0);
                }
                4 => kept = (batch.clone(), plain.clone()),
                _ => ((), ()) = (batch.extend([sprite; 30])?, plain.extend([sprite; 30])),
            }
            let boxes = plain.iter().map(|sprite| Rect::from_center(sprite.position, vec2(10.0, 4.0)));
            assert_eq!(batch.bounds(), boxes.clone().fold(Rect::ZERO, Rect::union));
            assert_eq!(
                batch.sprite_at(sprite.position),
                boxes.clone().rposition(|it| it.contains(sprite.position))
            );
            assert!(batch.iter().eq(plain.iter().copied()) && kept.0.iter().eq(kept.1.iter().copied()));
        }
        assert!(batch.set(plain.len(), Vec2::ZERO).is_err() && batch.swap_remove(usize::MAX).is_err());
        Ok(())
    }

    #[test]
    fn a_turned_sprite_is_found_by_its_own_box_and_not_by_its_bounds() -> Result {
        let mut batch = batch();
        batch.push(BatchSprite::at(0.0, 0.0).scaled(-4.0, 1.0).rotated(std::f32::consts::FRAC_PI_4))?;
        assert_eq!(
            [vec2(12.0, 12.0), vec2(12.0, -12.0)].map(|point| batch.sprite_at(point)),
            [Some(0), None]
        );
        let count = |x, y| batch.sprites_in(Rect::new(x, y, 1e6, 5.0)).count();
        assert_eq!([count(5.0, 5.0), count(5.0, -10.0), count(-1e5, -10.0), count(16.0, 12.0)], [1, 0, 1, 0]);
        Ok(())
    }
}
