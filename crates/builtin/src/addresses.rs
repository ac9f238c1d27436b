//! IP addresses and ranges. Before 1.36 the server also takes ambiguous ones, such as `010.0.0.1`.

use std::net::IpAddr;

use kindsmith_core_schemas::Feature;
use kindsmith_go::net::{parse_addr, parse_prefix, parse_sloppy, width};

use crate::field::Field;

/// A CIDR range.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    address: IpAddr,
    bits: u8,
}

/// Checks an address, and gives it if it can be read.
pub(crate) fn check_ip(field: Field<'_>) -> Option<IpAddr> {
    let Some(address) = parse_sloppy(field.text()) else {
        field.invalid(if field.since(Feature::AddressExamples) {
            "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"
        } else {
            "must be valid IP address"
        });
        return None;
    };
    if field.since(Feature::StrictAddresses) {
        if parse_addr(field.text()).is_err() {
            field.invalid("must not have leading 0s");
        } else if is_mapped(address) {
            field.invalid("must not be an IPv4-mapped IPv6 address");
        }
    }
    Some(address)
}

/// Checks the range `text`, which is in `field`, and gives it if it can be read.
pub(crate) fn check_range(field: Field<'_>, text: &str) -> Option<Range> {
    let Some(range) = Range::parse(text) else {
        let detail = if field.since(Feature::AddressExamples) {
            "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"
        } else {
            "not a valid CIDR"
        };
        field.invalid_as(text, detail);
        return None;
    };
    if field.since(Feature::StrictAddresses) {
        if parse_prefix(text).is_err() {
            field.invalid_as(text, "must not have leading 0s in IP or prefix length");
        } else if is_mapped(range.address) {
            field.invalid_as(text, "must not have an IPv4-mapped IPv6 address");
        } else if range.start(range.bits) != left_aligned(range.address) {
            field.invalid_as(text, "must not have bits set beyond the prefix length");
        }
    }
    Some(range)
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let (address, bits) = text.split_once('/')?;
        let address = parse_sloppy(address)?;
        let is_number = bits.bytes().all(|byte| byte.is_ascii_digit());
        let bits = bits.parse().ok()?;
        (is_number && bits <= width(address)).then_some(Self { address, bits })
    }

    /// Whether `self` is surely not a smaller part of `outer`.
    pub(crate) fn sticks_out_of(self, outer: Self) -> bool {
        if is_mapped(self.address) || is_mapped(outer.address) {
            return false;
        }
        self.address.is_ipv4() != outer.address.is_ipv4()
            || self.bits <= outer.bits
            || self.start(outer.bits) != outer.start(outer.bits)
    }

    /// The address with only its first `bits`.
    fn start(self, bits: u8) -> u128 {
        let host_mask = u128::MAX.checked_shr(bits.into()).unwrap_or(0);
        left_aligned(self.address) & !host_mask
    }
}

fn left_aligned(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    }
}

fn is_mapped(address: IpAddr) -> bool {
    address.to_canonical() != address
}
