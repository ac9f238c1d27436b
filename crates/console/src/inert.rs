//! Keeps text from a manifest from acting on the terminal or the CI runner that shows it.

use std::borrow::Cow;

/// What starts a command anywhere in a line, for GitHub Actions and Azure Pipelines.
pub(crate) const COMMAND_MARKERS: [&str; 2] = ["##[", "##vso["];

/// `text` with visible stand-ins for terminal escapes and for the starts of workflow commands.
pub fn inert(text: &str) -> String {
    without_commands(&without_controls(text))
}

/// Replaces each character that controls a terminal with one that shows it.
pub(crate) fn without_controls(text: &str) -> String {
    text.chars().map(visible).collect()
}

fn visible(c: char) -> char {
    /// Unicode has a picture of each ASCII control character from here on, such as `␛`.
    const CONTROL_PICTURES: u32 = 0x2400;

    if !is_terminal_control(c) {
        return c;
    }
    match char::from_u32(CONTROL_PICTURES + c as u32) {
        Some(picture) if c < ' ' => picture,
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// Control characters except line feed and tab, and the marks that reorder or break a line.
pub(crate) fn is_terminal_control(c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => true,
        _ => c.is_control(),
    }
}

/// Swaps one character of each CI command's start for a look-alike, so that columns stay aligned.
pub(crate) fn without_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe.push_str(&line.replacen(':', "∶", 1));
        } else {
            safe.push_str(line);
        }
    }
    for marker in COMMAND_MARKERS {
        if safe.contains(marker) {
            safe = safe.replace(marker, &marker.replace("##", "#♯"));
        }
    }
    safe
}

/// At most about `limit` bytes of `text`. The middle is cut, as a message ends with its cause.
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
