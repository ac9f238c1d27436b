//! Scans JSON, which kubectl reads by JSON's rules rather than as YAML.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::event::{Event, Fault, Scalar, Scanner, Span, Style, fault};

/// The objects in `text`, if it is nothing but JSON objects.
pub(crate) fn objects(text: &str) -> Option<Vec<Span>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut spans = Vec::new();
    loop {
        let rest = text[values.byte_offset()..].trim_ascii_start();
        if rest.is_empty() {
            return Some(spans);
        }
        if !rest.starts_with('{') {
            return None;
        }
        values.next()?.ok()?;
        spans.push(text.len() - rest.len()..values.byte_offset());
    }
}

/// Scans text that is known to be well-formed JSON.
pub(crate) struct JsonScanner<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> JsonScanner<'a> {
    pub(crate) fn new(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        let rest = self.text.bytes().skip(self.position);
        self.position += rest.take_while(|&byte| skipped(byte)).count();
    }

    fn string(&mut self, start: usize) -> Result<Scalar<'a>, Fault> {
        let mut escaped = false;
        loop {
            self.skip_while(|byte| !matches!(byte, b'"' | b'\\'));
            if self.text.as_bytes().get(self.position) != Some(&b'\\') {
                break;
            }
            escaped = true;
            self.position += 2;
        }
        self.position += 1;
        let span = start..self.position;
        let text = if escaped {
            let decoded = serde_json::from_str(&self.text[span.clone()]);
            Cow::Owned(decoded.map_err(|_| fault(span, "found half a surrogate pair", None))?)
        } else {
            Cow::Borrowed(&self.text[start + 1..self.position - 1])
        };
        Ok(untagged(text, Style::DoubleQuoted))
    }

    /// A number, `true`, `false` or `null`.
    fn literal(&mut self, start: usize) -> Result<Scalar<'a>, Fault> {
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
        let text = &self.text[start..self.position];
        if text.parse().is_ok_and(f64::is_infinite) {
            return Err(fault(start..self.position, "number out of range", None));
        }
        Ok(untagged(text.into(), Style::Plain))
    }
}

impl<'a> Scanner<'a> for JsonScanner<'a> {
    fn next_event(&mut self) -> Result<(Event<'a>, Span), Fault> {
        self.skip_while(|byte| byte.is_ascii_whitespace() || matches!(byte, b',' | b':'));
        let start = self.position;
        self.position += 1;
        let event = match self.text.as_bytes().get(start) {
            Some(b'{') => Event::Map(None),
            Some(b'[') => Event::List(None),
            Some(b'}' | b']') | None => Event::End,
            Some(b'"') => Event::Scalar(self.string(start)?, None),
            Some(_) => Event::Scalar(self.literal(start)?, None),
        };
        Ok((event, start..self.position))
    }
}

fn untagged(text: Cow<'_, str>, style: Style) -> Scalar<'_> {
    Scalar {
        text,
        style,
        tag: None,
    }
}
