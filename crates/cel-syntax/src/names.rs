//! How Kubernetes spells a property's name inside a rule.

use std::borrow::Cow;

/// Words that no variable or function may be called.
pub(crate) const RESERVED: [&str; 21] = [
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];

const ESCAPES: [(&str, &str); 4] = [
    ("__", "__underscores__"),
    (".", "__dot__"),
    ("-", "__dash__"),
    ("/", "__slash__"),
];

/// The name by which a rule selects `property`, or `None` if no rule can reach it.
///
/// ```
/// use kindsmith_cel_syntax::escape;
///
/// assert_eq!(escape("max-age").unwrap(), "max__dash__age");
/// assert_eq!(escape("if").unwrap(), "__if__");
/// assert_eq!(escape("2fa"), None);
/// ```
pub fn escape(property: &str) -> Option<Cow<'_, str>> {
    let reachable = property.starts_with(|c: char| !c.is_ascii_digit())
        && property
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte));
    if !reachable {
        return None;
    }
    if RESERVED.contains(&property) {
        return Some(format!("__{property}__").into());
    }

    let mut name = Cow::Borrowed(property);
    for (plain, escaped) in ESCAPES {
        if name.contains(plain) {
            name = name.replace(plain, escaped).into();
        }
    }
    Some(name)
}

/// The property that a rule selects by `name`, or `None` if `name` holds an unknown escape.
pub fn unescape(name: &str) -> Option<Cow<'_, str>> {
    if !name.contains("__") {
        return Some(name.into());
    }
    let word = name
        .strip_prefix("__")
        .and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| RESERVED.contains(word)) {
        return Some(word.into());
    }
    let mut property = String::new();
    let mut rest = name;
    while let Some(c) = rest.chars().next() {
        if let Some((plain, escaped)) = ESCAPES
            .iter()
            .find(|(_, escaped)| rest.starts_with(escaped))
        {
            property.push_str(plain);
            rest = &rest[escaped.len()..];
        } else if starts_with_escape(rest) {
            return None;
        } else {
            property.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    Some(property.into())
}

/// Whether `text` starts with `__word__`.
fn starts_with_escape(text: &str) -> bool {
    let inside = text
        .strip_prefix("__")
        .and_then(|rest| rest.split_once('_'));
    inside.is_some_and(|(word, after)| !word.is_empty() && after.starts_with('_'))
}
