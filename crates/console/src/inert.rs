//! Keeps text from a manifest from acting on the terminal or the CI runner that shows it.

use std::borrow::Cow;

/// What starts a command anywhere in a line, for GitHub Actions and Azure Pipelines.
pub(crate) const COMMAND_MARKERS: [&str; 2] = ["##[", "##vso["];

/// `text` with visible stand-ins for terminal escapes and for the starts of workflow commands.
pub fn inert(text: &str) -> String {
    without_commands(&without_controls(text))
}

/// Replaces each character that steers a terminal with one that shows it.
pub(crate) fn without_controls(text: &str) -> String {
    let picture = |c| char::from_u32(0x2400 + c as u32).filter(|_| c < ' ');
    let visible = |c| {
        if steers(c) {
            picture(c).unwrap_or(char::REPLACEMENT_CHARACTER)
        } else {
            c
        }
    };
    text.chars().map(visible).collect()
}

/// Control characters but for line feed and tab, and the marks that reorder or break a line.
pub(crate) fn steers(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Swaps one character of each command's start for a look-alike, so that columns stay aligned.
pub(crate) fn without_commands(text: &str) -> String {
    let defuse = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen(':', "∶", 1),
        false => line.to_owned(),
    };
    let text: String = text.split_inclusive('\n').map(defuse).collect();
    COMMAND_MARKERS.iter().fold(text, |text, marker| {
        text.replace(marker, &marker.replace("##", "#♯"))
    })
}

/// At most about `limit` bytes of `text`. The middle goes, as a message ends with what is wrong.
pub(crate) fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(limit / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - limit / 2)..];
    format!("{head}…{tail}").into()
}

#[cfg(test)]
mod tests {
    use super::{clipped, inert};

    #[test]
    fn nothing_acts() {
        assert_eq!(inert("a\x1b[2J\r\u{9b}\u{202e}"), "a␛[2J␍��");
        assert_eq!(
            inert("a::b\n  ::error::c ##[d]"),
            "a::b\n  ∶:error::c #♯[d]"
        );
    }

    #[test]
    fn the_middle_is_clipped() {
        assert_eq!(clipped("abéééééyz", 6), "ab…yz");
    }
}
