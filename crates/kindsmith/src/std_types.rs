//! The schemas of the standard library's types, and of `serde_json`'s.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::derive::{element, map_of};
use crate::model::{Items, ListType, Node, Type};
use crate::{Context, Schema};

/// The format `ipv4` also takes leading zeros and IPv6 addresses, which Rust does not read.
const IPV4_PATTERN: &str = r"^(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){3}$";

/// Gives each type the schema of the type after the arrow.
macro_rules! same_schema {
    ($([$($generics:tt)*] $ty:ty => $other:ty;)*) => {$(
        impl<$($generics)*> Schema for $ty {
            fn schema(cx: &Context) -> Node {
                <$other>::schema(cx)
            }
        }
    )*};
}

same_schema! {
    [] String => str;
    [] Path => str;
    [] PathBuf => str;
    [] i128 => i64;
    [] isize => i64;
    [] u128 => u64;
    [] usize => u64;
    [T: Schema + ?Sized] Box<T> => T;
    [T: Schema + ?Sized] Rc<T> => T;
    [T: Schema + ?Sized] Arc<T> => T;
    [T: Schema + ToOwned + ?Sized] Cow<'_, T> => T;
    [T: Schema] Vec<T> => [T];
    [T: Schema] VecDeque<T> => [T];
    [T: Schema] LinkedList<T> => [T];
    [T: Schema, S] IndexSet<T, S> => BTreeSet<T>;
    [K: Schema, V: Schema, S] HashMap<K, V, S> => BTreeMap<K, V>;
    [K: Schema, V: Schema, S] IndexMap<K, V, S> => BTreeMap<K, V>;
}

/// Gives each type a schema that is always the same.
macro_rules! fixed_schema {
    ($($ty:ty => $node:expr;)*) => {$(
        impl Schema for $ty {
            fn schema(_: &Context) -> Node {
                $node
            }
        }
    )*};
}

// A format bounds nothing, so each limit is stated, up to 32 bits. The server overflows on a 64-bit
// limit, and refuses what is beyond one anyway.
fixed_schema! {
    bool => Node::of(Type::Boolean);
    i8 => integer("int32", i8::MIN, i8::MAX);
    i16 => integer("int32", i16::MIN, i16::MAX);
    i64 => formatted(Type::Integer, "int64");
    u8 => integer("int32", 0, u8::MAX);
    u16 => integer("int32", 0, u16::MAX);
    u32 => integer("int64", 0, u32::MAX);
    u64 => Node { minimum: Some(0.0), ..formatted(Type::Integer, "int64") };
    f32 => formatted(Type::Number, "float");
    f64 => formatted(Type::Number, "double");
    char => Node { min_length: Some(1), max_length: Some(1), ..Node::of(Type::String) };
    str => Node::of(Type::String);
    Ipv4Addr => Node { ty: Some(Type::String), ..ipv4() };
    Ipv6Addr => formatted(Type::String, "ipv6");
    IpAddr => Node { any_of: vec![ipv4(), of_format("ipv6")], ..Node::of(Type::String) };
    Value => Node { nullable: true, ..Node::anything() };
    serde_json::Number => Node::of(Type::Number);
    serde_json::Map<String, Value> => Node { ty: Some(Type::Object), ..Node::anything() };
}

macro_rules! non_zero {
    ($($ty:ty),*) => {$(
        impl Schema for NonZero<$ty> {
            fn schema(cx: &Context) -> Node {
                without_zero(<$ty>::schema(cx))
            }
        }
    )*};
}

non_zero!(i8, i16, i32, i64, i128, isize);
non_zero!(u8, u16, u32, u64, u128, usize);

impl Schema for i32 {
    fn schema(cx: &Context) -> Node {
        if cx.conventions.like_controller_gen {
            formatted(Type::Integer, "int32")
        } else {
            integer("int32", Self::MIN, Self::MAX)
        }
    }
}

impl<T: Schema> Schema for Option<T> {
    fn schema(cx: &Context) -> Node {
        let mut node = T::schema(cx);
        node.notes.rust.optional = true;
        // `None` is left out, so nothing is lost when the server removes a `null`.
        node.nullable = false;
        node
    }
}

impl<T: Schema> Schema for [T] {
    fn schema(cx: &Context) -> Node {
        Node {
            items: Some(Items::Each(Box::new(element(T::schema(cx))))),
            ..Node::of(Type::Array)
        }
    }
}

impl<T: Schema, const N: usize> Schema for [T; N] {
    fn schema(cx: &Context) -> Node {
        Node {
            min_items: N.try_into().ok(),
            max_items: N.try_into().ok(),
            ..<[T]>::schema(cx)
        }
    }
}

impl<T: Schema> Schema for BTreeSet<T> {
    fn schema(cx: &Context) -> Node {
        Node {
            list_type: Some(ListType::Set),
            ..<[T]>::schema(cx)
        }
    }
}

impl<T: Schema, S> Schema for HashSet<T, S> {
    fn schema(cx: &Context) -> Node {
        let mut set = BTreeSet::<T>::schema(cx);
        set.notes.rust.unordered = true;
        set
    }
}

impl<K: Schema, V: Schema> Schema for BTreeMap<K, V> {
    fn schema(cx: &Context) -> Node {
        map_of(cx, K::schema(cx), V::schema(cx))
    }
}

pub(crate) fn formatted(ty: Type, format: &str) -> Node {
    Node {
        ty: Some(ty),
        ..of_format(format)
    }
}

fn of_format(format: &str) -> Node {
    Node {
        format: Some(format.to_owned()),
        ..Node::default()
    }
}

fn integer<N: Into<f64>>(format: &str, minimum: N, maximum: N) -> Node {
    Node {
        minimum: Some(minimum.into()),
        maximum: Some(maximum.into()),
        ..formatted(Type::Integer, format)
    }
}

fn ipv4() -> Node {
    Node {
        pattern: Some(IPV4_PATTERN.to_owned()),
        ..of_format("ipv4")
    }
}

fn without_zero(mut integer: Node) -> Node {
    if integer.minimum == Some(0.0) {
        integer.minimum = Some(1.0);
    } else {
        let zero = Node {
            allowed: vec![0.into()],
            ..Node::default()
        };
        integer.not = Some(Box::new(zero));
    }
    integer
}
