//! Character classes: how they are written, and which characters they hold.

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use super::{before, eat, escape, fault, next};
use crate::Error;

pub(super) const BAD_RANGE: &str = "invalid character class range";

#[derive(Debug)]
pub(super) struct Class {
    pub(super) items: Vec<Item>,
    pub(super) negated: bool,
    pub(super) ignore_case: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Range(u32, u32),
    /// `ranges` holds the first and last character of each.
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
    pub(super) fn of(item: Item, ignore_case: bool) -> Self {
        Self {
            items: vec![item],
            negated: false,
            ignore_case,
        }
    }

    pub(super) fn dot(matches_newline: bool) -> Self {
        let newline = (!matches_newline).then_some(Item::Range(10, 10));
        Self {
            items: newline.into_iter().collect(),
            negated: true,
            ignore_case: false,
        }
    }

    pub(super) fn characters(&self) -> ClassUnicode {
        let distinct: std::collections::HashSet<_> = self.items.iter().collect();
        let sets = distinct
            .into_iter()
            .map(|item| item.characters(self.ignore_case));
        let mut all = ClassUnicode::new(sets.flat_map(|set| set.ranges().to_vec()));
        if self.negated {
            all.negate();
        }
        all
    }
}

impl Item {
    pub(super) fn characters(&self, ignore_case: bool) -> ClassUnicode {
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
            } => (having(property), negated),
        };
        if ignore_case {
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

fn having(property: &str) -> ClassUnicode {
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
    ignore_case: bool,
    posix_tail: Option<usize>,
) -> Result<Class, Error> {
    let whole = *text;
    next(text);
    let negated = eat(text, "^");
    let mut items = Vec::new();
    while items.is_empty() || !eat(text, "]") {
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
        ignore_case,
    })
}

fn character_range(text: &mut &str, whole: &str) -> Result<Item, Error> {
    let character = |text: &mut &str| match text.as_bytes() {
        [b'\\', ..] => escape::character(text),
        _ => next(text)
            .map(u32::from)
            .ok_or_else(|| fault("missing closing ]", whole)),
    };
    let start = *text;
    let first = character(text)?;
    if *text == "-" || text.starts_with("-]") || !eat(text, "-") {
        return Ok(Item::Range(first, first));
    }
    match character(text)? {
        last if last < first => Err(fault(BAD_RANGE, before(start, text))),
        last => Ok(Item::Range(first, last)),
    }
}

fn posix(text: &mut &str) -> Result<Item, Error> {
    let start = *text;
    let mut name;
    (name, *text) = start[2..].split_once(":]").unwrap_or_default();
    let negated = eat(&mut name, "^");
    let ranges = ascii_class(name).ok_or_else(|| fault(BAD_RANGE, before(start, text)))?;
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
