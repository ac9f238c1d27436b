//! IP addresses and prefixes, with the error messages of Go's `netip`.

use std::net::{IpAddr, Ipv6Addr};

use crate::fmt::quote;
use crate::{Error, is_digits, split_while};

/// An address, with its IPv6 zone if it names one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addr<'a> {
    /// The address without the zone.
    pub address: IpAddr,
    /// What follows `%`.
    pub zone: Option<&'a str>,
}

/// A CIDR range, such as `10.0.0.9/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefix {
    /// The address as written, with its host bits.
    pub address: IpAddr,
    /// The length of the prefix.
    pub bits: u8,
}

/// `netip.ParseAddr`.
pub fn parse_addr(text: &str) -> Result<Addr<'_>, Error> {
    let parsed = match text.chars().find(|c| matches!(c, '.' | ':' | '%')) {
        Some('.') => parse_v4(text).map(|octets| Addr {
            address: octets.into(),
            zone: None,
        }),
        Some(':') => parse_v6(text),
        Some(_) => Err("missing IPv6 address".to_owned()),
        None => Err("unable to parse IP".to_owned()),
    };
    parsed.map_err(|fault| Error(format!("ParseAddr({}): {fault}", quote(text))))
}

/// `netip.ParsePrefix`.
pub fn parse_prefix(text: &str) -> Result<Prefix, Error> {
    let refuse = |fault: &str| Error(format!("netip.ParsePrefix({}): {fault}", quote(text)));
    let (address, bits) = text.rsplit_once('/').ok_or_else(|| refuse("no '/'"))?;
    let Addr { address, zone } = parse_addr(address).map_err(|error| refuse(&error.0))?;
    if zone.is_some() {
        return Err(refuse("IPv6 zones cannot be present in a prefix"));
    }

    let is_canonical = is_digits(bits) && (bits == "0" || !bits.starts_with('0'));
    let length = match bits.parse::<i64>() {
        Ok(length) if is_canonical => length,
        _ => return Err(refuse(&format!("bad bits after slash: {}", quote(bits)))),
    };
    match u8::try_from(length) {
        Ok(bits) if bits <= width(address) => Ok(Prefix { address, bits }),
        _ => Err(refuse("prefix length out of range")),
    }
}

/// How many bits an address has.
pub fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

/// An address as Go read it before 1.17, when any number could have leading zeros.
pub fn parse_sloppy(text: &str) -> Option<IpAddr> {
    let mut canonical = String::with_capacity(text.len());
    for piece in text.split_inclusive(['.', ':']) {
        let digits = piece.trim_end_matches(['.', ':']).len();
        let zeros = piece.len() - piece.trim_start_matches('0').len();
        // A number that is all zeros keeps one.
        let padding = zeros.min(digits.saturating_sub(1));
        canonical.push_str(&piece[padding..]);
    }
    canonical.parse().ok()
}

/// Adds the unread `rest` of the text to a message.
fn at(fault: &str, rest: &str) -> String {
    match rest {
        "" => fault.to_owned(),
        _ => format!("{fault} (at {})", quote(rest)),
    }
}

fn parse_v4(text: &str) -> Result<[u8; 4], String> {
    const EMPTY_FIELD: &str = "IPv4 field must have at least one digit";
    let mut octets = [0; 4];
    let mut rest = text;
    for (position, octet) in octets.iter_mut().enumerate() {
        let (digits, after) = crate::split_digits(rest);
        if digits.len() > 1 && digits.starts_with('0') {
            return Err("IPv4 field has octet with leading zero".to_owned());
        }
        if !digits.is_empty() {
            *octet = digits.parse().or(Err("IPv4 field has value >255"))?;
        }
        rest = match after.strip_prefix('.') {
            Some(next) if digits.is_empty() || next.is_empty() => {
                return Err(at(EMPTY_FIELD, after));
            }
            Some(next) => next,
            None if !after.is_empty() => return Err(at("unexpected character", after)),
            None if position < 3 => return Err("IPv4 address too short".to_owned()),
            None => return Ok(octets),
        };
    }
    Err("IPv4 address too long".to_owned())
}

fn parse_v6(text: &str) -> Result<Addr<'_>, String> {
    let (address, zone) = match text.split_once('%') {
        Some((_, "")) => return Err("zone must be a non-empty string".to_owned()),
        Some((address, zone)) => (address, Some(zone)),
        None => (text, None),
    };
    // Rust and Go take the same texts, so only an invalid one needs a closer look.
    let address: Ipv6Addr = address.parse().map_err(|_| v6_fault(address))?;
    Ok(Addr {
        address: address.into(),
        zone,
    })
}

/// Go's message for a text that is no IPv6 address.
fn v6_fault(text: &str) -> String {
    let mut elided = text.starts_with("::");
    let mut rest = if elided { &text[2..] } else { text };
    let mut groups = 0;
    while groups < 8 && !rest.is_empty() {
        let (digits, after) = split_while(rest, |c| c.is_ascii_hexdigit());
        match (digits.len(), after.as_bytes()) {
            (0, _) => {
                return at(
                    "each colon-separated field must have at least one digit",
                    rest,
                );
            }
            (5.., _) => return at("each group must have 4 or less digits", rest),
            (_, [b'.', ..]) if !elided && groups != 6 => {
                let fault = "embedded IPv4 address must replace the final 2 fields of the address";
                return at(fault, rest);
            }
            (_, [b'.', ..]) if groups > 6 => {
                let fault = "too many hex fields to fit an embedded IPv4 at the end of the address";
                return at(fault, rest);
            }
            (_, [b'.', ..]) => match parse_v4(rest) {
                Ok(_) => {
                    // An IPv4 address counts as two groups.
                    groups += 1;
                    rest = "";
                }
                Err(fault) => return fault,
            },
            (_, []) => rest = "",
            (_, [b':']) => return at("colon must be followed by more characters", after),
            (_, [b':', b':', ..]) if elided => return at("multiple :: in address", &after[1..]),
            (_, [b':', b':', ..]) => {
                elided = true;
                rest = &after[2..];
            }
            (_, [b':', ..]) => rest = &after[1..],
            _ => return at("unexpected character, want colon", after),
        }
        groups += 1;
    }
    match (rest, elided) {
        ("", true) => "the :: must expand to at least one field of zeros".to_owned(),
        ("", false) => "address string too short".to_owned(),
        _ => at("trailing garbage after address", rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_addresses_zones_and_prefixes() {
        let link_local = "fe80::1".parse().unwrap();
        let zoned = Addr {
            address: link_local,
            zone: Some("eth0"),
        };
        assert_eq!(parse_addr("fe80::1%eth0"), Ok(zoned));
        let address = [10, 0, 0, 9].into();
        assert_eq!(parse_prefix("10.0.0.9/8"), Ok(Prefix { address, bits: 8 }));
        assert_eq!(parse_sloppy("010.000.0.01"), Some([10, 0, 0, 1].into()));
    }

    #[test]
    fn each_error_has_gos_message() {
        for (text, fault) in [
            ("host", "unable to parse IP"),
            ("1.2.3.256", "IPv4 field has value >255"),
            ("1.02.3.4", "IPv4 field has octet with leading zero"),
            ("1.2.3", "IPv4 address too short"),
            ("1.2.3.4.5", "IPv4 address too long"),
            ("1.2.x", r#"unexpected character (at "x")"#),
            ("1::2::3", r#"multiple :: in address (at ":3")"#),
            ("1:2", "address string too short"),
            (
                "1:2:3:4:5:6:7:8:9",
                r#"trailing garbage after address (at "9")"#,
            ),
        ] {
            let error = parse_addr(text).unwrap_err().to_string();
            assert_eq!(error, format!("ParseAddr({text:?}): {fault}"));
        }
        assert_eq!(
            parse_prefix("10.0.0.0/40").unwrap_err().to_string(),
            r#"netip.ParsePrefix("10.0.0.0/40"): prefix length out of range"#
        );
    }
}
