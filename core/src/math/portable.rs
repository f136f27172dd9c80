//! Maths functions that give the same bits on every system.

macro_rules! portable {
    ($($(#[$doc:meta])* $name:ident($($argument:ident)?) = $single:ident, $double:ident;)*) => {
        /// Sines, exponentials and their kin that give the same bits on every system. Use them for anything that is
        /// state.
        ///
        /// The standard library leaves these functions to the system, and systems round them differently, so a
        /// recording or a shared stage would drift apart. Arithmetic, `sqrt`, `floor`, `round` and `mul_add` are exact
        /// everywhere and need no counterpart here. glam's functions, such as `Vec2::from_angle`, use these already.
        ///
        /// ```
        /// use viewfinder_core::Portable;
        ///
        /// assert_eq!(1.0_f32.portable_sin().to_bits(), 0x3f57_6aa4);
        /// ```
        pub trait Portable: Copy + sealed::Sealed {
            $($(#[$doc])* #[must_use] fn $name(self $(, $argument: Self)?) -> Self;)*

            /// The sine and the cosine.
            #[must_use]
            fn portable_sin_cos(self) -> (Self, Self);

            /// This number to a whole power.
            #[must_use]
            fn portable_powi(self, power: i32) -> Self;
        }

        portable!(@impl f32, sincosf; $($name($($argument)?) = $single;)*);
        portable!(@impl f64, sincos; $($name($($argument)?) = $double;)*);
    };
    (@impl $float:ty, $sin_cos:ident; $($name:ident($($argument:ident)?) = $function:ident;)*) => {
        impl sealed::Sealed for $float {}

        impl Portable for $float {
            $(
                #[inline]
                fn $name(self $(, $argument: Self)?) -> Self {
                    libm::$function(self $(, $argument)?)
                }
            )*

            #[inline]
            fn portable_sin_cos(self) -> (Self, Self) {
                libm::$sin_cos(self)
            }

            #[inline]
            fn portable_powi(self, power: i32) -> Self {
                let (mut product, mut square, mut bits) = (1.0, self, power.unsigned_abs());
                while bits > 0 {
                    if bits & 1 == 1 {
                        product *= square;
                    }
                    (square, bits) = (square * square, bits >> 1);
                }
                if power < 0 { 1.0 / product } else { product }
            }
        }
    };
}

mod sealed {
    pub trait Sealed {}
}

portable! {
    /// The sine.
    portable_sin() = sinf, sin;
    /// The cosine.
    portable_cos() = cosf, cos;
    /// The tangent.
    portable_tan() = tanf, tan;
    /// The arc sine.
    portable_asin() = asinf, asin;
    /// The arc cosine.
    portable_acos() = acosf, acos;
    /// The arc tangent.
    portable_atan() = atanf, atan;
    /// The angle of the point (`x`, `self`), from −π to π.
    portable_atan2(x) = atan2f, atan2;
    /// The hyperbolic sine.
    portable_sinh() = sinhf, sinh;
    /// The hyperbolic cosine.
    portable_cosh() = coshf, cosh;
    /// The hyperbolic tangent.
    portable_tanh() = tanhf, tanh;
    /// e to this power.
    portable_exp() = expf, exp;
    /// 2 to this power.
    portable_exp2() = exp2f, exp2;
    /// e to this power, less 1, which stays accurate near zero.
    portable_exp_m1() = expm1f, expm1;
    /// The natural logarithm.
    portable_ln() = logf, log;
    /// The natural logarithm of 1 plus this number, which stays accurate near zero.
    portable_ln_1p() = log1pf, log1p;
    /// The logarithm to base 2.
    portable_log2() = log2f, log2;
    /// The logarithm to base 10.
    portable_log10() = log10f, log10;
    /// This number to a power.
    portable_powf(power) = powf, pow;
    /// The cube root.
    portable_cbrt() = cbrtf, cbrt;
    /// The length of the vector (`self`, `y`).
    portable_hypot(y) = hypotf, hypot;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    macro_rules! pairs {
        ($x:ident, $y:ident) => {
            [
                ($x.portable_sin(), $x.sin()),
                ($x.portable_cos(), $x.cos()),
                ($x.portable_sin_cos().0, $x.sin()),
                ($x.portable_sin_cos().1, $x.cos()),
                ($x.portable_tan(), $x.tan()),
                ($x.portable_asin(), $x.asin()),
                ($x.portable_acos(), $x.acos()),
                ($x.portable_atan(), $x.atan()),
                ($x.portable_atan2($y), $x.atan2($y)),
                ($x.portable_sinh(), $x.sinh()),
                ($x.portable_cosh(), $x.cosh()),
                ($x.portable_tanh(), $x.tanh()),
                ($x.portable_exp(), $x.exp()),
                ($x.portable_exp2(), $x.exp2()),
                ($x.portable_exp_m1(), $x.exp_m1()),
                ($x.portable_ln(), $x.ln()),
                ($x.portable_ln_1p(), $x.ln_1p()),
                ($x.portable_log2(), $x.log2()),
                ($x.portable_log10(), $x.log10()),
                ($x.portable_powf($y), $x.powf($y)),
                ($x.portable_powi(5), $x.powi(5)),
                ($x.portable_powi(-2), $x.powi(-2)),
                ($x.portable_powi(0), 1.0),
                ($x.portable_cbrt(), $x.cbrt()),
                ($x.portable_hypot($y), $x.hypot($y)),
            ]
        };
    }

    #[test]
    fn each_function_is_its_namesake_but_for_rounding() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let (x, y) = (random.range(0.01..1.0_f32), random.range(-3.0..3.0_f32));
            for (index, (ours, theirs)) in pairs!(x, y).into_iter().enumerate() {
                assert!((ours - theirs).abs() <= 1e-6 * theirs.abs(), "{index} of {x}: {ours}, {theirs}");
            }
            let (x, y) = (f64::from(x), f64::from(y));
            for (index, (ours, theirs)) in pairs!(x, y).into_iter().enumerate() {
                assert!((ours - theirs).abs() <= 1e-14 * theirs.abs(), "{index} of {x}: {ours}, {theirs}");
            }
        }
    }

    /// A system, or a version of libm, that rounds in another way fails here and not in somebody's match.
    #[test]
    fn the_bits_are_the_same_everywhere() {
        let (mut random, mut hasher) = (Random::new(2), crate::StateHasher::default());
        for _ in 0..200 {
            let (x, y) = (random.range(0.01..1.0_f32), random.range(-3.0..3.0_f32));
            hasher.add_floats(pairs!(x, y).map(|(ours, _)| ours));
            hasher.add_floats(glam::Vec2::from_angle(y).to_array());
        }
        assert_eq!(hasher.digest().to_string(), "dd10c2c8d63190e7");
    }

    /// These are the functions whose SSE2, FMA and NEON versions in glam give different bits.
    #[test]
    fn vectors_and_rotations_have_the_same_bits_everywhere() {
        use glam::{Affine3A, Mat4, Quat, Vec3A, Vec4};
        let mut hasher = crate::StateHasher::default();
        for step in 1..=64 {
            let t = std::hint::black_box(step as f32 / 67.0);
            let (a, b) = (Vec3A::new(t, 1.3 - t, 0.7), Vec3A::new(0.9, t * t, -t));
            let turn = Quat::from_vec4(Vec4::new(t, 0.3, -0.7, 1.1 - t)).normalize();
            let blend = Quat::from_rotation_x(t).slerp(turn, t) * turn;
            let pose = Affine3A::from_rotation_translation(blend, b.into());
            let back = [pose.inverse().transform_point3a(a), Mat4::from(pose).inverse().project_point3a(a)];
            hasher.add_floats(
                [a.cross(b), a.normalize(), turn * a].iter().chain(&back).flat_map(Vec3A::to_array),
            );
        }
        assert_eq!(hasher.digest().to_string(), "9882e26bbfeb1abc");
    }
}
