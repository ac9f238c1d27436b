//! IP addresses and CIDR ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use kindsmith_go::fmt::quote;
use kindsmith_go::net::{parse_addr, parse_prefix};

use super::Price::{Parse, ParseTwice, Unit, Within};
use super::{Row, function};
use crate::value::Val::{Bool, Cidr, Int, Ip, Text};
use crate::value::{Eval, Heap, NO_OVERLOAD};

type Prefix = (IpAddr, u8);

pub(super) const ROWS: &[Row] = &[
    function!("isIP", "(string) bool", Parse, |heap| [Text(text)] => Ok(Bool(address(heap, text).is_ok()))),
    function!("ip", "(string) ip", Parse, |heap| [Text(text)] => Ok(Ip(heap.keep(address(heap, text)?)))),
    function!("ip.isCanonical", "(string) bool", ParseTwice, |heap| [Text(text)] => Ok(Bool(address(heap, text)?.to_string() == text))),
    function!("family", "ip.() int", Unit, |_| [Ip(ip)] => Ok(Int(if ip.is_ipv4() { 4 } else { 6 }))),
    function!("isUnspecified", "ip.() bool", Unit, |_| [Ip(ip)] => Ok(Bool(ip.is_unspecified()))),
    function!("isLoopback", "ip.() bool", Unit, |_| [Ip(ip)] => Ok(Bool(ip.is_loopback()))),
    function!("isLinkLocalMulticast", "ip.() bool", Unit, |_| [Ip(ip)] => Ok(Bool(is_link_local_multicast(ip)))),
    function!("isLinkLocalUnicast", "ip.() bool", Unit, |_| [Ip(ip)] => Ok(Bool(is_link_local_unicast(ip)))),
    function!("isGlobalUnicast", "ip.() bool", Unit, |_| [Ip(ip)] => Ok(Bool(is_global_unicast(ip)))),
    function!("isCIDR", "(string) bool", Parse, |heap| [Text(text)] => Ok(Bool(prefix(heap, text).is_ok()))),
    function!("cidr", "(string) cidr", Parse, |heap| [Text(text)] => Ok(Cidr(heap.keep(prefix(heap, text)?)))),
    function!("ip", "cidr.() ip", Unit, |_| [Cidr((ip, _))] => Ok(Ip(ip))),
    function!("prefixLength", "cidr.() int", Unit, |_| [Cidr(&(_, bits))] => Ok(Int(bits.into()))),
    function!("masked", "cidr.() cidr", Unit, |heap| [Cidr(&(ip, bits))] => Ok(Cidr(heap.keep((masked(ip, bits), bits))))),
    function!("containsIP", "cidr.(ip) bool", Within { network: false, text: false }, |_| [Cidr(range), Ip(&ip)] => Ok(Bool(contains(range, (ip, u8::MAX))))),
    function!("containsIP", "cidr.(string) bool", Within { network: false, text: true }, |heap|
        [Cidr(range), Text(text)] => Ok(Bool(contains(range, (address(heap, text).or(Err(NO_OVERLOAD))?, u8::MAX)))),
    ),
    function!("containsCIDR", "cidr.(cidr) bool", Within { network: true, text: false }, |_| [Cidr(range), Cidr(&other)] => Ok(Bool(contains(range, other)))),
    function!("containsCIDR", "cidr.(string) bool", Within { network: true, text: true }, |heap|
        [Cidr(range), Text(text)] => Ok(Bool(contains(range, prefix(heap, text)?))),
    ),
];

fn address<'a>(heap: &'a Heap, text: &str) -> Eval<'a, IpAddr> {
    match parse_addr(text) {
        Err(error) => Err(heap.fault(format_args!(
            "IP Address {} parse error during conversion from string: {error}",
            quote(text)
        ))),
        Ok((_, Some(_))) => Err(heap.fault(format_args!(
            "IP address {} with zone value is not allowed",
            quote(text)
        ))),
        Ok((ip, None)) if is_mapped(ip) => Err(heap.fault(mapped(text))),
        Ok((ip, None)) => Ok(ip),
    }
}

fn prefix<'a>(heap: &'a Heap, text: &str) -> Eval<'a, Prefix> {
    const FAILED: &str = "network address parse error during conversion from string";
    match parse_prefix(text) {
        Err(error) => Err(heap.fault(format_args!("{FAILED}: {FAILED}: {error}"))),
        Ok((ip, _)) if is_mapped(ip) => Err(heap.fault(format_args!("{FAILED}: {}", mapped(text)))),
        Ok(prefix) => Ok(prefix),
    }
}

fn is_mapped(ip: IpAddr) -> bool {
    ip.to_canonical() != ip
}

fn mapped(text: &str) -> String {
    format!("IPv4-mapped IPv6 address {} is not allowed", quote(text))
}

fn masked(ip: IpAddr, bits: u8) -> IpAddr {
    match ip {
        IpAddr::V4(ip) => (ip & Ipv4Addr::from_bits(!u32::MAX.unbounded_shr(bits.into()))).into(),
        IpAddr::V6(ip) => (ip & Ipv6Addr::from_bits(!u128::MAX.unbounded_shr(bits.into()))).into(),
    }
}

fn contains(&(network, bits): &Prefix, (ip, own_bits): Prefix) -> bool {
    bits <= own_bits && masked(network, bits) == masked(ip, bits)
}

fn is_link_local_multicast(ip: &IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_link_local_unicast(ip: &IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

fn is_global_unicast(ip: &IpAddr) -> bool {
    !(ip.is_unspecified()
        || *ip == Ipv4Addr::BROADCAST
        || ip.is_loopback()
        || ip.is_multicast()
        || is_link_local_unicast(ip))
}
