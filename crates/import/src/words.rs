//! Wire names as words, and words as Rust's names.

use std::collections::HashSet;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

pub(crate) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// The words of `name` in lower case: `podIPs` has `pod` and `ips`, `HTTPRoute` has `http` and `route`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
    {
        let mut start = 0;
        for end in
            (1..=part.len()).filter(|&end| end == part.len() || starts_word(part.as_bytes(), end))
        {
            words.push(part[start..end].to_ascii_lowercase());
            start = end;
        }
    }
    words
}

fn starts_word(name: &[u8], at: usize) -> bool {
    let is_lower = |at: usize| name.get(at).is_some_and(u8::is_ascii_lowercase);
    // Such as the `s` of `URLs` and the `v` of `IPv4`.
    let ends_acronym = matches!(name.get(at + 1), Some(b's' | b'v')) && !is_lower(at + 2);
    name[at].is_ascii_uppercase()
        && (!name[at - 1].is_ascii_uppercase() || is_lower(at + 1) && !ends_acronym)
}

pub(crate) fn pascal_case(name: &str) -> String {
    words(name)
        .iter()
        .map(|word| word[..1].to_ascii_uppercase() + &word[1..])
        .collect()
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name).join("_")
}

/// A name for a field or a module; `noun` stands in where `name` has no letter to start with.
pub(crate) fn lower_identifier(name: &str, noun: &str) -> String {
    match snake_case(name) {
        name if is_keyword(&name) => name + "_",
        name if name.starts_with(|c: char| c.is_ascii_lowercase()) => name,
        name => snake_case(&format!("{noun} {name}")),
    }
}

/// A name for the variant that is written `value`.
pub(crate) fn variant(value: &str) -> String {
    let symbol = |c| match c {
        '*' => "Any",
        '=' => "Equal",
        '!' => "Not",
        '<' => "Less",
        '>' => "Greater",
        '~' => "Like",
        '+' => "Plus",
        '-' => "Minus",
        '/' => "Slash",
        '.' => "Dot",
        _ => "Other",
    };
    match pascal_case(value) {
        _ if value.is_empty() => "Empty".to_owned(),
        name if name.is_empty() => value.chars().take(3).map(symbol).collect(),
        name if name == "Self" => "Itself".to_owned(),
        name if name.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("V{}", snake_case(value).replace('_', "x"))
        }
        name => name,
    }
}

/// The name of one item of the list called `plural`.
pub(crate) fn singular(plural: &str) -> Option<String> {
    const ENDINGS: [(&str, &str); 12] = [
        ("ies", "y"),
        ("sses", "ss"),
        ("tuses", "tus"),
        ("iases", "ias"),
        ("aches", "ache"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("s", ""),
    ];
    let singular = ENDINGS
        .iter()
        .find_map(|(many, one)| Some(format!("{}{one}", plural.strip_suffix(many)?)))?;
    (singular != plural && singular.len() > 1).then_some(singular)
}

/// The names in use in one namespace.
#[derive(Clone, Default)]
pub(crate) struct Scope(HashSet<String>);

impl Scope {
    pub(crate) fn reserve(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.0.extend(names.into_iter().map(Into::into));
    }

    /// Takes the first of `candidates` that is free, or else the first with a number.
    pub(crate) fn claim(&mut self, candidates: &[String]) -> String {
        let first = candidates.first().map_or("", String::as_str);
        // Starting above the few that a person would count keeps many equal names linear.
        let numbers = (2..10).chain(self.0.len().max(10)..);
        let mut names = candidates
            .iter()
            .cloned()
            .chain(numbers.map(|number| format!("{first}{number}")));
        let name = names
            .find(|name| !self.0.contains(name))
            .unwrap_or_default();
        self.0.insert(name.clone());
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_stay_whole() {
        let names = [
            "podIPs",
            "HTTPRoute",
            "clusterIPv4CIDR",
            "x-forwarded.for",
            "s3Bucket",
            "type",
            "2fa",
            "é",
        ];
        assert_eq!(
            names.map(|name| lower_identifier(name, "field")),
            [
                "pod_ips",
                "http_route",
                "cluster_ipv4_cidr",
                "x_forwarded_for",
                "s3_bucket",
                "type_",
                "field_2fa",
                "field"
            ]
        );
    }

    #[test]
    fn every_value_has_a_variant() {
        let names = ["", "!=", "1.2", "self", "read-only", "GET"].map(variant);
        assert_eq!(
            names,
            ["Empty", "NotEqual", "V1x2", "Itself", "ReadOnly", "Get"]
        );
    }

    #[test]
    fn plurals_lose_their_ending() {
        let names = ["Policies", "Addresses", "Matches", "Rules", "Status", "Env"]
            .map(|it| singular(it).unwrap_or_default());
        assert_eq!(names, ["Policy", "Address", "Match", "Rule", "", ""]);
    }
}
