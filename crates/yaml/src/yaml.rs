//! Scans YAML: granit-parser's events, held to kubectl's [dialect].

use std::borrow::Cow;

use granit_parser::{Event as Parsed, Parser, ScalarStyle, StrInput, StructureStyle};

use crate::dialect;
use crate::event::{Anchor, Event, Fault, Scalar, Scanner, Span, Style, Tag};
use crate::limits::MAX_DEPTH;
use crate::parser_error::to_fault;

pub(crate) struct YamlScanner<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// The text as it was written.
    written: &'a str,
    /// The same bytes, but for stand-ins; see [`to_fault`].
    parsed: &'a str,
    open: Vec<Collection>,
    has_tabs: bool,
    /// Where the last event ended. This and the next are kept only if the text has tabs.
    previous_end: usize,
    previous_was_plain_scalar: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Collection {
    Block { column: usize },
    Flow,
}

impl<'a> YamlScanner<'a> {
    pub(crate) fn new(written: &'a str, parsed: &'a str) -> Self {
        let options = granit_parser::options! {
            disallow_directives: true,
            emit_anchor_events: true,
            bom_inside_document_as_content: true,
            flow_nesting_limit: MAX_DEPTH + 1,
            block_nesting_limit: MAX_DEPTH + 1,
        };
        Self {
            parser: Parser::new_from_str_with_options(parsed, options),
            written,
            parsed,
            open: Vec::new(),
            has_tabs: written.contains('\t'),
            previous_end: 0,
            previous_was_plain_scalar: false,
        }
    }

    /// Reads to the end of the document. Returns where further text starts, which kubectl drops.
    pub(crate) fn finish(mut self) -> Result<Option<usize>, Fault> {
        while let Some(step) = self.parser.next_event() {
            let (event, span) = step.map_err(|error| to_fault(&error, self.parsed))?;
            if let Parsed::DocumentEnd { .. } = event {
                let span = span.byte_range().unwrap_or_default();
                self.check_tabs_before(&span)?;
                return Ok(match self.parser.next_event() {
                    Some(Ok((Parsed::StreamEnd { .. }, _))) | None => None,
                    Some(Ok((_, next))) => next.start.byte_offset(),
                    Some(Err(error)) => error.marker().byte_offset(),
                });
            }
        }
        Ok(None)
    }

    fn in_flow(&self) -> bool {
        self.open.last() == Some(&Collection::Flow)
    }

    /// Checks the indentation between the last event and the `next`, which then becomes the last.
    fn check_tabs_before(&mut self, next: &Span) -> Result<(), Fault> {
        if !self.has_tabs {
            return Ok(());
        }
        let gap = self.previous_end..next.start;
        let follows_plain_scalar = self.previous_was_plain_scalar;
        self.previous_end = self.previous_end.max(next.end);
        self.previous_was_plain_scalar = false;

        let column = match self.open.last() {
            Some(Collection::Flow) => return Ok(()),
            Some(&Collection::Block { column }) => column,
            None => 0,
        };
        dialect::check_tabs(self.written, gap, follows_plain_scalar.then_some(column))
    }

    fn open(&mut self, style: StructureStyle, column: usize, span: &Span) -> Result<(), Fault> {
        self.check_tabs_before(&(span.start..span.start))?;
        self.open.push(match style {
            StructureStyle::Flow => Collection::Flow,
            _ => Collection::Block { column },
        });
        Ok(())
    }

    /// The content that kubectl reads for the scalar at `span`, for which our parser read `text`.
    fn scalar_text(
        &mut self,
        text: Cow<'a, str>,
        style: Style,
        span: &Span,
    ) -> Result<Cow<'a, str>, Fault> {
        let written = self.written.get(span.clone()).unwrap_or_default();
        if !written.is_empty() {
            self.check_tabs_before(span)?;
            self.previous_was_plain_scalar = style == Style::Plain;
        }
        match style {
            Style::Plain if self.in_flow() && !written.is_empty() => {
                dialect::check_plain_in_flow(written, span.start)?;
                dialect::check_colon(self.parsed, span.end)?;
            }
            Style::DoubleQuoted => dialect::check_escapes(written, span.start)?,
            Style::Block => dialect::check_block(&text, self.written, span.start)?,
            Style::Plain | Style::SingleQuoted => {}
        }

        let is_first_pass = std::ptr::eq(self.written, self.parsed);
        let has_stand_in = !is_first_pass && self.parsed.get(span.clone()) != Some(written);
        if has_stand_in {
            return Ok(dialect::reread(written, style));
        }
        Ok(dialect::fold_unicode_breaks(text, written, style))
    }
}

impl<'a> Scanner<'a> for YamlScanner<'a> {
    fn next_event(&mut self) -> Result<(Event<'a>, Span), Fault> {
        while let Some(step) = self.parser.next_event() {
            let (parsed, place) = step.map_err(|error| to_fault(&error, self.parsed))?;
            let span = place.byte_range().unwrap_or_default();
            let event = match parsed {
                Parsed::Scalar {
                    value,
                    style,
                    anchor_id,
                    tag,
                    ..
                } => {
                    let style = scalar_style(style);
                    let text = self.scalar_text(value, style, &span)?;
                    let tag = tag.as_deref().map(scalar_tag);
                    Event::Scalar(Scalar { text, style, tag }, anchor(anchor_id))
                }
                Parsed::SequenceStart {
                    style, anchor_id, ..
                } => {
                    self.open(style, place.start.col(), &span)?;
                    Event::List(anchor(anchor_id))
                }
                Parsed::MappingStart {
                    style, anchor_id, ..
                } => {
                    self.open(style, place.start.col(), &span)?;
                    Event::Map(anchor(anchor_id))
                }
                Parsed::SequenceEnd { .. } | Parsed::MappingEnd { .. } => {
                    self.check_tabs_before(&(span.start..span.start))?;
                    self.open.pop();
                    Event::End
                }
                Parsed::Alias { anchor_id, .. } => {
                    self.check_tabs_before(&span)?;
                    Event::Alias(anchor_id)
                }
                Parsed::Anchor { name, .. } => {
                    dialect::check_anchor(&name, span)?;
                    continue;
                }
                _ => continue,
            };
            return Ok((event, span));
        }
        Ok((Event::End, self.written.len()..self.written.len()))
    }
}

/// The parser gives 0 for a node without an anchor.
fn anchor(id: usize) -> Option<Anchor> {
    (id != 0).then_some(id)
}

fn scalar_style(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
        _ => Style::Block,
    }
}

fn scalar_tag(tag: &granit_parser::Tag) -> Tag {
    match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
        Some("null") => Tag::Null,
        Some("bool") => Tag::Bool,
        Some("int") => Tag::Int,
        Some("float") => Tag::Float,
        Some("binary") => Tag::Binary,
        _ => Tag::String,
    }
}
