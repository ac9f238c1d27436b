//! The trait of types that can be part of an API.

use crate::Context;
use crate::context::Conventions;
use crate::derive::finish;
use crate::diagnostic::Diagnostic;
use crate::model::Node;

/// A type whose values have a structural schema. Derive it; see [the derive](macro@crate::Schema).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no schema",
    note = "add `#[derive(Schema)]` to it; wrap another crate's `JsonSchema` type in a \
            newtype that derives `Schema`"
)]
pub trait Schema {
    /// Describes the type as a part of another. Use [`schema_of`] for a whole schema.
    fn schema(cx: &Context) -> Node;
}

/// The schema of `T`, as a CRD would hold it.
///
/// # Errors
///
/// Everything that the type declares and a CRD cannot say.
pub fn schema_of<T: Schema + ?Sized>() -> Result<Node, Vec<Diagnostic>> {
    let (node, diagnostics) = describe::<T>();
    unless_refused(node, diagnostics)
}

/// The schema of `T` as far as it goes, with all errors and warnings.
pub(crate) fn describe<T: Schema + ?Sized>() -> (Node, Vec<Diagnostic>) {
    describe_with(Conventions::default(), T::schema)
}

pub(crate) fn describe_with(
    conventions: Conventions,
    schema: fn(&Context) -> Node,
) -> (Node, Vec<Diagnostic>) {
    let cx = Context::new(conventions);
    let node = finish(schema(&cx), &cx);
    (node, cx.take_diagnostics())
}

/// `value` if none of `diagnostics` is an error, and otherwise the errors.
pub(crate) fn unless_refused<T>(
    value: T,
    mut diagnostics: Vec<Diagnostic>,
) -> Result<T, Vec<Diagnostic>> {
    diagnostics.retain(Diagnostic::is_error);
    if diagnostics.is_empty() {
        Ok(value)
    } else {
        Err(diagnostics)
    }
}
