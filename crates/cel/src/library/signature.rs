//! Reads the signatures of the library's tables.
//!
//! `(int, int) bool` is a function and `string.(int) string` a method; `;` parts several. `A` and `B`
//! are type parameters. `(T) T for int uint` stands for one signature with each of those types.

use super::{Action, Price, Row};
use crate::types::{self, Generic, Type};

#[derive(Debug)]
pub(crate) struct Overload {
    pub(crate) name: &'static str,
    pub(crate) is_method: bool,
    /// A method's receiver comes first.
    pub(crate) parameters: Vec<Type>,
    pub(crate) result: Type,
    /// How many type parameters it has.
    pub(crate) variables: usize,
    pub(crate) price: Price,
    pub(crate) action: Action,
    written: (&'static str, &'static str),
}

impl Overload {
    /// How it is called, such as `string.charAt(int)`.
    pub(crate) fn usage(&self) -> String {
        let (signature, each) = self.written;
        let call = signature
            .rsplit_once(") ")
            .map_or(signature, |(call, _)| call)
            .replace('T', each);
        match call.split_once(".(") {
            Some((receiver, arguments)) => format!("{receiver}.{}({arguments})", self.name),
            None => format!("{}{call})", self.name),
        }
    }
}

impl Row {
    pub(super) fn overloads(&self) -> impl Iterator<Item = Overload> {
        self.signatures.split("; ").flat_map(move |written| {
            let (signature, choices) = written.split_once(" for ").unwrap_or((written, ""));
            choices
                .split(' ')
                .map(move |each| self.overload(signature, each))
        })
    }

    fn overload(&self, signature: &'static str, each: &'static str) -> Overload {
        let mut words = signature
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(|word| if word == "T" { each } else { word });
        let mut parameters: Vec<_> = std::iter::from_fn(|| next_type(&mut words)).collect();
        Overload {
            name: self.name,
            is_method: !signature.starts_with('('),
            result: parameters.pop().unwrap_or(Type::Error),
            parameters,
            variables: ['A', 'B']
                .iter()
                .filter(|&&variable| signature.contains(variable))
                .count(),
            price: self.price,
            action: self.action,
            written: (signature, each),
        }
    }
}

/// Brackets say nothing here, since each generic type has a fixed number of parameters.
fn next_type(words: &mut dyn Iterator<Item = &'static str>) -> Option<Type> {
    Some(match words.next()? {
        "A" => Type::Var(0),
        "B" => Type::Var(1),
        "dyn" => Type::Dyn,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        "list" => Generic::List.of([next_type(words)?]),
        "map" => Generic::Map.of([next_type(words)?, next_type(words)?]),
        "optional" => Generic::Optional.of([next_type(words)?]),
        "type" => Generic::Type.of([next_type(words)?]),
        "ip" => Type::Library(types::IP),
        "cidr" => Type::Library(types::CIDR),
        "url" => Type::Library(types::URL),
        "quantity" => Type::Library(types::QUANTITY),
        "semver" => Type::Library(types::SEMVER),
        "format" => Type::Library(types::FORMAT),
        other => Type::Library(super::authorizer::type_name(other)?),
    })
}
