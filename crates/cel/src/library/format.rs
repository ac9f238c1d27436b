//! `format`, in the locale-aware edition that the server has: `%f` groups thousands.

use kindsmith_go::fmt::quote;

use super::convert::text_of;
use super::{Price, Row, function};
use crate::value::Val::{Bool, Bytes, Double, Duration, Int, Null, Text, Timestamp, Uint};
use crate::value::{Eval, Fault, Heap, List, Map, Val};

/// No double has more digits after its point.
const MOST_DECIMALS: usize = 1074;

pub(super) const ROWS: &[Row] = &[
    function!("format", "string.(list(dyn)) string", Price::Format, |heap|
        [Text(template), Val::List(args)] => format(heap, template, args),
    ),
];

fn format<'a>(heap: &'a Heap, template: &str, args: List<'a>) -> Eval<'a> {
    let mut text = String::new();
    let mut args = args.iter(heap);
    let mut used = 0;
    for piece in Template::new(template) {
        heap.reserve(text.len())?;
        match piece {
            Piece::Text(plain) => text.push_str(plain),
            Piece::Clause(clause) => {
                let value = args
                    .next()
                    .ok_or_else(|| heap.fault(missing_argument(used)))?;
                text.push_str(
                    &clause
                        .map_err(|message| heap.fault(message))?
                        .apply(heap, value?)?,
                );
                used += 1;
            }
        }
    }
    Ok(heap.text(&text))
}

pub(crate) fn missing_argument(index: usize) -> String {
    format!("index {index} out of range")
}

/// The pieces of a format string.
pub(crate) struct Template<'t>(&'t str);

pub(crate) enum Piece<'t> {
    Text(&'t str),
    Clause(Result<Clause, String>),
}

#[derive(Clone, Copy)]
pub(crate) struct Clause {
    pub(crate) verb: char,
    precision: usize,
}

impl<'t> Template<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self(text)
    }

    /// Reads what follows a `%`.
    fn clause(&mut self) -> Result<Clause, String> {
        let unparsed = |why: &str| format!("could not parse formatting clause: {why}");
        let mut precision = 6;
        if let Some(rest) = self.0.strip_prefix('.') {
            let end = rest.find(|c: char| !c.is_ascii_digit());
            let (digits, rest) = rest.split_at(end.ok_or_else(|| {
                unparsed("error while parsing precision: could not find end of precision specifier")
            })?);
            precision = digits.parse().map_err(|_| {
                let why = if digits.is_empty() { "invalid syntax" } else { "value out of range" };
                unparsed(&format!("error while parsing precision: error while converting precision to integer: strconv.Atoi: parsing \"{digits}\": {why}"))
            })?;
            self.0 = rest;
        }
        let verb = char::from(
            *self
                .0
                .as_bytes()
                .first()
                .ok_or("unexpected end of string")?,
        );
        if !"sdfebxXo".contains(verb) {
            return Err(unparsed(&format!(
                "unrecognized formatting clause \"{verb}\""
            )));
        }
        self.0 = &self.0[1..];
        Ok(Clause { verb, precision })
    }
}

impl<'t> Iterator for Template<'t> {
    type Item = Piece<'t>;

    fn next(&mut self) -> Option<Piece<'t>> {
        let (plain, rest) = match self.0.find('%') {
            _ if self.0.is_empty() => return None,
            Some(0) if self.0.starts_with("%%") => ("%", &self.0[2..]),
            Some(0) => {
                self.0 = &self.0[1..];
                return Some(Piece::Clause(self.clause()));
            }
            end => self.0.split_at(end.unwrap_or(self.0.len())),
        };
        self.0 = rest;
        Some(Piece::Text(plain))
    }
}

impl Clause {
    /// The server's words for a value of a type that this clause does not print.
    pub(crate) fn refusal(self, type_name: &str) -> String {
        let rule = match self.verb {
            'd' => "decimal clause can only be used on integers",
            'f' => "fixed-point clause can only be used on doubles",
            'e' => "scientific clause can only be used on doubles",
            'b' => "only integers and bools can be formatted as binary",
            'x' | 'X' => "only integers, byte buffers, and strings can be formatted as hex",
            'o' => "octal clause can only be used on integers",
            _ => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps"
            }
        };
        format!("error during formatting: {rule}, was given {type_name}")
    }

    fn apply<'a>(self, heap: &'a Heap, value: Val<'a>) -> Eval<'a, String> {
        let integer = |sign: &str, magnitude: u64| match self.verb {
            'b' => format!("{sign}{magnitude:b}"),
            'o' => format!("{sign}{magnitude:o}"),
            'x' => format!("{sign}{magnitude:x}"),
            'X' => format!("{sign}{magnitude:X}"),
            _ => format!("{sign}{magnitude}"),
        };
        let hex = |bytes: &[u8]| {
            bytes
                .iter()
                .map(|&byte| format!("{:0>2}", integer("", byte.into())))
                .collect()
        };
        Ok(match (self.verb, value) {
            ('s', _) if is_printable(value) => plain(heap, value)
                .map_err(|fault| heap.fault(format_args!("error during formatting: {fault}")))?,
            ('d' | 'b' | 'o' | 'x' | 'X', Int(number)) => {
                integer(if number < 0 { "-" } else { "" }, number.unsigned_abs())
            }
            ('d' | 'b' | 'o' | 'x' | 'X', Uint(number)) => integer("", number),
            ('b', Bool(truth)) => integer("", truth.into()),
            ('x' | 'X', Text(text)) => hex(text.as_bytes()),
            ('x' | 'X', Bytes(bytes)) => hex(bytes),
            ('f' | 'e', Double(number)) => self.float(number),
            ('f' | 'e', Text("NaN")) => self.float(f64::NAN),
            ('f' | 'e', Text("Infinity")) => self.float(f64::INFINITY),
            ('f' | 'e', Text("-Infinity")) => self.float(f64::NEG_INFINITY),
            _ => return Err(heap.fault(self.refusal(value.type_name()))),
        })
    }

    /// The server hands the precision of `%e` to its printer as a width.
    fn float(self, number: f64) -> String {
        let sign = if number < 0.0 { "-" } else { "" };
        let magnitude = match number.abs() {
            _ if number.is_nan() => "NaN".to_owned(),
            f64::INFINITY => "∞".to_owned(),
            magnitude if self.verb == 'f' => grouped(&fixed(magnitude, self.precision)),
            magnitude => scientific(magnitude),
        };
        let width = if self.verb == 'e' {
            usize::from(self.precision as u16)
        } else {
            0
        };
        format!("{:>width$}", format!("{sign}{magnitude}"))
    }
}

/// The server counts the digits that it pads to in a byte.
fn fixed(magnitude: f64, precision: usize) -> String {
    let exact = format!("{magnitude:.*}", precision.min(MOST_DECIMALS));
    let optional_digits = precision.min(MOST_DECIMALS) - precision % 256;
    let kept = exact
        .trim_end_matches('0')
        .len()
        .max(exact.len() - optional_digits);
    exact[..kept].trim_end_matches('.').to_owned()
}

fn grouped(decimal: &str) -> String {
    let whole = decimal.find('.').unwrap_or(decimal.len());
    let needs_comma =
        |index: usize| index > 0 && index < whole && (whole - index).is_multiple_of(3);
    decimal
        .char_indices()
        .flat_map(|(index, digit)| needs_comma(index).then_some(',').into_iter().chain([digit]))
        .collect()
}

fn scientific(magnitude: f64) -> String {
    let text = format!("{magnitude:.6e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if exponent.starts_with('-') { "⁻" } else { "" };
    let digits = format!("{:0>2}", exponent.trim_start_matches('-'));
    let raised: String = digits
        .bytes()
        .filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0')))
        .collect();
    format!("{mantissa}×10{sign}{raised}")
}

fn is_printable(value: Val<'_>) -> bool {
    !value.is_from_library() && !matches!(value, Val::Optional(_) | Val::Untyped(_))
}

/// What `%s` makes of a printable value.
fn plain<'a>(heap: &'a Heap, value: Val<'a>) -> Eval<'a, String> {
    match value {
        Null => Ok("null".to_owned()),
        Val::Type(name) => Ok(name.to_owned()),
        Val::List(list) => heap.descend(list.len(), || {
            let items = list.iter(heap).map(|item| nested(heap, item?));
            Ok(format!(
                "[{}]",
                items.collect::<Eval<'a, Vec<_>>>()?.join(", ")
            ))
        }),
        Val::Map(map) => heap.descend(map.len(), || entries(heap, map)),
        _ => text_of(heap, value).map(str::to_owned).map_err(|fault| {
            heap.fault(format_args!(
                "could not convert argument \"{fault}\" to string"
            ))
        }),
    }
}

fn entries<'a>(heap: &'a Heap, map: Map<'a>) -> Eval<'a, String> {
    let entry = |(key, value): (Val<'a>, Eval<'a>)| match key {
        Text(_) | Bool(_) | Int(_) | Uint(_) => Ok((nested(heap, key)?, nested(heap, value?)?)),
        _ => Err(heap.fault(format_args!(
            "no formatting function for map key of type {}",
            key.type_name()
        ))),
    };
    let mut entries = map.iter(heap).map(entry).collect::<Eval<'a, Vec<_>>>()?;
    entries.sort_unstable();
    let entries: Vec<_> = entries
        .iter()
        .map(|(key, value)| format!("{key}:{value}"))
        .collect();
    Ok(format!("{{{}}}", entries.join(", ")))
}

/// A value inside a list or a map, spelt much as its literal is. It lies on the heap, which bounds it.
fn nested<'a>(heap: &'a Heap, value: Val<'a>) -> Result<&'a str, Fault<'a>> {
    if !is_printable(value) {
        return Err(heap.fault(format_args!(
            "no formatting function for {}",
            value.type_name()
        )));
    }
    let text = plain(heap, value)?;
    heap.reserve(text.len())?;
    Ok(match value {
        Double(number) if number.is_finite() => heap.print(format_args!("{number:.6}")),
        Text(_) | Double(_) => heap.print(quote(&text)),
        Bytes(_) => heap.print(format_args!("b{}", quote(&text))),
        Timestamp(_) => heap.print(format_args!("timestamp({})", quote(&text))),
        Duration(_) => heap.print(format_args!("duration({})", quote(&text))),
        _ => heap.print(text),
    })
}
