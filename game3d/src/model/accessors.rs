//! Lists of numbers, from a document's buffers.

use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index};
use viewfinder_core::{Error, Result};

use super::document::{Document, invalid, known};

/// The numbers that one model may read, which bounds its memory.
const NUMBERS: u64 = 1 << 27;

/// Maps an integer's range to 0 to 1, or to −1 to 1.
pub(super) fn normalize(value: f64, kind: ComponentType) -> f64 {
    match kind {
        ComponentType::F32 => value,
        ComponentType::I8 => (value / 127.0).max(-1.0),
        ComponentType::I16 => (value / 32_767.0).max(-1.0),
        _ => value / ((1_u64 << (8 * kind.size())) - 1) as f64,
    }
}

fn number(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> f64 {
    let value = match (kind, bytes) {
        (ComponentType::I8, &[a]) => f64::from(a as i8),
        (ComponentType::I16, &[a, b]) => f64::from(i16::from_le_bytes([a, b])),
        (ComponentType::F32, &[a, b, c, d]) => f64::from(f32::from_le_bytes([a, b, c, d])),
        _ => bytes.iter().rev().fold(0.0, |value, &byte| value * 256.0 + f64::from(byte)),
    };
    if is_normalized { normalize(value, kind) } else { value }
}

/// The bytes of `count` elements of `size`, of which each starts `stride` after the one before.
fn elements(
    bytes: &[u8],
    offset: u64,
    count: u64,
    size: usize,
    stride: usize,
) -> Result<impl Iterator<Item = &[u8]>> {
    let end = count.checked_sub(1).map_or(Some(offset), |last| {
        last.checked_mul(stride as u64)?.checked_add(offset)?.checked_add(size as u64)
    });
    let end = end.filter(|&end| end <= bytes.len() as u64 && stride >= size);
    let end = end.ok_or_else(|| invalid("an accessor reaches beyond its buffer view"))?;
    Ok(bytes[offset as usize..end as usize].chunks(stride).map(move |element| &element[..size]))
}

impl Document<'_> {
    /// Counts numbers against the model's limit, before room is made for them.
    pub fn count_numbers(&self, numbers: u64) -> Result {
        self.numbers_read.set(self.numbers_read.get().saturating_add(numbers));
        if self.numbers_read.get() > NUMBERS {
            return Err(Error::Limit {
                what: "the number of values in a model's meshes",
                limit: NUMBERS as usize,
            });
        }
        Ok(())
    }

    /// Makes a value from each element of an accessor, whose width must be among `widths`. Components that an element
    /// lacks are 1.
    pub fn read<T: Clone, const N: usize>(
        &self,
        index: Index<Accessor>,
        widths: &[usize],
        make: fn([f64; N]) -> T,
    ) -> Result<Vec<T>> {
        let accessor = self.item(index)?;
        let kind = known(accessor.component_type, "a component type")?.0;
        let width = known(accessor.type_, "an accessor's type")?.multiplicity();
        if !widths.contains(&width) {
            return Err(invalid(format_args!("accessor {} has the wrong type for its use", index.value())));
        }
        let (count, size) = (accessor.count.0, width * kind.size());
        self.count_numbers(count.saturating_mul(width as u64))?;
        if let Some(numbers) = self.decoded.borrow().get(&index.value()) {
            let value = |element: &[f32]| {
                make(std::array::from_fn(|at| element.get(at).map_or(1.0, |&it| it.into())))
            };
            return Ok(numbers.chunks(width).map(value).collect());
        }
        let value = |element: &[u8]| {
            let mut numbers =
                element.chunks(kind.size()).map(|bytes| number(bytes, kind, accessor.normalized));
            make(std::array::from_fn(|_| numbers.next().unwrap_or(1.0)))
        };
        let mut values = match accessor.buffer_view {
            Some(view) => {
                let stride = self.item(view)?.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                elements(self.view(view)?, offset, count, size, stride.unwrap_or(size))?.map(value).collect()
            }
            None => vec![value(&vec![0; size]); count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            self.count_numbers(sparse.count.0)?;
            let (at, given) = (&sparse.indices, &sparse.values);
            let index_kind = known(at.component_type, "a component type")?.0;
            let step = index_kind.size();
            let places = elements(self.view(at.buffer_view)?, at.byte_offset.0, sparse.count.0, step, step)?;
            let given =
                elements(self.view(given.buffer_view)?, given.byte_offset.0, sparse.count.0, size, size)?;
            for (place, element) in places.zip(given) {
                let slot = values.get_mut(number(place, index_kind, false) as usize);
                *slot.ok_or_else(|| invalid("a sparse index is out of range"))? = value(element);
            }
        }
        Ok(values)
    }
}
