//! The state of a running template: where it is, what it has spent, and the maps that it changed.

use gotmpl::Value;
use kindsmith::diagnostic::did_you_mean;

use super::maps::Maps;
use crate::template::functions::value::{self, show};
use crate::template::functions::{Function, Outcome, within_limit};

/// The most operands that a template may evaluate, and the most turns of all its loops.
pub(super) const MAX_STEPS: u64 = 2_000_000;

/// The most bytes that its functions may read and make, together.
const MAX_WORK: usize = 512 << 20;

// No template can spell these names. Each takes an offset, then a value.
/// Passes the value on.
pub(super) const AT: &str = "@at";
/// Follows the keys that come after the value.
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
}

pub(super) fn too_many_steps() -> String {
    format!("the template does not finish in {MAX_STEPS} steps")
}

impl Machine {
    pub(super) fn new(maps: Maps) -> Self {
        Self {
            offset: 0,
            hint: None,
            steps: 0,
            work: 0,
            maps,
        }
    }

    pub(super) fn call(&mut self, name: &str, function: Function, args: &[Value]) -> Outcome {
        self.step()?;
        let args = args.iter().map(|argument| self.refreshed(argument));
        let args = args.collect::<Result<Vec<_>, _>>()?;
        if !matches!(function, Function::Picks(_)) {
            args.iter()
                .try_for_each(|it| self.spend(value::size(it)?))?;
        }
        let result = match function {
            Function::Picks(function) | Function::Makes(function) => function(&args),
            Function::Changes(function) => function(&mut self.maps, &args),
        };
        let result = result.map_err(|cause| format!("error calling {name}: {cause}"))?;
        if !matches!(function, Function::Picks(_)) {
            self.spend(within_limit(value::size(&result)?)?)?;
        }
        Ok(result)
    }

    fn at(&mut self, args: &[Value]) -> Outcome {
        let [Value::Int(offset), value, ..] = args else {
            return Err("an intrinsic lacks its arguments".to_owned());
        };
        self.offset = *offset as usize;
        self.step()?;
        // For gotmpl's own functions, which compare and slice.
        self.spend(value.len().unwrap_or_default())?;
        Ok(self.maps.latest(value))
    }

    /// Unlike gotmpl, and like Go, it refuses to read a key of nil.
    fn field(&mut self, args: &[Value]) -> Outcome {
        let mut value = self.at(args)?;
        for key in args.iter().skip(2).filter_map(Value::as_str) {
            let Value::Map(map) = &value else {
                return Err(format!(
                    "can't evaluate field {key} in type {}",
                    value.type_name()
                ));
            };
            let Some(entry) = map.get(key) else {
                let probe = || "where it may be absent, use `index`, `dig` or `hasKey`".to_owned();
                self.hint =
                    Some(did_you_mean(key, map.keys().map(|it| &**it)).unwrap_or_else(probe));
                return Err(format!("map has no entry for key {key:?}"));
            };
            value = self.maps.latest(entry);
        }
        Ok(value)
    }

    fn show(&mut self, args: &[Value]) -> Outcome {
        Ok(match self.at(args)? {
            Value::Nil => value::text("<no value>"),
            text @ Value::String(_) => text,
            other => value::text(show(&self.refreshed(&other)?)),
        })
    }

    fn refreshed(&mut self, value: &Value) -> Outcome {
        let (value, work) = self.maps.refreshed(value)?;
        self.spend(work).map(|()| value)
    }

    fn step(&mut self) -> Result<(), String> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            Err(too_many_steps())
        } else {
            Ok(())
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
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
