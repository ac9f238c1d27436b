//! CEL rules: their settings, and whether they compile where they stand.

use kindsmith::diagnostic::{Code, Diagnostic, Focus};
use kindsmith::model::{ListType, MapType, Node, Rule, RuleReason, Type};
use kindsmith_cel::{CompileError, Options, Purpose, Shape};
use kindsmith_go::fmt::json;
use serde_json::Value;

use super::cost::{Expense, Repeats};
use super::place::{Hop, ITEMS, Place};
use super::schema::has_unsupported;
use crate::cause::{Verbatim, internal, invalid, not_supported, required};
use crate::field_path::{self, Notation};

const RULES: &str = "x-kubernetes-validations";
const REASONS: [&str; 4] = [
    "FieldValueDuplicate",
    "FieldValueForbidden",
    "FieldValueInvalid",
    "FieldValueRequired",
];
const BLANK: &str = "must be non-empty if specified";
const MULTILINE: &str = "must not contain line breaks";

/// Checks all that can be checked without compiling.
pub(super) fn check(node: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let has_paths = node.rules.iter().any(|rule| rule.field_path.is_some());
    let can_resolve = has_paths && !has_unsupported(node);
    for (index, rule) in node.rules.iter().enumerate() {
        let at = at.nth(RULES, index);
        out.extend(text_fault(rule).map(|(key, fault)| at.key(key).blame(fault)));
        if rule.message_expression.as_deref().is_some_and(is_blank) {
            let fault = required(format!("messageExpression {BLANK}"));
            out.push(at.key("messageExpression").blame(fault));
        }
        if let Some(RuleReason::Other(word)) = &rule.reason {
            out.push(at.key("reason").blame(not_supported(word, REASONS)));
        }
        if let Some(path) = &rule.field_path {
            let faults = path_faults(path, can_resolve.then_some(node));
            out.extend(faults.map(|fault| at.key("fieldPath").blame(fault)));
        }
    }
}

fn text_fault(Rule { rule, message, .. }: &Rule) -> Option<(&'static str, Diagnostic)> {
    let fault = match message {
        _ if is_blank(rule) => return Some(("rule", required("rule is not specified"))),
        Some(message) if is_blank(message) => invalid(message, BLANK),
        Some(message) if has_line_break(message.trim()) => invalid(message, MULTILINE),
        None if has_line_break(rule.trim()) => {
            required("message must be specified if rule contains line breaks")
        }
        _ => return None,
    };
    Some(("message", fault))
}

fn path_faults(path: &str, node: Option<&Node>) -> impl Iterator<Item = Diagnostic> {
    let unresolved =
        node.and_then(|node| field_path::resolve(path, node, Notation::Brackets).err());
    let faults = [
        is_blank(path).then(|| invalid(path, BLANK)),
        has_line_break(path).then(|| invalid(path, MULTILINE)),
        unresolved.map(|error| {
            let fault = invalid(path, "must be a valid path").hint(error.to_string());
            error.explain(fault)
        }),
    ];
    faults.into_iter().flatten()
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

fn has_line_break(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// What the nodes above a rule mean for it.
pub(super) struct Reach<'a> {
    /// The type of `self`, as the outermost node with rules sees it.
    shape: Option<Shape>,
    repeats: Repeats,
    /// The outermost node whose children cannot be matched with their old values.
    uncorrelatable: Option<&'a Place<'a>>,
}

impl<'a> Reach<'a> {
    pub(super) fn root() -> Self {
        Self {
            shape: None,
            repeats: Repeats::ONCE,
            uncorrelatable: None,
        }
    }

    pub(super) fn enter(self, node: &Node, is_root: bool) -> Self {
        let own = || {
            (!node.rules.is_empty())
                .then(|| {
                    if is_root {
                        Shape::of_root(node)
                    } else {
                        Shape::of(node)
                    }
                })
                .flatten()
        };
        Self {
            shape: self.shape.or_else(own),
            ..self
        }
    }

    pub(super) fn child(&self, parent: &Node, at: &'a Place<'a>, hop: Hop<'_>) -> Self {
        let shape = self.shape.as_ref().and_then(|shape| match hop {
            Hop::Entry(_, name) => shape.property(name),
            _ => shape.element(),
        });
        let is_uncorrelatable = match hop {
            ITEMS => parent.list_type != Some(ListType::Map),
            Hop::Entry(..) => matches!(parent.map_type, Some(MapType::Other(_))),
            _ => false,
        };
        let bound = match parent.ty {
            Some(Type::Array) => parent.max_items,
            Some(Type::Object) if parent.additional_properties.is_some() => parent.max_properties,
            _ => Some(1),
        };
        Self {
            shape: shape.cloned(),
            repeats: self.repeats.times(bound),
            uncorrelatable: self.uncorrelatable.or(is_uncorrelatable.then_some(at)),
        }
    }
}

/// Compiles the rules of `node`, and returns what they cost.
pub(super) fn compile(
    node: &Node,
    reach: &Reach<'_>,
    at: &Place<'_>,
    out: &mut Vec<Diagnostic>,
) -> Vec<Expense> {
    let Some(shape) = &reach.shape else {
        let detail = "internal error: failed to construct type information for x-kubernetes-validations rules: unable to convert structural schema to CEL declarations";
        let hint = "a rule needs a value with a `type`, also for the items of a list or map";
        out.extend(
            (!node.rules.is_empty())
                .then(|| at.key(RULES).blame(internal(detail).hint(hint.to_owned()))),
        );
        return Vec::new();
    };
    let mut expenses = Vec::new();
    for (index, rule) in node.rules.iter().enumerate() {
        let at = at.nth(RULES, index);
        let mut compile = |key, source: &str, purpose| {
            let options = Options {
                purpose,
                optional_old_self: rule.optional_old_self == Some(true),
            };
            let compiled = kindsmith_cel::compile(source, shape, options);
            let program = compiled
                .map_err(|error| out.push(at.key(key).blame(compile_fault(rule, error))))
                .ok()?;
            let uses_old_self = program.uses_old_self();
            let expense =
                Expense::new(source, program, purpose, reach.repeats, shape, &at.key(key));
            out.extend(expense.fault());
            expenses.push(expense);
            Some(uses_old_self)
        };
        let uses_old_self = compile("rule", &rule.rule, Purpose::Rule);
        if let Some(source) = rule
            .message_expression
            .as_ref()
            .filter(|_| uses_old_self.is_some())
        {
            compile("messageExpression", source, Purpose::Message);
        }
        out.extend(old_self_fault(
            rule,
            uses_old_self == Some(true),
            reach,
            &at,
        ));
    }
    expenses
}

fn compile_fault(rule: &Rule, error: CompileError) -> Diagnostic {
    let text = |text: &Option<String>| json(&text.as_deref().unwrap_or_default().into());
    let dump = format!(
        r#"{{"Rule":{},"Message":{},"MessageExpression":{},"Reason":{},"FieldPath":{},"OptionalOldSelf":{}}}"#,
        json(&rule.rule.as_str().into()),
        text(&rule.message),
        text(&rule.message_expression),
        json(&rule.reason.as_ref().map(RuleReason::as_str).into()),
        text(&rule.field_path),
        Value::from(rule.optional_old_self),
    );
    invalid(Verbatim(&dump), error.message)
        .with_code(Code::InvalidRule)
        .with_summary(error.summary)
        .focus(Focus::Text(error.span))
        .hint(error.hint)
}

fn old_self_fault(
    rule: &Rule,
    uses_old_self: bool,
    reach: &Reach<'_>,
    at: &Place<'_>,
) -> Option<Diagnostic> {
    if !uses_old_self {
        let fault = invalid(
            rule.optional_old_self?,
            "may not be set if oldSelf is not used in rule",
        );
        return Some(at.key("optionalOldSelf").blame(fault));
    }
    let list = reach.uncorrelatable?.field();
    let problem = "oldSelf cannot be used on the uncorrelatable portion of the schema";
    let hint =
        "old items are found by key: give the list map keys, or put the rule on the list itself";
    let focus = rule.rule.find("oldSelf").map_or(Focus::Value, |start| {
        Focus::Text(start..start + "oldSelf".len())
    });
    Some(
        at.key("rule").blame(
            invalid(&rule.rule, format!("{problem} within {list}"))
                .with_code(Code::UncorrelatableOldSelf)
                .with_summary(problem)
                .focus(focus)
                .hint(hint.to_owned()),
        ),
    )
}
