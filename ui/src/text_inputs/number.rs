//! The numbers that a field can hold, and how they are written and read.

use std::fmt::Debug;
use viewfinder_core::Portable;

use super::arithmetic::evaluate;

pub(super) mod sealed {
    pub trait Sealed: Sized {
        const IS_INTEGER: bool;
        const LEAST: f64;
        const MOST: f64;

        fn widen(self) -> f64;

        /// The nearest to `value`.
        fn narrow(value: f64) -> Self;

        /// An integer in full, since an `f64` loses the last digits of one beyond 2⁵³.
        fn exact(self) -> Option<i128> {
            None
        }

        /// The integer nearest to `value`.
        fn from_exact(_value: i128) -> Option<Self> {
            None
        }
    }
}

/// What a [`NumberField`](super::NumberField) can hold: `f32`, `f64` and the integers.
pub trait Number: sealed::Sealed + Copy + Debug + Default + PartialEq + 'static {}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Number for $type {}

        impl sealed::Sealed for $type {
            const IS_INTEGER: bool = true;
            const LEAST: f64 = Self::MIN as f64;
            const MOST: f64 = Self::MAX as f64;

            fn widen(self) -> f64 {
                self as f64
            }

            fn narrow(value: f64) -> Self {
                value.round() as Self
            }

            fn exact(self) -> Option<i128> {
                Some(self as i128)
            }

            fn from_exact(value: i128) -> Option<Self> {
                Some(value.clamp(Self::MIN as i128, Self::MAX as i128) as Self)
            }
        }
    )*};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

impl Number for f64 {}

impl sealed::Sealed for f64 {
    const IS_INTEGER: bool = false;
    const LEAST: f64 = Self::MIN;
    const MOST: f64 = Self::MAX;

    fn widen(self) -> f64 {
        self
    }

    fn narrow(value: f64) -> Self {
        value
    }
}

impl Number for f32 {}

impl sealed::Sealed for f32 {
    const IS_INTEGER: bool = false;
    const LEAST: f64 = Self::MIN as f64;
    const MOST: f64 = Self::MAX as f64;

    /// Through its shortest decimals, so that 0.1 does not become 0.10000000149.
    fn widen(self) -> f64 {
        self.to_string().parse().unwrap_or(self.into())
    }

    fn narrow(value: f64) -> Self {
        value as Self
    }
}

/// With this many decimals, or else with as many as it needs, up to six.
pub(crate) fn write(value: f64, decimals: Option<u8>) -> String {
    let is_tiny = decimals.is_none() && value != 0.0 && value.abs() < 1e-4;
    if is_tiny || value.abs() >= 1e16 {
        return format!("{:e}", format!("{value:.5e}").parse().unwrap_or(value));
    }
    let text = format!("{value:.*}", decimals.map_or(6, usize::from));
    let text = if decimals.is_none() { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    // What rounds to zero has no sign.
    text.strip_prefix('-').filter(|rest| rest.trim_matches(['0', '.']).is_empty()).unwrap_or(text).to_owned()
}

/// Reads a number or a sum, with a point or a comma, perhaps in the full-width forms of an input method or with its unit.
pub(crate) fn read(text: &str, unit: &str) -> Option<f64> {
    evaluate(&plain_form(text, unit))
}

/// Like [`read`], for a whole number in all its digits.
pub(crate) fn read_exact(text: &str, unit: &str) -> Option<i128> {
    evaluate(&plain_form(text, unit))
}

fn plain_form(text: &str, unit: &str) -> String {
    let plain = |character| match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '\u{2212}' => '-',
        '×' => '*',
        '÷' => '/',
        other => other,
    };
    let text = text.trim();
    let text: String = text.strip_suffix(unit.trim()).unwrap_or(text).trim().chars().map(plain).collect();
    text.replace(',', ".")
}

/// A sum of steps without the rounding errors that binary fractions leave.
pub(super) fn tidy(value: f64, step: f64) -> f64 {
    let decimals = (6.0 - step.portable_log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}
