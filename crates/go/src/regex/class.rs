//! Character classes: how they are written, and which characters they hold.

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use super::{consumed, escape, syntax_error, take_char, take_prefix};
use crate::Error;

pub(super) const BAD_RANGE: &str = "invalid character class range";

#[derive(Debug)]
pub(super) struct Class {
    pub(super) items: Vec<Item>,
    pub(super) negated: bool,
    pub(super) case: Case,
}

/// Whether `(?i)` is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Case {
    #[default]
    Sensitive,
    Insensitive,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Range(u32, u32),
    /// `ranges` is pairs of characters, the first and last of each range: `09AF`.
    Ascii {
        ranges: &'static str,
        negated: bool,
    },
    Unicode {
        property: String,
        negated: bool,
    },
}

impl Class {
    pub(super) fn of(item: Item, case: Case) -> Self {
        Self {
            items: vec![item],
            negated: false,
            case,
        }
    }

    pub(super) fn any() -> Self {
        Self {
            items: Vec::new(),
            negated: true,
            case: Case::Sensitive,
        }
    }

    pub(super) fn any_but_newline() -> Self {
        let newline = u32::from('\n');
        Self {
            items: vec![Item::Range(newline, newline)],
            ..Self::any()
        }
    }

    pub(super) fn characters(&self) -> ClassUnicode {
        let distinct: std::collections::HashSet<_> = self.items.iter().collect();
        let sets = distinct.into_iter().map(|item| item.characters(self.case));
        let mut all = ClassUnicode::new(sets.flat_map(|set| set.ranges().to_vec()));
        if self.negated {
            all.negate();
        }
        all
    }
}

impl Item {
    pub(super) fn characters(&self, case: Case) -> ClassUnicode {
        let (mut set, negated) = match *self {
            Self::Range(first, last) => (ClassUnicode::new(range(first, last)), false),
            Self::Ascii { ranges, negated } => {
                let pairs = ranges.as_bytes().chunks_exact(2);
                let ranges = pairs.filter_map(|pair| range(pair[0].into(), pair[1].into()));
                (ClassUnicode::new(ranges), negated)
            }
            Self::Unicode {
                ref property,
                negated,
            } => (with_property(property), negated),
        };
        if case == Case::Insensitive {
            set.case_fold_simple();
        }
        if negated {
            set.negate();
        }
        set
    }
}

/// The characters from `first` to `last`, either of which may be a surrogate.
fn range(first: u32, last: u32) -> Option<ClassUnicodeRange> {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    (first <= last).then(|| ClassUnicodeRange::new(first, last))
}

fn with_property(property: &str) -> ClassUnicode {
    match regex_syntax::parse(&format!(r"\p{{{property}}}")).map(hir::Hir::into_kind) {
        Ok(HirKind::Class(hir::Class::Unicode(set))) => set,
        Ok(HirKind::Literal(only)) => {
            let only = String::from_utf8_lossy(&only.0);
            ClassUnicode::new(only.chars().map(|c| ClassUnicodeRange::new(c, c)))
        }
        // The surrogates, which no text holds.
        _ => ClassUnicode::empty(),
    }
}

/// Takes `[…]` off `text`. `posix_tail` tells how far from its end the last `:]` is.
pub(super) fn bracketed(
    text: &mut &str,
    case: Case,
    posix_tail: Option<usize>,
) -> Result<Class, Error> {
    let whole = *text;
    take_char(text);
    let negated = take_prefix(text, "^");
    let mut items = Vec::new();
    while items.is_empty() || !take_prefix(text, "]") {
        let may_be_posix = posix_tail.is_some_and(|tail| tail + 2 <= text.len());
        items.push(if may_be_posix && text.starts_with("[:") {
            posix(text)?
        } else if let Some(item) = escape::class(text)? {
            item
        } else {
            character_range(text, whole)?
        });
    }
    Ok(Class {
        items,
        negated,
        case,
    })
}

/// Takes `a` or `a-z` off `text`, which is inside the class `whole`.
fn character_range(text: &mut &str, whole: &str) -> Result<Item, Error> {
    let character = |text: &mut &str| match text.as_bytes() {
        [b'\\', ..] => escape::character(text),
        _ => take_char(text)
            .map(u32::from)
            .ok_or_else(|| syntax_error("missing closing ]", whole)),
    };
    let start = *text;
    let first = character(text)?;
    if *text == "-" || text.starts_with("-]") || !take_prefix(text, "-") {
        return Ok(Item::Range(first, first));
    }
    match character(text)? {
        last if last < first => Err(syntax_error(BAD_RANGE, consumed(start, text))),
        last => Ok(Item::Range(first, last)),
    }
}

/// Takes `[:name:]` off `text`.
fn posix(text: &mut &str) -> Result<Item, Error> {
    let start = *text;
    let (mut name, rest) = start[2..].split_once(":]").unwrap_or_default();
    *text = rest;
    let negated = take_prefix(&mut name, "^");
    let ranges = ascii_class(name).ok_or_else(|| syntax_error(BAD_RANGE, consumed(start, text)))?;
    Ok(Item::Ascii { ranges, negated })
}

pub(super) fn ascii_class(name: &str) -> Option<&'static str> {
    Some(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return None,
    })
}
