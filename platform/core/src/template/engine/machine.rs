//! The state of a running template: its position, its use of the limits, and its changed maps.

use std::sync::Arc;

use gotmpl::Value;
use kindsmith::diagnostic::did_you_mean;

use crate::template::dialect::Dialect;
use crate::template::functions::value::{self, show};
use crate::template::functions::{Function, Outcome};
use crate::template::limits::within_limit;
use crate::template::maps::{Map, Maps};

/// The most operands that a template may evaluate, and the most iterations of all its loops.
pub(super) const MAX_STEPS: u64 = 2_000_000;

/// The most bytes that its functions may read and make, together.
const MAX_WORK: usize = 512 << 20;

// The functions that the rewriter inserts. No template can spell their names. Each takes an offset
// into the template, then a value.
/// Records the offset, and returns the value.
pub(super) const AT: &str = "@at";
/// Looks up the keys that come after the value.
pub(super) const FIELD: &str = "@field";
/// Turns the value into the text of an action.
pub(super) const SHOW: &str = "@show";

type Intrinsic = fn(&mut Machine, &[Value]) -> Outcome;

pub(super) const INTRINSICS: [(&str, Intrinsic); 3] = [
    (AT, Machine::at),
    (FIELD, Machine::field),
    (SHOW, Machine::show),
];

pub(super) struct Machine {
    /// The byte of the template that an error is about.
    pub(super) offset: usize,
    /// Advice on that error.
    pub(super) hint: Option<String>,
    steps: u64,
    work: usize,
    maps: Maps,
    dialect: Dialect,
}

pub(super) fn too_many_steps() -> String {
    format!("the template does not finish in {MAX_STEPS} steps")
}

impl Machine {
    pub(super) fn new(maps: Maps, dialect: Dialect) -> Self {
        Self {
            offset: 0,
            hint: None,
            steps: 0,
            work: 0,
            maps,
            dialect,
        }
    }

    /// Calls one of the template functions, and counts its work.
    pub(super) fn call(&mut self, name: &str, function: Function, args: &[Value]) -> Outcome {
        self.count_step()?;
        let args = args
            .iter()
            .map(|argument| self.refreshed(argument))
            .collect::<Outcome<Vec<_>>>()?;

        let reads_whole_values = !matches!(function, Function::Picks(_));
        if reads_whole_values {
            for argument in &args {
                self.count_work(value::size(argument)?)?;
            }
        }

        let result = match function {
            Function::Picks(function) | Function::Makes(function) => function(&args),
            Function::Changes(function) => function(&mut self.maps, &args),
            Function::InDialect(function) => function(self.dialect, &args),
        };
        let result = result.map_err(|cause| format!("error calling {name}: {cause}"))?;
        if reads_whole_values {
            self.count_work(within_limit(value::size(&result)?)?)?;
        }
        Ok(result)
    }

    /// Implements [`AT`].
    fn at(&mut self, args: &[Value]) -> Outcome {
        let [Value::Int(offset), value, ..] = args else {
            return Err("an intrinsic lacks its arguments".to_owned());
        };
        self.offset = *offset as usize;
        self.count_step()?;
        // For gotmpl's own functions, which compare and slice.
        self.count_work(value.len().unwrap_or_default())?;
        Ok(self.maps.current_value(value))
    }

    /// Implements [`FIELD`]. Unlike gotmpl, and like Go, it refuses to read a key of an entry
    /// that is present and nil.
    fn field(&mut self, args: &[Value]) -> Outcome {
        let is_lenient = self.dialect == Dialect::Kubara;
        let mut value = self.at(args)?;
        if is_lenient && matches!(value, Value::Nil) {
            return Ok(value);
        }
        for key in args.iter().skip(2).filter_map(Value::as_str) {
            let Value::Map(map) = &value else {
                return Err(format!(
                    "can't evaluate field {key} in type {}",
                    value.type_name()
                ));
            };
            let Some(entry) = map.get(key) else {
                if is_lenient {
                    return Ok(Value::Nil);
                }
                self.hint = Some(advice_for_absent(key, map));
                return Err(format!("map has no entry for key {key:?}"));
            };
            value = self.maps.current_value(entry);
        }
        Ok(value)
    }

    /// Implements [`SHOW`].
    fn show(&mut self, args: &[Value]) -> Outcome {
        Ok(match self.at(args)? {
            Value::Nil => value::text("<no value>"),
            text @ Value::String(_) => text,
            other => value::text(show(&self.refreshed(&other)?)),
        })
    }

    /// `value` with the latest version of every map in it.
    fn refreshed(&mut self, value: &Value) -> Outcome {
        let mut work = 0;
        let value = self.maps.refreshed(value, &mut work)?;
        self.count_work(work)?;
        Ok(value)
    }

    fn count_step(&mut self) -> Result<(), String> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(too_many_steps());
        }
        Ok(())
    }

    fn count_work(&mut self, bytes: usize) -> Result<(), String> {
        self.work += bytes;
        if self.work > MAX_WORK {
            return Err(format!(
                "the template handles more than {} MiB of values",
                MAX_WORK >> 20
            ));
        }
        Ok(())
    }
}

fn advice_for_absent(key: &str, map: &Map) -> String {
    let advice = did_you_mean(key, map.keys().map(Arc::as_ref))
        .unwrap_or_else(|| "where it may be absent, use `index`, `dig` or `hasKey`.".to_owned());
    format!("{advice} With `--missing-key zero` it is nil, as in kubara")
}
