//! Kubernetes' `resource.Quantity`, such as `500m` or `1.5Gi`.

use std::cmp::Ordering;
use std::ops::{Add, Sub};
use std::str::FromStr;

use crate::{Error, Sign, split_digits, split_sign, split_while};

const BAD_SHAPE: &str =
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const BAD_SUFFIX: &str = "unable to parse quantity's suffix";
const BAD_NUMBER: &str = "unable to parse numeric part of quantity";

/// The finest power of ten; anything below it is rounded away from zero.
const NANO: i64 = -9;
/// How many significant digits are kept. The sum of two such numbers fits an `i128`.
const DIGITS: usize = 37;

/// An amount, exact to 37 significant digits. Equality and order go by value, not by spelling.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    digits: i128,
    /// The power of ten that `digits` counts in.
    scale: i64,
    /// Whether the server holds it in an `int64`. Only then can it be an integer.
    compact: bool,
}

impl Quantity {
    /// `AsInt64`, which follows the spelling: `1.5k` is an integer, but not `1000m` or `1.5Ki`.
    pub fn as_i64(self) -> Option<i64> {
        if !self.compact {
            return None;
        }
        self.digits_at(0)?.try_into().ok()
    }

    /// `AsApproximateFloat64`.
    pub fn approximate(self) -> f64 {
        let power = format!("1e{}", self.scale.abs()).parse();
        let power: f64 = power.unwrap_or(f64::INFINITY);
        self.digits as f64 * if self.scale < 0 { 1.0 / power } else { power }
    }

    /// The amount in thousandths, rounded away from zero, unless it is too large for that.
    pub fn millis(self) -> Option<i128> {
        let magnitude = Self {
            digits: self.digits.abs(),
            ..self
        };
        let millis = match u32::try_from(-3 - self.scale) {
            Ok(shift) => {
                let unit = 10_i128.checked_pow(shift)?;
                (magnitude.digits + unit - 1) / unit
            }
            Err(_) => magnitude.digits_at(-3)?,
        };
        Some(millis * self.digits.signum())
    }

    /// -1, 0 or 1.
    pub fn sign(self) -> i64 {
        self.digits.signum() as i64
    }

    /// The digits when counting in a `scale` that is no coarser, if they fit.
    fn digits_at(self, scale: i64) -> Option<i128> {
        let shift = u32::try_from(self.scale - scale).ok()?;
        if self.digits == 0 {
            return Some(0);
        }
        let digits = self.digits.checked_mul(10_i128.checked_pow(shift)?)?;
        (digits.abs() < 10_i128.pow(DIGITS as u32 + 1) / 2).then_some(digits)
    }

    /// The digits when counting in `scale`, cut off if that is coarser.
    fn digits_near(self, scale: i64) -> i128 {
        let shift = u32::try_from(scale - self.scale).ok();
        let divisor = shift.and_then(|shift| 10_i128.checked_pow(shift));
        let cut = divisor.map_or(0, |divisor| self.digits / divisor);
        self.digits_at(scale).unwrap_or(cut)
    }

    /// The finest scale in which this amount has no more than [`DIGITS`] digits.
    fn finest_scale(self) -> i64 {
        let length = self.digits.unsigned_abs().checked_ilog10();
        length.map_or(NANO, |log| self.scale + i64::from(log) + 1 - DIGITS as i64)
    }

    /// Rounds the decimal `digits` × 10^`scale` away from zero, as the server's slow path does.
    fn rounded(digits: &str, scale: i64) -> Self {
        let digits = digits.trim_start_matches('0');
        let coarsest = (scale + digits.len() as i64 - DIGITS as i64).max(NANO);
        let dropped = usize::try_from(coarsest - scale).unwrap_or(0);
        let (kept, lost) = digits.split_at(digits.len().saturating_sub(dropped));
        let exact = Self {
            digits: kept.parse().unwrap_or(0) + i128::from(lost.contains(|c| c != '0')),
            scale: scale.max(coarsest),
            compact: false,
        };
        Self {
            digits: exact.digits_near(coarsest),
            scale: coarsest,
            compact: false,
        }
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (sign, unsigned) = split_sign(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        if text.is_empty() || !looks_like_suffix(suffix) {
            return Err(Error(BAD_SHAPE.to_owned()));
        }
        let multiplier = Multiplier::of(suffix).ok_or_else(|| Error(BAD_SUFFIX.to_owned()))?;

        let mut amount = magnitude(whole, fraction, multiplier)?;
        // The server caps an amount with a binary suffix at the largest `int64`.
        let cap = Self {
            compact: false,
            ..i64::MAX.into()
        };
        if multiplier.twos > 0 && amount > cap {
            amount = cap;
        }
        if sign == Sign::Minus {
            amount.digits = -amount.digits;
        }
        Ok(amount)
    }
}

/// Whether `text` is suffix letters, a sign and digits, each of them optional.
fn looks_like_suffix(text: &str) -> bool {
    let (_letters, rest) = split_while(text, |c| "eEinumkKMGTP".contains(c));
    let (_sign, rest) = split_sign(rest);
    rest.bytes().all(|byte| byte.is_ascii_digit())
}

/// The amount `whole`.`fraction` × `multiplier`.
fn magnitude(whole: &str, fraction: &str, multiplier: Multiplier) -> Result<Quantity, Error> {
    let significant = whole.trim_start_matches('0');
    let length = significant.len().max(1) + fraction.len();
    let scale = multiplier.tens - fraction.len() as i64;
    let digits = times_power_of_two(&format!("{significant}{fraction}"), multiplier.twos);

    // The server's guess at whether it fits an `int64`. Ten doublings add about three digits.
    let compact = match multiplier.twos {
        0 => length <= 18 && scale >= NANO,
        twos => fraction.is_empty() && length + twos as usize * 3 / 10 <= 14,
    };
    if compact {
        let digits = digits.parse().unwrap_or(0);
        return Ok(Quantity {
            digits,
            scale,
            compact,
        });
    }
    if whole.is_empty() && fraction.is_empty() {
        return Err(Error(BAD_NUMBER.to_owned()));
    }
    Ok(Quantity::rounded(&digits, scale))
}

/// What a suffix stands for: 2^`twos` × 10^`tens`.
#[derive(Clone, Copy)]
struct Multiplier {
    twos: u32,
    tens: i64,
}

impl Multiplier {
    fn of(suffix: &str) -> Option<Self> {
        let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
        if let Some(rank) = binary.iter().position(|known| *known == suffix) {
            let twos = 10 * (rank as u32 + 1);
            return Some(Self { twos, tens: 0 });
        }

        let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
        let tens = match decimal.iter().position(|known| *known == suffix) {
            Some(rank) => NANO + 3 * rank as i64,
            None => {
                let exponent: i64 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
                // The server cuts the exponent to 32 bits.
                i64::from(exponent as i32)
            }
        };
        Some(Self { twos: 0, tens })
    }
}

/// Decimal `digits` times 2^`twos`, for `twos` up to 60.
fn times_power_of_two(digits: &str, twos: u32) -> String {
    let mut carry = 0_u64;
    let mut reversed = Vec::with_capacity(digits.len());
    for digit in digits.bytes().rev() {
        carry += u64::from(digit - b'0') << twos;
        reversed.push(char::from(b'0' + (carry % 10) as u8));
        carry /= 10;
    }
    carry.to_string() + &reversed.iter().rev().collect::<String>()
}

impl From<i64> for Quantity {
    fn from(whole: i64) -> Self {
        Self {
            digits: whole.into(),
            scale: 0,
            compact: true,
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let compact = self.compact && other.compact;
        if other.digits == 0 {
            return Self { compact, ..self };
        }
        if self.digits == 0 {
            return Self { compact, ..other };
        }

        let finest = self.finest_scale().max(other.finest_scale());
        let scale = self.scale.min(other.scale).max(finest);
        let left = self.digits_near(scale);
        let right = other.digits_near(scale);
        let fits = |digits: &i128| i64::try_from(*digits).is_ok();
        Self {
            digits: left + right,
            scale,
            compact: compact && [left, right, left + right].iter().all(fits),
        }
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let digits = -other.digits;
        self.add(Self { digits, ..other })
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        (*self - *other).digits.cmp(&0)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

#[cfg(test)]
mod tests {
    use super::*;

    fn q(text: &str) -> Quantity {
        text.parse().unwrap()
    }

    #[test]
    fn integers_follow_the_spelling() {
        let whole = ["2Ki", "1.5k", "9E", "Mi"].map(|text| q(text).as_i64());
        assert_eq!(whole, [2048, 1500, 9_000_000_000_000_000_000, 0].map(Some));
        for text in ["1.5Ki", "1000m", "1.0", "8Ei", "10E"] {
            assert_eq!(q(text).as_i64(), None, "{text}");
        }
    }

    #[test]
    fn arithmetic_goes_by_value() {
        assert_eq!(q("0.5") + q("500m") - 1.into(), q("0"));
        assert_eq!(q("1.5Ki"), q("1536"));
        assert_eq!(q("0.1n"), q("1n"));
        assert_eq!(q("100Ei"), i64::MAX.into());
        assert!(q("1e2000000000") > q("1Gi") && q("-1e2000000000") < q("-1n"));
        assert_eq!(q("1.5Gi").approximate(), 1_610_612_736.0);
        assert_eq!(q("-1m").sign(), -1);
    }

    #[test]
    fn each_error_has_gos_message() {
        for (text, fault) in [
            ("", BAD_SHAPE),
            ("1 Gi", BAD_SHAPE),
            ("1K", BAD_SUFFIX),
            ("Ei", BAD_NUMBER),
        ] {
            assert_eq!(text.parse::<Quantity>().unwrap_err().to_string(), fault);
        }
    }
}
