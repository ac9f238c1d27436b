//! Wire names as words, and words as Rust's names.

use std::collections::HashSet;

const KEYWORDS: &str = "\
    abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self static struct super trait true try type typeof unsafe unsized use virtual where while \
    yield";

/// The ending of a plural and that of its singular. The first that fits holds.
const PLURAL_ENDINGS: [(&str, &str); 14] = [
    ("ookies", "ookie"),
    ("yses", "ysis"),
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

/// Words that only look like plurals.
const NO_PLURALS: &str = "Aws Cors Dns Https Kubernetes Mtls Nfs Os Postgres Series Tls";

/// Whether `word` is in `list`, whose words are separated by spaces.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(crate) fn is_keyword(name: &str) -> bool {
    is_among(KEYWORDS, name)
}

/// The words of `name`: `podIPs` has `pod` and `IPs`, and `HTTPRoute` has `HTTP` and `Route`.
pub(crate) fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        let mut start = 0;
        for end in 1..=part.len() {
            if end == part.len() || starts_word(part.as_bytes(), end) {
                words.push(&part[start..end]);
                start = end;
            }
        }
    }
    words
}

fn starts_word(name: &[u8], position: usize) -> bool {
    if !name[position].is_ascii_uppercase() {
        return false;
    }
    if !name[position - 1].is_ascii_uppercase() {
        return true;
    }

    // The last capital of a run starts a word, but not in `URLs` or `IPv4`.
    let is_lower = |position: usize| name.get(position).is_some_and(u8::is_ascii_lowercase);
    let next = name.get(position + 1);
    let ends_acronym = matches!(next, Some(b's' | b'v')) && !is_lower(position + 2);
    is_lower(position + 1) && !ends_acronym
}

pub(crate) fn pascal_case(name: &str) -> String {
    let capitalized = |word: &str| word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase();
    words(name).into_iter().map(capitalized).collect()
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name).join("_").to_ascii_lowercase()
}

/// A name for a field or a module; `noun` stands in where `name` has no letter to start with.
pub(crate) fn lower_identifier(name: &str, noun: &str) -> String {
    let name = snake_case(name);
    if is_keyword(&name) {
        name + "_"
    } else if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name
    } else {
        snake_case(&format!("{noun} {name}"))
    }
}

/// A name for the variant that is written `value`.
pub(crate) fn variant(value: &str) -> String {
    let name = pascal_case(value);
    if value.is_empty() {
        "Empty".to_owned()
    } else if name.is_empty() {
        value.chars().take(3).map(symbol_name).collect()
    } else if name == "Self" {
        "Itself".to_owned()
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("V{}", snake_case(value).replace('_', "x"))
    } else {
        name
    }
}

fn symbol_name(symbol: char) -> &'static str {
    match symbol {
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
    }
}

/// The name of one item of the list called `plural`; `None` if that is no plural.
pub(crate) fn singular(plural: &str) -> Option<String> {
    if is_among(NO_PLURALS, words(plural).last()?) {
        return None;
    }
    let singular = PLURAL_ENDINGS.iter().find_map(|(of_many, of_one)| {
        let stem = plural.strip_suffix(of_many)?;
        Some(format!("{stem}{of_one}"))
    })?;
    (singular != plural && singular.len() > 1).then_some(singular)
}

/// `name` with a number after it, for the first number that makes it free.
pub(crate) fn numbered(name: &str, names_in_use: usize, is_free: impl Fn(&str) -> bool) -> String {
    // After the few that a person would count, skipping ahead keeps many equal names linear.
    let numbers = (2..10).chain(names_in_use.max(10)..);
    let mut names = numbers.map(|number| format!("{name}{number}"));
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// The names in use in one namespace.
#[derive(Clone, Default)]
pub(crate) struct Namespace(HashSet<String>);

impl Namespace {
    pub(crate) fn reserve(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.0.extend(names.into_iter().map(Into::into));
    }

    /// Takes the first of `candidates` that is free, or else the first with a number.
    pub(crate) fn claim(&mut self, candidates: &[String]) -> String {
        let is_free = |name: &str| !self.0.contains(name);
        let name = match candidates.iter().find(|name| is_free(name)) {
            Some(free) => free.clone(),
            None => numbered(&candidates[0], self.0.len(), is_free),
        };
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
            .map(|plural| singular(plural).unwrap_or_default());
        assert_eq!(names, ["Policy", "Address", "Match", "Rule", "", ""]);
    }
}
