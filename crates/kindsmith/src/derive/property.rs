//! Adds a property to the node of an object.

use crate::Context;
use crate::model::Node;

/// Whether an object must have a field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Required,
    Optional,
}

impl Presence {
    pub(crate) fn required_if(is_required: bool) -> Self {
        if is_required {
            Self::Required
        } else {
            Self::Optional
        }
    }

    pub(super) fn of(field: &Node) -> Self {
        let rust = &field.notes.rust;
        let can_be_left_out = rust.optional || rust.has_fallback || field.default.is_some();
        Self::required_if(rust.required || !can_be_left_out)
    }
}

pub(crate) fn add_property(
    cx: &Context,
    object: &mut Node,
    name: &str,
    field: Node,
    presence: Presence,
) {
    if object.properties.contains_key(name) {
        let message = format!("two fields are called `{name}` on the wire");
        return cx.error_at(field.notes.origins.site(), message, "rename one");
    }
    if presence == Presence::Required {
        object.required.push(name.to_owned());
    }
    object.properties.insert(name.to_owned(), field);
}
