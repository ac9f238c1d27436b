//! The everyday verbs of Go's `printf`. Where Go would write `%!d(string=a)`, this fails.

use gotmpl::Value;
use kindsmith_go::fmt::quote;

use super::Outcome;
use super::arguments::first_and_rest;
use super::value::{show, text};
use crate::template::limits::within_limit;

pub(super) fn printf(args: &[Value]) -> Outcome {
    let (mut format, operands): (&str, _) = first_and_rest(args)?;
    let mut operands = operands.iter();
    let mut out = String::new();
    while let Some((literal, rest)) = format.split_once('%') {
        out.push_str(literal);
        format = rest;
        let directive = Directive::parse(&mut format)?;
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
    /// Takes a directive, without its `%`, off the start of `text`.
    fn parse(text: &mut &'a str) -> Outcome<Self> {
        let flags = take_while(text, |c| matches!(c, '-' | '+' | '0'));
        let width = take_number(text)?;
        let mut precision = None;
        if let Some(rest) = text.strip_prefix('.') {
            *text = rest;
            precision = Some(take_number(text)?);
        }

        let mut rest = text.chars();
        let verb = rest.next().ok_or("the format ends in a %")?;
        *text = rest.as_str();
        Ok(Self {
            flags,
            width,
            precision,
            verb,
        })
    }

    /// Formats `operand`.
    fn apply(&self, operand: &Value) -> Outcome<String> {
        let has_plus = self.flags.contains('+');
        let formatted = match (self.verb, operand, self.precision) {
            ('d' | 'x' | 'X' | 'o' | 'b', Value::Int(number), None) => self.integer(*number),
            ('v', Value::Int(number), None) if !has_plus => self.integer(*number),
            ('f', Value::Float(number), precision) => {
                let precision = precision.unwrap_or(6);
                let sign = if number.is_sign_negative() {
                    "-"
                } else {
                    self.plus()
                };
                self.padded(sign, &format!("{:.precision$}", number.abs()))
            }
            ('s' | 'v', Value::String(text), precision) => {
                let kept: String = text.chars().take(precision.unwrap_or(usize::MAX)).collect();
                self.padded("", &kept)
            }
            ('q', Value::String(text), None) if !has_plus => self.padded("", &quote(text)),
            ('t' | 'v', Value::Bool(truth), None) => self.padded("", &truth.to_string()),
            ('v', other, None) if self.width == 0 && !has_plus => show(other),
            (verb, other, _) => {
                let found = other.type_name();
                return Err(format!("this %{verb} is not supported for {found}"));
            }
        };
        Ok(formatted)
    }

    fn integer(&self, number: i64) -> String {
        let sign = if number < 0 { "-" } else { self.plus() };
        self.padded(sign, &self.digits(number.unsigned_abs()))
    }

    /// The sign of a number that is not negative.
    fn plus(&self) -> &'static str {
        if self.flags.contains('+') { "+" } else { "" }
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

/// Takes the characters that `belongs` accepts off the start of `text`.
fn take_while<'a>(text: &mut &'a str, belongs: fn(char) -> bool) -> &'a str {
    let end = text.find(|c| !belongs(c)).unwrap_or(text.len());
    let (taken, rest) = text.split_at(end);
    *text = rest;
    taken
}

/// Takes a width or a precision off the start of `text`. Without digits, it is 0.
fn take_number(text: &mut &str) -> Outcome<usize> {
    let digits = take_while(text, |c| c.is_ascii_digit());
    if digits.is_empty() {
        return Ok(0);
    }
    match digits.parse::<u16>() {
        Ok(number) => Ok(number.into()),
        Err(_) => Err(format!("a width or precision is above {}", u16::MAX)),
    }
}
