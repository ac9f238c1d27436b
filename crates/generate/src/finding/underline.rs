//! Finds what to underline in Rust source. The compiler tells only where an entry of an attribute
//! starts, or where a name is declared.

use std::ops::Range;

use kindsmith::diagnostic::Location;
use kindsmith_console::Source;
use proc_macro2::{Delimiter, LineColumn, Spacing, TokenStream, TokenTree};

/// A part of a string, described so that it can be found again in the string's literal.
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
    let start = LineColumn {
        line: location.line as usize,
        column: location.column.checked_sub(1)? as usize,
    };
    let entry = entry_at(source.text().parse().ok()?, start)?;

    let text = source.text().get(entry.clone())?;
    if let Some(fragment) = fragment
        && let Some((offset, part)) = text.rmatch_indices(&fragment.text).nth(fragment.repeats)
    {
        let start = entry.start + offset;
        return Some(source.location(start..start + part.len()));
    }
    Some(source.location(entry))
}

/// The bytes of the entry whose first token is at `start`.
fn entry_at(tokens: TokenStream, start: LineColumn) -> Option<Range<usize>> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let index = tokens.iter().position(|token| token.span().end() > start)?;
    let first = &tokens[index];
    if let TokenTree::Group(group) = first
        && group.span().start() < start
    {
        return entry_at(group.stream(), start);
    }
    let last = tokens[index..][..entry_length(&tokens[index..])].last()?;
    Some(first.span().byte_range().start..last.span().byte_range().end)
}

/// How many tokens come before the comma that ends an entry, or the end of a declared name.
fn entry_length(tokens: &[TokenTree]) -> usize {
    let mut is_in_value = false;
    let mut is_in_path_separator = false;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' => return index,
                '=' => is_in_value = true,
                ':' if is_in_path_separator => is_in_path_separator = false,
                ':' if punct.spacing() == Spacing::Joint => is_in_path_separator = true,
                ':' | ';' if !is_in_value => return index,
                _ => {}
            },
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && !is_in_value => {
                return index;
            }
            _ => {}
        }
    }
    tokens.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_ends_at_its_own_comma_or_bracket() {
        for (entry, rest) in [
            ("range = 1..=2", ", length = 3"),
            ("default = Size::of([1, 2])", ""),
            ("rules::SHORT", ", message = \"m\""),
            (r#"pattern = "é\",)\\""#, ""),
            ("default = ','", " /* ) */"),
            (r##"r#"a",)\"#"##, ", message = \"m\""),
            ("replicas", ": BTreeMap<A, B>,"),
            ("Scaling", " { min: u8 }"),
        ] {
            let source = format!("// é\r\n#[a({entry}{rest})]");
            let start = LineColumn { line: 2, column: 4 };
            let found = entry_at(source.parse().unwrap(), start).unwrap();
            assert_eq!(&source[found], entry);
        }
    }
}
