//! Named formats, such as `format.dns1123Label().validate(self)`.

use kindsmith_go::formats::Format;
use kindsmith_go::names::{
    dns1035_label, dns1123_label, dns1123_subdomain, label_value, mask_trailing_dash,
    qualified_name,
};
use kindsmith_go::url::Url;

use super::Price::{Unit, Validate};
use super::{Row, function};
use crate::value::Val::{self, Text};

#[derive(Debug)]
pub(crate) struct NamedFormat {
    name: &'static str,
    /// The length of a pattern that the server deems as dear as this check.
    pub(super) pattern_size: u64,
    faults: fn(&str) -> Vec<String>,
}

pub(super) const ROWS: &[Row] = &[
    function!("format.named", "(string) optional(format)", Unit, |heap| [Text(name)] => Ok(heap.optional(named(name)))),
    function!("validate", "format.(string) optional(list(string))", Validate, |heap| [Val::Format(format), Text(text)] => {
        let faults = (format.faults)(text);
        Ok(heap.optional((!faults.is_empty()).then(|| heap.list(faults.iter().map(|fault| heap.text(fault))))))
    }),
];

macro_rules! formats {
    ($($name:literal, $pattern_size:literal, $faults:expr;)*) => {
        static FORMATS: &[NamedFormat] = &[$(NamedFormat { name: $name, pattern_size: $pattern_size, faults: $faults },)*];

        pub(super) const CONSTRUCTORS: &[Row] = &[
            $(function!(concat!("format.", $name), "() format", Unit, |_| [] => Ok(named($name).unwrap_or(Val::Null))),)*
        ];
    };
}

formats! {
    "dns1123Label", 30, dns1123_label;
    "dns1123Subdomain", 60, dns1123_subdomain;
    "dns1035Label", 30, dns1035_label;
    "qualifiedName", 60, qualified_name;
    "dns1123LabelPrefix", 30, |text| dns1123_label(&mask_trailing_dash(text));
    "dns1123SubdomainPrefix", 60, |text| dns1123_subdomain(&mask_trailing_dash(text));
    "dns1035LabelPrefix", 30, |text| dns1035_label(&mask_trailing_dash(text));
    "labelValue", 40, label_value;
    "uri", 1103, |text| Url::parse_request_uri(text).err().iter().map(ToString::to_string).collect();
    "uuid", 70, |text| unless(Format::Uuid, text, "does not match the UUID format");
    "byte", 84, |text| unless(Format::Byte, text, "invalid base64");
    "date", 71, |text| unless(Format::Date, text, "invalid date");
    "datetime", 71, |text| unless(Format::DateTime, text, "invalid datetime");
}

fn named(name: &str) -> Option<Val<'static>> {
    FORMATS
        .iter()
        .find(|format| format.name == name)
        .map(Val::Format)
}

fn unless(format: Format, text: &str, fault: &str) -> Vec<String> {
    if format.accepts(text) {
        Vec::new()
    } else {
        vec![fault.to_owned()]
    }
}
