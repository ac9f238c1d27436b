//! What the derives' expansions call. Not a public API: it changes together with the macros.

mod annotated;
mod claim;
mod columns;
mod contract;
pub(crate) mod core_types;
mod doc_comment;
mod finish;
mod flatten;
mod foreign;
mod hoist;
mod kind;
mod kube_attribute;
mod maps;
mod numbers;
mod property;
mod provides;
mod reserved;
mod rules;
mod structs;
mod tagged;
mod untagged;

pub use {schemars, serde};

pub use self::annotated::{Annotated, DefaultValue, score_function, score_inverse};
pub use self::core_types::core_type;
pub use self::doc_comment::description_of;
pub(crate) use self::finish::{finish, refresh_description};
pub use self::foreign::{Borrowing, Probe, json_schema};
pub(crate) use self::kind::refuse_other_compositions;
pub use self::kind::{Declared, Kind};
pub use self::kube_attribute::{KubeEntry, compare_with_kube};
pub(crate) use self::maps::map_of;
pub use self::numbers::{Bounds, Number};
pub(crate) use self::property::{Presence, add_property};
pub use self::structs::{Field, element, object};
pub use self::tagged::{
    Variant, adjacently_tagged, externally_tagged, internally_tagged, open_variants,
};
pub use self::untagged::untagged;
use crate::Context;
pub use crate::context::Conventions;
use crate::context::short_name;
use crate::diagnostic::Location;
use crate::gates::Gates;
pub use crate::gates::OpenGates;
use crate::model::Node;

/// The traits whose methods an expansion may reach on a [`Probe`].
pub mod prelude {
    pub use super::foreign::{ForeignSchema as _, NoReader as _, ReadableForeignSchema as _};
}

/// A file, line and column of Rust source.
#[derive(Clone, Copy, Debug)]
pub struct Site(pub &'static str, pub u32, pub u32);

impl From<Site> for Location {
    fn from(Site(file, line, column): Site) -> Self {
        Self::new(file, line, column)
    }
}

/// The options of a nested attribute, as calls on their builder.
pub type Options<'a, B> = &'a dyn Fn(B) -> B;

pub fn context(conventions: Conventions, open: OpenGates) -> Context {
    let mut cx = Context::new(conventions);
    cx.gates = Gates::new(open);
    cx
}

pub fn named(
    cx: &Context,
    site: Site,
    type_name: &'static str,
    describe: &dyn Fn(Site) -> Node,
) -> Node {
    let mut node = cx.in_type(type_name, site.into(), &|| describe(site));
    node.notes.rust.type_name = Some(type_name);
    // controller-gen describes a quantity or a time only by the field that holds it.
    if cx.conventions.like_controller_gen && crate::types::is_scalar(type_name) {
        node.notes.doc = None;
    }
    node
}

/// The schema of `T` in a kind that follows `conventions`.
pub fn schema_under<T: crate::Schema>(conventions: Conventions) -> Node {
    let (node, _) = crate::schema::describe_with(conventions, T::schema);
    node
}

pub fn short_type_name<T: ?Sized>() -> String {
    short_name(std::any::type_name::<T>())
}

/// `a`, `a or b`, `a, b or c`.
fn listed(names: &[impl AsRef<str>], last_separator: &str) -> String {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {last_separator} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}
