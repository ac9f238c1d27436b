//! The server's estimate of the most that one run of an expression can cost.

mod advice;
mod calls;
mod lists;
mod paths;

use kindsmith_cel_syntax::{Literal, Macro, Span};
use kindsmith_core_schemas::Feature;

pub(crate) use self::advice::Advisor;
pub use self::advice::CostAdvice;
use self::paths::{Path, Paths, Step};
use crate::check::{Access, Checked, Item, Loop, Term, Typed, Variable};
use crate::library::price::{LIST_PRICE, MAP_PRICE, MESSAGE_PRICE};
use crate::shape::Shape;
use crate::types::{Generic, Type};

/// A cost this high comes from a size that nothing bounds.
const UNBOUNDED_COST: u64 = 1 << 56;

pub(crate) fn estimate(checked: &Checked, root: &Shape) -> u64 {
    Estimator::new(checked, root, &|shape| shape.max_size(checked.dialect)).cost()
}

/// The least and the greatest size of a value.
#[derive(Clone, Copy, Debug)]
struct Size {
    min: u64,
    max: u64,
}

impl Size {
    const UNKNOWN: Self = Self::up_to(u64::MAX);

    const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    fn exactly(size: usize) -> Self {
        Self {
            min: size as u64,
            max: size as u64,
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }
}

/// What is known of one part of an expression.
#[derive(Clone, Copy, Default)]
struct Estimate {
    cost: u64,
    size: Option<Size>,
    /// The size of its items or values.
    entry: Option<Size>,
    path: Path,
}

impl Estimate {
    fn size_or_unknown(&self) -> Size {
        self.size.unwrap_or(Size::UNKNOWN)
    }

    fn costing(cost: u64) -> Self {
        Self {
            cost,
            ..Self::default()
        }
    }
}

struct Estimator<'a> {
    checked: &'a Checked,
    paths: Paths<'a>,
    /// The variables of each enclosing loop.
    loops: Vec<[Binding; 2]>,
    /// The first part whose unknown size made the cost unbounded.
    unsized_part: Option<UnsizedPart>,
}

/// Where a loop's variable leads.
#[derive(Clone, Copy, Default)]
struct Binding {
    path: Path,
    /// A step that older servers append anew each time the variable is read.
    step: Option<Step<'static>>,
}

/// A part of an expression whose size the server does not know.
struct UnsizedPart {
    span: Span,
    /// Set if the part reads this key of a map as if it were a field.
    map_key: Option<String>,
}

impl<'a> Estimator<'a> {
    fn new(checked: &'a Checked, root: &'a Shape, size_of: &'a dyn Fn(&Shape) -> u64) -> Self {
        Self {
            checked,
            paths: Paths::new(root, size_of),
            loops: Vec::new(),
            unsized_part: None,
        }
    }

    fn cost(&mut self) -> u64 {
        self.visit(&self.checked.root).cost
    }

    /// Whether sizes are followed into entries and variables, and looked up as soon as they can be.
    fn tracks_sizes(&self) -> bool {
        self.checked.dialect.has(Feature::TrackedSizes)
    }

    fn visit(&mut self, node: &'a Typed) -> Estimate {
        let estimate = self.term(node);
        Estimate {
            entry: estimate.entry.filter(|_| self.tracks_sizes()),
            ..estimate
        }
    }

    fn term(&mut self, node: &'a Typed) -> Estimate {
        match &node.term {
            Term::Literal(literal) => Estimate {
                size: Some(literal_size(literal)),
                ..Estimate::default()
            },
            Term::Variable(Variable::Local { up, position }) => Estimate {
                path: self.path_of(self.loops[self.loops.len() - 1 - up][*position]),
                ..Estimate::costing(1)
            },
            Term::Variable(_) | Term::TypeName(_) => Estimate {
                path: self.paths.append(Path::default(), Step::Element),
                ..Estimate::costing(1)
            },
            Term::Select(operand, field, access) => self.select(operand, field, *access),
            Term::Call(call) => self.call(node, call),
            Term::Logic(_, terms) => self.logic(terms),
            Term::List(items) => {
                self.collection(LIST_PRICE, &mut items.iter().map(|item| (None, item)))
            }
            Term::Map(entries) => self.collection(
                MAP_PRICE,
                &mut entries.iter().map(|(key, item)| (Some(key), item)),
            ),
            Term::Message(fields) => {
                let mut fields = fields.iter().map(|(_, item)| (None, item));
                Estimate::costing(self.collection(MESSAGE_PRICE, &mut fields).cost)
            }
            Term::Loop(comprehension)
                if matches!(comprehension.kind, Macro::OptMap | Macro::OptFlatMap) =>
            {
                self.optional_map(comprehension)
            }
            Term::Loop(comprehension) => self.comprehension(comprehension),
        }
    }

    fn path_of(&mut self, variable: Binding) -> Path {
        match variable.step {
            Some(step) => self.paths.append(variable.path, step),
            None => variable.path,
        }
    }

    /// Visits `node` and looks up its size at once, before another step can overwrite its path.
    fn sized(&mut self, node: &'a Typed) -> Estimate {
        let estimate = self.visit(node);
        self.with_size(estimate, node)
    }

    fn with_size(&mut self, estimate: Estimate, node: &Typed) -> Estimate {
        Estimate {
            size: self.size(&estimate, &self.checked.type_of(node)),
            ..estimate
        }
    }

    /// The size that is already known, or else the schema's, or else 1 for a scalar.
    fn size(&mut self, estimate: &Estimate, ty: &Type) -> Option<Size> {
        let is_sized_optional = self.tracks_sizes() && is_optional_scalar(ty);
        let from_type = || (is_scalar(ty) || is_sized_optional).then_some(Size::exactly(1));
        estimate
            .size
            .or_else(|| self.paths.size(estimate.path, None).map(Size::up_to))
            .or_else(from_type)
    }

    fn select(&mut self, operand: &'a Typed, field: &'a str, access: Access) -> Estimate {
        let Estimate { cost, path, .. } = self.visit(operand);
        match access {
            Access::Test => Estimate::costing(cost),
            Access::Optional => Estimate::costing(cost.saturating_add(1)),
            Access::Plain => {
                let is_charged = matches!(
                    self.checked.type_of(operand),
                    Type::Object(_) | Type::Generic(Generic::Map, _)
                );
                let path = self.paths.append(path, Step::Field(field));
                Estimate {
                    path,
                    ..Estimate::costing(cost.saturating_add(is_charged.into()))
                }
            }
        }
    }

    fn logic(&mut self, terms: &'a [Typed]) -> Estimate {
        let mut cost = 0_u64;
        for term in terms {
            cost = cost.saturating_add(self.visit(term).cost);
        }
        Estimate::costing(cost)
    }

    /// A literal. Each of its `parts` is a value, with its key if the literal is a map.
    fn collection(
        &mut self,
        price: u64,
        parts: &mut dyn ExactSizeIterator<Item = (Option<&'a Typed>, &'a Item)>,
    ) -> Estimate {
        let size = Some(Size::exactly(parts.len()));
        let mut cost = price;
        let mut entry: Option<Size> = None;
        for (key, item) in parts {
            let key_cost = key.map_or(0, |key| self.visit(key).cost);
            let value = self.sized(&item.value);
            let value_size = value.size_or_unknown();
            cost = sum([cost, key_cost, value.cost]);
            entry = Some(entry.map_or(value_size, |entry| entry.union(value_size)));
        }
        Estimate {
            cost,
            size,
            entry: entry.or(Some(Size::up_to(0))),
            path: Path::default(),
        }
    }

    /// `optMap` and `optFlatMap`, whose expansion evaluates the receiver twice.
    fn optional_map(&mut self, code: &'a Loop) -> Estimate {
        let receiver = self.visit(&code.range).cost;
        // Older servers take the variable for `self`.
        let variable = Binding {
            path: Path::default(),
            step: (!self.tracks_sizes()).then_some(Step::Element),
        };
        self.loops.push([variable; 2]);
        let body = self.visit(&code.body).cost;
        self.loops.pop();

        let overhead = if code.kind == Macro::OptMap { 13 } else { 12 };
        Estimate::costing(sum([receiver, receiver, body, overhead]))
    }

    fn comprehension(&mut self, code: &'a Loop) -> Estimate {
        let range = self.visit(&code.range);
        let variables = self.bindings(code, range.path);
        self.loops.push(variables);
        let filter = code
            .filter
            .as_ref()
            .map_or(0, |filter| self.visit(filter).cost);
        let body = self.sized(&code.body);
        self.loops.pop();

        let item_size = match code.kind {
            Macro::Map => Some(body.size_or_unknown()),
            Macro::Filter => {
                let item = Estimate {
                    path: variables[0].path,
                    ..Estimate::default()
                };
                let ty = self.checked.settled(&code.variables[0]);
                Some(self.size(&item, &ty).unwrap_or(Size::UNKNOWN))
            }
            _ => None,
        };

        // The server sizes a range only now, when the body may have overwritten its path.
        let count = self.size(&range, &self.checked.type_of(&code.range));
        let count = count.unwrap_or(Size::UNKNOWN);
        self.note_unsized(count.max, &code.range, count);

        let overhead = Overhead::of(code.kind);
        let per_entry = sum([filter, body.cost, overhead.per_entry]);
        let mut estimate = Estimate {
            cost: sum([
                range.cost,
                overhead.once,
                count.max.saturating_mul(per_entry),
            ]),
            size: self.loop_result_size(code.kind, count),
            entry: item_size.map(|size| Size::up_to(size.max)),
            path: Path::default(),
        };
        if code.kind == Macro::SortBy {
            let work = lists::Work::of_sorting_by(count, &self.checked.type_of(&code.body));
            estimate.cost = estimate.cost.saturating_add(work.cost());
            estimate.size = Some(work.size);
        }
        estimate
    }

    /// The size of the result of a loop over `count` entries.
    fn loop_result_size(&self, kind: Macro, count: Size) -> Option<Size> {
        let gives_bool = matches!(kind, Macro::All | Macro::Exists | Macro::ExistsOne);
        let is_sized = self.checked.dialect.has(Feature::LoopResultSizes);
        // Older servers give even a bool the size of the range.
        (is_sized && !(gives_bool && self.tracks_sizes())).then_some(count)
    }

    /// A loop's first and second variable.
    fn bindings(&mut self, code: &Loop, range: Path) -> [Binding; 2] {
        let is_list = self
            .checked
            .type_of(&code.range)
            .inside(Generic::List)
            .is_some();
        let only_step = if is_list { Step::Element } else { Step::Key };
        if !self.tracks_sizes() {
            let is_typed = is_list || self.is_map(&code.range);
            let variable = Binding {
                path: range,
                step: Some(only_step),
            };
            return [if is_typed {
                variable
            } else {
                Binding::default()
            }; 2];
        }

        let mut bind = |step| Binding {
            path: self.paths.append(range, step),
            step: None,
        };
        if code.variables.len() == 1 {
            return [bind(only_step); 2];
        }
        let first_step = if is_list { Step::Index } else { Step::Key };
        [bind(first_step), bind(Step::Element)]
    }

    fn is_map(&self, node: &Typed) -> bool {
        matches!(self.checked.type_of(node), Type::Generic(Generic::Map, _))
    }

    /// Remembers `part` if it is the first whose `size` gave an unbounded `cost`.
    fn note_unsized(&mut self, cost: u64, part: &Typed, size: Size) {
        if cost.min(size.max) >= UNBOUNDED_COST && self.unsized_part.is_none() {
            let map_key = match &part.term {
                Term::Select(operand, key, _) if self.is_map(operand) => Some(key.clone()),
                _ => None,
            };
            let span = part.span.clone();
            self.unsized_part = Some(UnsizedPart { span, map_key });
        }
    }
}

/// What the expressions that a macro expands to cost, besides those that the user wrote.
struct Overhead {
    once: u64,
    per_entry: u64,
}

impl Overhead {
    fn of(kind: Macro) -> Self {
        let (once, per_entry) = match kind {
            Macro::All => (1, 3),
            Macro::Exists => (1, 4),
            Macro::ExistsOne => (2, 2),
            Macro::Filter => (1 + LIST_PRICE, 3 + LIST_PRICE),
            Macro::SortBy => (3 + 2 * LIST_PRICE, 2 + LIST_PRICE),
            Macro::TransformMap => (1 + MAP_PRICE, 3),
            Macro::TransformMapEntry => (1 + MAP_PRICE, 2),
            _ => (1 + LIST_PRICE, 2 + LIST_PRICE),
        };
        Self { once, per_entry }
    }
}

fn literal_size(literal: &Literal) -> Size {
    Size::exactly(match literal {
        Literal::String(text) => text.chars().count(),
        Literal::Bytes(bytes) => bytes.len(),
        _ => 1,
    })
}

fn is_scalar(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp
    )
}

fn is_optional_scalar(ty: &Type) -> bool {
    let inner = ty.inside(Generic::Optional);
    inner.is_some_and(|inner| is_scalar(inner) || is_optional_scalar(inner))
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}
