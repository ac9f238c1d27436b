//! The estimated cost of a call, and the size of its result.

use kindsmith_cel_syntax::Literal;

use super::paths::Step;
use super::{Estimate, Estimator, Size, sum};
use crate::check::{Call, Term, Typed};
use crate::library::price::{Price, matching, scan, scan_twice};
use crate::types::{self, Generic, Type};

/// The longest pattern behind a named format.
const FORMAT_PATTERN: u64 = 128;

impl<'a> Estimator<'a> {
    pub(super) fn call(&mut self, node: &'a Typed, call: &'a Call) -> Estimate {
        let mut args = vec![Estimate::default(); call.args.len()];
        // The order shows through shared paths: a receiver comes after the arguments.
        let receivers = usize::from(call.overloads[0].is_method);
        for position in (receivers..args.len()).chain(0..receivers) {
            args[position] = self.sized(&call.args[position]);
        }
        self.applied(node, call, &args)
    }

    fn applied(&mut self, node: &Typed, call: &Call, args: &[Estimate]) -> Estimate {
        let sizes: Vec<_> = args
            .iter()
            .map(|arg| arg.size.unwrap_or(Size::UNKNOWN))
            .collect();
        let both_entries = |left: usize| Some(args[left].entry?.union(args[left + 1].entry?));
        let mut result = Estimate::default();
        for overload in &call.overloads {
            let (cost, size) = self.own_cost(overload.price, call, args, &sizes);
            result.cost = result.cost.max(cost);
            result.size = size
                .map(|size| result.size.map_or(size, |known| known.union(size)))
                .or(result.size);
            match overload.price {
                Price::Conditional => {
                    let cost = args[0].cost.saturating_add(args[1].cost.max(args[2].cost));
                    return Estimate {
                        cost,
                        entry: both_entries(1),
                        ..result
                    };
                }
                Price::Dyn => (result.size, result.entry) = (args[0].size, args[0].entry),
                Price::Concatenate | Price::Append => result.entry = both_entries(0),
                Price::Index => {
                    (result.size, result.path) = (
                        args[0].entry,
                        self.paths.append(args[0].path, Step::Element),
                    )
                }
                _ => {}
            }
            result.size = self.size(&result, &self.checked.type_of(node));
        }
        for (part, size) in call.args.iter().zip(sizes) {
            self.blame(result.cost, part, size);
        }
        self.blame(result.cost, node, Size::UNKNOWN);
        Estimate {
            cost: sum(args.iter().map(|arg| arg.cost).chain([result.cost])),
            ..result
        }
    }

    fn own_cost(
        &mut self,
        price: Price,
        call: &Call,
        args: &[Estimate],
        sizes: &[Size],
    ) -> (u64, Option<Size>) {
        let [first, second] = [0, 1].map(|position| sizes.get(position).map_or(0, |size| size.max));
        let total = || Size {
            min: sizes[0].min.saturating_add(sizes[1].min),
            max: first.saturating_add(second),
        };
        match price {
            Price::Unit | Price::Dyn | Price::Index => (1, None),
            Price::Fixed(cost) => (cost, None),
            Price::Conditional => (0, Some(sizes[1].union(sizes[2]))),
            Price::Equal => (
                self.library_equality(call, args)
                    .unwrap_or(scan(first.min(second))),
                None,
            ),
            Price::Compare => (scan(first.min(second)), None),
            Price::Concatenate => (scan(total().max), Some(total())),
            Price::Append => (1, Some(total())),
            Price::Member => (second, None),
            Price::Affix => (scan(second), None),
            Price::Contains => (scan(first).saturating_mul(scan(second)), None),
            Price::Matches => (matching(first, second), None),
            Price::Find => (matching(first, second), Some(Size::up_to(first))),
            Price::Rewrite => (scan(first), Some(sizes[0])),
            Price::Format | Price::Parse => (scan(first), None),
            Price::ParseTwice => (scan_twice(first), None),
            Price::Split => (
                scan_twice(first),
                Some(Size::up_to(split_limit(call).unwrap_or(first))),
            ),
            Price::Replace => (
                scan_twice(first),
                Some(replaced(sizes[0], sizes[1], sizes[2])),
            ),
            Price::Join => {
                let items = self
                    .item(call, args)
                    .map_or(0, |(_, size)| first.saturating_mul(size));
                let joined = items.saturating_add(first.saturating_sub(1).saturating_mul(second));
                (scan(joined), Some(Size::up_to(joined)))
            }
            Price::Traverse => match self.item(call, args) {
                Some((Type::String | Type::Bytes, size)) => {
                    (first.saturating_mul(1 + scan(size)), None)
                }
                Some(_) => (first, None),
                None => (scan(first), None),
            },
            Price::Pairs(passes) => (
                first
                    .saturating_mul(second)
                    .saturating_mul(passes)
                    .saturating_add(1),
                None,
            ),
            Price::Encode => (
                scan(first),
                Some(Size {
                    max: first.saturating_mul(4),
                    ..sizes[0]
                }),
            ),
            Price::Decode => (
                scan(first),
                Some(Size {
                    min: sizes[0].min / 4,
                    max: first,
                }),
            ),
            Price::Quote => {
                let quoted = Size {
                    min: sizes[0].min.saturating_add(2),
                    max: first.saturating_mul(2).saturating_add(2),
                };
                (scan(first), Some(quoted))
            }
            Price::Within { network, text } => (
                if network { 7 } else { 4 } + if text { scan(second) } else { 0 },
                None,
            ),
            Price::Validate => (scan(second).saturating_mul(FORMAT_PATTERN / 4), None),
        }
    }

    /// The type and the greatest size of the items of a call's receiver, if it has items.
    fn item(&mut self, call: &Call, args: &[Estimate]) -> Option<(Type, u64)> {
        let ty = self
            .checked
            .type_of(&call.args[0])
            .inside(Generic::List)?
            .clone();
        Some((
            ty,
            self.paths
                .size(args[0].path, Some(Step::Element))
                .unwrap_or(u64::MAX),
        ))
    }

    fn library_equality(&self, call: &Call, args: &[Estimate]) -> Option<u64> {
        match (
            self.checked.type_of(&call.args[0]),
            self.checked.type_of(&call.args[1]),
        ) {
            (Type::Library(left), Type::Library(right)) if left == right => Some(match left {
                types::FORMAT => 7,
                types::URL => args[1].size.map_or(1, |size| scan(size.max)),
                _ => 1,
            }),
            _ => None,
        }
    }
}

/// A literal limit on the number of parts. The server reads -1 as unsigned.
fn split_limit(call: &Call) -> Option<u64> {
    match call.args.get(2)?.term {
        Term::Literal(Literal::Int(limit)) => Some(limit.cast_unsigned()),
        _ => None,
    }
}

/// The size of `text` once each `old` in it is `new`.
fn replaced(text: Size, old: Size, new: Size) -> Size {
    let bound = |text: u64, old: u64, new: u64, unchanged_is_extreme: bool| match old {
        0 => text
            .saturating_add(1)
            .saturating_mul(new)
            .saturating_add(text),
        _ if unchanged_is_extreme => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        min: bound(text.min, old.max, new.min, old.max <= new.min),
        max: bound(text.max, old.min, new.max, new.max <= old.min),
    }
}
