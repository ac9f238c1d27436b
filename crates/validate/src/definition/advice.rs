//! Mistakes in a schema that the server lets through.

use kindsmith::diagnostic::{Code, Diagnostic, did_you_mean};
use kindsmith::model::{ListType, MapType, Node, Type};
use kindsmith_go::fmt::float;
use kindsmith_go::formats::Format;
use serde_json::Value;

use super::lists::USE_KEYS;
use super::mistake;
use super::place::{Place, children, is_resource_field};

/// 2⁶³. The server casts a bound to int64 before it compares an integer with it.
const INT64_END: f64 = i64::MAX as f64;

const COMMON_FORMATS: [&str; 10] = [
    "byte",
    "cidr",
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "uri",
    "uuid",
];

/// The keyword at fault, and the warning.
type Advice = (&'static str, Diagnostic);

pub(super) fn check(root: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    check_node(root, true, at, out);
}

fn check_node(node: &Node, is_root: bool, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let advice = misplaced(node)
        .chain(crossed_sizes(node))
        .chain(crossed_bounds(node))
        .chain(miscast_bounds(node))
        .chain(useless_multiple(node))
        .chain(misspelt_format(node))
        .chain(set_of_objects(node));
    out.extend(advice.map(|(keyword, warning)| at.key(keyword).blame(warning)));
    out.extend(foreign_members(node).map(|(index, warning)| at.nth("enum", index).blame(warning)));
    out.extend(
        pruned_requirements(node, is_root)
            .map(|(index, warning)| at.nth("required", index).blame(warning)),
    );
    for (hop, child) in children(node) {
        check_node(child, false, &at.then(hop), out);
    }
}

/// Whether a value of type `ty` can stand at `node`.
fn can_be(node: &Node, ty: &Type) -> bool {
    match &node.ty {
        _ if node.int_or_string => matches!(ty, Type::Integer | Type::String),
        None | Some(Type::Other(_)) => true,
        Some(own) => own == ty || *own == Type::Number && *ty == Type::Integer,
    }
}

fn misplaced(node: &Node) -> impl Iterator<Item = Advice> {
    let keywords = [
        ("minimum", node.minimum.is_some(), Type::Integer),
        ("maximum", node.maximum.is_some(), Type::Integer),
        ("multipleOf", node.multiple_of.is_some(), Type::Integer),
        ("minLength", node.min_length.is_some(), Type::String),
        ("maxLength", node.max_length.is_some(), Type::String),
        ("pattern", node.pattern.is_some(), Type::String),
        ("minItems", node.min_items.is_some(), Type::Array),
        ("maxItems", node.max_items.is_some(), Type::Array),
        ("items", node.items.is_some(), Type::Array),
        ("minProperties", node.min_properties.is_some(), Type::Object),
        ("maxProperties", node.max_properties.is_some(), Type::Object),
        ("required", !node.required.is_empty(), Type::Object),
        ("properties", !node.properties.is_empty(), Type::Object),
        (
            "additionalProperties",
            node.additional_properties.is_some(),
            Type::Object,
        ),
    ];
    let misplaced = keywords
        .into_iter()
        .filter(|(_, is_set, ty)| *is_set && !can_be(node, ty));
    misplaced.map(|(keyword, _, ty)| {
        let own = node.ty.as_ref().map_or("int-or-string", Type::as_str);
        let hint = match ty {
            _ if node.item().is_some_and(|item| can_be(item, &ty)) => {
                "to constrain each item, put it on the items".to_owned()
            }
            Type::Integer => "it applies to numbers only".to_owned(),
            _ => format!("it applies to {ty}s only"),
        };
        (
            keyword,
            mistake(
                Code::IneffectiveKeyword,
                format!("`{keyword}` has no effect on a value of type {own}"),
                hint,
            ),
        )
    })
}

fn crossed_sizes(node: &Node) -> impl Iterator<Item = Advice> {
    let pairs = [
        (
            ("minLength", node.min_length),
            ("maxLength", node.max_length),
        ),
        (("minItems", node.min_items), ("maxItems", node.max_items)),
        (
            ("minProperties", node.min_properties),
            ("maxProperties", node.max_properties),
        ),
    ];
    pairs
        .into_iter()
        .filter_map(|((low, least), (high, most))| match (least, most?) {
            (_, ..0) => Some((
                high,
                mistake(
                    Code::ImpossibleBounds,
                    format!("no value can pass: `{high}` is negative"),
                    "raise or remove it",
                ),
            )),
            (Some(least), most) if least > most => {
                let message =
                    format!("no value can pass: `{low}` {least} is above `{high}` {most}");
                Some((
                    low,
                    mistake(
                        Code::ImpossibleBounds,
                        message,
                        "swap the bounds, or move one of them",
                    ),
                ))
            }
            _ => None,
        })
}

fn crossed_bounds(node: &Node) -> Option<Advice> {
    let (least, most) = node.minimum.zip(node.maximum)?;
    let excluded = u8::from(node.exclusive_minimum) + u8::from(node.exclusive_maximum);
    let is_empty = match node.is(Type::Integer) {
        true => most - least < f64::from(excluded),
        false => least > most || least == most && excluded > 0,
    };
    let relation = if least > most {
        "is above"
    } else {
        "leaves no room below"
    };
    let message = format!(
        "no value can pass: `minimum` {} {relation} `maximum` {}",
        float(least),
        float(most)
    );
    is_empty.then(|| {
        (
            "minimum",
            mistake(
                Code::ImpossibleBounds,
                message,
                "swap the bounds, or move one of them",
            ),
        )
    })
}

fn miscast_bounds(node: &Node) -> impl Iterator<Item = Advice> {
    let bounds = [
        (
            "minimum",
            node.minimum,
            "exclusiveMinimum",
            node.exclusive_minimum,
        ),
        (
            "maximum",
            node.maximum,
            "exclusiveMaximum",
            node.exclusive_maximum,
        ),
    ];
    bounds.into_iter().filter_map(|(keyword, bound, flag, is_exclusive)| match bound {
        None if is_exclusive => {
            Some((flag, mistake(Code::IneffectiveKeyword, format!("`{flag}` has no effect without `{keyword}`"), format!("add `{keyword}`"))))
        }
        Some(bound) if bound >= INT64_END && can_be(node, &Type::Integer) => {
            let message = format!("the server overflows on this `{keyword}`, and compares integers with -9223372036854775808 instead");
            Some((keyword, mistake(Code::InexactBound, message, "remove it: no integer above 9223372036854775807 is accepted anyway")))
        }
        Some(bound) if bound.fract() != 0.0 && node.is(Type::Integer) => {
            let message = format!("the server cuts this `{keyword}` to {}", float(bound.trunc() + 0.0));
            Some((keyword, mistake(Code::InexactBound, message, "use a whole number")))
        }
        _ => None,
    })
}

fn useless_multiple(node: &Node) -> Option<Advice> {
    let factor = node.multiple_of.filter(|_| can_be(node, &Type::Integer))?;
    let message = match factor {
        ..=0.0 => "no value can pass: `multipleOf` is not positive".to_owned(),
        _ if factor.fract() == 0.0 => return None,
        ..1.0 => "the server refuses every whole number under a `multipleOf` below 1".to_owned(),
        _ => format!(
            "the server checks whole numbers against {} instead",
            float(factor.trunc())
        ),
    };
    Some((
        "multipleOf",
        mistake(
            Code::InexactBound,
            message,
            "use a positive whole number, or a rule",
        ),
    ))
}

fn misspelt_format(node: &Node) -> Option<Advice> {
    let format = node
        .format
        .as_ref()
        .filter(|format| node.is(Type::String) && Format::named(format).is_none())?;
    let hint = did_you_mean(format, COMMON_FORMATS)?;
    Some((
        "format",
        mistake(
            Code::MisspeltFormat,
            format!("the server does not check the format `{format}`"),
            hint,
        ),
    ))
}

fn set_of_objects(node: &Node) -> Option<Advice> {
    let item = node
        .item()
        .filter(|_| node.list_type == Some(ListType::Set))?;
    let installs = item.is(Type::Object) && item.map_type == Some(MapType::Atomic);
    installs.then(|| {
        (
            "x-kubernetes-list-type",
            mistake(
                Code::SetOfObjects,
                "server-side apply fails on a set of objects",
                USE_KEYS,
            ),
        )
    })
}

fn foreign_members(node: &Node) -> impl Iterator<Item = (usize, Diagnostic)> {
    node.allowed
        .iter()
        .enumerate()
        .filter_map(|(index, member)| {
            let ty = match member {
                Value::Null => return None,
                Value::Bool(_) => Type::Boolean,
                Value::Number(number) if number.is_f64() => Type::Number,
                Value::Number(_) => Type::Integer,
                Value::String(_) => Type::String,
                Value::Array(_) => Type::Array,
                Value::Object(_) => Type::Object,
            };
            let hint = match ty {
                Type::Boolean | Type::Integer | Type::Number if can_be(node, &Type::String) => {
                    "quote it: YAML reads `on`, `no` and `1.0` as booleans and numbers"
                }
                _ => "remove it, or change the `type`",
            };
            let message =
                || format!("no value can match this member of `enum`: it is of type {ty}");
            (!can_be(node, &ty)).then(|| (index, mistake(Code::EnumTypeMismatch, message(), hint)))
        })
}

/// Each costs a search for the name that was meant, and more would only bury the first.
const MOST_REMARKS: usize = 256;

fn pruned_requirements(node: &Node, is_root: bool) -> impl Iterator<Item = (usize, Diagnostic)> {
    let prunes = node.is(Type::Object)
        && !node.preserves_unknown_fields()
        && node.additional_properties.is_none();
    let is_resource = is_root || node.embedded_resource;
    let is_kept = move |name: &str| {
        node.properties.contains_key(name) || is_resource && is_resource_field(name)
    };
    let pruned = node
        .required
        .iter()
        .enumerate()
        .filter(move |(_, name)| prunes && !is_kept(name));
    pruned.take(MOST_REMARKS).map(|(index, name)| {
        let message = "no value can pass: this field is required, but is not among `properties`";
        let hint = did_you_mean(name, node.properties.keys().map(String::as_str));
        (
            index,
            mistake(
                Code::UndeclaredRequiredField,
                message,
                "declare it, or do not require it",
            )
            .hint(hint),
        )
    })
}
