//! Finds the name that a misspelt one was meant to be.

/// No name is this long, and comparing costs the product of two lengths.
const LONGEST_NAME: usize = 256;

/// Every miss is compared with each candidate, so without a cap many of both take quadratic time.
const MOST_CANDIDATES: usize = 512;

/// The candidate that `wrong` most likely misspells, if any is close.
///
/// Case, `_` and `-` do not count.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let wrong = folded(wrong);
    let length = wrong.chars().count();
    let tolerance = (length / 3).max(1);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .map(|candidate| (folded(candidate), candidate))
        .filter(|(name, _)| name.chars().count().abs_diff(length) <= tolerance)
        .map(|(name, candidate)| (strsim::osa_distance(&wrong, &name), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The hint that offers the [`nearest`] candidate.
pub fn did_you_mean<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(wrong, candidates).map(|name| format!("did you mean `{name}`?"))
}

fn folded(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn offers_only_close_names() {
        let names = ["image", "minReplicas", "port"];
        assert_eq!(nearest("imge", names), Some("image"));
        assert_eq!(nearest("min_replicas", names), Some("minReplicas"));
        assert_eq!(nearest("prot", names), Some("port"));
        assert_eq!(nearest("owner", names), None);
    }
}
