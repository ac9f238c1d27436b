//! Reads a text as a pattern, each string format, a quantity, a time, an address, a URL and a name.
#![no_main]

use kindsmith_go::formats::Format;
use kindsmith_go::quantity::Quantity;
use kindsmith_go::regex::{self, Regex};
use kindsmith_go::url::Url;
use kindsmith_go::{fmt, names, net, time};
use libfuzzer_sys::fuzz_target;

const FORMATS: &str = "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 \
    isbn isbn10 isbn13 creditcard ssn hexcolor rgbcolor byte date duration datetime";

fuzz_target!(|text: &str| {
    for name in FORMATS.split(' ') {
        Format::named(name).expect("a known format").accepts(text);
    }
    pattern(text);
    quantities(text);
    times(text);
    _ = (net::parse_addr(text), net::parse_prefix(text));
    for url in [Url::parse(text), Url::parse_request_uri(text)]
        .iter()
        .flatten()
    {
        _ = (url.hostname(), url.port(), url.escaped_path(), url.query());
    }
    _ = (names::qualified_name(text), names::mask_trailing_dash(text));
    _ = (fmt::quote(text), text.parse().map(fmt::float));
});

/// The first line is the pattern, and the rest a text.
fn pattern(input: &str) {
    let (pattern, text) = input.split_once('\n').unwrap_or((input, input));
    regex::to_ecmascript(pattern);
    match Regex::new(pattern) {
        Ok(regex) => {
            assert_eq!(regex::check(pattern), Ok(()));
            assert_eq!(regex.is_match(text), regex.find_iter(text).count() > 0);
        }
        // Only building the matcher tells that it is too large.
        Err(error) if error.to_string().contains("too large") => {}
        Err(error) => assert_eq!(regex::check(pattern), Err(error)),
    }
}

fn quantities(text: &str) {
    let (a, b) = text.split_once(' ').unwrap_or((text, text));
    if let (Ok(a), Ok(b)) = (a.parse::<Quantity>(), b.parse::<Quantity>()) {
        assert_eq!(a.cmp(&b), b.cmp(&a).reverse());
        for quantity in [a, a + b, a - b] {
            _ = (quantity.as_i64(), quantity.approximate(), quantity.sign());
        }
    }
}

fn times(text: &str) {
    _ = (
        time::parse_rfc3339(text),
        time::parse_lenient_duration(text),
    );
    if let Ok(nanos) = time::parse_duration(text) {
        assert_eq!(
            time::parse_duration(&time::format_duration(nanos)),
            Ok(nanos)
        );
    }
}
