//! Working out what is typed into a number field: `+`, `-`, `*`, `/` and brackets.

use std::str::FromStr;

/// Deeper brackets, or more signs in a row, are no sum.
const DEEPEST: usize = 64;

pub(super) trait Operand: Copy + FromStr {
    const ZERO: Self;

    /// `None` if the type cannot hold the result.
    fn apply(self, operator: char, other: Self) -> Option<Self>;
}

impl Operand for f64 {
    const ZERO: Self = 0.0;

    fn apply(self, operator: char, other: Self) -> Option<Self> {
        let exact = match operator {
            '+' => self + other,
            '-' => self - other,
            '*' => self * other,
            _ => self / other,
        };
        // Fifteen digits, so that 0.1+0.2 is 0.3. A number with a sign alone keeps all of its own.
        let result = if self == 0.0 { exact } else { format!("{exact:.14e}").parse().ok()? };
        result.is_finite().then_some(result)
    }
}

impl Operand for i128 {
    const ZERO: Self = 0;

    fn apply(self, operator: char, other: Self) -> Option<Self> {
        match operator {
            '+' => self.checked_add(other),
            '-' => self.checked_sub(other),
            '*' => self.checked_mul(other),
            _ => self.checked_div(other).filter(|_| self % other == 0),
        }
    }
}

pub(super) fn evaluate<T: Operand>(text: &str) -> Option<T> {
    let mut rest = Rest(text);
    rest.sum(0).filter(|_| rest.0.trim().is_empty())
}

/// The text that is not read yet.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn take(&mut self, any_of: &[char]) -> Option<char> {
        let text = self.0.trim_start();
        self.0 = text.strip_prefix(any_of)?;
        text.chars().next()
    }

    fn sum<T: Operand>(&mut self, depth: usize) -> Option<T> {
        let mut total: T = self.product(depth)?;
        while let Some(operator) = self.take(&['+', '-']) {
            total = total.apply(operator, self.product(depth)?)?;
        }
        Some(total)
    }

    fn product<T: Operand>(&mut self, depth: usize) -> Option<T> {
        let mut total: T = self.factor(depth)?;
        while let Some(operator) = self.take(&['*', '/']) {
            total = total.apply(operator, self.factor(depth)?)?;
        }
        Some(total)
    }

    fn factor<T: Operand>(&mut self, depth: usize) -> Option<T> {
        match self.take(&['+', '-', '(']) {
            _ if depth > DEEPEST => None,
            Some('(') => self.sum(depth + 1).filter(|_| self.take(&[')']).is_some()),
            Some(sign) => T::ZERO.apply(sign, self.factor(depth + 1)?),
            None => self.number(),
        }
    }

    fn number<T: Operand>(&mut self) -> Option<T> {
        let (text, mut last) = (self.0.trim_start(), ' ');
        let is_part = |next: char| {
            let is_exponent = matches!(std::mem::replace(&mut last, next), 'e' | 'E');
            matches!(next, '0'..='9' | '.' | 'e' | 'E') || is_exponent && matches!(next, '+' | '-')
        };
        self.0 = text.trim_start_matches(is_part);
        T::ZERO.apply('+', text[..text.len() - self.0.len()].parse().ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_worked_out_in_the_usual_order() {
        let sums =
            [("2*8", 16.0), ("1 + 2*3", 7.0), ("-(1+2)/4", -0.75), ("1e-3*2", 0.002), ("0.1+0.2", 0.3)];
        for (text, value) in sums.into_iter().chain([("8-2-1", 5.0), ("2*-3", -6.0), ("-.5", -0.5)]) {
            assert_eq!(evaluate(text), Some(value), "{text}");
        }
        for text in ["", "2*", "(1", "1)", "1/0", "2 3", "inf", "1e999", "2(3)", &"(".repeat(100_000)] {
            assert_eq!(evaluate::<f64>(text), None, "{text}");
        }
    }

    #[test]
    fn whole_numbers_stay_exact_and_leave_fractions_to_floats() {
        assert_eq!(evaluate("9007199254740993*2-1"), Some(18_014_398_509_481_985_i128));
        assert_eq!((evaluate::<i128>("7/2"), evaluate::<i128>("7/0")), (None, None));
    }
}
