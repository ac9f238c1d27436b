//! The state of one run of the derives: where it is, and what it has found wrong.

use std::cell::RefCell;

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::gates::Gates;
use crate::model::Node;

/// What [`Schema::schema`](crate::Schema::schema) passes on to the types inside it.
#[derive(Debug)]
pub struct Context {
    pub(crate) conventions: Conventions,
    pub(crate) gates: Gates,
    frames: RefCell<Vec<Frame>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// The ways of other tools that a whole kind follows, in place of kindsmith's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// Well-known types get controller-gen's schemas, without the limits of their Rust types.
    pub like_controller_gen: bool,
    /// Optional fields take `null`, since kube-rs sends that for `None`.
    pub like_kube_rs: bool,
}

/// A type being described, or one of its fields or variants.
#[derive(Debug)]
struct Frame {
    /// Set for a type: its full name.
    type_name: Option<&'static str>,
    label: String,
    site: Location,
    allowed: Vec<Code>,
}

impl Context {
    /// Reports why a hand-written [`Schema`](crate::Schema) cannot describe its type, and how to
    /// fix that. The error points at the field that has the type, and stops generating.
    pub fn error(&self, message: impl Into<String>, hint: &str) {
        self.error_at(None, message, hint);
    }

    pub(crate) fn new(conventions: Conventions) -> Self {
        Self {
            conventions,
            gates: Gates::default(),
            frames: RefCell::default(),
            diagnostics: RefCell::default(),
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
                "refer to the inner value by name, or make it a `serde_json::Value`, \
                 which is not checked",
            );
            return placeholder();
        }
        let frame = Frame {
            type_name: Some(type_name),
            label,
            site,
            allowed: Vec::new(),
        };
        self.within(frame, describe)
    }

    /// Describes a field or variant of the current type.
    pub(crate) fn in_member(
        &self,
        name: &str,
        site: Location,
        describe: &dyn Fn() -> Node,
    ) -> Node {
        let frame = Frame {
            type_name: None,
            label: format!("{}.{name}", self.label()),
            site,
            allowed: Vec::new(),
        };
        self.within(frame, describe)
    }

    /// Reports an error at `site`, or else at the current type, field or variant.
    pub(crate) fn error_at(&self, site: Option<&Location>, message: impl Into<String>, hint: &str) {
        let error = Diagnostic::new(Code::InvalidDeclaration, message);
        self.report(error.hint(hint.to_owned()).located(site.cloned()));
    }

    /// Adds `diagnostic` once, however often the type that it is about is used.
    pub(crate) fn report(&self, mut diagnostic: Diagnostic) {
        if diagnostic.field.is_empty() {
            diagnostic.field = self.label();
        }
        diagnostic.location = diagnostic.location.or_else(|| self.site());

        let mut diagnostics = self.diagnostics.borrow_mut();
        let is_same = |known: &Diagnostic| {
            known.location == diagnostic.location && known.message == diagnostic.message
        };
        if !diagnostics.iter().any(is_same) {
            diagnostics.push(diagnostic);
        }
    }

    /// The codes that `names` name. Reports each name that is no code, or cannot be allowed.
    pub(crate) fn codes_to_allow(&self, site: &Location, names: &[&str]) -> Vec<Code> {
        let mut codes = Vec::new();
        for name in names {
            match Code::to_allow(name) {
                Ok(code) => codes.push(code),
                Err(error) => self.error_at(Some(site), error.message, &error.hint),
            }
        }
        codes
    }

    /// Silences `codes` in the current type, field or variant, and in all that is inside it.
    pub(crate) fn allow(&self, codes: &[Code]) {
        if let Some(frame) = self.frames.borrow_mut().last_mut() {
            frame.allowed.extend(codes);
        }
    }

    /// Where the current type, field or variant is declared.
    pub(crate) fn site(&self) -> Option<Location> {
        self.frames.borrow().last().map(|frame| frame.site.clone())
    }

    pub(crate) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }

    /// The current type, field or variant, such as `WidgetSpec.replicas`.
    fn label(&self) -> String {
        let frames = self.frames.borrow();
        frames
            .last()
            .map(|frame| frame.label.clone())
            .unwrap_or_default()
    }

    fn within(&self, frame: Frame, describe: &dyn Fn() -> Node) -> Node {
        let reported_before = self.diagnostics.borrow().len();
        self.frames.borrow_mut().push(frame);
        let node = describe();

        // A type's attributes are applied after its fields are described, so `allow` comes late.
        if let Some(Frame { allowed, .. }) = self.frames.borrow_mut().pop() {
            let mut diagnostics = self.diagnostics.borrow_mut();
            let mut reported_inside = diagnostics.split_off(reported_before);
            reported_inside.retain(|diagnostic| !allowed.contains(&diagnostic.code));
            diagnostics.append(&mut reported_inside);
        }
        node
    }

    /// The fields that lead from `type_name` to here, if it is being described.
    fn cycle_from(&self, type_name: &str) -> Option<String> {
        let frames = self.frames.borrow();
        let start = frames
            .iter()
            .position(|frame| frame.type_name == Some(type_name))?;
        let each_type_with_its_members =
            frames[start..].chunk_by(|_, next| next.type_name.is_none());
        let fields: Vec<_> = each_type_with_its_members
            .filter_map(<[Frame]>::last)
            .map(|frame| frame.label.as_str())
            .collect();
        Some(fields.join(" -> "))
    }
}

/// Stands in for what could not be described. An error goes with it, so it is never emitted.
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
