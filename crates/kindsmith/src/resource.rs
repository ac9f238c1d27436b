//! The trait of a kind's `spec`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Schema;
use crate::derive::Declared;
use crate::diagnostic::Diagnostic;
use crate::gates::OpenGates;
use crate::model::Definition;
use crate::schema::unless_refused;

/// The `spec` of one version of a kind. Derive it; see [the derive](macro@crate::Resource).
pub trait Resource: Schema + Serialize + DeserializeOwned + 'static {
    /// The type of `status`, or [`NoStatus`].
    type Status: Serialize + DeserializeOwned;

    /// The API group.
    const GROUP: &'static str;
    /// The version, without the group.
    const VERSION: &'static str;
    /// The kind.
    const KIND: &'static str;
    /// The kind's name in URLs.
    const PLURAL: &'static str;
    /// Whether objects live in a namespace.
    const NAMESPACED: bool;
    /// Whether the type's fields stand at the top of an object, rather than below `spec`.
    const FLATTENED: bool;

    /// `<group>/<version>`.
    fn api_version() -> String {
        format!("{}/{}", Self::GROUP, Self::VERSION)
    }

    /// A definition of the kind with this version alone, and without what has a gate. A
    /// [`Registry`](crate::Registry) joins versions.
    ///
    /// # Errors
    ///
    /// Everything that the types declare and a CRD cannot say.
    fn definition() -> Result<Definition, Vec<Diagnostic>> {
        let Declared {
            mut definition,
            diagnostics,
            ..
        } = declared_with::<Self>(&OpenGates::NONE);
        for version in &mut definition.spec.versions {
            version.storage = true;
        }
        unless_refused(definition, diagnostics)
    }

    /// The version with all gates open, as the Rust type reads and writes it.
    #[doc(hidden)]
    fn declared() -> &'static Declared;

    #[doc(hidden)]
    fn declare(_: OpenGates) -> Declared {
        Self::declared().clone()
    }
}

/// The version `S` with the gates that are `open`. The derives run again only if it has any gate.
pub(crate) fn declared_with<S: Resource>(open: &OpenGates) -> Declared {
    with_gates(S::declared(), S::declare, open)
}

fn with_gates(whole: &Declared, declare: fn(OpenGates) -> Declared, open: &OpenGates) -> Declared {
    if whole.gate_uses.is_empty() || matches!(open, OpenGates::All) {
        return whole.clone();
    }
    let mut declared = declare(open.clone());
    declared.gate_uses.clone_from(&whole.gate_uses);
    let found = &mut declared.diagnostics;
    found.retain(|diagnostic| !whole.diagnostics.contains(diagnostic));
    found.splice(0..0, whole.diagnostics.iter().cloned());
    declared
}

/// A kind's scope as a type, so that asking for a cluster-scoped object in a namespace does not
/// compile. [The `Resource` derive](macro@crate::Resource) implements it.
pub trait Scoped: Resource {
    /// `Namespaced` or `Cluster`, whichever the kind is. A client library passes its own markers.
    type Scope<Namespaced, Cluster>;
}

/// The status of a kind that has none. It has no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoStatus {}
