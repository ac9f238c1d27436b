//! Kubernetes' rules for names. Each check gives the server's messages, and none for a valid name.

use std::borrow::Cow;

const MAX_LABEL_LENGTH: usize = 63;
const MAX_SUBDOMAIN_LENGTH: usize = 253;

const EMPTY: &str = "must be non-empty";
const BAD_LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric \
    characters or '-', and must start and end with an alphanumeric character \
    (e.g. 'my-name',  or '123-abc', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const BAD_SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case \
    alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character \
    (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const BAD_1035_LABEL: &str = "a DNS-1035 label must consist of lower case alphanumeric characters \
    or '-', start with an alphabetic character, and end with an alphanumeric character \
    (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const BAD_NAME_PART: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must \
    start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', \
    regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const BAD_LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric \
    characters, '-', '_' or '.', and must start and end with an alphanumeric character \
    (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is \
    '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

/// Checks an RFC 1123 label, such as a namespace.
pub fn dns1123_label(name: &str) -> Vec<String> {
    let mut errors = check_length(name, MAX_LABEL_LENGTH);
    if !is_subdomain(name) {
        errors.push(BAD_LABEL.to_owned());
    } else if name.contains('.') {
        errors.push("must not contain dots".to_owned());
    }
    errors
}

/// Checks an RFC 1123 subdomain, such as an object's name.
#[doc(hidden)]
pub fn dns1123_subdomain(name: &str) -> Vec<String> {
    let mut errors = check_length(name, MAX_SUBDOMAIN_LENGTH);
    if !is_subdomain(name) {
        errors.push(BAD_SUBDOMAIN.to_owned());
    }
    errors
}

/// Checks an RFC 1035 label, which starts with a letter.
#[doc(hidden)]
pub fn dns1035_label(name: &str) -> Vec<String> {
    let mut errors = check_length(name, MAX_LABEL_LENGTH);
    if !is_label(name) || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
        errors.push(BAD_1035_LABEL.to_owned());
    }
    errors
}

/// How the messages about labels are worded.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelWords {
    /// A key is a "qualified name", whose length is in characters.
    QualifiedName,
    /// It is a "label key", whose length is in bytes.
    LabelKey,
}

impl LabelWords {
    /// Checks the key of a label or annotation: a name, with an optional subdomain and `/` before
    /// it.
    pub fn key(self, key: &str) -> Vec<String> {
        let Some((prefix, name)) = key.split_once('/') else {
            return self.name_part(key);
        };
        if name.contains('/') {
            let subject = match self {
                Self::QualifiedName => "a qualified name",
                Self::LabelKey => "a valid label key",
            };
            return vec![format!(
                "{subject} {BAD_NAME_PART} with an optional DNS subdomain prefix and '/' \
                 (e.g. 'example.com/MyName')"
            )];
        }
        let mut errors = self.prefix_part(prefix);
        errors.extend(self.name_part(name));
        errors
    }

    /// Checks the value of a label.
    pub fn value(self, value: &str) -> Vec<String> {
        let mut errors = self.check_length(value, MAX_LABEL_LENGTH);
        if !value.is_empty() && !is_name_part(value) {
            errors.push(BAD_LABEL_VALUE.to_owned());
        }
        errors
    }

    fn prefix_part(self, prefix: &str) -> Vec<String> {
        let mut errors = self.check_length(prefix, MAX_SUBDOMAIN_LENGTH);
        if prefix.is_empty() {
            errors.push(EMPTY.to_owned());
        } else if !is_subdomain(prefix) {
            errors.push(BAD_SUBDOMAIN.to_owned());
        }
        let errors = errors.into_iter();
        errors.map(|error| format!("prefix part {error}")).collect()
    }

    fn name_part(self, name: &str) -> Vec<String> {
        let mut errors = self.check_length(name, MAX_LABEL_LENGTH);
        if name.is_empty() {
            errors.push(EMPTY.to_owned());
        }
        if !is_name_part(name) {
            errors.push(BAD_NAME_PART.to_owned());
        }
        let errors = errors.into_iter();
        errors.map(|error| format!("name part {error}")).collect()
    }

    fn check_length(self, text: &str, max: usize) -> Vec<String> {
        match self {
            Self::LabelKey if text.len() > max => vec![format!("must be no more than {max} bytes")],
            _ => check_length(text, max),
        }
    }
}

/// [`LabelWords::key`], in the words of Kubernetes 1.34.
#[doc(hidden)]
pub fn qualified_name(key: &str) -> Vec<String> {
    LabelWords::QualifiedName.key(key)
}

/// [`LabelWords::value`], in the words of Kubernetes 1.34.
#[doc(hidden)]
pub fn label_value(value: &str) -> Vec<String> {
    LabelWords::QualifiedName.value(value)
}

/// Checks a name that only has to be one segment of a URL's path.
#[doc(hidden)]
pub fn path_segment(name: &str) -> Vec<String> {
    match name {
        "." | ".." => vec![format!("may not be '{name}'")],
        _ => path_segment_prefix(name),
    }
}

/// Checks the start of a [`path_segment`].
#[doc(hidden)]
pub fn path_segment_prefix(prefix: &str) -> Vec<String> {
    let found = ['/', '%'].into_iter().filter(|&c| prefix.contains(c));
    found.map(|c| format!("may not contain '{c}'")).collect()
}

/// Turns a prefix that ends in a dash into a name to check in its place.
///
/// The server overwrites the byte before the dash too, so `0-` and `_-` pass every check.
#[doc(hidden)]
pub fn mask_trailing_dash(prefix: &str) -> Cow<'_, str> {
    match prefix.as_bytes() {
        [kept @ .., _, b'-'] => {
            // If that byte ends a longer character, a `?` stands for each byte that is left of it.
            let whole = &prefix[..prefix.floor_char_boundary(kept.len())];
            let broken = "?".repeat(kept.len() - whole.len());
            format!("{whole}{broken}a").into()
        }
        _ => prefix.into(),
    }
}

fn check_length(name: &str, max: usize) -> Vec<String> {
    if name.len() <= max {
        return Vec::new();
    }
    vec![format!("must be no more than {max} characters")]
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
    fn valid_names_have_no_errors() {
        assert!(dns1123_label("0a").is_empty());
        assert!(dns1123_subdomain("a.b-c").is_empty());
        assert!(dns1035_label(&mask_trailing_dash("0-")).is_empty());
        assert!(qualified_name("a.b/C_d").is_empty());
        assert!(label_value("").is_empty());
        assert!(path_segment("A b").is_empty());
    }

    #[test]
    fn each_error_has_the_servers_message() {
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
