//! How the server charges for a call. The estimate for each price is in `cost::calls`.

use crate::value::{Arena, Val};

/// What one run may cost.
pub(crate) const COST_LIMIT: u64 = 1_000_000;
pub(crate) const LIST_PRICE: u64 = 10;
pub(crate) const MAP_PRICE: u64 = 30;
pub(crate) const MESSAGE_PRICE: u64 = 40;
/// What a call that builds a list costs, besides its work.
pub(crate) const NEW_LIST_PRICE: u64 = 1 + LIST_PRICE;
/// What sorting costs for each pair of items.
pub(crate) const SORTING_FACTOR: f64 = 2.0;
pub(crate) const TEXT_SORTING_FACTOR: f64 = 2.1;
const BYTES_PER_VISIT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Price {
    Unit,
    Fixed(u64),
    Dyn,
    Index,
    Conditional,
    Equal,
    /// A scan of the shorter operand.
    Compare,
    /// `+` on strings or bytes.
    Concatenate,
    /// `+` on lists.
    Append,
    /// `in` a list.
    Member,
    /// `startsWith` and `endsWith`.
    Affix,
    Contains,
    Matches,
    Find,
    /// A scan that gives a result of the same size.
    Rewrite,
    Format,
    Parse,
    ParseTwice,
    Split,
    Replace,
    Join,
    /// A pass over a list or a string.
    Traverse,
    /// So many passes over each pair of items from two lists.
    Pairs(u64),
    /// `bytes` of a string.
    Encode,
    /// `string` of bytes.
    Decode,
    Quote,
    /// `containsIP` with an address.
    ContainsIp,
    /// `containsIP` with a string, which is parsed first.
    ContainsIpText,
    /// `containsCIDR` with a range.
    ContainsCidr,
    /// `containsCIDR` with a string, which is parsed first.
    ContainsCidrText,
    /// `validate` of a named format.
    Validate,
    /// `slice`, by the length of its result.
    Slice,
    /// `lists.range`, likewise.
    Range,
    Reverse,
    /// A pass over the outer list for each level.
    Flatten,
    /// Two passes over each pair of a list's items.
    Distinct,
    Sort,
    /// A little more than that, for strings and bytes.
    SortText,
}

impl Price {
    /// The price when several overloads match, and the server knows only the function's name.
    pub(crate) fn by_name(self) -> Self {
        match self {
            Self::Compare | Self::Concatenate | Self::Member | Self::Encode | Self::Decode => {
                Self::Unit
            }
            Self::ContainsIpText => Self::ContainsIp,
            Self::ContainsCidrText => Self::ContainsCidr,
            other => other,
        }
    }

    /// What a call with `args` costs. `join` is also charged for its result.
    pub(crate) fn of<'a>(self, arena: &'a Arena, args: &[Val<'a>]) -> u64 {
        let size = |position: usize| args[position].size();
        let count = |position: usize| match args.get(position) {
            Some(Val::Int(count)) => count.max(&0).unsigned_abs(),
            _ => 1,
        };
        match self {
            Self::Unit => unit(arena, args),
            Self::Dyn | Self::Index | Self::Append => 1,
            Self::Conditional | Self::Join => 0,
            Self::Fixed(cost) => cost,
            Self::Equal if args[0].is_from_library() => 1,
            Self::Equal | Self::Compare => comparison(args[0], args[1]),
            Self::Concatenate => scan(size(0) + size(1)),
            Self::Member => size(1),
            Self::Contains => scan(size(0)).saturating_mul(scan(size(1))),
            Self::Matches | Self::Find => matching(size(0), size(1)),
            Self::Affix
            | Self::Rewrite
            | Self::Format
            | Self::Parse
            | Self::Encode
            | Self::Decode
            | Self::Quote => scan(size(0)),
            Self::ParseTwice | Self::Split | Self::Replace => scan_twice(size(0)),
            Self::Traverse => traversal(arena, args[0]),
            Self::Pairs(passes) => size(0)
                .saturating_mul(size(1))
                .saturating_mul(passes)
                .saturating_add(1),
            Self::ContainsIp => contains_ip(size(0)),
            Self::ContainsIpText => contains_ip(size(0)) + scan(size(1)),
            Self::ContainsCidr => contains_cidr(size(0)),
            Self::ContainsCidrText => contains_cidr(size(0)) + scan(size(1)),
            Self::Validate => match args[0] {
                Val::Format(format) => matching(size(1), format.pattern_size),
                _ => 1,
            },
            Self::Slice => NEW_LIST_PRICE + count(2).saturating_sub(count(1)).min(size(0)),
            Self::Range => NEW_LIST_PRICE + count(0),
            Self::Reverse => NEW_LIST_PRICE.saturating_add(size(0)),
            Self::Flatten => NEW_LIST_PRICE.saturating_add(size(0).saturating_mul(count(1))),
            Self::Distinct | Self::Sort | Self::SortText => {
                let first = args[0]
                    .as_list()
                    .ok()
                    .and_then(|list| list.iter(arena).next());
                sorting(size(0), first.and_then(Result::ok))
            }
        }
    }
}

/// The cost of sorting `count` keys, of which `first` is one.
pub(crate) fn sorting(count: u64, first: Option<Val<'_>>) -> u64 {
    let factor = match first {
        Some(Val::Text(_) | Val::Bytes(_)) => TEXT_SORTING_FACTOR,
        _ => SORTING_FACTOR,
    };
    NEW_LIST_PRICE.saturating_add((count.saturating_mul(count) as f64 * factor) as u64)
}

/// The cost of reading `size` characters. The server's floats round wrongly only for vast sizes.
pub(crate) fn scan(size: u64) -> u64 {
    match size {
        ..=0xFFFF_FFFF => size.div_ceil(10),
        _ => (size as f64 * 0.1).ceil() as u64,
    }
}

pub(crate) fn scan_twice(size: u64) -> u64 {
    (size as f64 * 0.2).ceil() as u64
}

/// The cost of running a pattern over a text.
pub(crate) fn matching(text: u64, pattern: u64) -> u64 {
    scan(text.saturating_add(1)).saturating_mul(pattern.div_ceil(4))
}

fn comparison(left: Val<'_>, right: Val<'_>) -> u64 {
    match (left, right) {
        (Val::Text(left), Val::Text(right)) => text_comparison(left, right),
        _ => scan(left.size().min(right.size())),
    }
}

#[inline]
pub(crate) fn text_comparison(left: &str, right: &str) -> u64 {
    let shorter = match left.len().min(right.len()) {
        // Up to ten characters cost the same, so most strings need no counting.
        bytes @ ..=10 => bytes,
        _ => left.chars().count().min(right.chars().count()),
    };
    scan(shorter as u64)
}

/// `size` and its like read a whole string for the price of 1, so that work is limited apart.
fn unit(arena: &Arena, args: &[Val<'_>]) -> u64 {
    if let [Val::Text(text) | Val::Url(text), ..] = args
        && arena.count_visits(text.len() / BYTES_PER_VISIT).is_err()
    {
        return COST_LIMIT;
    }
    1
}

fn contains_ip(prefix_bytes: u64) -> u64 {
    scan(2 * prefix_bytes)
}

fn contains_cidr(prefix_bytes: u64) -> u64 {
    contains_ip(prefix_bytes) + scan(prefix_bytes) + 1
}

/// The cost of one pass over `value` and everything inside it.
fn traversal<'a>(arena: &'a Arena, value: Val<'a>) -> u64 {
    let of_bytes = |length: usize| (length as f64 * 0.1) as u64;
    let of_part = |part| match part {
        Ok(part) => traversal(arena, part),
        Err(_) => 1,
    };
    let nested = match value {
        Val::Text(text) => return of_bytes(text.len()),
        Val::Bytes(bytes) => return of_bytes(bytes.len()),
        Val::List(list) => arena.descend(list.len(), || {
            Ok(list.iter(arena).map(of_part).fold(0, u64::saturating_add))
        }),
        Val::Map(map) => arena.descend(map.len(), || {
            let of_entry = |(key, value)| traversal(arena, key).saturating_add(of_part(value));
            Ok(map.iter(arena).map(of_entry).fold(0, u64::saturating_add))
        }),
        _ => return 1,
    };
    nested.unwrap_or(COST_LIMIT)
}
