//! What each release makes of a schema's `format`.

use kindsmith::model::{Node, Type};
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::formats::Format;

/// A format that the server checks.
pub(crate) struct CheckedFormat {
    pub(crate) format: Format,
    /// As the schema spells it.
    pub(crate) name: String,
}

impl CheckedFormat {
    pub(super) fn of(node: &Node, release: Release) -> Option<Self> {
        let name = node.format.as_ref()?;
        let is_for_strings = node.ty.is_none() || node.is(Type::String);
        let format = if is_for_strings || !release.has(Feature::NumberRanges) {
            string_format(name, release)?
        } else {
            // A number's format accepts any text, and still changes the words for a wrong type.
            NumberRange::of(node, release)?.format?;
            Format::Password
        };
        Some(Self {
            format,
            name: name.clone(),
        })
    }

    /// A default is checked against every format. An unknown one accepts any text, as `password`
    /// does, and still changes the check of the type.
    pub(super) fn for_defaults(name: String, release: Release) -> Self {
        let name_format =
            name_format(&name).filter(|_| release.has(Feature::NameFormatsInDefaults));
        let format = name_format.or_else(|| string_format(&name, release));
        Self {
            format: format.unwrap_or(Format::Password),
            name,
        }
    }
}

/// How `release` checks the strings of an object against the format `name`, if it does.
pub(crate) fn string_format(name: &str, release: Release) -> Option<Format> {
    let Some(format) = Format::named(name) else {
        return name_format(name).filter(|_| release.has(Feature::NameFormats));
    };
    Some(match format {
        Format::Email if !release.has(Feature::EmailAddressLiterals) => Format::EmailWithDomainName,
        Format::Ipv6 if !release.has(Feature::ShortIpv6Groups) => Format::PaddedIpv6,
        Format::Mac if release.has(Feature::BareMacAddresses) => Format::MacOrBareMac,
        same => same,
    })
}

fn name_format(name: &str) -> Option<Format> {
    match name.replace('-', "").as_str() {
        "k8sshortname" => Some(Format::ShortName),
        "k8slongname" => Some(Format::LongName),
        _ => None,
    }
}

/// The Go type that a number, and each of its bounds, must fit.
#[derive(Clone, Copy)]
pub(crate) struct NumberRange {
    /// `integer` or `number`.
    pub(crate) ty: &'static str,
    pub(crate) format: Option<&'static str>,
}

impl NumberRange {
    pub(crate) fn of(node: &Node, release: Release) -> Option<Self> {
        if !release.has(Feature::NumberRanges) || node.int_or_string {
            return None;
        }
        let (ty, formats) = match node.ty.as_ref()? {
            Type::Integer => ("integer", ["int32", "int64"]),
            Type::Number => ("number", ["float", "double"]),
            _ => return None,
        };
        let is_declared = |format: &&str| node.format.as_deref() == Some(format);
        let format = formats.into_iter().find(is_declared);
        Some(Self { ty, format })
    }

    pub(crate) fn holds_integer(self, number: i64) -> bool {
        self.format != Some("int32") || i32::try_from(number).is_ok()
    }

    pub(crate) fn holds_float(self, number: f64) -> bool {
        match (self.ty, self.format) {
            ("integer", _) => {
                // The server prints the shortest digits that give the float, and reads them back.
                let whole = number.to_string().parse();
                whole.is_ok_and(|whole| self.holds_integer(whole))
            }
            (_, Some("float")) => (number as f32).is_finite(),
            _ => true,
        }
    }
}
