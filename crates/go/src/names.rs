//! Kubernetes' rules for names. Each check returns its complaints, so none means a good name.

use std::borrow::Cow;

const LONGEST_LABEL: usize = 63;
const LONGEST_SUBDOMAIN: usize = 253;

const BAD_LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const BAD_SUBDOMAIN: &str = r"a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const BAD_1035_LABEL: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const BAD_NAME_PART: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const BAD_LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

/// Checks an RFC 1123 label, such as a namespace.
pub fn dns1123_label(name: &str) -> Vec<String> {
    let complaint = if is_subdomain(name) {
        name.contains('.').then_some("must not contain dots")
    } else {
        Some(BAD_LABEL)
    };
    complaints(name, LONGEST_LABEL, complaint)
}

/// Checks an RFC 1123 subdomain, such as an object's name.
pub fn dns1123_subdomain(name: &str) -> Vec<String> {
    let complaint = (!is_subdomain(name)).then_some(BAD_SUBDOMAIN);
    complaints(name, LONGEST_SUBDOMAIN, complaint)
}

/// Checks an RFC 1035 label, which starts with a letter.
pub fn dns1035_label(name: &str) -> Vec<String> {
    let good = is_label(name) && name.starts_with(|c: char| c.is_ascii_lowercase());
    complaints(name, LONGEST_LABEL, (!good).then_some(BAD_1035_LABEL))
}

/// Checks the key of a label or annotation: a name, with an optional subdomain and `/` before it.
pub fn qualified_name(key: &str) -> Vec<String> {
    let (prefix, name) = match key.split_once('/') {
        None => (Vec::new(), key),
        Some((_, name)) if name.contains('/') => {
            return vec![format!(
                "a qualified name {BAD_NAME_PART} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
            )];
        }
        Some(("", name)) => (vec!["must be non-empty".to_owned()], name),
        Some((prefix, name)) => (dns1123_subdomain(prefix), name),
    };
    let empty = name.is_empty().then(|| "must be non-empty".to_owned());
    let complaint = (!is_name_part(name)).then_some(BAD_NAME_PART);
    let name = empty
        .into_iter()
        .chain(complaints(name, LONGEST_LABEL, complaint));
    let prefix = prefix.iter().map(|text| format!("prefix part {text}"));
    prefix
        .chain(name.map(|text| format!("name part {text}")))
        .collect()
}

/// Checks the value of a label.
pub fn label_value(value: &str) -> Vec<String> {
    let good = value.is_empty() || is_name_part(value);
    complaints(value, LONGEST_LABEL, (!good).then_some(BAD_LABEL_VALUE))
}

/// Checks a name that only has to be one segment of a URL's path.
pub fn path_segment(name: &str) -> Vec<String> {
    match name {
        "." | ".." => vec![format!("may not be '{name}'")],
        _ => path_segment_prefix(name),
    }
}

/// Checks the start of a [`path_segment`].
pub fn path_segment_prefix(prefix: &str) -> Vec<String> {
    let found = ['/', '%'].into_iter().filter(|&c| prefix.contains(c));
    found.map(|c| format!("may not contain '{c}'")).collect()
}

/// Turns a prefix that ends in a dash into a name to check in its place.
///
/// The server overwrites the byte before the dash too, so `0-` and `_-` pass every check.
pub fn mask_trailing_dash(prefix: &str) -> Cow<'_, str> {
    match prefix.as_bytes() {
        [kept @ .., _, b'-'] => {
            let split_character = kept.len() - prefix.floor_char_boundary(kept.len());
            let whole = &prefix[..kept.len() - split_character];
            format!("{whole}{}a", "?".repeat(split_character)).into()
        }
        _ => prefix.into(),
    }
}

fn complaints(name: &str, longest: usize, shape: Option<&str>) -> Vec<String> {
    let length =
        (name.len() > longest).then(|| format!("must be no more than {longest} characters"));
    length.into_iter().chain(shape.map(str::to_owned)).collect()
}

fn is_subdomain(name: &str) -> bool {
    name.split('.').all(is_label)
}

fn is_label(name: &str) -> bool {
    is_word(name, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'), b"-")
}

fn is_name_part(name: &str) -> bool {
    is_word(name, u8::is_ascii_alphanumeric, b"-_.")
}

/// Whether `name` is made of letters, with `joiners` anywhere but at its ends.
fn is_word(name: &str, is_letter: impl Fn(&u8) -> bool, joiners: &[u8]) -> bool {
    let bytes = name.as_bytes();
    bytes.first().is_some_and(&is_letter)
        && bytes.last().is_some_and(&is_letter)
        && bytes.iter().all(|b| is_letter(b) || joiners.contains(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn good_names_earn_no_complaint() {
        assert!(dns1123_label("0a").is_empty());
        assert!(dns1123_subdomain("a.b-c").is_empty());
        assert!(dns1035_label(&mask_trailing_dash("0-")).is_empty());
        assert!(qualified_name("a.b/C_d").is_empty());
        assert!(label_value("").is_empty());
        assert!(path_segment("A b").is_empty());
    }

    #[test]
    fn each_fault_has_its_complaint() {
        assert_eq!(dns1123_label("a.b"), ["must not contain dots"]);
        assert_eq!(
            dns1123_label(&"A".repeat(64)),
            ["must be no more than 63 characters", BAD_LABEL]
        );
        assert_eq!(dns1123_subdomain("a..b"), [BAD_SUBDOMAIN]);
        assert_eq!(dns1035_label("0a"), [BAD_1035_LABEL]);
        assert_eq!(dns1035_label(&mask_trailing_dash("é-")), [BAD_1035_LABEL]);
        assert_eq!(qualified_name("/a"), ["prefix part must be non-empty"]);
        assert_eq!(qualified_name("").len(), 2);
        assert_eq!(label_value("a b"), [BAD_LABEL_VALUE]);
        assert_eq!(path_segment(".."), ["may not be '..'"]);
    }
}
