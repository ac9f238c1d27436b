//! Finds what to underline in Rust source. The compiler tells only where an attribute's entry starts.

use std::ops::Range;

use kindsmith::diagnostic::Location;
use kindsmith_console::Source;

/// A part of a string, told so that it can be found again in the string's literal.
#[derive(Debug)]
pub(crate) struct Fragment {
    text: String,
    /// How often the same text follows. The derive may put more before a rule, but not after it.
    repeats: usize,
}

impl Fragment {
    pub(crate) fn new(whole: &str, part: Range<usize>) -> Option<Self> {
        let text = whole.get(part.clone()).filter(|text| !text.is_empty())?;
        Some(Self {
            text: text.to_owned(),
            repeats: whole[part.end..].matches(text).count(),
        })
    }
}

/// The `fragment` in the entry that starts at `location`, or else the whole entry.
pub(super) fn find(
    source: &Source,
    location: &Location,
    fragment: Option<&Fragment>,
) -> Option<Location> {
    let text = source.text();
    let line: usize = text
        .split_inclusive('\n')
        .take(location.line.checked_sub(1)? as usize)
        .map(str::len)
        .sum();
    let start = line
        + text[line..]
            .char_indices()
            .nth(location.column.checked_sub(1)? as usize)?
            .0;
    let entry = &text[start..start + entry_length(&text[start..])];
    let part = fragment.and_then(|it| entry.rmatch_indices(&it.text).nth(it.repeats));
    let (offset, part) = part.unwrap_or((0, entry.trim_end()));
    Some(source.location(start + offset..start + offset + part.len()))
}

/// Up to the comma or bracket that ends an entry, or the end of a declared name.
fn entry_length(text: &str) -> usize {
    let (mut depth, mut position, mut in_value) = (0_usize, 0, false);
    while let Some(next) = text[position..].chars().next() {
        let rest = &text[position..];
        match next {
            ':' if rest.starts_with("::") => position += 1,
            ':' | '{' | ';' if depth == 0 && !in_value => break,
            ',' | ')' | ']' | '}' if depth == 0 => break,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' => in_value = true,
            '"' => position += string_length(&text[..position], rest) - 1,
            _ => {}
        }
        position += next.len_utf8();
    }
    position
}

/// The length of the string literal that `rest` opens, which is raw if `before` ends in `r` and hashes.
fn string_length(before: &str, rest: &str) -> usize {
    let unhashed = before.trim_end_matches('#');
    let (is_raw, closer) = (
        unhashed.ends_with('r'),
        format!("\"{}", &before[unhashed.len()..]),
    );
    let is_escaped =
        |quote: usize| !is_raw && (quote - rest[..quote].trim_end_matches('\\').len()) % 2 == 1;
    let mut ends = rest.match_indices(&closer).map(|(quote, _)| quote);
    ends.find(|&quote| quote > 0 && !is_escaped(quote))
        .map_or(rest.len(), |quote| quote + closer.len())
}

#[cfg(test)]
mod tests {
    use super::entry_length;

    #[test]
    fn an_entry_ends_at_its_own_comma_or_bracket() {
        for (entry, rest) in [
            ("range = 1..=2", ", length = 3)]"),
            ("default = Size::of([1, 2])", ")]"),
            (r#"pattern = "a\",)\\""#, ")]"),
            (r##"r#"a",)\"#"##, ", message = \"m\")]"),
            ("replicas", ": BTreeMap<A, B>,"),
            ("Scaling ", "{ min: u8 }"),
            ("\"never closed é", ""),
        ] {
            assert_eq!(
                entry_length(&format!("{entry}{rest}")),
                entry.len(),
                "{entry}"
            );
        }
    }
}
