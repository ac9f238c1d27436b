//! Decides whether kinds need `#[resource(like_controller_gen)]` to come out as they went in.

use kindsmith::model::{Definition, Node, Type};

use super::{Lowering, values};

/// Whose schemas the well-known types get.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conventions {
    Kindsmith,
    ControllerGen,
}

impl Lowering<'_> {
    pub(super) fn conventions_for(&self, definitions: &[Definition]) -> Conventions {
        let versions = definitions.iter().flat_map(|kind| &kind.spec.versions);
        let mut roots = versions.flat_map(|version| &version.schema);
        if roots.any(|root| self.needs_controller_gen(root)) {
            Conventions::ControllerGen
        } else {
            Conventions::Kindsmith
        }
    }

    /// Whether `node`, or one inside it, can be said plainly only in controller-gen's way.
    fn needs_controller_gen(&self, node: &Node) -> bool {
        let has_type = |conventions| self.kindsmith.has_type_for(node, conventions);
        let mut inner = node.properties.values().chain(node.element());

        is_unbounded_int32(node)
            || values::has_partial_default(node)
            || (self.k8s_openapi.is_some() && node.notes.core_type.is_some())
            || (has_type(Conventions::ControllerGen) && !has_type(Conventions::Kindsmith))
            || inner.any(|inner| self.needs_controller_gen(inner))
    }
}

/// Otherwise an `i32` states its limits.
fn is_unbounded_int32(node: &Node) -> bool {
    let is_int32 = node.is(Type::Integer) && node.format.as_deref() == Some("int32");
    is_int32 && (node.minimum.is_none() || node.maximum.is_none())
}
