//! Escapes reserved words that are field names in a rule: `self.namespace` as `self.__namespace__`.
//!
//! Kubernetes 1.31 refuses the bare word, and 1.34 cannot see the bounds behind it.

use kindsmith_cel_syntax::{Expr, Kind, Macro, Name, Operator, escape, parse};

use super::rules::failed;
use crate::model::Node;

pub(super) fn escape_reserved_words(node: &mut Node) {
    let mut rules = std::mem::take(&mut node.rules);
    for rule in rules.iter_mut().filter(|rule| !rule.notes.verbatim) {
        if let Some(escaped) = escaped(&rule.rule, node) {
            if rule.message_expression.is_none() {
                rule.message.get_or_insert_with(|| failed(&rule.rule));
            }
            rule.rule = escaped;
        }
        if let Some(expression) = &mut rule.message_expression
            && let Some(escaped) = escaped(expression, node)
        {
            *expression = escaped;
        }
    }
    node.rules = rules;
}

/// Whether `rule` compares with the old value.
pub(super) fn mentions_old_self(rule: &str) -> bool {
    fn mentions(expr: &Expr) -> bool {
        matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf")
            || expr.children().any(mentions)
    }
    parse(rule).is_ok_and(|expr| mentions(&expr))
}

/// `source` with its reserved field names escaped, if it has any.
fn escaped(source: &str, this: &Node) -> Option<String> {
    let expr = parse(source).ok()?;
    let mut finder = Finder {
        variables: vec![("self", Some(this)), ("oldSelf", Some(this))],
        found: Vec::new(),
    };
    finder.visit(&expr);
    if finder.found.is_empty() {
        return None;
    }

    // From the end, so that the earlier spans stay right.
    finder.found.sort_by_key(|name| name.span.start);
    let mut escaped = source.to_owned();
    for name in finder.found.iter().rev() {
        escaped.replace_range(name.span.clone(), &escape(&name.text)?);
    }
    Some(escaped)
}

/// Follows an expression through the schema, since the key of a map must stay as it is.
struct Finder<'a> {
    variables: Vec<(&'a str, Option<&'a Node>)>,
    found: Vec<&'a Name>,
}

impl<'a> Finder<'a> {
    /// Returns the schema of `expr`'s value, where that is a part of the object.
    fn visit(&mut self, expr: &'a Expr) -> Option<&'a Node> {
        match &expr.kind {
            Kind::Ident(name) => {
                let mut innermost_first = self.variables.iter().rev();
                let (_, schema) = innermost_first.find(|(variable, _)| variable == name)?;
                *schema
            }
            Kind::Select { operand, field, .. } | Kind::Has { operand, field } => {
                let owner = self.visit(operand)?;
                if owner.properties.contains_key(&field.text)
                    && escape(&field.text).is_some_and(|escaped| escaped != field.text)
                {
                    self.found.push(field);
                }
                owner.entry(&kindsmith_cel_syntax::unescape(&field.text)?)
            }
            Kind::Comprehension(each) => {
                let range = self.visit(&each.range);
                let depth = self.variables.len();
                match (&each.second, each.kind) {
                    (Some(second), _) => self.variables.extend([
                        (&*each.first, None),
                        (second, range.and_then(Node::element)),
                    ]),
                    (None, Macro::OptMap | Macro::OptFlatMap) => {
                        self.variables.push((&each.first, range))
                    }
                    (None, _) => self
                        .variables
                        .push((&each.first, range.and_then(Node::item))),
                }
                if let Some(filter) = &each.filter {
                    self.visit(filter);
                }
                self.visit(&each.body);
                self.variables.truncate(depth);
                range.filter(|_| matches!(each.kind, Macro::Filter | Macro::SortBy))
            }
            kind => {
                let parts: Vec<_> = expr.children().map(|part| self.visit(part)).collect();
                match kind {
                    Kind::Operation(Operator::Index | Operator::OptionalIndex, _) => {
                        (*parts.first()?)?.element()
                    }
                    Kind::Operation(Operator::Conditional | Operator::Add, _) => *parts.last()?,
                    Kind::Call { function, .. } => match function.text.as_str() {
                        "value" | "orValue" | "or" => *parts.first()?,
                        "first" | "last" => (*parts.first()?)?.element(),
                        _ => None,
                    },
                    _ => None,
                }
            }
        }
    }
}
