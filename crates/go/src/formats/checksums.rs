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
    let weighted = book_digits(text)
        .zip(1..)
        .take(10)
        .map(|(c, weight)| match (c, weight) {
            ('X', 10) => Some(100),
            _ => Some(c.to_digit(10)? * weight),
        });
    book_digits(text).count() == 10
        && weighted
            .sum::<Option<u32>>()
            .is_some_and(|sum| sum % 11 == 0)
}

pub(super) fn is_isbn13(text: &str) -> bool {
    let weights = [1, 3].into_iter().cycle();
    let weighted = book_digits(text)
        .zip(weights)
        .map(|(c, weight)| Some(c.to_digit(10)? * weight));
    book_digits(text).count() == 13
        && weighted
            .sum::<Option<u32>>()
            .is_some_and(|sum| sum % 10 == 0)
}

fn book_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .filter(|&c| c != '-' && !c.is_ascii_whitespace())
}

pub(super) fn is_credit_card(text: &str) -> bool {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let issued = ISSUERS.iter().any(|(starts, lengths)| {
        lengths.contains(&digits.len()) && starts.contains(&&digits[..starts.start().len()])
    });
    let luhn = digits
        .bytes()
        .rev()
        .zip([1, 2].into_iter().cycle())
        .map(|(digit, weight)| {
            let product = u32::from(digit - b'0') * weight;
            product / 10 + product % 10
        });
    issued && luhn.sum::<u32>() % 10 == 0
}
