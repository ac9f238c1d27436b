//! Calls the library.

use kindsmith_go::regex::Regex;

use super::op::Call;
use super::{Machine, Scope};
use crate::library::price::{Price, scan_twice};
use crate::library::{Action, Matcher};
use crate::value::{Eval, Fault, NO_OVERLOAD, Val};

/// As many as `text.replace(old, new, limit)` has.
const MOST_ARGUMENTS: usize = 4;

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, call: &'a Call, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut values = [Val::Null; MOST_ARGUMENTS];
        let mut fault = None;
        for (position, arg) in call.args.iter().enumerate() {
            match self.eval(arg, scope) {
                Ok(value) => values[position] = value,
                // Even so the server evaluates the other operand of a plain call, and charges for it.
                Err(error) if call.args.len() <= 2 && call.pattern.is_none() => {
                    fault = fault.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        let args = &values[..call.args.len()];
        self.charge(call.price.of(self.heap, args))?;
        let result = fault.map_or_else(|| self.apply(call, args), Err);
        if call.price == Price::Join {
            self.charge(scan_twice(result.map_or(1, Val::size)))?;
        }
        result
    }

    fn apply(&mut self, call: &'a Call, args: &[Val<'a>]) -> Eval<'a> {
        for action in &call.actions {
            let result = match action {
                Action::Call(function) | Action::Convert(function) => function(self.heap, args),
                Action::Match(matcher) => self.search(call, *matcher, args),
                _ => Err(Fault::Arguments),
            };
            match result {
                Err(Fault::Arguments) => {}
                Err(Fault::Operand) => {
                    return Err(self
                        .heap
                        .fault(format_args!("no such overload: {}", call.name)));
                }
                _ => return result,
            }
        }

        let types: Vec<_> = args.iter().map(|arg| arg.type_name()).collect();
        Err(self.heap.fault(format_args!(
            "no such overload: {}({})",
            call.name,
            types.join(", ")
        )))
    }

    fn search(&mut self, call: &'a Call, matcher: Matcher, args: &[Val<'a>]) -> Eval<'a> {
        let heap = self.heap;
        let [Val::Text(text), Val::Text(pattern), rest @ ..] = args else {
            return Err(match (&call.pattern, call.name, args[0]) {
                (Some(_), ..)
                | (_, "matches", Val::Text(_) | Val::Duration(_) | Val::Timestamp(_)) => {
                    NO_OVERLOAD
                }
                (_, "matches", _) => Fault::Operand,
                _ => Fault::Arguments,
            });
        };
        let prefix = if call.name == "matches" {
            ""
        } else {
            "Illegal regex: "
        };
        let refused = |error: &kindsmith_go::Error| heap.fault(format_args!("{prefix}{error}"));
        let regex = match (&call.pattern, &mut self.recent_pattern) {
            (Some(literal), _) => literal
                .get_or_init(|| Regex::new(pattern))
                .as_ref()
                .map_err(refused)?,
            (None, Some(recent)) if recent.0 == *pattern => &recent.1,
            (None, recent) => {
                &recent
                    .insert(Box::new((
                        pattern,
                        Regex::new(pattern).map_err(|error| refused(&error))?,
                    )))
                    .1
            }
        };
        matcher(heap, regex, text, rest)
    }
}
