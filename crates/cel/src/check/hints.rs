//! Advice on how to fix each fault that the checker finds.

use kindsmith::diagnostic::{did_you_mean, nearest};
use kindsmith_cel_syntax::{escape, unescape};

use crate::dialect::Dialect;
use crate::library;
use crate::shape::Shape;
use crate::types::{Generic, Type};

const MAX_LISTED: usize = 8;
/// Many faulty rules on an object of many fields would otherwise take quadratic time.
const MAX_SEARCHED: usize = 512;

const MACROS: [(&str, &str); 13] = [
    ("has", "has(self.field)"),
    ("all", "list.all(x, condition)"),
    ("exists", "list.exists(x, condition)"),
    ("exists_one", "list.exists_one(x, condition)"),
    ("existsOne", "list.existsOne(i, x, condition)"),
    ("filter", "list.filter(x, condition)"),
    ("map", "list.map(x, value)"),
    ("transformList", "list.transformList(i, x, value)"),
    ("transformMap", "map.transformMap(k, v, value)"),
    (
        "transformMapEntry",
        "map.transformMapEntry(k, v, {key: value})",
    ),
    ("sortBy", "list.sortBy(x, key)"),
    ("optMap", "optional.optMap(x, value)"),
    ("optFlatMap", "optional.optFlatMap(x, optional)"),
];

/// For a field `name` that `object` does not have.
pub(super) fn for_field(name: &str, object: &Shape) -> Option<String> {
    let properties = object.properties()?;
    if let Some(property) = unescape(name)
        && let Some(shape) = properties.get(&*property)
        && !shape.is_typed()
    {
        return Some(format!(
            "a rule cannot see `{name}`, because its schema has no type"
        ));
    }

    let searched = properties.iter().take(MAX_SEARCHED);
    let visible: Vec<&str> = searched
        .filter(|(_, shape)| shape.is_typed())
        .map(|(name, _)| &**name)
        .collect();
    if let Some(property) = intended_property(name, &visible) {
        return Some(for_misspelt_field(name, property));
    }

    let fields: Vec<_> = visible.into_iter().filter_map(escape).collect();
    if fields.is_empty() {
        let hint = "a rule sees only the fields that the schema declares, and this object has none";
        Some(hint.to_owned())
    } else if fields == ["generateName", "name"] {
        Some("of `metadata`, a rule sees only `name` and `generateName`".to_owned())
    } else if fields.len() <= MAX_LISTED {
        Some(format!("the fields are `{}`", fields.join("`, `")))
    } else {
        None
    }
}

/// The property that `name` was meant to select. In `self.max-size`, the name is only `max`.
fn intended_property<'a>(name: &str, properties: &[&'a str]) -> Option<&'a str> {
    let continues_name = |property: &&str| {
        let rest = property.strip_prefix(name);
        rest.is_some_and(|rest| rest.starts_with(['-', '.', '/']))
    };
    let unescaped = properties.iter().copied().find(continues_name);
    unescaped.or_else(|| nearest(name, properties.iter().copied()))
}

fn for_misspelt_field(name: &str, property: &str) -> String {
    let Some(escaped) = escape(property) else {
        return format!("a rule cannot reach `{property}`: rename that field");
    };
    if escaped != property {
        return format!("a rule spells the field `{property}` as `{escaped}`");
    }
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    if name.contains('_') && letters(name) == letters(property) {
        return format!("use the wire name `{property}`");
    }
    format!("did you mean `{property}`?")
}

/// For `.name` on a value that has no fields.
pub(super) fn for_selection(holder: &Type, name: &str) -> String {
    if matches!(name, "length" | "len" | "size" | "count") {
        "count with `.size()`".to_owned()
    } else if library::first_release(name).is_some() {
        format!("call it: `.{name}(…)`")
    } else if holder.inside(Generic::List).is_some() {
        format!("reach into each item, as in `.all(item, item.{name} …)`")
    } else {
        "only an object or a map has fields".to_owned()
    }
}

/// For a variable that is not declared.
pub(super) fn for_variable<'a>(
    name: &str,
    locals: impl Iterator<Item = &'a str>,
    this: &Shape,
) -> String {
    if this.field(name).is_some() {
        return format!("fields are reached through `self`: write `self.{name}`");
    }
    match name {
        "math" | "base64" | "cel" | "regex" | "jsonpatch" => {
            format!("Kubernetes offers rules no `{name}` library")
        }
        "sets" | "strings" | "optional" | "format" | "ip" | "lists" => {
            let inside: Vec<_> = library::names()
                .filter_map(|known| known.strip_prefix(name)?.strip_prefix('.'))
                .collect();
            format!("the functions of `{name}` are `{}`", inside.join("`, `"))
        }
        _ => did_you_mean(
            name,
            locals.chain(["self", "oldSelf", "true", "false", "null"]),
        )
        .unwrap_or_else(|| "a rule has only `self` and `oldSelf`; text needs quotes".to_owned()),
    }
}

/// For a function that does not exist, or a macro with the wrong arguments.
pub(super) fn for_function(name: &str) -> String {
    if let Some((_, usage)) = MACROS.iter().find(|(known, _)| *known == name) {
        return format!("write it as `{usage}`");
    }
    let instead = match name {
        "len" | "length" | "count" => "size()",
        "isEmpty" | "is_empty" | "empty" => "size() == 0",
        "toLowerCase" | "toLower" | "to_lowercase" | "lower" => "lowerAscii()",
        "toUpperCase" | "toUpper" | "to_uppercase" | "upper" => "upperAscii()",
        "toString" | "to_string" | "str" => "string(…)",
        "any" | "some" => "exists(x, …)",
        "every" => "all(x, …)",
        "keys" => "map(key, key)",
        "is_some" | "isSet" => "has(self.field)",
        "unique" => "l.all(a, l.exists_one(b, a == b))",
        "isCanonical" => "ip.isCanonical(text)",
        _ => {
            let known = library::names().chain(MACROS.map(|(name, _)| name));
            return did_you_mean(name, known)
                .unwrap_or_else(|| format!("Kubernetes offers rules no function `{name}`"));
        }
    };
    format!("Kubernetes offers rules no function `{name}`: try `{instead}`")
}

/// For a function or an operator that does not take `args`.
pub(super) fn for_overload(name: &str, args: &[Type], dialect: Dialect) -> String {
    use Type::{Bool, Object};
    let is_operator = !name.starts_with(char::is_alphabetic);
    let is_optional = |ty: &Type| ty.inside(Generic::Optional).is_some();
    let advice = match (name, args) {
        ("_?_:_", [Bool | Type::Dyn, ..]) => "both branches need the same type",
        ("_?_:_", [condition, ..]) => for_result(condition, &Bool),
        ("cel.@mapInsert", _) => "the last argument must be a map, such as `{key: value}`",
        ("hasValue" | "value" | "or" | "orValue", [receiver, ..]) if !is_optional(receiver) => {
            "it takes an optional: select with `.?`, or set `optionalOldSelf` for `oldSelf`"
        }
        ("orValue", _) => "the fallback needs the type of the optional's value",
        (_, [first, ..]) if is_optional(first) && name != "or" => {
            "unwrap the optional with `.value()` or `.orValue(…)`"
        }
        (_, [_, second]) if is_operator && is_optional(second) => {
            "unwrap the optional with `.value()` or `.orValue(…)`"
        }
        ("_[_]" | "_[?_]", [Object(_), _]) => "select an object's field with a dot",
        ("_[_]" | "_[?_]", _) => "index a list with an int, and a map with its key",
        ("@sortByAssociatedKeys", _) => "`sortBy` sorts a list by a number, a text or a time",
        ("@in", [_, Object(_)]) => "test for a field with `has(object.field)`",
        ("@in", [_, Type::String]) => "search a string with `text.contains(part)`",
        ("@in", _) => "`in` takes a value and a list of that type, or a key and its map",
        ("contains", [Type::Generic(..), _]) => "search a list or a map with `value in collection`",
        ("!_", [operand]) => for_result(operand, &Bool),
        _ if is_operator => for_operands(name, args),
        _ => return signatures(name, dialect),
    };
    advice.to_owned()
}

/// For a comparison or arithmetic on the wrong types.
fn for_operands(name: &str, operands: &[Type]) -> &'static str {
    use Type::{Bool, Double, Duration, Int, Library, Null, Object, Timestamp, Uint};
    match (name, operands) {
        (_, [Null, _] | [_, Null]) => "test for an absent field with `has(…)`",
        (_, [Bool, Int | Uint | Double]) if name.contains(['<', '>']) => {
            "comparisons do not chain: write `a < b && b < c`"
        }
        (_, [left @ (Int | Uint | Double), right @ (Int | Uint | Double)]) if left != right => {
            "the numbers need one type: convert with `int(…)` or `double(…)`, \
             and write a double as `1.0`"
        }
        ("_+_", [Type::String, _] | [_, Type::String]) => {
            "convert with `string(…)`, or use `'%s'.format([…])`"
        }
        (_, [Duration, Type::String] | [Type::String, Duration]) => {
            "write a duration as `duration('5m')`"
        }
        (_, [Timestamp, Type::String] | [Type::String, Timestamp]) => {
            "write a time as `timestamp('2030-01-31T12:00:00Z')`"
        }
        (_, [Int, Type::String] | [Type::String, Int]) => {
            "one side is text: convert with `int(…)` or `string(…)`, or count with `size(…)`"
        }
        (_, [Library(left), Library(right)]) if left == right => {
            "compare with `isLessThan`, `isGreaterThan` or `compareTo`"
        }
        (_, [Object(_), Object(_)]) => {
            "objects at different places have different types: compare their fields"
        }
        (_, [left, right]) if left != right => "both sides need the same type",
        _ => "this operator does not take that type",
    }
}

fn signatures(name: &str, dialect: Dialect) -> String {
    let usages: Vec<_> = library::overloads(name, dialect)
        .map(library::Overload::usage)
        .collect();
    let shown = &usages[..usages.len().min(MAX_LISTED)];
    format!("it is called as `{}`", shown.join("` or `"))
}

/// How to get the `wanted` bool or string from a value of type `found`.
pub(crate) fn for_result(found: &Type, wanted: &Type) -> &'static str {
    match (found, wanted) {
        (Type::Generic(Generic::Optional, _), Type::String) => "unwrap it, as with `.orValue('…')`",
        (_, Type::String) => "convert it with `string(…)`, or use `'%s'.format([…])`",
        (Type::Generic(Generic::Optional, _), _) => {
            "test it with `.hasValue()`, or unwrap it with `.orValue(…)`"
        }
        (Type::Generic(Generic::List | Generic::Map, _), _) => {
            "test it with `.all(x, …)`, `.exists(x, …)` or `.size() > 0`"
        }
        (Type::Int | Type::Uint | Type::Double, _) => "compare it, as in `… > 0`",
        (Type::String, _) => "compare it, as in `… != ''`",
        (Type::Dyn, _) => "its type is only known when it runs: compare it, as in `… == true`",
        _ => "compare it, or test for a field with `has(…)`",
    }
}
