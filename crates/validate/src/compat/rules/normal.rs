//! Rewrites a rule into the few forms that a proof knows. The result has the same value, and fails
//! in the same cases, but need not be valid CEL.
//!
//! - A loop's variables are named by how deep it is.
//! - `exists` is a negated `all`, and `!=` a negated `==`.
//! - `size` is a method, and `startsWith`, `endsWith` and `contains` are `matches`.
//! - A constant is on the right of a comparison. A duration or quantity there is a number.
//! - Counting the true items of a list of conditions is a sum.

use std::mem::replace;

use kindsmith_cel_syntax::{Comprehension, Expr, Kind, Literal, Macro, Name, Operator};
use kindsmith_go::quantity::Quantity;
use kindsmith_go::{regex, time};

use super::constants::{MAX_INTEGER, constant};

pub(super) fn normalized(tree: &Expr) -> Expr {
    let mut tree = tree.clone();
    normalize(&mut tree, &mut Vec::new());
    tree
}

/// `bound` has the variables of the loops around `expr`, the outermost first.
fn normalize(expr: &mut Expr, bound: &mut Vec<String>) {
    match &mut expr.kind {
        Kind::Ident(name) => {
            if let Some(depth) = bound.iter().rposition(|variable| variable == name) {
                *name = variable_at(depth);
            }
        }
        Kind::Comprehension(each) => normalize_loop(each, bound),
        other => {
            for child in children_mut(other) {
                normalize(child, bound);
            }
        }
    }
    let kind = replace(&mut expr.kind, Kind::Literal(Literal::Null));
    expr.kind = rewritten(kind);
}

fn normalize_loop(each: &mut Comprehension, bound: &mut Vec<String>) {
    normalize(&mut each.range, bound);
    let depth = bound.len();
    for variable in [&mut each.first].into_iter().chain(&mut each.second) {
        let name = variable_at(bound.len());
        bound.push(replace(variable, name));
    }
    for inner in each.filter.iter_mut().chain([&mut each.body]) {
        normalize(inner, bound);
    }
    bound.truncate(depth);
}

/// No rule can spell such a name.
fn variable_at(depth: usize) -> String {
    format!("@{depth}")
}

fn children_mut(kind: &mut Kind) -> Vec<&mut Expr> {
    match kind {
        Kind::Literal(_) | Kind::Ident(_) | Kind::Comprehension(_) => Vec::new(),
        Kind::Select { operand, .. } | Kind::Has { operand, .. } => vec![operand],
        Kind::Call { target, args, .. } => target.as_deref_mut().into_iter().chain(args).collect(),
        Kind::Operation(_, operands) | Kind::Logic(_, operands) => operands.iter_mut().collect(),
        Kind::List(items) => items.iter_mut().map(|item| &mut item.value).collect(),
        Kind::Map(entries) => entries
            .iter_mut()
            .flat_map(|entry| [&mut entry.key, &mut entry.value])
            .collect(),
        Kind::Message(_, entries) => entries.iter_mut().map(|entry| &mut entry.value).collect(),
    }
}

/// The normal form of an expression whose parts are normal.
fn rewritten(kind: Kind) -> Kind {
    match kind {
        Kind::Comprehension(mut each) if each.kind == Macro::Exists => {
            each.kind = Macro::All;
            each.body = expr(not(each.body.kind));
            not(Kind::Comprehension(each))
        }
        Kind::Comprehension(each) if each.kind == Macro::ExistsOne => match count_of_true(&each) {
            Some(count) => Kind::Operation(Operator::Equal, vec![count, integer(1)]),
            None => Kind::Comprehension(each),
        },
        Kind::Call {
            target: None,
            function,
            mut args,
        } if matches!((&*function.text, args.len()), ("size", 1) | ("matches", 2)) => {
            let target = Some(Box::new(args.remove(0)));
            rewritten(Kind::Call {
                target,
                function,
                args,
            })
        }
        Kind::Call {
            target: Some(ref target),
            ref function,
            ref args,
        } => method(target, &function.text, args).unwrap_or(kind),
        Kind::Operation(operator, operands) if mirrored(operator).is_some() => {
            match <[Expr; 2]>::try_from(operands) {
                Ok([left, right]) => comparison(operator, left, right),
                Err(operands) => Kind::Operation(operator, operands),
            }
        }
        other => other,
    }
}

/// Another form of `target.function(args)`, if it has one.
fn method(target: &Expr, function: &str, args: &[Expr]) -> Option<Kind> {
    let matches = |start: &str, text: &Expr, end: &str| {
        let pattern = format!("{start}{}{end}", regex::literal(string(text)?));
        Some(Kind::Call {
            target: Some(Box::new(target.clone())),
            function: Name {
                text: "matches".to_owned(),
                span: 0..0,
            },
            args: vec![expr(Kind::Literal(Literal::String(pattern)))],
        })
    };
    let compares = |operator, limit| Some(comparison(operator, target.clone(), amount(limit)?));
    match (function, args, &target.kind) {
        ("startsWith", [text], _) => matches("^", text, ""),
        ("endsWith", [text], _) => matches("", text, "$"),
        ("contains", [text], _) => matches("", text, ""),
        ("isLessThan", [limit], _) => compares(Operator::Less, limit),
        ("isGreaterThan", [limit], _) => compares(Operator::Greater, limit),
        ("size", [], Kind::Comprehension(each)) if each.kind == Macro::Filter => {
            count_of_true(each).map(|count| count.kind)
        }
        _ => None,
    }
}

fn comparison(operator: Operator, left: Expr, right: Expr) -> Kind {
    let is_constant = |side: &Expr| constant(side).is_some() || amount(side).is_some();
    if is_constant(&left) && !is_constant(&right) {
        return comparison(mirrored(operator).unwrap_or(operator), right, left);
    }
    if operator == Operator::NotEqual {
        return not(comparison(Operator::Equal, left, right));
    }
    // A value of another type is unequal to an amount, but may equal its number.
    if operator != Operator::Equal
        && let Some(amount) = amount(&right)
    {
        return comparison(operator, left, amount);
    }
    if let Kind::Call {
        target: Some(target),
        function,
        args,
    } = &left.kind
        && function.text == "compareTo"
        && right == integer(0)
        && operator != Operator::Equal
        && let [limit] = args.as_slice()
        && let Some(amount) = amount(limit)
    {
        return comparison(operator, (**target).clone(), amount);
    }
    Kind::Operation(operator, vec![left, right])
}

/// The comparison that says the same of swapped operands; `None` for any other operator.
pub(super) fn mirrored(operator: Operator) -> Option<Operator> {
    Some(match operator {
        Operator::Less => Operator::Greater,
        Operator::LessOrEqual => Operator::GreaterOrEqual,
        Operator::Greater => Operator::Less,
        Operator::GreaterOrEqual => Operator::LessOrEqual,
        Operator::Equal | Operator::NotEqual => operator,
        _ => return None,
    })
}

/// `duration('1m')` or `quantity('1Ki')` as a number, if it is a whole count of thousandths.
fn amount(call: &Expr) -> Option<Expr> {
    let thousandths = match amount_text(call)? {
        ("duration", text) => {
            let nanos = time::parse_duration(text).ok()?;
            (nanos % 1_000_000 == 0).then_some(nanos / 1_000_000)?
        }
        (_, text) => {
            let quantity: Quantity = text.parse().ok()?;
            let rounded = (quantity.approximate() * 1000.0).round() as i64;
            let exact: Quantity = format!("{rounded}m").parse().ok()?;
            (exact == quantity).then_some(rounded)?
        }
    };
    let number = Literal::Double(thousandths as f64 / 1000.0);
    (thousandths.unsigned_abs() < MAX_INTEGER).then(|| expr(Kind::Literal(number)))
}

/// The function and the text of `duration('1m')` or `quantity('1Ki')`.
fn amount_text(call: &Expr) -> Option<(&str, &str)> {
    let Kind::Call {
        target: None,
        function,
        args,
    } = &call.kind
    else {
        return None;
    };
    match (function.text.as_str(), args.as_slice()) {
        (name @ ("duration" | "quantity"), [text]) => Some((name, string(text)?)),
        _ => None,
    }
}

/// For a loop such as `[has(self.a), has(self.b)].filter(x, x)`, how many items pass.
fn count_of_true(each: &Comprehension) -> Option<Expr> {
    let Kind::List(items) = &each.range.kind else {
        return None;
    };
    let variable = expr(Kind::Ident(each.first.clone()));
    let yes = expr(Kind::Literal(Literal::Bool(true)));
    let is_true = Kind::Operation(Operator::Equal, vec![variable.clone(), yes]);
    let keeps_true_items = each.body == variable || each.body.kind == is_true;
    let has_conditions = items
        .iter()
        .all(|item| !item.optional && is_condition(&item.value));
    if !keeps_true_items || !has_conditions || each.second.is_some() {
        return None;
    }

    let one_if = |test: &Expr| {
        let operands = vec![test.clone(), integer(1), integer(0)];
        expr(Kind::Operation(Operator::Conditional, operands))
    };
    let terms = items.iter().map(|item| one_if(&item.value)).collect();
    Some(expr(Kind::Operation(Operator::Add, terms)))
}

/// Whether `expr` is true, false or an error, judging by its form alone.
pub(super) fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Has { .. } | Kind::Logic(..) | Kind::Literal(Literal::Bool(_)) => true,
        Kind::Operation(Operator::Not | Operator::In, _) => true,
        Kind::Operation(operator, _) => mirrored(*operator).is_some(),
        Kind::Comprehension(each) => matches!(each.kind, Macro::All | Macro::ExistsOne),
        _ => pattern_test(expr).is_some(),
    }
}

/// The text and the pattern of `text.matches('pattern')`.
pub(super) fn pattern_test(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.kind {
        Kind::Call {
            target: Some(text),
            function,
            args,
        } if function.text == "matches" && args.len() == 1 => Some((text, string(&args[0])?)),
        _ => None,
    }
}

/// What `expr` takes the size of.
pub(super) fn size_operand(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        Kind::Call {
            target,
            function,
            args,
        } if function.text == "size" && args.is_empty() => target.as_deref(),
        _ => None,
    }
}

fn string(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        Kind::Literal(Literal::String(text)) => Some(text),
        _ => None,
    }
}

fn not(kind: Kind) -> Kind {
    Kind::Operation(Operator::Not, vec![expr(kind)])
}

fn integer(value: i64) -> Expr {
    expr(Kind::Literal(Literal::Int(value)))
}

fn expr(kind: Kind) -> Expr {
    Expr {
        kind,
        span: 0..0,
        anchor: 0,
    }
}
