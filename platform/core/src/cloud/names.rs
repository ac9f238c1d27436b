//! Names that are derived from a composite's own.

use sha2::{Digest, Sha256};

const HASH_BYTES: usize = 4;

/// A name of at most `longest` characters, which starts with a letter.
///
/// The hash of `parts` is always there: without it the namespace `a-b` could take the resources of
/// the namespace `a`, by the names `c` and `b-c`.
pub(super) fn derived(parts: &[&str], longest: usize) -> String {
    let digest = Sha256::digest(parts.join("/"));
    let hash: String = digest[..HASH_BYTES]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();

    // Google keeps these for itself.
    let mut stem = parts.join("-").replace("goog", "gg");
    if !starts_with_letter(&stem) {
        stem.insert(0, 'x');
    }
    stem.truncate(stem.floor_char_boundary(longest - hash.len() - 1));
    format!("{}-{hash}", stem.trim_end_matches('-'))
}

/// `name` itself, if a Service with a suffix can be called after it.
pub(super) fn in_cluster(name: &str, longest: usize) -> String {
    if name.len() <= longest && starts_with_letter(name) {
        name.to_owned()
    } else {
        derived(&[name], longest)
    }
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_read_alike_stay_apart() {
        assert_ne!(derived(&["a-b", "c"], 30), derived(&["a", "b-c"], 30));
        let long = "n".repeat(63);
        assert_ne!(derived(&[&long, "a"], 30), derived(&[&long, "b"], 30));
    }

    #[test]
    fn a_name_fits_the_cloud() {
        for parts in [["1", "a"], ["google", "a"], [&"a-".repeat(30), "a"]] {
            let name = derived(&parts, 30);
            assert!((6..=30).contains(&name.len()), "{name}");
            assert!(
                starts_with_letter(&name) && !name.contains("goog"),
                "{name}"
            );
        }
    }
}
