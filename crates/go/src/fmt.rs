//! Prints values as Go's `fmt` and `encoding/json` do.

use serde_json::{Map, Value};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// `%q`: the text in double quotes, with whatever is not printable escaped.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\x07' => quoted.push_str(r"\a"),
            '\x08' => quoted.push_str(r"\b"),
            '\t' => quoted.push_str(r"\t"),
            '\n' => quoted.push_str(r"\n"),
            '\x0b' => quoted.push_str(r"\v"),
            '\x0c' => quoted.push_str(r"\f"),
            '\r' => quoted.push_str(r"\r"),
            c if is_printable(c) => quoted.push(c),
            c => quoted.push_str(&numeric_escape(c)),
        }
    }
    quoted.push('"');
    quoted
}

fn numeric_escape(c: char) -> String {
    match u32::from(c) {
        code @ ..0x80 => format!("\\x{code:02x}"),
        code @ 0x80..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

/// `strings.ToLower`, which maps each character to exactly one: `İ` becomes `i`.
pub fn lower_case(text: &str) -> String {
    text.chars()
        .filter_map(|c| c.to_lowercase().next())
        .collect()
}

/// `unicode.IsPrint`: anything visible, and the space.
#[doc(hidden)]
pub fn is_printable(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Separator};
    matches!(c, ' '..='~') || !matches!(c.general_category_group(), Other | Separator)
}

/// `%v` and `%g` of a float: the fewest digits, with an exponent from a million up.
pub fn float(number: f64) -> String {
    if number.is_nan() {
        return "NaN".to_owned();
    }
    if number.is_infinite() {
        let sign = if number > 0.0 { '+' } else { '-' };
        return format!("{sign}Inf");
    }

    let Scientific { mantissa, exponent } = scientific(number);
    if (-4..6).contains(&exponent) {
        positional(number, &mantissa, exponent)
    } else {
        format!("{mantissa}e{exponent:+03}")
    }
}

/// A number as `mantissa` × 10^`exponent`.
struct Scientific {
    mantissa: String,
    exponent: i32,
}

/// Writes `number` with the fewest digits that identify it.
fn scientific(number: f64) -> Scientific {
    let shortest = format!("{number:e}");
    // Between two texts that are equally close, Go takes the even one and Rust the larger.
    let even = format!("{number:.*e}", decimals(&shortest));
    let text = if even.parse() == Ok(number) {
        even
    } else {
        shortest
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    Scientific {
        mantissa: mantissa.to_owned(),
        exponent: exponent.parse().unwrap_or(0),
    }
}

/// Prints `number` without an exponent, in as many digits as its `mantissa` has.
fn positional(number: f64, mantissa: &str, exponent: i32) -> String {
    match decimals(mantissa).checked_add_signed(-exponent as isize) {
        Some(places @ 1..) => format!("{number:.places$}"),
        _ => number.to_string(),
    }
}

/// How many digits follow the point.
fn decimals(text: &str) -> usize {
    text.split_once('.')
        .map_or(0, |(_, rest)| crate::split_digits(rest).0.len())
}

/// `%v` of decoded JSON, such as `map[a:[1 b]]`.
#[doc(hidden)]
pub fn value(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) if !number.is_i64() => float(number.as_f64().unwrap_or(f64::NAN)),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(self::value), " ")),
        Value::Object(entries) => {
            let entries = sorted(entries).map(|(key, item)| format!("{key}:{}", self::value(item)));
            format!("map[{}]", joined(entries, " "))
        }
    }
}

/// `%#v` of decoded JSON, such as `[]interface {}{1, "b"}`.
#[doc(hidden)]
pub fn literal(value: &Value) -> String {
    let parts = match value {
        Value::Null => return "interface {}(nil)".to_owned(),
        Value::String(text) => return quote(text),
        Value::Bool(_) | Value::Number(_) => return self::value(value),
        Value::Array(items) => joined(items.iter().map(literal), ", "),
        Value::Object(entries) => {
            let entry = |(key, item): (&String, _)| format!("{}:{}", quote(key), literal(item));
            joined(sorted(entries).map(entry), ", ")
        }
    };
    format!("{}{{{parts}}}", go_type(value))
}

/// `%T` of decoded JSON.
#[doc(hidden)]
pub fn go_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::Array(_) => "[]interface {}",
        Value::Object(_) => "map[string]interface {}",
    }
}

/// `json.Marshal`: compact, with sorted keys, and with `<`, `>` and `&` escaped.
pub fn json(value: &Value) -> String {
    match value {
        Value::String(text) => json_string(text),
        Value::Number(number) if !number.is_i64() => json_float(number.as_f64().unwrap_or(0.0)),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(json), ",")),
        Value::Object(entries) => {
            let entries =
                sorted(entries).map(|(key, item)| format!("{}:{}", json_string(key), json(item)));
            format!("{{{}}}", joined(entries, ","))
        }
    }
}

fn json_string(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 2);
    for c in Value::from(text).to_string().chars() {
        match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

fn json_float(number: f64) -> String {
    let Scientific { mantissa, exponent } = scientific(number);
    if (-6..21).contains(&exponent) {
        positional(number, &mantissa, exponent)
    } else {
        format!("{mantissa}e{exponent:+}")
    }
}

fn sorted(entries: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.into_iter()
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn quotes_what_is_not_printable() {
        assert_eq!(
            super::quote("a\"\\\n\t\x07\x1b\x7f é\u{a0}\u{200b}😀\u{e0001}"),
            r#""a\"\\\n\t\a\x1b\x7f é\u00a0\u200b😀\U000e0001""#
        );
    }

    #[test]
    fn floats_take_an_exponent_from_a_million() {
        let printed = [0.0, 999_999.5, 1_000_000.5, 0.0001, 0.00001, -1e100].map(super::float);
        let wanted = [
            "0",
            "999999.5",
            "1.0000005e+06",
            "0.0001",
            "1e-05",
            "-1e+100",
        ];
        assert_eq!(printed, wanted);
        assert_eq!(super::float(2.04e15 + 0.25), "2.0400000000000002e+15");
    }

    #[test]
    fn trees_print_with_sorted_keys() {
        let tree = json!({"b": [1e21, 1e20, 1e-7, null], "a": "<&>"});
        assert_eq!(
            super::json(&tree),
            r#"{"a":"\u003c\u0026\u003e","b":[1e+21,100000000000000000000,1e-7,null]}"#
        );
        assert_eq!(
            super::value(&tree),
            "map[a:<&> b:[1e+21 1e+20 1e-07 <nil>]]"
        );
    }
}
