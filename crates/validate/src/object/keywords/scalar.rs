//! `type`, `enum`, and the keywords of strings.

use kindsmith::diagnostic::{Diagnostic, Keyword, Reason, did_you_mean};
use kindsmith::model::Type;
use kindsmith_go::fmt::json;
use kindsmith_go::formats::Format;
use serde_json::Value;

use super::number::{is_roughly_whole, truncated};
use super::{Checks, in_body};
use crate::cause::{self, Printed};
use crate::object::collector::Collector;
use crate::object::trail::Trail;
use crate::object::visit::Visit;
use crate::quoting;
use crate::schema::{CheckedFormat, Pattern, Schema};

pub(super) fn check_type(visit: Visit<'_>, collector: &mut Collector) -> Checks {
    let Visit { schema, value, .. } = visit;
    let is_untyped = schema.ty.is_none() && !schema.int_or_string;
    if is_untyped && schema.format.is_none() && !value.is_null() {
        return 0;
    }

    let fits = match value {
        Value::Null => schema.nullable || wanted_type(schema).is_empty(),
        _ => has_type(schema, value) || format_excuses_type(schema, value),
    };
    if !fits {
        collector.error(|| wrong_type(visit));
    }
    usize::from(fits) + usize::from(!value.is_null())
}

/// The type as the server's message names it.
fn wanted_type(schema: &Schema) -> &str {
    if schema.int_or_string {
        return "integer,string";
    }
    schema.ty.as_ref().map_or("", Type::as_str)
}

fn wrong_type(visit: Visit<'_>) -> Diagnostic {
    let Visit {
        schema,
        value,
        trail,
        ..
    } = visit;
    let error = match (&schema.format, value) {
        // Beside a format, the server compares that with the Go type of these values.
        (Some(format), Value::Bool(_) | Value::Number(_) | Value::Object(_))
            if format.name != go_format(value) =>
        {
            must_be(&format.name, go_format(value), trail)
        }
        _ => must_be(wanted_type(schema), type_name(value), trail),
    };

    if schema.int_or_string || schema.ty == Some(Type::String) {
        quoting::advise_quotes(error, value)
    } else if schema.ty == Some(Type::Array) && !value.is_null() {
        error.hint("start each item with `- `".to_owned())
    } else {
        error.hint(quoting::from_text(value))
    }
}

fn has_type(schema: &Schema, value: &Value) -> bool {
    let is_integer = || {
        value.is_i64()
            || value
                .as_f64()
                .is_some_and(|number| is_roughly_whole(number, schema.release))
    };
    if schema.int_or_string {
        return value.is_string() || is_integer();
    }
    match schema.ty {
        Some(Type::String) => value.is_string(),
        Some(Type::Object) => value.is_object(),
        Some(Type::Array) => value.is_array(),
        Some(Type::Integer) => is_integer(),
        Some(Type::Number) => value.is_number(),
        Some(Type::Boolean) => value.is_boolean(),
        _ => false,
    }
}

/// A bug of the server: beside a checked format, any string or list passes for the type.
fn format_excuses_type(schema: &Schema, value: &Value) -> bool {
    let is_numeric =
        schema.int_or_string || matches!(schema.ty, Some(Type::Integer | Type::Number));
    schema.format.is_some() && !is_numeric && (value.is_string() || value.is_array())
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_i64() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn go_format(value: &Value) -> &'static str {
    match value {
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        _ => "",
    }
}

fn must_be(wanted: &str, found: &str, trail: &Trail<'_>) -> Diagnostic {
    let path = trail.path();
    let demand = format!("must be of type {wanted}: {}", found.printed());
    cause::in_body(Reason::FieldValueTypeInvalid, found, &path, demand).at(path)
}

pub(super) fn check_text(text: &str, visit: Visit<'_>, collector: &mut Collector) {
    let Visit { schema, trail, .. } = visit;
    let length = || text.chars().count() as i64;

    // The server reports only the first of these three. Few enough bytes need no counting.
    if let Some(max) = schema.length.max
        && text.len() as i64 > max
        && length() > max
    {
        let hint = || format!("it has {} characters", length());
        collector.error(|| {
            let error = cause::too_many_characters(max, schema.release);
            error
                .at(trail.path())
                .hint(hint())
                .of_keyword(Keyword::MaxLength)
        });
    } else if let Some(min) = schema.length.min
        && length() < min
    {
        let demand = || format!("should be at least {min} chars long");
        collector.error(|| in_body(text, trail, demand()).of_keyword(Keyword::MinLength));
    } else if let Some(pattern) = &schema.pattern {
        check_pattern(text, pattern, trail, collector);
    }

    if let Some(CheckedFormat { format, name }) = &schema.format
        && !format.accepts(text)
    {
        let hint = || example(*format).map(|example| format!("write it like `{example}`"));
        collector.error(|| must_be(name, text, trail).hint(hint()));
    }
}

fn check_pattern(text: &str, pattern: &Pattern, trail: &Trail<'_>, collector: &mut Collector) {
    let source = &pattern.source;
    match pattern.regex() {
        Ok(regex) if regex.is_match(text) => {}
        Ok(_) => collector.error(|| {
            in_body(text, trail, format!("should match '{source}'")).of_keyword(Keyword::Pattern)
        }),
        Err(error) => collector.error(|| {
            let demand = format!("should match '{source}, but pattern is invalid: {error}'");
            in_body(text, trail, demand)
        }),
    }
}

fn example(format: Format) -> Option<&'static str> {
    Some(match format {
        Format::Date => "2024-12-31",
        Format::DateTime => "2024-12-31T23:59:00Z",
        Format::Duration => "1h30m",
        Format::Uri => "https://example.com/path",
        Format::Cidr => "10.0.0.0/8",
        _ => return None,
    })
}

pub(super) fn check_enum(visit: Visit<'_>, collector: &mut Collector) {
    let Visit {
        schema,
        value,
        trail,
        ..
    } = visit;
    if schema.allowed.is_empty() || is_member(value, schema) {
        return;
    }
    let spelled = |member: &Value| member.as_str().map_or_else(|| json(member), str::to_owned);
    collector.error_with_hint(
        || {
            let shown = cause::shown(value, schema.release);
            let error = cause::not_supported(shown, schema.allowed.iter().map(spelled));
            error.at(trail.path()).of_keyword(Keyword::Enum)
        },
        || {
            did_you_mean(
                value.as_str()?,
                schema.allowed.iter().filter_map(Value::as_str),
            )
        },
    );
}

fn is_member(value: &Value, schema: &Schema) -> bool {
    let is_cast = || schema.allowed.iter().any(|member| casts_to(value, member));
    match &schema.long_enum {
        Some(members) if value.is_string() => members.contains(value),
        Some(members) if value.is_number() => members.contains(value) || is_cast(),
        _ => is_cast(),
    }
}

/// The server casts a value to the member's Go type first: 1.75 is the member 1, and 65 is "A".
fn casts_to(value: &Value, member: &Value) -> bool {
    match (value, member) {
        (Value::Null, _) => false,
        (Value::Number(number), Value::Number(member)) => match member.as_i64() {
            Some(whole) => number.as_i64().or(number.as_f64().map(truncated)) == Some(whole),
            None => number.as_f64() == member.as_f64(),
        },
        (Value::Number(number), Value::String(member)) => number.as_i64().is_some_and(|code| {
            let character = u32::try_from(code).ok().and_then(char::from_u32);
            member
                .chars()
                .eq([character.unwrap_or(char::REPLACEMENT_CHARACTER)])
        }),
        _ => value == member,
    }
}
