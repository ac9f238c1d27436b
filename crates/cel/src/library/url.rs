//! URLs.

use kindsmith_core_schemas::Feature::LibraryEqualityCost;
use kindsmith_go::url::Url;

use super::declaration::{Declaration, function};
use super::price::Price::{Parse, Rewrite, Unit};
use crate::value::{Arena, Eval, Fault, MapBuilder, Val};

const PART: &[&str] = &["url.() string"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("isURL", &["(string) bool"], Unit, is_url),
    function("url", &["(string) url"], Parse, url).until(LibraryEqualityCost),
    function("url", &["(string) url"], Rewrite, url).since(LibraryEqualityCost),
    function("getScheme", PART, Unit, scheme),
    function("getHost", PART, Unit, host),
    function("getHostname", PART, Unit, hostname),
    function("getPort", PART, Unit, port),
    function("getEscapedPath", PART, Unit, escaped_path),
    function(
        "getQuery",
        &["url.() map(string, list(string))"],
        Unit,
        query,
    ),
];

fn is_url<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    Ok(Val::Bool(Url::parse_request_uri(text).is_ok()))
}

/// The text must pass both of Go's parsers.
fn url<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    Url::parse_request_uri(text).map_err(|error| parse_error(arena, &error))?;
    Url::parse(text).map_err(|error| parse_error(arena, &error))?;
    Ok(Val::Url(text))
}

fn scheme<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(receiver(arena, args)?.scheme()))
}

fn host<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(receiver(arena, args)?.host()))
}

fn hostname<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(receiver(arena, args)?.hostname()))
}

fn port<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(receiver(arena, args)?.port()))
}

fn escaped_path<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(&receiver(arena, args)?.escaped_path()))
}

fn query<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut map = MapBuilder::default();
    for (name, values) in receiver(arena, args)?.query() {
        let values = arena.list(values.iter().map(|value| arena.text(value)));
        map.insert(arena, arena.text(&name), values);
    }
    Ok(map.finish(arena))
}

/// Parses the URL that a method is called on: the value holds only its text.
fn receiver<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a, Url> {
    let Val::Url(text) = args[0] else {
        return Err(Fault::Arguments);
    };
    Url::parse(text).map_err(|error| parse_error(arena, &error))
}

fn parse_error<'a>(arena: &'a Arena, error: &kindsmith_go::Error) -> Fault<'a> {
    arena.fault(format_args!(
        "URL parse error during conversion from string: {error}"
    ))
}
