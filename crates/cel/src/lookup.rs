//! Finds a field by its name, which validating does more often than anything else.

use serde_json::{Map, Value};

const MOST_SCANNED_FIELDS: usize = 8;

/// The field `name` of `object`. In a small one, a scan is faster than the map's search by order.
#[inline]
pub fn field<'a>(object: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    if object.len() > MOST_SCANNED_FIELDS {
        return object.get(name);
    }
    let (_, value) = object.iter().find(|(key, _)| same_text(key, name))?;
    Some(value)
}

/// `left == right`. Most names are covered by a word from each end, which saves calling `memcmp`.
#[inline]
pub fn same_text(left: &str, right: &str) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }

    let (left, right) = (left.as_bytes(), right.as_bytes());
    match left.len() {
        length if length != right.len() => false,
        4..8 => same_ends::<4>(left, right),
        8..=16 => same_ends::<8>(left, right),
        _ => left == right,
    }
}

#[cfg(test)]
mod tests {
    use super::same_text;

    #[test]
    fn any_one_letter_makes_names_differ() {
        for length in 0..20 {
            let name = "a".repeat(length);
            assert!(same_text(&name, &name) && !same_text(&name, &format!("{name}a")));
            for position in 0..length {
                let mut other = name.clone();
                other.replace_range(position..=position, "b");
                assert!(!same_text(&name, &other), "{other}");
            }
        }
    }
}
