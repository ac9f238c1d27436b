//! Picks how to describe and read a type, by the traits that it has.
//!
//! Rust tries an inherent method first, then a trait's on the value, then a trait's on a reference.
//! So `Probe::<T>::NEW.node(cx)` uses [`Schema`] where `T` has it, and `JsonSchema` otherwise.

use std::any::type_name;
use std::marker::PhantomData;

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;

use crate::model::{Node, Reader};
use crate::{Context, Schema};

pub struct Probe<T: ?Sized, Ownership = Owned>(PhantomData<Ownership>, PhantomData<T>);

pub struct Owned;

/// For a type with a lifetime, which is never read. Rust ignores lifetimes when it picks a method,
/// so it would take `&str` for `DeserializeOwned`, and only then refuse it.
pub struct Borrowing;

impl<T: ?Sized, Ownership> Probe<T, Ownership> {
    pub const NEW: Self = Self(PhantomData, PhantomData);
}

impl<T: Schema + ?Sized, Ownership> Probe<T, Ownership> {
    pub fn node(self, cx: &Context) -> Node {
        T::schema(cx)
    }
}

/// A foreign type whose `Deserialize` the generator can try its schema against.
pub trait ReadableForeignSchema {
    fn node(self, cx: &Context) -> Node;
}

impl<T: JsonSchema + DeserializeOwned> ReadableForeignSchema for Probe<T> {
    fn node(self, cx: &Context) -> Node {
        let mut node = T::foreign_schema(cx);
        // Our own tests try Kubernetes' types, which are too large to try on each run.
        if node.innermost().notes.core_type.is_none() {
            node.notes.reader = Some(Reader::of::<T>());
        }
        node
    }
}

pub trait ForeignSchema<T: ?Sized>: Sized {
    fn node(self, cx: &Context) -> Node
    where
        T: HasSchema,
    {
        T::foreign_schema(cx)
    }
}

impl<T: ?Sized, Ownership> ForeignSchema<T> for &Probe<T, Ownership> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no schema",
    note = "add `#[derive(Schema)]` to it, or name a type that looks the same on the wire with \
            `#[schema(with = Type)]`"
)]
pub trait HasSchema {
    fn foreign_schema(cx: &Context) -> Node;
}

#[diagnostic::do_not_recommend]
impl<T: JsonSchema + ?Sized> HasSchema for T {
    fn foreign_schema(cx: &Context) -> Node {
        super::describe(cx, type_name::<T>(), SchemaGenerator::subschema_for::<T>)
    }
}

impl<T: DeserializeOwned> Probe<T> {
    pub fn reader(self) -> Option<Reader> {
        Some(Reader::of::<T>())
    }
}

/// A type that is only described or written.
pub trait NoReader: Sized {
    fn reader(self) -> Option<Reader> {
        None
    }
}

impl<T: ?Sized, Ownership> NoReader for Probe<T, Ownership> {}
