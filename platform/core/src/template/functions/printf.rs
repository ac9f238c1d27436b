//! The everyday verbs of Go's `printf`. Where Go would write `%!d(string=a)`, this fails.

use gotmpl::Value;
use kindsmith_go::fmt::quote;

use super::arguments::first_and_rest;
use super::value::{show, text};
use super::{Outcome, within_limit};

pub(super) fn printf(args: &[Value]) -> Outcome {
    let (mut format, operands): (&str, _) = first_and_rest(args)?;
    let (mut out, mut operands) = (String::new(), operands.iter());
    while let Some((literal, rest)) = format.split_once('%') {
        out.push_str(literal);
        let directive;
        (directive, format) = Directive::parse(rest)?;
        match directive.verb {
            '%' => out.push('%'),
            verb => {
                let operand = operands
                    .next()
                    .ok_or_else(|| format!("%{verb} has no argument"))?;
                out.push_str(&directive.apply(operand)?);
            }
        }
        within_limit(out.len())?;
    }
    match operands.len() {
        0 => Ok(text(out + format)),
        extra => Err(format!("the format leaves {extra} of the arguments unused")),
    }
}

/// Such as `%-8.2f`.
struct Directive<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    verb: char,
}

impl<'a> Directive<'a> {
    /// Reads what follows a `%`, and returns the rest.
    fn parse(text: &'a str) -> Outcome<(Self, &'a str)> {
        let (flags, rest) =
            text.split_at(text.len() - text.trim_start_matches(['-', '+', '0']).len());
        let (width, rest) = number(rest)?;
        let (precision, rest) = match rest.strip_prefix('.').map(number).transpose()? {
            Some((precision, rest)) => (Some(precision), rest),
            None => (None, rest),
        };
        let mut rest = rest.chars();
        let verb = rest.next().ok_or("the format ends in a %")?;
        Ok((
            Self {
                flags,
                width,
                precision,
                verb,
            },
            rest.as_str(),
        ))
    }

    fn apply(&self, operand: &Value) -> Outcome<String> {
        let has_plus = self.flags.contains('+');
        let is_bare = self.width == 0 && !has_plus;
        let (sign, body) = match (self.verb, operand, self.precision) {
            ('d' | 'x' | 'X' | 'o' | 'b', Value::Int(number), None) => {
                (self.sign(*number < 0), self.digits(number.unsigned_abs()))
            }
            ('f', Value::Float(number), precision) => {
                let precision = precision.unwrap_or(6);
                (
                    self.sign(number.is_sign_negative()),
                    format!("{:.precision$}", number.abs()),
                )
            }
            ('s' | 'v', Value::String(text), precision) => (
                "",
                text.chars().take(precision.unwrap_or(usize::MAX)).collect(),
            ),
            ('q', Value::String(text), None) if !has_plus => ("", quote(text)),
            ('t' | 'v', Value::Bool(truth), None) => ("", truth.to_string()),
            ('v', Value::Int(number), None) if !has_plus => {
                (self.sign(*number < 0), self.digits(number.unsigned_abs()))
            }
            ('v', other, None) if is_bare => ("", show(other)),
            (verb, other, _) => {
                return Err(format!(
                    "this %{verb} is not supported for {}",
                    other.type_name()
                ));
            }
        };
        Ok(self.padded(sign, &body))
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.flags.contains('+')) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        }
    }

    fn digits(&self, number: u64) -> String {
        match self.verb {
            'x' => format!("{number:x}"),
            'X' => format!("{number:X}"),
            'o' => format!("{number:o}"),
            'b' => format!("{number:b}"),
            _ => number.to_string(),
        }
    }

    fn padded(&self, sign: &str, body: &str) -> String {
        let gap = self.width.saturating_sub(sign.len() + body.chars().count());
        if self.flags.contains('-') {
            [sign, body, &" ".repeat(gap)].concat()
        } else if self.flags.contains('0') {
            [sign, &"0".repeat(gap), body].concat()
        } else {
            [&" ".repeat(gap), sign, body].concat()
        }
    }
}

fn number(text: &str) -> Outcome<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match &text[..text.len() - rest.len()] {
        "" => Ok((0, rest)),
        digits => match digits.parse::<u16>() {
            Ok(number) => Ok((number.into(), rest)),
            Err(_) => Err(format!("a width or precision is above {}", u16::MAX)),
        },
    }
}
