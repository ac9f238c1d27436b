//! IP addresses and CIDR ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use kindsmith_core_schemas::Feature::MaskedContainsCidr;
use kindsmith_go::fmt::quote;
use kindsmith_go::net::{Prefix, parse_addr, parse_prefix};

use super::declaration::{Declaration, function};
use super::price::Price::{
    ContainsCidr, ContainsCidrText, ContainsIp, ContainsIpText, Parse, ParseTwice, Unit,
};
use crate::value::Val::{Bool, Cidr, Int, Ip};
use crate::value::{Arena, Eval, Fault, Val};

const IP_TEST: &[&str] = &["ip.() bool"];
const RANGE_TEST: &[&str] = &["cidr.(cidr) bool"];
const RANGE_TEXT_TEST: &[&str] = &["cidr.(string) bool"];
const TEXT_TEST: &[&str] = &["(string) bool"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("isIP", TEXT_TEST, Parse, is_ip),
    function("ip", &["(string) ip"], Parse, ip),
    function("ip.isCanonical", TEXT_TEST, ParseTwice, is_canonical),
    function("family", &["ip.() int"], Unit, family),
    function("isUnspecified", IP_TEST, Unit, is_unspecified),
    function("isLoopback", IP_TEST, Unit, is_loopback),
    function(
        "isLinkLocalMulticast",
        IP_TEST,
        Unit,
        is_link_local_multicast,
    ),
    function("isLinkLocalUnicast", IP_TEST, Unit, is_link_local_unicast),
    function("isGlobalUnicast", IP_TEST, Unit, is_global_unicast),
    function("isCIDR", TEXT_TEST, Parse, is_cidr),
    function("cidr", &["(string) cidr"], Parse, cidr),
    function("ip", &["cidr.() ip"], Unit, ip_of_cidr),
    function("prefixLength", &["cidr.() int"], Unit, prefix_length),
    function("masked", &["cidr.() cidr"], Unit, masked),
    function("containsIP", &["cidr.(ip) bool"], ContainsIp, contains_ip),
    function(
        "containsIP",
        &["cidr.(string) bool"],
        ContainsIpText,
        contains_ip_text,
    ),
    function("containsCIDR", RANGE_TEST, ContainsCidr, contains_cidr).since(MaskedContainsCidr),
    function(
        "containsCIDR",
        RANGE_TEXT_TEST,
        ContainsCidrText,
        contains_cidr,
    )
    .since(MaskedContainsCidr),
    function("containsCIDR", RANGE_TEST, ContainsCidr, starts_like_cidr).until(MaskedContainsCidr),
    function(
        "containsCIDR",
        RANGE_TEXT_TEST,
        ContainsCidrText,
        starts_like_cidr,
    )
    .until(MaskedContainsCidr),
];

fn is_ip<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(parse_ip(arena, args[0].as_text()?).is_ok()))
}

fn ip<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Ip(arena.alloc(parse_ip(arena, args[0].as_text()?)?)))
}

fn is_canonical<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    Ok(Bool(parse_ip(arena, text)?.to_string() == text))
}

fn family<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(if args[0].as_ip()?.is_ipv4() { 4 } else { 6 }))
}

fn is_unspecified<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(args[0].as_ip()?.is_unspecified()))
}

fn is_loopback<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(args[0].as_ip()?.is_loopback()))
}

fn is_link_local_multicast<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(match args[0].as_ip()? {
        IpAddr::V4(ip) => ip.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
    }))
}

fn is_link_local_unicast<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(is_link_local(args[0].as_ip()?)))
}

fn is_global_unicast<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let ip = args[0].as_ip()?;
    let is_special = ip.is_unspecified()
        || ip == Ipv4Addr::BROADCAST
        || ip.is_loopback()
        || ip.is_multicast()
        || is_link_local(ip);
    Ok(Bool(!is_special))
}

fn is_cidr<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(parse_cidr(arena, args[0].as_text()?).is_ok()))
}

fn cidr<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Cidr(arena.alloc(parse_cidr(arena, args[0].as_text()?)?)))
}

fn ip_of_cidr<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Ip(&args[0].as_cidr()?.address))
}

fn prefix_length<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_cidr()?.bits.into()))
}

fn masked<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let Prefix { address, bits } = *args[0].as_cidr()?;
    let address = mask(address, bits);
    Ok(Cidr(arena.alloc(Prefix { address, bits })))
}

fn contains_ip<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(has_address(args[0].as_cidr()?, args[1].as_ip()?)))
}

fn contains_ip_text<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let range = args[0].as_cidr()?;
    let ip = parse_ip(arena, args[1].as_text()?).map_err(|_| Fault::NoOverload)?;
    Ok(Bool(has_address(range, ip)))
}

fn contains_cidr<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let range = args[0].as_cidr()?;
    let inner = to_cidr(arena, args[1])?;
    Ok(Bool(
        range.bits <= inner.bits && has_address(range, inner.address),
    ))
}

/// `containsCIDR` of older servers, which holds only if the inner range starts the outer one.
fn starts_like_cidr<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let range = args[0].as_cidr()?;
    let inner = to_cidr(arena, args[1])?;
    Ok(Bool(
        range.bits <= inner.bits && mask(range.address, range.bits) == inner.address,
    ))
}

/// A range, or the text of one.
fn to_cidr<'a>(arena: &'a Arena, value: Val<'a>) -> Eval<'a, Prefix> {
    match value {
        Val::Text(text) => parse_cidr(arena, text),
        other => other.as_cidr().copied(),
    }
}

fn parse_ip<'a>(arena: &'a Arena, text: &str) -> Eval<'a, IpAddr> {
    let parsed = parse_addr(text).map_err(|error| {
        let text = quote(text);
        arena.fault(format_args!(
            "IP Address {text} parse error during conversion from string: {error}"
        ))
    })?;
    if parsed.zone.is_some() {
        let text = quote(text);
        return Err(arena.fault(format_args!(
            "IP address {text} with zone value is not allowed"
        )));
    }
    if is_ipv4_mapped(parsed.address) {
        return Err(arena.fault(ipv4_mapped_message(text)));
    }
    Ok(parsed.address)
}

fn parse_cidr<'a>(arena: &'a Arena, text: &str) -> Eval<'a, Prefix> {
    const FAILED: &str = "network address parse error during conversion from string";
    // The server does say it twice.
    let prefix = parse_prefix(text)
        .map_err(|error| arena.fault(format_args!("{FAILED}: {FAILED}: {error}")))?;
    if is_ipv4_mapped(prefix.address) {
        return Err(arena.fault(format_args!("{FAILED}: {}", ipv4_mapped_message(text))));
    }
    Ok(prefix)
}

fn is_ipv4_mapped(ip: IpAddr) -> bool {
    ip.to_canonical() != ip
}

fn ipv4_mapped_message(text: &str) -> String {
    format!("IPv4-mapped IPv6 address {} is not allowed", quote(text))
}

fn is_link_local(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

/// `ip` with only its first `bits` bits.
fn mask(ip: IpAddr, bits: u8) -> IpAddr {
    match ip {
        IpAddr::V4(ip) => (ip & Ipv4Addr::from_bits(!u32::MAX.unbounded_shr(bits.into()))).into(),
        IpAddr::V6(ip) => (ip & Ipv6Addr::from_bits(!u128::MAX.unbounded_shr(bits.into()))).into(),
    }
}

fn has_address(range: &Prefix, ip: IpAddr) -> bool {
    mask(range.address, range.bits) == mask(ip, range.bits)
}
