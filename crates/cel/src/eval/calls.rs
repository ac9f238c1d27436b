//! Calls the library.

use std::slice;

use kindsmith_go::regex::{self, Regex};

use super::evaluator::{CompiledPattern, Evaluator, Scope};
use super::op::Call;
use crate::library::price::{Price, scan_twice};
use crate::library::{Action, Matcher};
use crate::value::{Eval, Fault, Val};

/// As many as `text.replace(old, new, limit)` has.
const MAX_ARGUMENTS: usize = 4;

impl<'a> Evaluator<'a> {
    pub(super) fn call(&mut self, call: &'a Call, scope: Scope<'_, 'a>) -> Eval<'a> {
        match &call.args[..] {
            // With up to two operands, the server evaluates both and charges, even if one fails.
            [only] if call.pattern.is_none() => match self.eval(only, scope) {
                Ok(ref only) => self.apply(call, slice::from_ref(only), None),
                Err(fault) => self.apply(call, &[Val::Null], Some(fault)),
            },
            [left, right] if call.pattern.is_none() => {
                let (left, right) = (self.eval(left, scope), self.eval(right, scope));
                let args = [left.unwrap_or(Val::Null), right.unwrap_or(Val::Null)];
                self.apply(call, &args, left.and(right).err())
            }
            args => {
                let mut values = [Val::Null; MAX_ARGUMENTS];
                for (value, arg) in values.iter_mut().zip(args) {
                    *value = self.eval(arg, scope)?;
                }
                self.apply(call, &values[..args.len()], None)
            }
        }
    }

    /// Charges for `call`, and makes it unless an operand has a `fault`.
    #[inline]
    fn apply(&mut self, call: &'a Call, args: &[Val<'a>], fault: Option<Fault<'a>>) -> Eval<'a> {
        self.charge(call.price.of(self.arena, args))?;
        let result = match fault {
            Some(fault) => Err(fault),
            None => self.try_overloads(call, args),
        };
        if call.price == Price::Join {
            self.charge(scan_twice(result.map_or(1, Val::size)))?;
        }
        result
    }

    /// The result of the first overload that takes `args`.
    fn try_overloads(&mut self, call: &'a Call, args: &[Val<'a>]) -> Eval<'a> {
        for action in &call.actions {
            let result = match action {
                Action::Call(function) | Action::Convert(function) => function(self.arena, args),
                Action::Match(matcher) => self.match_pattern(call, *matcher, args),
                _ => Err(Fault::Arguments),
            };
            match result {
                Err(Fault::Arguments) => {}
                Err(Fault::Operand) => return Err(Fault::NoOverloadFor(call.name)),
                _ => return result,
            }
        }

        let types: Vec<_> = args.iter().map(|arg| arg.type_name()).collect();
        let signature = format!("{}({})", call.name, types.join(", "));
        Err(self.arena.no_overload_for(signature))
    }

    /// Runs `matches`, `find` or `findAll`.
    fn match_pattern(&mut self, call: &'a Call, matcher: Matcher, args: &[Val<'a>]) -> Eval<'a> {
        let arena = self.arena;
        let [Val::Text(text), Val::Text(pattern), rest @ ..] = args else {
            return Err(wrong_pattern_arguments(call, args[0]));
        };
        let invalid = |error: &kindsmith_go::Error| match call.name {
            "matches" => arena.fault(error),
            _ => arena.fault(format_args!("Illegal regex: {error}")),
        };

        let regex = if let Some(literal) = &call.pattern {
            let compiled = literal.get_or_init(|| Regex::shared(pattern));
            compiled.as_ref().map_err(invalid)?
        } else {
            self.compile_pattern(pattern)
                .map_err(|error| invalid(&error))?
        };
        matcher(arena, regex, text, rest)
    }

    /// Compiles a pattern that is no literal, unless it is the same as the last.
    fn compile_pattern(&mut self, source: &'a str) -> Result<&Regex, kindsmith_go::Error> {
        let compiled = match self.recent_pattern.take() {
            Some(recent) if recent.source == source => recent,
            _ => {
                regex::check_with(source, self.arena.dialect.group_names())?;
                let regex = Regex::new(source)?;
                Box::new(CompiledPattern { source, regex })
            }
        };
        Ok(&self.recent_pattern.insert(compiled).regex)
    }
}

/// The server's words depend on the function, and on whether the pattern is a literal.
fn wrong_pattern_arguments(call: &Call, receiver: Val<'_>) -> Fault<'static> {
    if call.pattern.is_some() {
        return Fault::NoOverload;
    }
    if call.name != "matches" {
        return Fault::Arguments;
    }
    match receiver {
        Val::Text(_) | Val::Duration(_) | Val::Timestamp(_) => Fault::NoOverload,
        _ => Fault::Operand,
    }
}
