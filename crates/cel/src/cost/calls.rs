//! The estimated cost of a call, and the size of its result.

use kindsmith_cel_syntax::Literal;
use kindsmith_core_schemas::Feature;

use super::lists::Work;
use super::paths::Step;
use super::{Estimate, Estimator, Size, sum};
use crate::check::{Call, Term, Typed};
use crate::library::price::{Price, matching, scan, scan_twice};
use crate::types::{self, Generic, Type};

/// The server estimates `validate` as a match against a pattern of this length.
const FORMAT_PATTERN_SIZE: u64 = 128;
const CONTAINS_IP_COST: u64 = 4;
const CONTAINS_CIDR_COST: u64 = 7;
const FORMAT_EQUALITY_COST: u64 = 7;

impl<'a> Estimator<'a> {
    pub(super) fn call(&mut self, node: &'a Typed, call: &'a Call) -> Estimate {
        let mut args = vec![Estimate::default(); call.args.len()];
        // The server visits a receiver after the arguments, which matters where paths are shared.
        let receivers = usize::from(call.overloads[0].is_method);
        for position in (receivers..args.len()).chain(0..receivers) {
            args[position] = self.visit(&call.args[position]);
            if self.tracks_sizes() {
                args[position] = self.with_size(args[position], &call.args[position]);
            }
        }
        if !self.tracks_sizes() {
            for (arg, node) in args.iter_mut().zip(&call.args) {
                *arg = self.with_size(*arg, node);
            }
        }
        self.call_with_args(node, call, &args)
    }

    /// The estimate of a call whose arguments are estimated: the worst of its overloads.
    fn call_with_args(&mut self, node: &Typed, call: &Call, args: &[Estimate]) -> Estimate {
        let mut result = Estimate::default();
        for overload in &call.overloads {
            if overload.price == Price::Conditional {
                return conditional(args);
            }
            result.cost = result.cost.max(self.own_cost(overload.price, call, args));
            if let Some(size) = self.result_size(overload.price, call, args) {
                result.size = Some(result.size.map_or(size, |known| known.union(size)));
            }

            match overload.price {
                Price::Dyn if self.tracks_sizes() => {
                    result.size = args[0].size;
                    result.entry = args[0].entry;
                }
                Price::Concatenate | Price::Append => {
                    result.entry = joint_entry(&args[0], &args[1])
                }
                Price::Index => {
                    result.size = args[0].entry;
                    result.path = self.paths.append(args[0].path, Step::Element);
                }
                _ => {}
            }
            if self.tracks_sizes() {
                result = self.with_size(result, node);
            }
        }

        for (part, arg) in call.args.iter().zip(args) {
            self.note_unsized(result.cost, part, arg.size_or_unknown());
        }
        self.note_unsized(result.cost, node, Size::UNKNOWN);

        let args_cost = sum(args.iter().map(|arg| arg.cost));
        result.cost = result.cost.saturating_add(args_cost);
        result
    }

    /// What the call itself costs at most, without its arguments.
    fn own_cost(&mut self, price: Price, call: &Call, args: &[Estimate]) -> u64 {
        let first = max_size(args, 0);
        let second = max_size(args, 1);
        match price {
            Price::Unit | Price::Dyn | Price::Index | Price::Append => 1,
            Price::Fixed(cost) => cost,
            Price::Conditional => 0,
            Price::Equal => self
                .library_equality(call, args)
                .unwrap_or(scan(first.min(second))),
            Price::Compare => scan(first.min(second)),
            Price::Concatenate => scan(first.saturating_add(second)),
            Price::Member => second,
            Price::Affix => scan(second),
            Price::Contains => scan(first).saturating_mul(scan(second)),
            Price::Matches | Price::Find => matching(first, second),
            Price::Rewrite
            | Price::Format
            | Price::Parse
            | Price::Encode
            | Price::Decode
            | Price::Quote => scan(first),
            Price::ParseTwice | Price::Split | Price::Replace => scan_twice(first),
            Price::Join => scan(self.joined_size(call, args)),
            Price::Traverse => self.traversal(call, args),
            Price::Pairs(passes) => {
                let pairs = first.saturating_mul(second);
                pairs.saturating_mul(passes).saturating_add(1)
            }
            Price::ContainsIp => CONTAINS_IP_COST,
            Price::ContainsIpText => CONTAINS_IP_COST + scan(second),
            Price::ContainsCidr => CONTAINS_CIDR_COST,
            Price::ContainsCidrText => CONTAINS_CIDR_COST + scan(second),
            Price::Validate => scan(second).saturating_mul(FORMAT_PATTERN_SIZE / 4),
            Price::Slice
            | Price::Range
            | Price::Reverse
            | Price::Flatten
            | Price::Distinct
            | Price::Sort
            | Price::SortText => Work::of(price, call, args).map_or(1, |work| work.cost()),
        }
    }

    /// The size of the result, for the functions where the server derives one from the arguments.
    fn result_size(&mut self, price: Price, call: &Call, args: &[Estimate]) -> Option<Size> {
        let size = |position: usize| args[position].size_or_unknown();
        let first = args.first()?.size_or_unknown();
        Some(match price {
            Price::Concatenate | Price::Append => Size {
                min: first.min.saturating_add(size(1).min),
                max: first.max.saturating_add(size(1).max),
            },
            Price::Find => Size::up_to(first.max),
            Price::Rewrite => first,
            Price::Split => Size::up_to(split_limit(call).unwrap_or(first.max)),
            Price::Replace => replaced_size(first, size(1), size(2)),
            Price::Join => Size::up_to(self.joined_size(call, args)),
            Price::Encode => Size {
                min: first.min,
                max: first.max.saturating_mul(4),
            },
            Price::Decode => Size {
                min: first.min / 4,
                max: first.max,
            },
            Price::Quote => Size {
                min: first.min.saturating_add(2),
                max: first.max.saturating_mul(2).saturating_add(2),
            },
            _ => Work::of(price, call, args)?.size,
        })
    }

    fn joined_size(&mut self, call: &Call, args: &[Estimate]) -> u64 {
        let count = max_size(args, 0);
        let item_size = match self.item_type(call) {
            Some(_) => self.item_size(&args[0]),
            None => 0,
        };
        let separators = count.saturating_sub(1).saturating_mul(max_size(args, 1));
        count.saturating_mul(item_size).saturating_add(separators)
    }

    /// The cost of one pass over the receiver, a list or a string.
    fn traversal(&mut self, call: &Call, args: &[Estimate]) -> u64 {
        let size = max_size(args, 0);
        let Some(item_type) = self.item_type(call) else {
            return scan(size);
        };
        let item_size = self.item_size(&args[0]);
        match item_type {
            Type::String | Type::Bytes => size.saturating_mul(1 + scan(item_size)),
            _ => size,
        }
    }

    /// The type of the items of a call's receiver, if it is a list.
    fn item_type(&self, call: &Call) -> Option<Type> {
        let receiver = self.checked.type_of(&call.args[0]);
        receiver.inside(Generic::List).cloned()
    }

    fn item_size(&mut self, list: &Estimate) -> u64 {
        self.paths
            .size(list.path, Some(Step::Element))
            .unwrap_or(u64::MAX)
    }

    /// The cost of `==` on two values of one of the types that Kubernetes adds.
    fn library_equality(&self, call: &Call, args: &[Estimate]) -> Option<u64> {
        if !self.checked.dialect.has(Feature::LibraryEqualityCost) {
            return None;
        }
        let Type::Library(name) = self.checked.type_of(&call.args[0]) else {
            return None;
        };
        if self.checked.type_of(&call.args[1]) != Type::Library(name) {
            return None;
        }
        Some(match name {
            types::FORMAT => FORMAT_EQUALITY_COST,
            types::URL => args[1].size.map_or(1, |size| scan(size.max)),
            _ => 1,
        })
    }
}

/// The greatest size of the argument at `position`, or 0 if the call has none there.
fn max_size(args: &[Estimate], position: usize) -> u64 {
    args.get(position)
        .map_or(0, |arg| arg.size_or_unknown().max)
}

/// `?:` costs its condition and the more expensive branch.
fn conditional(args: &[Estimate]) -> Estimate {
    let [condition, then, otherwise] = [args[0], args[1], args[2]];
    Estimate {
        size: Some(then.size_or_unknown().union(otherwise.size_or_unknown())),
        entry: joint_entry(&then, &otherwise),
        ..Estimate::costing(condition.cost.saturating_add(then.cost.max(otherwise.cost)))
    }
}

/// The size of an entry that may come from either collection.
fn joint_entry(left: &Estimate, right: &Estimate) -> Option<Size> {
    Some(left.entry?.union(right.entry?))
}

/// A literal limit on the number of parts. The server reads -1 as unsigned.
fn split_limit(call: &Call) -> Option<u64> {
    match call.args.get(2)?.term {
        Term::Literal(Literal::Int(limit)) => Some(limit.cast_unsigned()),
        _ => None,
    }
}

/// The size of `text` once each `old` in it is `new`.
fn replaced_size(text: Size, old: Size, new: Size) -> Size {
    // Where replacing can only grow the text, it is smallest unchanged, and the other way round.
    let cannot_shrink = old.max != 0 && old.max <= new.min;
    let cannot_grow = old.min != 0 && new.max <= old.min;
    Size {
        min: if cannot_shrink {
            text.min
        } else {
            fully_replaced(text.min, old.max, new.min)
        },
        max: if cannot_grow {
            text.max
        } else {
            fully_replaced(text.max, old.min, new.max)
        },
    }
}

/// The length of a text that consists of nothing but matches, once they are replaced.
fn fully_replaced(text: u64, old: u64, new: u64) -> u64 {
    if old == 0 {
        // The empty string matches around every character.
        let inserted = text.saturating_add(1).saturating_mul(new);
        return inserted.saturating_add(text);
    }
    let matches = (text as f64 / old as f64).ceil() as u64;
    matches.saturating_mul(new)
}
