//! Prints values as Go's `fmt` and `encoding/json` do.

use serde_json::{Map, Value};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// `%q`: the text in double quotes, with whatever is not printable escaped.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match (c, u32::from(c)) {
            ('"' | '\\', _) => quoted.extend(['\\', c]),
            (_, code @ 7..=13) => {
                quoted.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]);
            }
            _ if is_printable(c) => quoted.push(c),
            (_, code @ ..0x80) => quoted += &format!("\\x{code:02x}"),
            (_, code @ ..0x1_0000) => quoted += &format!("\\u{code:04x}"),
            (_, code) => quoted += &format!("\\U{code:08x}"),
        }
    }
    quoted + "\""
}

/// `strings.ToLower`, which maps each character to exactly one: `İ` becomes `i`.
pub fn lower_case(text: &str) -> String {
    text.chars()
        .filter_map(|c| c.to_lowercase().next())
        .collect()
}

/// `unicode.IsPrint`: anything visible, and the space.
pub fn is_printable(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Separator};
    matches!(c, ' '..='~') || !matches!(c.general_category_group(), Other | Separator)
}

/// `%v` and `%g` of a float: the fewest digits, with an exponent from a million up.
pub fn float(number: f64) -> String {
    if !number.is_finite() {
        let name = if number > 0.0 { "+Inf" } else { "-Inf" };
        return if number.is_nan() { "NaN" } else { name }.to_owned();
    }
    match scientific(number) {
        (digits, exponent @ -4..6) => positional(number, &digits, exponent),
        (digits, exponent) => format!("{digits}e{exponent:+03}"),
    }
}

/// The fewest digits that identify `number`, and their exponent.
fn scientific(number: f64) -> (String, i32) {
    let shortest = format!("{number:e}");
    // Between two texts that are equally close, Go takes the even one and Rust the larger.
    let even = format!("{number:.*e}", decimals(&shortest));
    let text = if even.parse() == Ok(number) {
        even
    } else {
        shortest
    };
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

fn positional(number: f64, digits: &str, exponent: i32) -> String {
    match decimals(digits).checked_add_signed(-exponent as isize) {
        Some(places @ 1..) => format!("{number:.places$}"),
        _ => number.to_string(),
    }
}

fn decimals(text: &str) -> usize {
    text.split_once('.')
        .map_or(0, |(_, rest)| crate::split_digits(rest).0.len())
}

/// `%v` of decoded JSON, such as `map[a:[1 b]]`.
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

/// `%T` of decoded JSON.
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
    match scientific(number) {
        (digits, exponent @ -6..21) => positional(number, &digits, exponent),
        (digits, exponent) => format!("{digits}e{exponent:+}"),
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
