//! How high the rows are, and so where each lies.

use std::rc::Rc;

use viewfinder_core::{Context, Error, Result};

use super::order::Order;
use crate::Theme;

/// Rows of differing heights are all measured, so there may be fewer.
const MOST_MEASURED: usize = 1 << 24;

type HeightOfItem = Rc<dyn Fn(&Context, usize) -> f32>;

#[derive(Clone, Default)]
pub(in crate::containers) struct Heights {
    /// Of every row, unless that is the theme's.
    pub all: Option<f32>,
    pub each: Option<HeightOfItem>,
    /// With `each`: the top of every row, and the end of the last. It is empty until they are measured.
    pub tops: Vec<f64>,
}

fn check(height: f32) -> Result<f32> {
    match height {
        1.0..=100_000.0 => Ok(height),
        _ => Err(Error::Invalid { what: "a row's height", why: "must be from 1 to 100,000" }),
    }
}

impl Heights {
    pub fn validate(&self, count: usize) -> Result {
        if self.each.is_some() && count > MOST_MEASURED {
            return Err(Error::Limit {
                what: "the number of rows of differing heights",
                limit: MOST_MEASURED,
            });
        }
        self.all.map_or(Ok(()), |height| check(height).map(drop))
    }

    pub fn usual(&self, theme: &Theme) -> f32 {
        self.all.unwrap_or(theme.control_height - 2.0).max(1.0)
    }

    /// New `tops`, if these are not those of this many rows.
    pub fn measure(&self, cx: &Context, order: &Order, rows: usize) -> Result<Option<Vec<f64>>> {
        let Some(each) = self.each.as_ref().filter(|_| self.tops.len() != rows + 1) else { return Ok(None) };
        let mut tops = vec![0.0; rows + 1];
        for row in 0..rows {
            tops[row + 1] = tops[row] + f64::from(check(each(cx, order.item_at(row)))?);
        }
        Ok(Some(tops))
    }

    /// Where a row starts. `usual` is the height of rows that were not measured.
    pub fn top(&self, row: usize, usual: f64) -> f64 {
        self.tops.get(row).or(self.tops.last()).copied().unwrap_or(row as f64 * usual)
    }

    /// The row at this distance from the first one's top. It may be past the last.
    pub fn row_at(&self, y: f64, usual: f64) -> usize {
        match self.tops.get(1..) {
            Some(ends) => ends.partition_point(|&end| end <= y),
            None => (y / usual) as usize,
        }
    }
}
