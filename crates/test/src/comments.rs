//! The comments that turn manifests into cases, such as `# expect: spec.size: too large`.

use kindsmith::diagnostic::nearest;

const KEYS: [(&str, Key); 5] = [
    ("case", Key::Case),
    ("expect", Key::Expect),
    ("expect-object", Key::ExpectObject),
    ("subresource", Key::Subresource),
    ("kubernetes", Key::Kubernetes),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    Case,
    Expect,
    ExpectObject,
    Subresource,
    Kubernetes,
}

/// What a line of a file says about its case.
pub(crate) enum Comment<'a> {
    Known(Key, &'a str),
    /// It would be ignored, and so change the case without a word. This key was meant.
    Misspelt(&'static str),
}

/// Only a comment at the start of a line counts, since an indented one may be part of a string.
pub(crate) fn parse(line: &str) -> Option<Comment<'_>> {
    let comment = line
        .trim_start_matches('\u{feff}')
        .strip_prefix('#')?
        .trim();
    let (word, value) = comment.split_once(':').unwrap_or((comment, ""));
    let meant = nearest(word, KEYS.map(|(name, _)| name))?;
    let (name, key) = KEYS.into_iter().find(|&(name, _)| name == meant)?;

    let is_a_sentence = !comment.contains(':') && key != Key::ExpectObject;
    // `case` is one letter from many ordinary words.
    let is_another_word = key == Key::Case && !word.eq_ignore_ascii_case(name);
    if is_a_sentence || is_another_word {
        return None;
    }
    Some(if word == name {
        Comment::Known(key, value.trim())
    } else {
        Comment::Misspelt(name)
    })
}
