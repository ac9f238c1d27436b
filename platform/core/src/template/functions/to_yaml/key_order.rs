//! The order in which Go's YAML writer puts the keys of a map.

use std::cmp::Ordering;

use crate::template::dialect::Dialect;
use crate::template::maps::Map;

/// An insertion sort: Go's order has cycles, such as `a2 < a10 < a1b < a2`, on which `sort_by` may
/// panic.
pub(super) fn sorted_keys(map: &Map, dialect: Dialect) -> Vec<&str> {
    let mut sorted: Vec<&str> = Vec::new();
    for key in map.keys() {
        let position = sorted.partition_point(|other| compare(other, key, dialect).is_lt());
        sorted.insert(position, key);
    }
    sorted
}

/// How a key sorts, by what it has where it first differs from another. The variants and their
/// fields are in order of precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Not a letter. A character that is not a digit counts as a number without digits.
    Number {
        value: i64,
        digits: usize,
        first: char,
    },
    Letter(char),
}

fn compare(left: &str, right: &str, dialect: Dialect) -> Ordering {
    for ((at, in_left), in_right) in left.char_indices().zip(right.chars()) {
        if in_left != in_right {
            let order = rank(left, at, in_left).cmp(&rank(right, at, in_right));
            // After a digit, yaml.v3 puts a letter before anything else.
            let is_reversed = dialect == Dialect::Kubara
                && left[..at].ends_with(|c: char| c.is_ascii_digit())
                && in_left.is_alphabetic() != in_right.is_alphabetic();
            return if is_reversed { order.reverse() } else { order };
        }
    }
    left.len().cmp(&right.len())
}

/// The rank of `key`, whose character `first` starts at the byte `at`.
fn rank(key: &str, at: usize, first: char) -> Rank {
    if first.is_alphabetic() {
        return Rank::Letter(first);
    }

    // Inside a number, the zeros that follow are significant. A leading 1 makes them count.
    let mut digits_before = key[..at].bytes().rev().take_while(u8::is_ascii_digit);
    let is_inside_number = digits_before.any(|digit| digit != b'0');
    let mut value = i64::from(is_inside_number);
    let mut digits = 0;
    for digit in key[at..].bytes().take_while(u8::is_ascii_digit) {
        value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        digits += 1;
    }
    Rank::Number {
        value,
        digits,
        first,
    }
}
