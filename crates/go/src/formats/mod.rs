//! The string formats that the server checks in a custom resource, each with its own leniencies.

mod checksums;
mod email;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use self::email::Domains;
use crate::{is_digits, is_hex, net, time, url::Url};

/// A value of a schema's `format` that the server checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `k8s-short-name`: a DNS label.
    ///
    /// Only some servers check it, so [`named`](Self::named) never gives it.
    ShortName,
    /// `k8s-long-name`: a DNS subdomain, likewise.
    LongName,
    /// 24 hexadecimal digits.
    BsonObjectId,
    /// An absolute URL or path.
    Uri,
    /// One RFC 5322 address, with or without a name.
    Email,
    /// The same without an IP address as its domain, as before Go 1.23.
    EmailWithDomainName,
    /// A host name, which may hold any letter or symbol.
    Hostname,
    /// An address with dots in it, leading zeros allowed.
    Ipv4,
    /// An address with colons in it.
    Ipv6,
    /// The same with any number of zeros before each group, as before Go 1.22.
    PaddedIpv6,
    /// An address and a prefix length.
    Cidr,
    /// A hardware address of 6, 8 or 20 bytes.
    Mac,
    /// The same with or without separators, as since Go 1.26.
    MacOrBareMac,
    /// A UUID of any version, dashes optional.
    Uuid,
    /// A UUID of version 3.
    Uuid3,
    /// A UUID of version 4.
    Uuid4,
    /// A UUID of version 5.
    Uuid5,
    /// A book number of either length.
    Isbn,
    /// A book number of 10 digits.
    Isbn10,
    /// A book number of 13 digits.
    Isbn13,
    /// A card number of a known issuer.
    CreditCard,
    /// A US social security number.
    Ssn,
    /// Such as `#1af` or `11aaff`.
    HexColor,
    /// Such as `rgb(1, 2, 3)`.
    RgbColor,
    /// Padded base64, not empty.
    Byte,
    /// Any text.
    Password,
    /// Such as `2024-02-29`.
    Date,
    /// See [`time::parse_lenient_duration`].
    Duration,
    /// RFC 3339, roughly.
    DateTime,
}

impl Format {
    /// The format called `name`, in which dashes do not count. The server ignores all others.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.replace('-', "").as_str() {
            "bsonobjectid" => Self::BsonObjectId,
            "uri" => Self::Uri,
            "email" => Self::Email,
            "hostname" => Self::Hostname,
            "ipv4" => Self::Ipv4,
            "ipv6" => Self::Ipv6,
            "cidr" => Self::Cidr,
            "mac" => Self::Mac,
            "uuid" => Self::Uuid,
            "uuid3" => Self::Uuid3,
            "uuid4" => Self::Uuid4,
            "uuid5" => Self::Uuid5,
            "isbn" => Self::Isbn,
            "isbn10" => Self::Isbn10,
            "isbn13" => Self::Isbn13,
            "creditcard" => Self::CreditCard,
            "ssn" => Self::Ssn,
            "hexcolor" => Self::HexColor,
            "rgbcolor" => Self::RgbColor,
            "byte" => Self::Byte,
            "password" => Self::Password,
            "date" => Self::Date,
            "duration" => Self::Duration,
            "datetime" => Self::DateTime,
            _ => return None,
        })
    }

    /// Whether the server takes `text` for this format.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::ShortName => crate::names::dns1123_label(text).is_empty(),
            Self::LongName => crate::names::dns1123_subdomain(text).is_empty(),
            Self::BsonObjectId => text.len() == 24 && is_hex(text),
            Self::Uri => Url::parse_request_uri(text).is_ok(),
            Self::Email => email::is_address(text, Domains::NamesAndAddresses),
            Self::EmailWithDomainName => email::is_address(text, Domains::Names),
            Self::Hostname => is_hostname(text),
            Self::Ipv4 => text.contains('.') && net::parse_sloppy(text).is_some(),
            Self::Ipv6 => text.parse::<std::net::Ipv6Addr>().is_ok(),
            Self::PaddedIpv6 => Self::Ipv6.accepts(&without_padding(text)),
            Self::Cidr => is_cidr(text),
            Self::Mac => is_mac(text),
            Self::MacOrBareMac => {
                is_mac(text) || matches!(text.len(), 12 | 16 | 40) && is_hex(text)
            }
            Self::Uuid => Uuid::parse(text).is_some(),
            Self::Uuid3 => Uuid::parse(text).is_some_and(|uuid| uuid.version == 3),
            Self::Uuid4 => Uuid::parse(text).is_some_and(|uuid| uuid.is_rfc4122(4)),
            Self::Uuid5 => Uuid::parse(text).is_some_and(|uuid| uuid.is_rfc4122(5)),
            Self::Isbn => checksums::is_isbn10(text) || checksums::is_isbn13(text),
            Self::Isbn10 => checksums::is_isbn10(text),
            Self::Isbn13 => checksums::is_isbn13(text),
            Self::CreditCard => checksums::is_credit_card(text),
            Self::Ssn => has_shape(&text.replace(' ', "-"), "000-00-0000"),
            Self::HexColor => {
                let digits = text.strip_prefix('#').unwrap_or(text);
                matches!(digits.len(), 3 | 6) && is_hex(digits)
            }
            Self::RgbColor => is_rgb_color(text),
            Self::Byte => is_base64(text),
            Self::Password => true,
            Self::Date => time::parse_date(text).is_ok(),
            Self::Duration => time::parse_lenient_duration(text).is_ok(),
            Self::DateTime => is_date_time(text),
        }
    }
}

/// Whether `text` is `shape` with any digit for each `0`.
fn has_shape(text: &str, shape: &str) -> bool {
    let masked = text
        .bytes()
        .map(|b| if b.is_ascii_digit() { b'0' } else { b });
    masked.eq(shape.bytes())
}

/// An IPv6 `address` without the zeros that make a group longer than four digits.
fn without_padding(address: &str) -> String {
    let groups = address.split(':').map(|mut group| {
        while group.len() > 4 && group.starts_with('0') && is_hex(group) {
            group = &group[1..];
        }
        group
    });
    Vec::from_iter(groups).join(":")
}

fn is_hostname(text: &str) -> bool {
    use GeneralCategoryGroup::{Letter, Symbol};
    let is_letter = |c: char| c.general_category_group() == Letter;
    let is_plain =
        |c: char| c.is_ascii_digit() || matches!(c.general_category_group(), Letter | Symbol);
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) {
        return false;
    }
    let Some((labels, top)) = text.rsplit_once('.') else {
        // Without a dot, a dash may only come second.
        let rest = text.strip_prefix(is_plain);
        return rest
            .is_some_and(|rest| rest.strip_prefix('-').unwrap_or(rest).chars().all(is_plain));
    };
    let is_label = |label: &str| {
        label.starts_with(is_plain)
            && label.ends_with(is_plain)
            && label.chars().all(|c| c == '-' || is_plain(c))
    };
    labels.split('.').all(is_label) && top.chars().count() > 1 && top.chars().all(is_letter)
}

fn is_cidr(text: &str) -> bool {
    let Some((address, bits)) = text.split_once('/') else {
        return false;
    };
    let Some(address) = net::parse_sloppy(address) else {
        return false;
    };
    is_digits(bits)
        && bits
            .parse()
            .is_ok_and(|bits: u8| bits <= net::width(address))
}

fn is_mac(text: &str) -> bool {
    let is_grouped = |separator: char, digits: usize| {
        let bytes = text.split(separator).count() * digits / 2;
        let is_group = |group: &str| group.len() == digits && is_hex(group);
        matches!(bytes, 6 | 8 | 20) && text.split(separator).all(is_group)
    };
    is_grouped(':', 2) || is_grouped('-', 2) || is_grouped('.', 4)
}

/// The two digits of a UUID that say what kind it is.
struct Uuid {
    version: u32,
    variant: u32,
}

impl Uuid {
    /// Each dash is optional.
    fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let mut first_digits = [0; 5];
        for (position, width) in [8, 4, 4, 4, 12].into_iter().enumerate() {
            if position > 0 {
                rest = rest.strip_prefix('-').unwrap_or(rest);
            }
            let (group, after) = rest.split_at_checked(width)?;
            if !is_hex(group) {
                return None;
            }
            first_digits[position] = group.chars().next()?.to_digit(16)?;
            rest = after;
        }

        let [_, _, version, variant, _] = first_digits;
        rest.is_empty().then_some(Self { version, variant })
    }

    fn is_rfc4122(&self, version: u32) -> bool {
        self.version == version && (0x8..=0xb).contains(&self.variant)
    }
}

fn is_rgb_color(text: &str) -> bool {
    let is_channel = |channel: &str| {
        let digits = channel.trim_ascii();
        digits
            .parse::<u8>()
            .is_ok_and(|level| level.to_string() == digits)
    };
    let channels = text
        .strip_prefix("rgb(")
        .and_then(|rest| rest.strip_suffix(')'));
    channels.is_some_and(|all| all.split(',').count() == 3 && all.split(',').all(is_channel))
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b == b'+' || b == b'/')
}

/// The server is lax: it ignores whatever follows a second `t`, lets any character start the
/// fraction, and gives the offset no range.
fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else {
        return false;
    };
    let Some((clock, fraction)) = strip_zone(time).and_then(|local| local.split_at_checked(8))
    else {
        return false;
    };
    let is_fraction =
        fraction.is_empty() || fraction.strip_prefix(|c| c != '\n').is_some_and(is_digits);
    time::parse_date(date).is_ok() && is_clock(clock) && is_fraction
}

/// `time` without the `Z` or `±hh:mm` that must end it.
fn strip_zone(time: &str) -> Option<&str> {
    if let Some(local) = time.strip_suffix(['z', 'Z']) {
        return Some(local);
    }
    let (local, offset) = time.split_at_checked(time.len().checked_sub(6)?)?;
    (has_shape(offset, "+00:00") || has_shape(offset, "-00:00")).then_some(local)
}

fn is_clock(text: &str) -> bool {
    let mut parts = text.split(':').zip(["23", "59", "59"]);
    has_shape(text, "00:00:00") && parts.all(|(part, max)| part <= max)
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn each_format_accepts_what_the_server_does() {
        let cases: [(&str, &[&str], &[&str]); 20] = [
            ("bsonobjectid", &["0123456789abcdefABCDEF00"], &["0123"]),
            (
                "uri",
                &["https://a.example/b c", "/p", "*", "a:b"],
                &["", "p", "http://a b/"],
            ),
            (
                "email",
                &["a@b", "A. B <a@b.example>", "\"a b\"@c (d)", "team: a@b;"],
                &[
                    "a",
                    "a..b@c",
                    "a@b, c@d",
                    "a@b (",
                    "team:;",
                    "=?koi8?q?a?= <a@b>",
                ],
            ),
            (
                "hostname",
                &["x-y", "köln.example", "a+b"],
                &["xy-z", "x.y", "1.2.3.4", "x.io."],
            ),
            ("ipv4", &["010.0.0.1", "::ffff:1.2.3.4"], &["1.2.3", "::1"]),
            (
                "ipv6",
                &["::", "1:2:3:4:5:6:7::"],
                &["1.2.3.4", "fe80::1%a", "00001::"],
            ),
            (
                "cidr",
                &["010.0.0.9/08", "::/128"],
                &["10.0.0.0/33", "::/+1", "x/0"],
            ),
            (
                "mac",
                &["00-11-22-aa-BB-cc", "0011.2233.4455"],
                &["001122334455", "00:11-22:33:44:55"],
            ),
            (
                "u-u-i-d",
                &["00000000000000000000000000000000"],
                &["00000000-0000-0000-0000-0"],
            ),
            (
                "uuid4",
                &["00000000-0000-4000-B000-000000000000"],
                &["00000000-0000-4000-c000-000000000000"],
            ),
            (
                "isbn",
                &["0-306-40615-2", "978 0 306 40615 7", "080442957X"],
                &["0306406153", "9780306406158"],
            ),
            (
                "creditcard",
                &["4111 1111 1111 1111"],
                &["4111111111111112", "9000000000000001"],
            ),
            ("ssn", &["111-22 3333"], &["111223333"]),
            ("hexcolor", &["#abc", "AABBCC"], &["#abcd"]),
            (
                "rgbcolor",
                &["rgb( 0 ,10,255)"],
                &["rgb(0,01,2)", "rgb(0,1,256)", "rgb(0,1)"],
            ),
            ("byte", &["YQ==", "+/+/"], &["", "YQ", "Y===", "-_-_"]),
            ("password", &[""], &[]),
            ("date", &["2000-02-29"], &["1900-02-29", "2000-2-9"]),
            ("duration", &["90s", "1d", "P1D"], &["soon", "5", ""]),
            (
                "date-time",
                &["2000-01-01t00:00:00,5+99:99", "2000-01-01T00:00:00Zt"],
                &["2000-01-01T00:00:60Z", "2000-01-01T00:00:00"],
            ),
        ];
        for (name, good, bad) in cases {
            let format = Format::named(name).unwrap();
            for text in good {
                assert!(format.accepts(text), "{name} {text}");
            }
            for text in bad {
                assert!(!format.accepts(text), "{name} {text}");
            }
        }
        assert_eq!(Format::named("UUID"), None);
    }
}
