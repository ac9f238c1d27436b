//! The part of RFC 5322 that Go's `net/mail` takes for one address.
//!
//! Each function reads one production from the start of a text and returns what follows it.

use crate::split_while;

/// What may follow the `@`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Domains {
    Names,
    /// Also an IP address in brackets, as since Go 1.23.
    NamesAndAddresses,
}

pub(super) fn is_address(text: &str, domains: Domains) -> bool {
    let rest = address(text, Groups::Allowed, domains).and_then(skip_comments);
    rest.is_some_and(str::is_empty)
}

/// Whether an address may be a group, such as `team: a@b;`. Groups do not nest.
#[derive(Clone, Copy, PartialEq)]
enum Groups {
    Allowed,
    Refused,
}

/// `a@b`, `Name <a@b>`, or a group of exactly one address.
fn address(text: &str, groups: Groups, domains: Domains) -> Option<&str> {
    let text = skip_blanks(text);
    if let Some(rest) = mailbox(text, domains) {
        return if has_unreadable_comment(rest) {
            None
        } else {
            Some(rest)
        };
    }

    let rest = if text.starts_with('<') {
        text
    } else {
        skip_blanks(phrase(text)?)
    };
    if groups == Groups::Allowed
        && let Some(member) = rest.strip_prefix(':')
    {
        return skip_comments(address(member, Groups::Refused, domains)?)?.strip_prefix(';');
    }
    mailbox(rest.strip_prefix('<')?, domains)?.strip_prefix('>')
}

/// Go reads a comment after a bare mailbox as the display name, and so decodes its words.
fn has_unreadable_comment(text: &str) -> bool {
    let Some(inside) = skip_blanks(text).strip_prefix('(') else {
        return false;
    };
    let (comment, _) = split_while(inside, |c| c != ')');
    comment.split([' ', '\t']).any(has_unknown_charset)
}

/// `local@domain`.
fn mailbox(text: &str, domains: Domains) -> Option<&str> {
    let local = skip_blanks(text);
    if local.starts_with("\"\"") {
        return None;
    }
    let rest = quoted(local).or_else(|| dot_atom(local))?;

    let domain = skip_blanks(rest.strip_prefix('@')?);
    let literal = domain.strip_prefix('[');
    let Some(literal) = literal.filter(|_| domains == Domains::NamesAndAddresses) else {
        return dot_atom(domain);
    };
    let (address, rest) = literal.split_once(']')?;
    address.parse::<std::net::IpAddr>().ok().map(|_| rest)
}

/// A display name: one or more words.
fn phrase(text: &str) -> Option<&str> {
    let mut rest = word(text)?;
    let first_word = &text[..text.len() - rest.len()];
    if has_unknown_charset(first_word) {
        return None;
    }
    while let Some(next) = word(skip_comments(rest)?) {
        rest = next;
    }
    skip_comments(rest)
}

fn word(text: &str) -> Option<&str> {
    let (atom, rest) = split_while(text, is_atom_character);
    if atom.is_empty() {
        quoted(text)
    } else {
        Some(rest)
    }
}

/// Whether `word` is encoded as RFC 2047 says, in a character set that Go cannot read.
fn has_unknown_charset(word: &str) -> bool {
    let parts: Vec<_> = word.splitn(6, '?').collect();
    let ["=", charset, encoding, text, "="] = parts[..] else {
        return false;
    };
    let is_decodable = match encoding {
        "b" | "B" => text.is_empty() || super::is_base64(text),
        "q" | "Q" => is_quoted_printable(text),
        _ => false,
    };
    let known = ["", "utf-8", "iso-8859-1", "us-ascii"];
    is_decodable
        && !known
            .iter()
            .any(|known| charset.eq_ignore_ascii_case(known))
}

/// Whether `text` is ASCII, with two hexadecimal digits after each `=`.
fn is_quoted_printable(text: &str) -> bool {
    let starts_with_byte = |rest: &str| rest.get(..2).is_some_and(crate::is_hex);
    text.is_ascii() && text.split('=').skip(1).all(starts_with_byte)
}

fn dot_atom(text: &str) -> Option<&str> {
    let (atom, rest) = split_while(text, is_atom_character);
    atom.split('.').all(|part| !part.is_empty()).then_some(rest)
}

fn is_atom_character(c: char) -> bool {
    is_visible(c) && !"()<>[]:;@\\,\"".contains(c)
}

fn is_visible(c: char) -> bool {
    c.is_ascii_graphic() || !c.is_ascii()
}

fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        let c = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            c => c,
        };
        if !is_visible(c) && c != ' ' && c != '\t' {
            return None;
        }
    }
}

/// Skips blanks and comments, which nest. An open comment is a fault.
fn skip_comments(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let mut depth = 0_usize;
    loop {
        let rest = chars.as_str();
        match (chars.next(), depth) {
            (Some('('), _) => depth += 1,
            (Some(' ' | '\t'), _) => {}
            (_, 0) => return Some(rest),
            (Some(')'), _) => depth -= 1,
            (Some('\\'), _) => {
                chars.next();
            }
            (Some(_), _) => {}
            (None, _) => return None,
        }
    }
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}
