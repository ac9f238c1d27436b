//! The `fieldPath` of a rule: `.name` and `['any key']`, one after another.

/// The keys that `text` names, or `None` if it is malformed.
pub(crate) fn keys(mut text: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    while !text.is_empty() {
        let (key, rest) = match text.strip_prefix('.') {
            Some(bare) => {
                let (key, rest) = bare.split_at(bare.find(['.', '[', ']']).unwrap_or(bare.len()));
                (Some(key).filter(|key| !key.is_empty())?.to_owned(), rest)
            }
            None => quoted(text.strip_prefix("['")?)?,
        };
        keys.push(key);
        text = rest;
    }
    Some(keys)
}

/// The key up to `']`, and what follows.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let mut key = String::new();
    loop {
        key.push(match chars.next()? {
            '\'' => return Some((key, chars.as_str().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                c @ ('\'' | '\\') => c,
                c => char::from(7 + "abtnvfr".find(c)? as u8),
            },
            c => c,
        });
    }
}
