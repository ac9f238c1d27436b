//! The schemas of the standard library's types, and of `serde_json`'s.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use crate::derive::{element, map_of};
use crate::model::{Items, ListType, Node, Type};
use crate::{Context, Schema};

macro_rules! describe {
    ($([$($generics:tt)*] $ty:ty => |$cx:pat_param| $node:expr;)*) => {$(
        impl<$($generics)*> Schema for $ty {
            fn schema($cx: &Context) -> Node {
                $node
            }
        }
    )*};
}

describe! {
    [] bool => |_| Node::of(Type::Boolean);
    [] f32 => |_| formatted(Type::Number, "float");
    [] f64 => |_| formatted(Type::Number, "double");
    [] char => |_| Node { min_length: Some(1), max_length: Some(1), ..Node::of(Type::String) };
    [] str => |_| Node::of(Type::String);
    [] String => |cx| str::schema(cx);
    [] Path => |cx| str::schema(cx);
    [] PathBuf => |cx| str::schema(cx);
    [] Ipv4Addr => |_| formatted(Type::String, "ipv4");
    [] Ipv6Addr => |_| formatted(Type::String, "ipv6");
    [] IpAddr => |_| {
        let any_of = ["ipv4", "ipv6"].map(|format| Node { format: Some(format.to_owned()), ..Node::default() });
        Node { any_of: any_of.into(), ..Node::of(Type::String) }
    };
    [] Value => |_| Node { nullable: true, ..Node::anything() };
    [] serde_json::Number => |_| Node::of(Type::Number);
    [] serde_json::Map<String, Value> => |_| Node { ty: Some(Type::Object), ..Node::anything() };

    [T: Schema] Option<T> => |cx| optional(T::schema(cx));
    [T: Schema + ?Sized] Box<T> => |cx| T::schema(cx);
    [T: Schema + ?Sized] Rc<T> => |cx| T::schema(cx);
    [T: Schema + ?Sized] Arc<T> => |cx| T::schema(cx);
    [T: Schema + ToOwned + ?Sized] Cow<'_, T> => |cx| T::schema(cx);

    [T: Schema] [T] => |cx| Node { items: Some(Items::Each(Box::new(element(T::schema(cx))))), ..Node::of(Type::Array) };
    [T: Schema] Vec<T> => |cx| <[T]>::schema(cx);
    [T: Schema] VecDeque<T> => |cx| <[T]>::schema(cx);
    [T: Schema] LinkedList<T> => |cx| <[T]>::schema(cx);
    [T: Schema, const N: usize] [T; N] => |cx| {
        Node { min_items: N.try_into().ok(), max_items: N.try_into().ok(), ..<[T]>::schema(cx) }
    };
    [T: Schema] BTreeSet<T> => |cx| Node { list_type: Some(ListType::Set), ..<[T]>::schema(cx) };
    [T: Schema, S] indexmap::IndexSet<T, S> => |cx| BTreeSet::<T>::schema(cx);
    [T: Schema, S] HashSet<T, S> => |cx| {
        let mut set = BTreeSet::<T>::schema(cx);
        set.notes.rust.unordered = true;
        set
    };

    [K: Schema, V: Schema] BTreeMap<K, V> => |cx| map_of(cx, K::schema(cx), V::schema(cx));
    [K: Schema, V: Schema, S] HashMap<K, V, S> => |cx| BTreeMap::<K, V>::schema(cx);
    [K: Schema, V: Schema, S] indexmap::IndexMap<K, V, S> => |cx| BTreeMap::<K, V>::schema(cx);
}

/// A format bounds nothing, so each limit is stated, up to 32 bits. The server overflows on a 64-bit
/// limit, and refuses what is beyond one anyway.
macro_rules! integers {
    ($($ty:ty => $format:literal, $minimum:expr, $maximum:expr;)*) => {$(
        describe! {
            [] $ty => |_| Node { minimum: $minimum, maximum: $maximum, ..formatted(Type::Integer, $format) };
            [] NonZero<$ty> => |cx| non_zero(<$ty>::schema(cx));
        }
    )*};
}

integers! {
    i8 => "int32", Some(i8::MIN.into()), Some(i8::MAX.into());
    i16 => "int32", Some(i16::MIN.into()), Some(i16::MAX.into());
    i32 => "int32", Some(i32::MIN.into()), Some(i32::MAX.into());
    i64 => "int64", None, None;
    i128 => "int64", None, None;
    isize => "int64", None, None;
    u8 => "int32", Some(0.0), Some(u8::MAX.into());
    u16 => "int32", Some(0.0), Some(u16::MAX.into());
    u32 => "int64", Some(0.0), Some(u32::MAX.into());
    u64 => "int64", Some(0.0), None;
    u128 => "int64", Some(0.0), None;
    usize => "int64", Some(0.0), None;
}

fn formatted(ty: Type, format: &str) -> Node {
    Node {
        format: Some(format.to_owned()),
        ..Node::of(ty)
    }
}

fn optional(mut node: Node) -> Node {
    node.notes.rust.optional = true;
    // `None` is left out, so nothing is lost when the server removes a `null`.
    Node {
        nullable: false,
        ..node
    }
}

fn non_zero(integer: Node) -> Node {
    if integer.minimum == Some(0.0) {
        return Node {
            minimum: Some(1.0),
            ..integer
        };
    }
    Node {
        not: Some(Box::new(Node {
            allowed: vec![0.into()],
            ..Node::default()
        })),
        ..integer
    }
}
