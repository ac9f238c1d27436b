//! Durations and times, as Go's `time` and the server's string formats read them.

mod calendar;
mod duration;

pub use calendar::{Time, parse_date, parse_date_time, parse_rfc3339};
pub use duration::{format_duration, parse_duration, parse_lenient_duration};

/// The `time` package has its own quoting, which spells out every byte beyond ASCII.
fn quote(text: &str) -> String {
    let spelled = text.bytes().map(|byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..0x80 => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("\"{}\"", spelled.collect::<String>())
}
