//! CEL rules: their settings, and whether they compile where they stand.

use kindsmith::diagnostic::{Code, Diagnostic, Focus};
use kindsmith::model::{ListType, MapType, Node, Rule, RuleReason, Type};
use kindsmith_cel::{CompileError, Dialect, Options, Purpose, Shape};
use kindsmith_go::fmt::json;
use serde_json::Value;

use super::cost::{Cardinality, CostedExpression};
use super::crd_path::{CrdPath, Hop, ITEMS};
use super::search::has_unsupported;
use crate::Release;
use crate::cause::{Verbatim, about, internal, invalid, not_supported, required};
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
pub(super) fn check(node: &Node, at: &CrdPath<'_>, release: Release, out: &mut Vec<Diagnostic>) {
    let has_paths = node.rules.iter().any(|rule| rule.field_path.is_some());
    let can_resolve = has_paths && !has_unsupported(node);
    for (index, rule) in node.rules.iter().enumerate() {
        let at = at.nth(RULES, index);
        out.extend(text_fault(rule, &at, release));
        if rule.message_expression.as_deref().is_some_and(is_blank) {
            let fault = required(format!("messageExpression {BLANK}"));
            out.push(at.key("messageExpression").locate(fault));
        }
        if let Some(RuleReason::Other(word)) = &rule.reason {
            out.push(at.key("reason").locate(not_supported(word, REASONS)));
        }
        if let Some(path) = &rule.field_path {
            for fault in path_faults(path, can_resolve.then_some(node), release) {
                out.push(at.key("fieldPath").locate(fault));
            }
        }
    }
}

/// The first fault in the text of a rule or of its message.
fn text_fault(rule: &Rule, at: &CrdPath<'_>, release: Release) -> Option<Diagnostic> {
    if is_blank(&rule.rule) {
        return Some(at.key("rule").locate(required("rule is not specified")));
    }
    let fault = match &rule.message {
        Some(message) if is_blank(message) => invalid(message, about("message", BLANK, release)),
        Some(message) if has_line_break(message.trim()) => {
            invalid(message, about("message", MULTILINE, release))
        }
        None if has_line_break(rule.rule.trim()) => {
            required("message must be specified if rule contains line breaks")
        }
        _ => return None,
    };
    Some(at.key("message").locate(fault))
}

/// The faults of a rule's `fieldPath`. Where it leads is checked only if there is a `node`.
fn path_faults(path: &str, node: Option<&Node>, release: Release) -> Vec<Diagnostic> {
    let fault = |detail| invalid(path, about("fieldPath", detail, release));
    let mut faults = Vec::new();
    if is_blank(path) {
        faults.push(fault(BLANK));
    }
    if has_line_break(path) {
        faults.push(fault(MULTILINE));
    }
    if let Some(node) = node
        && let Err(error) = field_path::resolve(path, node, Notation::Brackets)
    {
        let fault = fault("must be a valid path").hint(error.to_string());
        faults.push(error.explain(fault));
    }
    faults
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

fn has_line_break(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// What the nodes above a rule mean for it.
pub(super) struct RuleScope<'a> {
    /// The type of `self`, as the outermost node with rules sees it.
    shape: Option<Shape>,
    is_root: bool,
    cardinality: Cardinality,
    /// The outermost node whose children cannot be matched with their old values.
    uncorrelatable: Option<&'a CrdPath<'a>>,
}

impl<'a> RuleScope<'a> {
    pub(super) fn root() -> Self {
        Self {
            shape: None,
            is_root: true,
            cardinality: Cardinality::ONCE,
            uncorrelatable: None,
        }
    }

    /// The scope at `node`, which gives `self` its type if it is the outermost node with rules.
    pub(super) fn enter(mut self, node: &Node) -> Self {
        if self.shape.is_none() && !node.rules.is_empty() {
            self.shape = if self.is_root {
                Shape::of_root(node)
            } else {
                Shape::of(node)
            };
        }
        self
    }

    pub(super) fn child(&self, parent: &Node, at: &'a CrdPath<'a>, hop: Hop<'_>) -> Self {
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
            is_root: false,
            cardinality: self.cardinality.times(bound),
            uncorrelatable: self.uncorrelatable.or(is_uncorrelatable.then_some(at)),
        }
    }
}

/// Compiles the rules of `node`, and returns what they cost.
pub(super) fn compile(
    node: &Node,
    scope: &RuleScope<'_>,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) -> Vec<CostedExpression> {
    let mut costed = Vec::new();
    if node.rules.is_empty() {
        return costed;
    }
    let Some(shape) = &scope.shape else {
        let detail = "internal error: failed to construct type information for \
            x-kubernetes-validations rules: unable to convert structural schema to CEL \
            declarations";
        let hint = "a rule needs a value with a `type`, also for the items of a list or map";
        out.push(at.key(RULES).locate(internal(detail).hint(hint.to_owned())));
        return costed;
    };

    for (index, rule) in node.rules.iter().enumerate() {
        let at = at.nth(RULES, index);
        let mut expressions = vec![("rule", &rule.rule, Purpose::Rule)];
        if let Some(source) = &rule.message_expression {
            expressions.push(("messageExpression", source, Purpose::Message));
        }

        let mut uses_old_self = false;
        for (key, source, purpose) in expressions {
            let at = at.key(key);
            let options = Options {
                purpose,
                optional_old_self: rule.optional_old_self == Some(true),
                dialect: Dialect::for_new_rules(release),
            };
            let program = match kindsmith_cel::compile(source, shape, options) {
                Ok(program) => program,
                Err(error) => {
                    // The server does not compile the message of a rule that fails to compile.
                    out.push(at.locate(compile_fault(rule, error)));
                    break;
                }
            };
            uses_old_self |= matches!(purpose, Purpose::Rule) && program.uses_old_self();
            let expression =
                CostedExpression::new(source, program, purpose, scope.cardinality, shape, &at);
            out.extend(expression.fault());
            costed.push(expression);
        }

        if uses_old_self {
            out.extend(uncorrelatable_fault(rule, scope, &at));
        } else if let Some(optional) = rule.optional_old_self {
            let fault = invalid(optional, "may not be set if oldSelf is not used in rule");
            out.push(at.key("optionalOldSelf").locate(fault));
        }
    }
    costed
}

/// The server's error, which quotes the whole rule as its Go struct.
fn compile_fault(rule: &Rule, error: CompileError) -> Diagnostic {
    let text = |text: &Option<String>| Value::from(text.as_deref().unwrap_or_default());
    let fields = [
        ("Rule", rule.rule.as_str().into()),
        ("Message", text(&rule.message)),
        ("MessageExpression", text(&rule.message_expression)),
        (
            "Reason",
            rule.reason.as_ref().map(RuleReason::as_str).into(),
        ),
        ("FieldPath", text(&rule.field_path)),
        ("OptionalOldSelf", rule.optional_old_self.into()),
    ];
    let fields = fields.map(|(name, value)| format!("\"{name}\":{}", json(&value)));
    let dump = format!("{{{}}}", fields.join(","));
    invalid(Verbatim(&dump), error.message)
        .with_code(Code::InvalidRule)
        .with_summary(error.summary)
        .focus(Focus::Text(error.span))
        .hint(error.hint)
}

/// The error for a rule with `oldSelf`, if the server cannot find old values where it stands.
fn uncorrelatable_fault(
    rule: &Rule,
    scope: &RuleScope<'_>,
    at: &CrdPath<'_>,
) -> Option<Diagnostic> {
    let list = scope.uncorrelatable?.field();
    let problem = "oldSelf cannot be used on the uncorrelatable portion of the schema";
    let hint =
        "old items are found by key: give the list map keys, or put the rule on the list itself";
    let focus = rule.rule.find("oldSelf").map_or(Focus::Value, |start| {
        Focus::Text(start..start + "oldSelf".len())
    });
    let fault = invalid(&rule.rule, format!("{problem} within {list}"))
        .with_code(Code::UncorrelatableOldSelf)
        .with_summary(problem)
        .focus(focus)
        .hint(hint.to_owned());
    Some(at.key("rule").locate(fault))
}
