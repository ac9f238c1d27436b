//! URLs.

use kindsmith_go::url::Url;

use super::Price::{Rewrite, Unit};
use super::{Row, function};
use crate::value::Val::{Bool, Text};
use crate::value::{Eval, Heap, MapBuilder, Val};

macro_rules! part {
    ($name:literal, $method:ident) => {
        function!($name, "url.() string", Unit, |heap| [Val::Url(text)] => Ok(Text(heap.print(parse(heap, text)?.$method()))))
    };
}

pub(super) const ROWS: &[Row] = &[
    function!("isURL", "(string) bool", Unit, |_| [Text(text)] => Ok(Bool(Url::parse_request_uri(text).is_ok()))),
    function!("url", "(string) url", Rewrite, |heap| [Text(text)] => {
        Url::parse_request_uri(text).map_err(|error| refusal(heap, &error))?;
        parse(heap, text).map(|_| Val::Url(text))
    }),
    part!("getScheme", scheme),
    part!("getHost", host),
    part!("getHostname", hostname),
    part!("getPort", port),
    part!("getEscapedPath", escaped_path),
    function!("getQuery", "url.() map(string, list(string))", Unit, |heap| [Val::Url(text)] => query(heap, text)),
];

pub(crate) fn are_equal(left: &str, right: &str) -> bool {
    let printed = |text| Url::parse(text).ok().map(|url| url.to_string());
    printed(left) == printed(right)
}

fn parse<'a>(heap: &'a Heap, text: &str) -> Eval<'a, Url> {
    Url::parse(text).map_err(|error| refusal(heap, &error))
}

fn refusal<'a>(heap: &'a Heap, error: &kindsmith_go::Error) -> crate::value::Fault<'a> {
    heap.fault(format_args!(
        "URL parse error during conversion from string: {error}"
    ))
}

fn query<'a>(heap: &'a Heap, text: &str) -> Eval<'a> {
    let mut map = MapBuilder::default();
    for (name, values) in parse(heap, text)?.query() {
        map.set(
            heap,
            heap.text(&name),
            Some(heap.list(values.iter().map(|value| heap.text(value)))),
        );
    }
    Ok(map.finish(heap))
}
