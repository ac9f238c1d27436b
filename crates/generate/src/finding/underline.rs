//! Finds what to underline in Rust source. The compiler tells only where an entry of an attribute
//! starts, or where a name is declared.

use std::cell::OnceCell;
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

/// A file that diagnostics point into.
pub(super) struct SourceFile {
    pub(super) source: Source,
    /// Read once, on first use. Empty if the file is not Rust.
    tokens: OnceCell<Vec<TokenTree>>,
}

impl SourceFile {
    pub(super) fn new(source: Source) -> Self {
        let tokens = OnceCell::new();
        Self { source, tokens }
    }

    /// The `fragment` in the entry that starts at `location`, or else the whole entry.
    pub(super) fn underline(
        &self,
        location: &Location,
        fragment: Option<&Fragment>,
    ) -> Option<Location> {
        let text = self.source.text();
        let tokens = self.tokens.get_or_init(|| tokens_of(text));
        let start = LineColumn {
            line: location.line as usize,
            column: location.column.checked_sub(1)? as usize,
        };
        let mut span = entry_at(tokens, start)?;

        let entry = text.get(span.clone())?;
        if let Some(fragment) = fragment
            && let Some((offset, part)) = entry.rmatch_indices(&fragment.text).nth(fragment.repeats)
        {
            let start = span.start + offset;
            span = start..start + part.len();
        }
        Some(self.source.location(span))
    }
}

fn tokens_of(text: &str) -> Vec<TokenTree> {
    let stream: TokenStream = text.parse().unwrap_or_default();
    stream.into_iter().collect()
}

/// The bytes of the entry whose first token is at `start`.
fn entry_at(tokens: &[TokenTree], start: LineColumn) -> Option<Range<usize>> {
    let index = tokens.partition_point(|token| token.span().end() <= start);
    let rest = &tokens[index..];
    let first = rest.first()?;
    if let TokenTree::Group(group) = first
        && group.span().start() < start
    {
        return entry_at(&Vec::from_iter(group.stream()), start);
    }
    let last = rest[..entry_length(rest)].last()?;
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
            let found = entry_at(&tokens_of(&source), start).unwrap();
            assert_eq!(&source[found], entry);
        }
    }
}
