//! Whether the result of a CEL rule can depend on the value at some place.

use kindsmith::diagnostic::Step;
use kindsmith_cel_syntax::{Comprehension, Expr, Kind, Literal, Macro, Operator, parse, unescape};

/// Whether `rule` may read one of the `places`, each given by its way from `self`.
pub(super) fn any<'a>(rule: &str, mut places: impl Iterator<Item = &'a [Step]>) -> bool {
    let Ok(rule) = parse(rule) else {
        return true;
    };
    places.any(|way| usage(&rule, &[("self", Some(way))]) != Usage::None)
}

/// What an expression does with the place.
#[derive(Clone, Copy, PartialEq)]
enum Usage<'a> {
    None,
    /// Its result holds the place, at the end of this way.
    Holds(&'a [Step]),
    /// It computes something from the value there.
    Reads,
}

/// The variables in scope, innermost last, each with its way to the place if it holds that.
type Variables<'a> = [(&'a str, Option<&'a [Step]>)];

fn usage<'a>(expr: &'a Expr, variables: &Variables<'a>) -> Usage<'a> {
    let of = |inner| usage(inner, variables);
    match &expr.kind {
        Kind::Ident(name) => {
            let variable = variables.iter().rfind(|(known, _)| known == name);
            variable
                .and_then(|(_, way)| *way)
                .map_or(Usage::None, Usage::Holds)
        }
        Kind::Select { operand, field, .. } => step(of(operand), unescape(&field.text).as_deref()),
        Kind::Has { operand, .. } => shape(of(operand)),
        Kind::Operation(Operator::Index | Operator::OptionalIndex, operands) => {
            let [holder, key] = &operands[..] else {
                return Usage::Reads;
            };
            match &key.kind {
                Kind::Literal(Literal::String(key)) => step(of(holder), Some(key)),
                _ if of(key) == Usage::None => step(of(holder), None),
                _ => Usage::Reads,
            }
        }
        Kind::Call { function, .. } if function.text == "size" => expr
            .children()
            .next()
            .map_or(Usage::None, |sized| shape(of(sized))),
        Kind::Comprehension(each) => in_loop(each, variables),
        _ if expr.children().all(|child| of(child) == Usage::None) => Usage::None,
        _ => Usage::Reads,
    }
}

/// Goes into the entry `key` of a value, or into any entry or item.
fn step<'a>(holder: Usage<'a>, key: Option<&str>) -> Usage<'a> {
    match (holder, key) {
        (Usage::Holds([]), _) => Usage::Reads,
        (Usage::Holds([next, ..]), Some(key)) if *next != Step::from(key) => Usage::None,
        (Usage::Holds([_, rest @ ..]), _) => Usage::Holds(rest),
        _ => holder,
    }
}

/// Asks only which entries a value has, or how many. That is known unless it is the place itself.
fn shape(holder: Usage<'_>) -> Usage<'_> {
    match holder {
        Usage::None | Usage::Holds([_, ..]) => Usage::None,
        Usage::Holds([]) | Usage::Reads => Usage::Reads,
    }
}

fn in_loop<'a>(each: &'a Comprehension, outer: &Variables<'a>) -> Usage<'a> {
    let range = usage(&each.range, outer);
    let (first, second) = match range {
        Usage::None => (None, None),
        Usage::Holds(way) if matches!(each.kind, Macro::OptMap | Macro::OptFlatMap) => {
            (Some(way), None)
        }
        // A single variable takes a list's items, and a map's keys.
        Usage::Holds([Step::Index(_), rest @ ..]) if each.second.is_none() => (Some(rest), None),
        Usage::Holds([_, rest @ ..]) => (None, Some(rest)),
        Usage::Holds([]) | Usage::Reads => return Usage::Reads,
    };
    let mut variables = outer.to_vec();
    variables.push((&each.first, first));
    variables.extend(each.second.as_deref().map(|name| (name, second)));

    let mut parts = each.filter.iter().chain([&each.body]);
    if parts.any(|part| usage(part, &variables) != Usage::None) {
        Usage::Reads
    } else if each.kind == Macro::Filter {
        range
    } else {
        Usage::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_reads_a_place_only_through_a_way_that_leads_there() {
        let place = ["ports".into(), 1.into(), "name".into()];
        for (rule, reads) in [
            ("self.ports.all(p, p.name != '')", true),
            ("self.ports.all(i, p, p.name != '')", true),
            ("self.ports[0].name == 'a'", true),
            ("self == oldSelf", true),
            ("self.ports.all(p, p in oldSelf.ports)", true),
            (
                "self.ports.filter(p, p.number > 1).all(q, q.name != '')",
                true,
            ),
            ("self.?ports.optMap(ps, ps[1].name).hasValue()", true),
            ("self['ports'].map(p, p.name) == ['a']", true),
            ("self.min <= self.max", false),
            ("self.ports.all(p, has(p.name) && p.number > 0)", false),
            ("size(self.ports) < 3 && self.ports.size() > 0", false),
            ("self.ports.filter(p, p.number > 1).size() == 1", false),
            ("self.ports.all(p, self.others.all(p, p.name != ''))", false),
        ] {
            assert_eq!(any(rule, [&place[..]].into_iter()), reads, "{rule}");
        }
    }
}
