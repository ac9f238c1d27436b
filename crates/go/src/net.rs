//! IP addresses and prefixes, with the complaints of Go's `netip`.

use std::net::{IpAddr, Ipv6Addr};

use crate::fmt::quote;
use crate::{Error, is_digits, split_while};

/// `netip.ParseAddr`: the address, and its zone if it names one.
pub fn parse_addr(text: &str) -> Result<(IpAddr, Option<&str>), Error> {
    let parsed = match text.chars().find(|c| matches!(c, '.' | ':' | '%')) {
        Some('.') => v4(text).map(|octets| (octets.into(), None)),
        Some(':') => match text.split_once('%') {
            Some((_, "")) => Err("zone must be a non-empty string".to_owned()),
            Some((address, zone)) => v6(address).map(|address| (address.into(), Some(zone))),
            None => v6(text).map(|address| (address.into(), None)),
        },
        Some(_) => Err("missing IPv6 address".to_owned()),
        None => Err("unable to parse IP".to_owned()),
    };
    parsed.map_err(|fault| Error(format!("ParseAddr({}): {fault}", quote(text))))
}

/// `netip.ParsePrefix`: the address, with its host bits, and the length of the prefix.
pub fn parse_prefix(text: &str) -> Result<(IpAddr, u8), Error> {
    let refuse = |fault: &str| Error(format!("netip.ParsePrefix({}): {fault}", quote(text)));
    let (address, bits) = text.rsplit_once('/').ok_or_else(|| refuse("no '/'"))?;
    let (address, None) = parse_addr(address).map_err(|error| refuse(&error.0))? else {
        return Err(refuse("IPv6 zones cannot be present in a prefix"));
    };
    let canonical = is_digits(bits) && (bits == "0" || !bits.starts_with('0'));
    let Some(length) = bits.parse::<i64>().ok().filter(|_| canonical) else {
        return Err(refuse(&format!("bad bits after slash: {}", quote(bits))));
    };
    match u8::try_from(length) {
        Ok(length) if length <= width(address) => Ok((address, length)),
        _ => Err(refuse("prefix length out of range")),
    }
}

/// How many bits an address has.
pub(crate) fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

/// An address as Go read it before 1.17, when any number could have leading zeros.
pub(crate) fn parse_sloppy(text: &str) -> Option<IpAddr> {
    let unpadded = |piece: &str| {
        let digits = piece.trim_end_matches(['.', ':']).len();
        let zeros = piece.len() - piece.trim_start_matches('0').len();
        piece[zeros.min(digits.saturating_sub(1))..].to_owned()
    };
    let canonical: String = text.split_inclusive(['.', ':']).map(unpadded).collect();
    canonical.parse().ok()
}

fn at(fault: &str, rest: &str) -> String {
    match rest {
        "" => fault.to_owned(),
        _ => format!("{fault} (at {})", quote(rest)),
    }
}

fn v4(text: &str) -> Result<[u8; 4], String> {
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

/// Rust and Go take the same texts, so only a refusal needs a look inside.
fn v6(text: &str) -> Result<Ipv6Addr, String> {
    text.parse().map_err(|_| v6_fault(text))
}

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
            (_, [b'.', ..]) => match v4(rest) {
                Ok(_) => (groups, rest) = (groups + 1, ""),
                Err(fault) => return fault,
            },
            (_, []) => rest = "",
            (_, [b':']) => return at("colon must be followed by more characters", after),
            (_, [b':', b':', ..]) if elided => return at("multiple :: in address", &after[1..]),
            (_, [b':', b':', ..]) => (elided, rest) = (true, &after[2..]),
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
        assert_eq!(parse_addr("fe80::1%eth0"), Ok((link_local, Some("eth0"))));
        assert_eq!(parse_prefix("10.0.0.9/8"), Ok(([10, 0, 0, 9].into(), 8)));
        assert_eq!(parse_sloppy("010.000.0.01"), Some([10, 0, 0, 1].into()));
    }

    #[test]
    fn names_each_fault() {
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
