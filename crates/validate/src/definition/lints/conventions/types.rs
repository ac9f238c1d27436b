//! Conventions for the types that a field should not have.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Type};

use crate::definition::lints::NodeSite;

pub(crate) fn boolean_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.node.is(Type::Boolean) {
        let message = "a boolean cannot gain a third choice, and most choices do";
        let hint = "use a string with named values, such as `Enabled` and `Disabled`";
        out.push(site.departure(Code::BooleanField, message, hint));
    }
}

pub(crate) fn float_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.node.is(Type::Number) {
        let message = "not every client writes a floating-point number back as it read it";
        let hint = "use an integer of a smaller unit, or a quantity such as `500m`";
        out.push(site.departure(Code::FloatField, message, hint));
    }
}

pub(crate) fn integer_format(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let has_width = matches!(site.node.format.as_deref(), Some("int32" | "int64"));
    if site.node.is(Type::Integer) && !has_width {
        let message = "generated clients must guess how wide this integer is";
        let hint = "add `format: int32`, or `int64` if it can pass two billion";
        out.push(site.departure(Code::IntegerFormat, message, hint));
    }
}

pub(crate) fn duration_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    // controller-gen leaves a duration a bare string, unless its author adds a check.
    let is_duration = node.format.as_deref() == Some("duration")
        || node.pattern.as_ref().is_some_and(|it| names_time_units(it))
        || node
            .rules
            .iter()
            .any(|it| it.rule.contains("duration(self)"));
    if node.is(Type::String) && is_duration {
        let message = "clients in other languages must parse Go's syntax of durations";
        let hint = "use an integer with its unit in the name, such as `timeoutSeconds`";
        out.push(site.departure(Code::DurationField, message, hint));
    }
}

/// Whether `pattern` has `ms` as one alternative, as one for `1h30m` or `500ms` does.
fn names_time_units(pattern: &str) -> bool {
    pattern.split(['(', '|', ')']).any(|part| part == "ms")
}

pub(crate) fn map_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    // Maps of scalars are labels, annotations and amounts of resources.
    let is_nested = |values: &Node| values.is(Type::Object) || values.is(Type::Array);
    if site.node.map_values().is_some_and(is_nested) {
        let message = "the keys of a map cannot be described or bounded as a field can";
        let hint = "use a list of objects with a `name`, as a list of type `map` with that key";
        out.push(site.departure(Code::MapField, message, hint));
    }
}

pub(crate) fn nullable_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.node.nullable {
        let message = "a merge patch cannot set `null`, and typed clients take it for unset";
        let hint = "remove `nullable`, and leave the field out in place of `null`";
        out.push(site.finding(Code::NullableField, "nullable", message, hint));
    }
}
