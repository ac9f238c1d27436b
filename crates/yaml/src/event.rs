//! What the YAML and the JSON scanner both produce.

use std::borrow::Cow;
use std::ops::Range;

/// A range of bytes in a document's text.
pub(crate) type Span = Range<usize>;

/// Names an anchored node within its document.
pub(crate) type Anchor = usize;

/// One step through a document.
#[derive(Debug)]
pub(crate) enum Event<'a> {
    Scalar(Scalar<'a>, Option<Anchor>),
    List(Option<Anchor>),
    Map(Option<Anchor>),
    /// Closes the innermost list or map.
    End,
    Alias(Anchor),
}

/// A scalar whose type is not yet known.
#[derive(Clone, Debug)]
pub(crate) struct Scalar<'a> {
    /// Its content, with escapes decoded and lines folded.
    pub(crate) text: Cow<'a, str>,
    pub(crate) style: Style,
    pub(crate) tag: Option<Tag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

/// What an explicit tag asks for. A tag that kubectl does not know asks for a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    String,
    Null,
    Bool,
    Int,
    Float,
    Binary,
}

/// The events of one document.
pub(crate) trait Scanner<'a> {
    fn next_event(&mut self) -> Result<(Event<'a>, Span), Fault>;
}

/// Why a text cannot be read. Boxed, to keep the `Result` of every step of reading small.
pub(crate) type Fault = Box<FaultDetails>;

#[derive(Debug)]
pub(crate) struct FaultDetails {
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) hint: Option<&'static str>,
    /// Set if kubectl accepts the text: bytes to put at the span's start so our parser does too.
    pub(crate) stand_in: Option<String>,
}

pub(crate) fn fault(
    span: Span,
    message: impl Into<String>,
    hint: impl Into<Option<&'static str>>,
) -> Fault {
    Box::new(FaultDetails {
        span,
        message: message.into(),
        hint: hint.into(),
        stand_in: None,
    })
}
