//! The formats that end in a check digit.

use std::ops::RangeInclusive;

/// The card numbers that the server knows: how they start, and how long they are.
const ISSUERS: [(RangeInclusive<&str>, &[usize]); 12] = [
    ("4"..="4", &[13, 16]),
    ("51"..="55", &[16]),
    ("6011"..="6011", &[16]),
    ("65"..="65", &[16]),
    ("34"..="34", &[15]),
    ("37"..="37", &[15]),
    ("300"..="305", &[14]),
    ("36"..="36", &[14]),
    ("38"..="38", &[14]),
    ("2131"..="2131", &[15]),
    ("1800"..="1800", &[15]),
    ("35"..="35", &[16]),
];

pub(super) fn is_isbn10(text: &str) -> bool {
    if isbn_digits(text).count() != 10 {
        return false;
    }
    let mut sum = 0;
    for (c, weight) in isbn_digits(text).zip(1..) {
        let digit = match c.to_digit(10) {
            Some(digit) => digit,
            // The check digit can be ten.
            None if c == 'X' && weight == 10 => 10,
            None => return false,
        };
        sum += digit * weight;
    }
    sum % 11 == 0
}

pub(super) fn is_isbn13(text: &str) -> bool {
    if isbn_digits(text).count() != 13 {
        return false;
    }
    let mut sum = 0;
    for (c, weight) in isbn_digits(text).zip([1, 3].into_iter().cycle()) {
        let Some(digit) = c.to_digit(10) else {
            return false;
        };
        sum += digit * weight;
    }
    sum % 10 == 0
}

fn isbn_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .filter(|&c| c != '-' && !c.is_ascii_whitespace())
}

pub(super) fn is_credit_card(text: &str) -> bool {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    has_known_issuer(&digits) && passes_luhn(&digits)
}

fn has_known_issuer(digits: &str) -> bool {
    ISSUERS.iter().any(|(prefixes, lengths)| {
        let prefix_length = prefixes.start().len();
        lengths.contains(&digits.len()) && prefixes.contains(&&digits[..prefix_length])
    })
}

fn passes_luhn(digits: &str) -> bool {
    let mut sum = 0;
    for (digit, weight) in digits.bytes().rev().zip([1, 2].into_iter().cycle()) {
        let product = u32::from(digit - b'0') * weight;
        sum += product / 10 + product % 10;
    }
    sum % 10 == 0
}
