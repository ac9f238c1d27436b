//! Defaults, conditions and failure.

use gotmpl::Value;

use super::Function::Picks;
use super::arguments::{first_and_rest, one, three, two};
use super::{Outcome, Table};

pub(super) const FUNCTIONS: Table = &[
    ("default", Picks(default)),
    ("empty", Picks(empty)),
    ("coalesce", Picks(coalesce)),
    ("ternary", Picks(ternary)),
    ("kindIs", Picks(kind_is)),
    ("required", Picks(required)),
    ("fail", Picks(|args| Err(one::<&str>(args)?.to_owned()))),
];

fn default(args: &[Value]) -> Outcome {
    let (fallback, given) = first_and_rest(args)?;
    match given.first() {
        Some(value) if value.is_truthy() => Ok(value.clone()),
        _ => Ok(Value::clone(fallback)),
    }
}

fn empty(args: &[Value]) -> Outcome {
    let value: &Value = one(args)?;
    Ok(Value::Bool(!value.is_truthy()))
}

fn coalesce(args: &[Value]) -> Outcome {
    let first = args.iter().find(|value| value.is_truthy());
    Ok(first.cloned().unwrap_or(Value::Nil))
}

fn ternary(args: &[Value]) -> Outcome {
    let (yes, no, condition): (&Value, &Value, bool) = three(args)?;
    let chosen = if condition { yes } else { no };
    Ok(chosen.clone())
}

fn kind_is(args: &[Value]) -> Outcome {
    let (wanted, value): (&str, &Value) = two(args)?;
    let kind = match value {
        Value::Int(_) if wanted.contains("int") || wanted.contains("float") => {
            return Err("Go has several kinds for whole numbers, which are one here".to_owned());
        }
        Value::Nil => "invalid",
        Value::List(_) => "slice",
        other => other.type_name(),
    };
    Ok(Value::Bool(kind == wanted))
}

fn required(args: &[Value]) -> Outcome {
    let (message, value): (&str, &Value) = two(args)?;
    if matches!(value, Value::Nil) || value.as_str() == Some("") {
        return Err(message.to_owned());
    }
    Ok(value.clone())
}
