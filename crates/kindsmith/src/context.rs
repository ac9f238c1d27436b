//! The state of one run of the derives: where it is, and what it has found wrong.

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Location, Reason};
use crate::model::Node;

/// What [`Schema::schema`](crate::Schema::schema) passes on to the types inside it.
#[derive(Debug)]
pub struct Context {
    frames: RefCell<Vec<Frame>>,
    found: RefCell<Vec<Diagnostic>>,
}

/// A type being described, or one of its fields or variants.
#[derive(Debug)]
struct Frame {
    /// Set for a type: its full name.
    type_name: Option<&'static str>,
    label: String,
    site: Location,
}

impl Context {
    pub(crate) fn new() -> Self {
        Self {
            frames: RefCell::default(),
            found: RefCell::default(),
        }
    }

    /// Describes the type `type_name`, unless that is already under way further out.
    pub(crate) fn in_type(
        &self,
        type_name: &'static str,
        site: Location,
        describe: &dyn Fn() -> Node,
    ) -> Node {
        let label = short_name(type_name);
        if let Some(cycle) = self.cycle_from(type_name) {
            self.error(
                format!("`{label}` contains itself, and a CRD cannot: {cycle} -> {label}"),
                "refer to the inner value by name, or make it a `serde_json::Value`, which is not checked",
            );
            return placeholder();
        }
        self.within(
            Frame {
                type_name: Some(type_name),
                label,
                site,
            },
            describe,
        )
    }

    /// Describes a field or variant of the current type.
    pub(crate) fn in_member(
        &self,
        name: &str,
        site: Location,
        describe: &dyn Fn() -> Node,
    ) -> Node {
        let label = format!("{}.{name}", self.label());
        self.within(
            Frame {
                type_name: None,
                label,
                site,
            },
            describe,
        )
    }

    /// Reports an error at the current type, field or variant.
    pub(crate) fn error(&self, message: impl Into<String>, hint: &str) {
        self.error_at(None, message, hint);
    }

    /// Reports an error at `site`, or else at the current type, field or variant.
    pub(crate) fn error_at(&self, site: Option<&Location>, message: impl Into<String>, hint: &str) {
        self.report(
            Diagnostic::error(Reason::Declaration, message)
                .hint(hint.to_owned())
                .located(site.cloned()),
        );
    }

    /// Adds `diagnostic` once, however often the type that it is about is used.
    pub(crate) fn report(&self, mut diagnostic: Diagnostic) {
        if diagnostic.field.is_empty() {
            diagnostic.field = self.label();
        }
        diagnostic.location = diagnostic.location.or_else(|| self.site());
        let mut found = self.found.borrow_mut();
        if !found
            .iter()
            .any(|seen| seen.location == diagnostic.location && seen.message == diagnostic.message)
        {
            found.push(diagnostic);
        }
    }

    /// Where the current type, field or variant is declared.
    pub(crate) fn site(&self) -> Option<Location> {
        self.frames.borrow().last().map(|frame| frame.site.clone())
    }

    pub(crate) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.found.take()
    }

    pub(crate) fn label(&self) -> String {
        self.frames
            .borrow()
            .last()
            .map(|frame| frame.label.clone())
            .unwrap_or_default()
    }

    fn within(&self, frame: Frame, describe: &dyn Fn() -> Node) -> Node {
        self.frames.borrow_mut().push(frame);
        let node = describe();
        self.frames.borrow_mut().pop();
        node
    }

    /// The fields that lead from `type_name` to here, if it is being described.
    fn cycle_from(&self, type_name: &str) -> Option<String> {
        let frames = self.frames.borrow();
        let cycle = &frames[frames
            .iter()
            .position(|frame| frame.type_name == Some(type_name))?..];
        let innermost_of_each_type = cycle
            .chunk_by(|_, next| next.type_name.is_none())
            .filter_map(<[Frame]>::last);
        Some(
            innermost_of_each_type
                .map(|frame| frame.label.as_str())
                .collect::<Vec<_>>()
                .join(" -> "),
        )
    }
}

/// Stands in for what could not be described. An error always goes with it, so it is never emitted.
pub(crate) fn placeholder() -> Node {
    let mut node = Node::anything();
    node.notes.rust.broken = true;
    node
}

/// `a::B<c::D>` as `B<D>`.
pub(crate) fn short_name(type_name: &str) -> String {
    let is_boundary = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
    type_name
        .split_inclusive(is_boundary)
        .filter_map(|path| path.rsplit("::").next())
        .collect()
}
