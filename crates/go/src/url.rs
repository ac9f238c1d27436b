//! URLs as Go's `net/url` reads them. It normalises nothing, unlike the WHATWG parsers.

use std::collections::BTreeMap;
use std::fmt;

use crate::fmt::quote;
use crate::{Error, split_while};

/// A parsed URL. It prints as Go's `String` does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    opaque: String,
    user: Option<String>,
    /// `None` without `//`.
    host: Option<String>,
    /// As written.
    path: String,
    query: Option<String>,
    /// As written.
    fragment: String,
}

/// What may stand unescaped in a part of a URL, besides letters, digits and `-_.~`.
const IN_HOST: &[u8] = b"!$&'()*+,;=:[]<>\"";
const IN_USER: &[u8] = b"$&+,;=";
const IN_PATH: &[u8] = b"$&+,/:;=@";
const IN_FRAGMENT: &[u8] = b"$&+,/:;=?@!()*";
/// What Go leaves in a path or fragment that it need not escape anew.
const TOLERATED: &[u8] = b"!$&'()*+,;=:@[]%";

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// Any URL or relative reference.
    Reference,
    /// What an HTTP request can name.
    Request,
}

impl Url {
    /// `url.Parse`: any URL or relative reference.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (main, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::read(main, Syntax::Reference).map_err(|fault| parse_error(main, &fault))?;
        unescape(fragment).map_err(|fault| parse_error(text, &fault))?;
        let fragment = fragment.to_owned();
        Ok(Self { fragment, ..url })
    }

    /// `url.ParseRequestURI`: an absolute URL or an absolute path, in which `#` is not special.
    pub fn parse_request_uri(text: &str) -> Result<Self, Error> {
        Self::read(text, Syntax::Request).map_err(|fault| parse_error(text, &fault))
    }

    /// Reads all but the fragment.
    fn read(text: &str, syntax: Syntax) -> Result<Self, String> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return Err("net/url: invalid control character in URL".into());
        }
        if text.is_empty() && syntax == Syntax::Request {
            return Err("empty url".into());
        }
        let (scheme, rest) = split_scheme(text)?;
        let (mut rest, query) = split_off(rest, '?');
        let mut url = Self {
            scheme: scheme.to_ascii_lowercase(),
            query: query.map(str::to_owned),
            ..Self::default()
        };

        if text != "*" && !rest.starts_with('/') {
            if !scheme.is_empty() {
                url.opaque = rest.to_owned();
                return Ok(url);
            }
            if syntax == Syntax::Request {
                return Err("invalid URI for request".into());
            }
            let (first_segment, _) = split_off(rest, '/');
            if first_segment.contains(':') {
                return Err("first path segment in URL cannot contain colon".into());
            }
        }

        // Without a scheme, `//` starts a host only in a reference, and `///` never does.
        let is_network_path = syntax == Syntax::Reference && !rest.starts_with("///");
        if let Some(after) = rest.strip_prefix("//")
            && (!scheme.is_empty() || is_network_path)
        {
            let (authority, path) = split_while(after, |c| c != '/');
            let (user, host) = match authority.rsplit_once('@') {
                Some((user, host)) => (Some(user), host),
                None => (None, authority),
            };
            url.host = Some(read_host(host)?);
            url.user = user.map(read_user).transpose()?;
            rest = path;
        }

        unescape(rest)?;
        url.path = rest.to_owned();
        Ok(url)
    }

    /// The scheme, in lower case.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// What stands before `@`.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// The host with its port.
    pub fn host(&self) -> &str {
        self.host.as_deref().unwrap_or_default()
    }

    /// The host without its port or brackets.
    pub fn hostname(&self) -> &str {
        let name = self.host_and_port().0;
        let bare = name.strip_prefix('[').and_then(|n| n.strip_suffix(']'));
        bare.unwrap_or(name)
    }

    /// The port as written, or nothing.
    pub fn port(&self) -> &str {
        self.host_and_port().1
    }

    fn host_and_port(&self) -> (&str, &str) {
        let split = self.host().rsplit_once(':');
        split
            .filter(|(_, port)| is_port(port))
            .unwrap_or((self.host(), ""))
    }

    /// The path as written if that is a valid escaping, or else escaped anew.
    pub fn escaped_path(&self) -> String {
        normalize_escapes(&self.path, IN_PATH)
    }

    /// What follows `?`, as written.
    pub fn raw_query(&self) -> &str {
        self.query.as_deref().unwrap_or_default()
    }

    /// The values of each query parameter. Malformed pairs are left out.
    pub fn query(&self) -> BTreeMap<String, Vec<String>> {
        let decode = |part: &str| unescape(&part.replace('+', " ")).map(|bytes| lossy(&bytes));
        let mut parameters = BTreeMap::<_, Vec<_>>::new();
        let pairs = self.raw_query().split('&');
        for pair in pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')) {
            let (key, value) = split_off(pair, '=');
            if let (Ok(key), Ok(value)) = (decode(key), decode(value.unwrap_or_default())) {
                parameters.entry(key).or_default().push(value);
            }
        }
        parameters
    }

    /// What follows `#`, as written.
    pub fn fragment(&self) -> &str {
        &self.fragment
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.scheme.is_empty() {
            write!(f, "{}:", self.scheme)?;
        }
        let rooted = self.host.is_some() && !self.scheme.is_empty() && !self.path.is_empty();
        if rooted || self.user.is_some() || !self.host().is_empty() {
            f.write_str("//")?;
        }
        if let Some(user) = &self.user {
            write!(f, "{user}@")?;
        }
        let host = escape(self.host().as_bytes(), IN_HOST);
        write!(f, "{}{host}{}", self.opaque, self.escaped_path())?;
        if let Some(query) = &self.query {
            write!(f, "?{query}")?;
        }
        if !self.fragment.is_empty() {
            write!(f, "#{}", normalize_escapes(&self.fragment, IN_FRAGMENT))?;
        }
        Ok(())
    }
}

fn parse_error(text: &str, fault: &str) -> Error {
    Error(format!("parse {}: {fault}", quote(text)))
}

fn split_off(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator)
        .map_or((text, None), |(before, after)| (before, Some(after)))
}

fn split_scheme(text: &str) -> Result<(&str, &str), String> {
    let (scheme, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    match rest.strip_prefix(':') {
        Some(_) if scheme.is_empty() => Err("missing protocol scheme".into()),
        Some(rest) if scheme.starts_with(|c: char| c.is_ascii_alphabetic()) => Ok((scheme, rest)),
        _ => Ok(("", text)),
    }
}

fn read_user(user: &str) -> Result<String, String> {
    if !user.bytes().all(|b| is_plain(b, b":!$&'()*+,;=%@")) {
        return Err("net/url: invalid userinfo".into());
    }
    let parts = user.splitn(2, ':');
    let parts = parts.map(|part| unescape(part).map(|bytes| escape(&bytes, IN_USER)));
    Ok(parts.collect::<Result<Vec<_>, _>>()?.join(":"))
}

/// Checks and unescapes `name:port` or `[address%zone]:port`.
fn read_host(host: &str) -> Result<String, String> {
    let check_port = |port: &str| match port.strip_prefix(':') {
        Some(digits) if is_port(digits) => Ok(()),
        None if port.is_empty() => Ok(()),
        _ => Err(format!("invalid port {} after host", quote(port))),
    };
    let Some((_, literal)) = host.rsplit_once('[') else {
        check_port(host.rfind(':').map_or("", |colon| &host[colon..]))?;
        return unescape_host(host, |byte| !byte.is_ascii());
    };
    let (literal, port) = literal.rsplit_once(']').ok_or("missing ']' in host")?;
    check_port(port)?;
    let (address, zone) = literal.split_at(literal.find("%25").unwrap_or(literal.len()));
    let literal = unescape_host(address, |byte| !byte.is_ascii())?
        + &unescape_host(zone, |byte| byte == b' ' || is_plain(byte, IN_HOST))?;
    match crate::net::parse_addr(&literal) {
        Ok(parsed) if parsed.address.is_ipv6() => Ok(format!("[{literal}]{port}")),
        Ok(_) => Err("invalid IP-literal".into()),
        Err(error) => Err(format!("invalid host: {error}")),
    }
}

fn is_port(digits: &str) -> bool {
    digits.is_empty() || crate::is_digits(digits)
}

fn unescape_host(host: &str, may_be_escaped: impl Fn(u8) -> bool) -> Result<String, String> {
    for (position, c) in host.char_indices() {
        if c == '%' {
            let byte = escaped_byte(&host[position..])?;
            if byte != b'%' && !may_be_escaped(byte) {
                return Err(bad_escape(&host[position..]));
            }
        } else if c.is_ascii() && !is_plain(c as u8, IN_HOST) {
            let character = quote(&c.to_string());
            return Err(format!("invalid character {character} in host name"));
        }
    }
    unescape(host).map(|bytes| lossy(&bytes))
}

fn unescape(mut text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(percent) = text.find('%') {
        bytes.extend(text[..percent].bytes());
        bytes.push(escaped_byte(&text[percent..])?);
        text = &text[percent + 3..];
    }
    bytes.extend(text.bytes());
    Ok(bytes)
}

/// The byte that the `%XX` at the start of `text` stands for.
fn escaped_byte(text: &str) -> Result<u8, String> {
    let digits = text.get(1..3).filter(|digits| crate::is_hex(digits));
    let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
    byte.ok_or_else(|| bad_escape(text))
}

fn bad_escape(text: &str) -> String {
    let escape = &text[..text.ceil_char_boundary(3)];
    format!("invalid URL escape {}", quote(escape))
}

/// `written` if it is validly escaped, or else the same text escaped anew.
fn normalize_escapes(written: &str, plain: &[u8]) -> String {
    let is_kept = |byte| is_plain(byte, plain) || TOLERATED.contains(&byte);
    if written.bytes().all(is_kept) {
        return written.to_owned();
    }
    escape(&unescape(written).unwrap_or_default(), plain)
}

/// Percent-encodes each byte that is not [plain](is_plain).
fn escape(bytes: &[u8], plain: &[u8]) -> String {
    let mut escaped = String::with_capacity(bytes.len());
    for &byte in bytes {
        if is_plain(byte, plain) {
            escaped.push(char::from(byte));
        } else {
            escaped.push_str(&format!("%{byte:02X}"));
        }
    }
    escaped
}

/// Whether `byte` needs no escaping in a part of a URL that `also` allows those.
fn is_plain(byte: u8, also: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || also.contains(&byte)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::Url;

    #[test]
    fn splits_without_normalising() {
        let url = Url::parse("HTTPS://u:p@[::1]:0443/a b/../é?k=a+b&k&x=%zz#f").unwrap();
        let parts = [url.scheme(), url.host(), url.hostname(), url.port()];
        assert_eq!(parts, ["https", "[::1]:0443", "::1", "0443"]);
        assert_eq!(url.escaped_path(), "/a%20b/../%C3%A9");
        assert_eq!(
            url.query(),
            [("k".into(), vec!["a b".into(), String::new()])].into()
        );
        assert_eq!(
            url.to_string(),
            "https://u:p@[::1]:0443/a%20b/../%C3%A9?k=a+b&k&x=%zz#f"
        );
    }

    #[test]
    fn each_error_has_gos_message() {
        for (text, fault) in [
            ("", "empty url"),
            ("nope", "invalid URI for request"),
            ("http://h/%zz", r#"invalid URL escape "%zz""#),
            ("http://h:x/", r#"invalid port ":x" after host"#),
            ("http://h#f", r##"invalid character "#" in host name"##),
            ("http://[::1", "missing ']' in host"),
        ] {
            let error = Url::parse_request_uri(text).unwrap_err().to_string();
            assert_eq!(error, format!("parse {text:?}: {fault}"));
        }
    }
}
