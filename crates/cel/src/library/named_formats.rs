//! Named formats, such as `format.dns1123Label().validate(self)`.

use kindsmith_go::formats::Format;
use kindsmith_go::names::{self, mask_trailing_dash};
use kindsmith_go::url::Url;

use super::declaration::{Declaration, Function, function};
use super::price::Price::{Unit, Validate};
use crate::value::{Arena, Eval, Fault, NamedFormat, Val};

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("format.named", &["(string) optional(format)"], Unit, named),
    function(
        "validate",
        &["format.(string) optional(list(string))"],
        Validate,
        validate,
    ),
    constructor("format.dns1123Label", |_, _| by_name("dns1123Label")),
    constructor("format.dns1123Subdomain", |_, _| {
        by_name("dns1123Subdomain")
    }),
    constructor("format.dns1035Label", |_, _| by_name("dns1035Label")),
    constructor("format.qualifiedName", |_, _| by_name("qualifiedName")),
    constructor("format.dns1123LabelPrefix", |_, _| {
        by_name("dns1123LabelPrefix")
    }),
    constructor("format.dns1123SubdomainPrefix", |_, _| {
        by_name("dns1123SubdomainPrefix")
    }),
    constructor("format.dns1035LabelPrefix", |_, _| {
        by_name("dns1035LabelPrefix")
    }),
    constructor("format.labelValue", |_, _| by_name("labelValue")),
    constructor("format.uri", |_, _| by_name("uri")),
    constructor("format.uuid", |_, _| by_name("uuid")),
    constructor("format.byte", |_, _| by_name("byte")),
    constructor("format.date", |_, _| by_name("date")),
    constructor("format.datetime", |_, _| by_name("datetime")),
];

static FORMATS: &[NamedFormat] = &[
    format("dns1123Label", 30, names::dns1123_label),
    format("dns1123Subdomain", 60, names::dns1123_subdomain),
    format("dns1035Label", 30, names::dns1035_label),
    format("qualifiedName", 60, names::qualified_name),
    format("dns1123LabelPrefix", 30, dns1123_label_prefix),
    format("dns1123SubdomainPrefix", 60, dns1123_subdomain_prefix),
    format("dns1035LabelPrefix", 30, dns1035_label_prefix),
    format("labelValue", 40, names::label_value),
    format("uri", 1103, uri),
    format("uuid", 70, uuid),
    format("byte", 84, byte),
    format("date", 71, date),
    format("datetime", 71, datetime),
];

const fn constructor(name: &'static str, implementation: Function) -> Declaration {
    function(name, &["() format"], Unit, implementation)
}

const fn format(
    name: &'static str,
    pattern_size: u64,
    check: fn(&str) -> Vec<String>,
) -> NamedFormat {
    NamedFormat {
        name,
        pattern_size,
        check,
    }
}

fn by_name(name: &str) -> Eval<'static> {
    let format = FORMATS.iter().find(|format| format.name == name);
    format.map(Val::Format).ok_or(Fault::Arguments)
}

fn named<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.optional(by_name(args[0].as_text()?).ok()))
}

/// Gives `optional.none()` for a valid string, and the list of messages for any other.
fn validate<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let [Val::Format(format), Val::Text(text)] = *args else {
        return Err(Fault::Arguments);
    };
    let messages = (format.check)(text);
    if messages.is_empty() {
        return Ok(Val::Optional(None));
    }
    let messages = arena.list(messages.iter().map(|message| arena.text(message)));
    Ok(arena.optional(Some(messages)))
}

fn dns1123_label_prefix(text: &str) -> Vec<String> {
    names::dns1123_label(&mask_trailing_dash(text))
}

fn dns1123_subdomain_prefix(text: &str) -> Vec<String> {
    names::dns1123_subdomain(&mask_trailing_dash(text))
}

fn dns1035_label_prefix(text: &str) -> Vec<String> {
    names::dns1035_label(&mask_trailing_dash(text))
}

fn uri(text: &str) -> Vec<String> {
    match Url::parse_request_uri(text) {
        Ok(_) => Vec::new(),
        Err(error) => vec![error.to_string()],
    }
}

fn uuid(text: &str) -> Vec<String> {
    require(Format::Uuid, text, "does not match the UUID format")
}

fn byte(text: &str) -> Vec<String> {
    require(Format::Byte, text, "invalid base64")
}

fn date(text: &str) -> Vec<String> {
    require(Format::Date, text, "invalid date")
}

fn datetime(text: &str) -> Vec<String> {
    require(Format::DateTime, text, "invalid datetime")
}

fn require(format: Format, text: &str, message: &str) -> Vec<String> {
    if format.accepts(text) {
        Vec::new()
    } else {
        vec![message.to_owned()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dialect;
    use crate::library::{Action, overloads};

    #[test]
    fn each_format_has_its_constructor() {
        let arena = Arena::default();
        for format in FORMATS {
            let name = format!("format.{}", format.name);
            let overload = overloads(&name, Dialect::default()).next().unwrap();
            let Action::Call(construct) = overload.action else {
                panic!("{} is no function", format.name);
            };
            let built = construct(&arena, &[]);
            assert!(matches!(built, Ok(Val::Format(built)) if built.name == format.name));
        }
    }
}
