//! SIMD that gives the same bits on every processor.
//!
//! glam's own is turned off, since it rounds differently on x86, with FMA and on ARM, and its plain code makes collision
//! half as slow again. These types stand in for glam's of the same names within this crate, and give exactly what its plain
//! code does. So nothing here fuses a multiplication with an addition, sums across lanes in the processor's order, or
//! leaves a NaN or a zero's sign to it.

mod float4;
mod matrix;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use self::float4::Float4;
pub(crate) use self::matrix::{Affine3A, Mat3A};
pub(crate) use self::vector::Vec3A;
