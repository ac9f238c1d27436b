//! Parses the signatures in the library's tables.
//!
//! `(int, int) bool` is a function and `string.(int) string` a method. `A` and `B` are type
//! parameters. `(T) T for int uint` stands for one signature with each of those types as `T`.

use super::declaration::{Action, Declaration};
use super::price::Price;
use crate::dialect::Availability;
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
    /// That of its table, and its own.
    pub(super) availability: [Availability; 2],
    signature: &'static str,
    /// The type that `T` stands for in `signature`.
    substitute: &'static str,
}

impl Overload {
    fn parse(
        declaration: &Declaration,
        table: Availability,
        signature: &'static str,
        substitute: &'static str,
    ) -> Self {
        let mut words = signature
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(|word| if word == "T" { substitute } else { word });
        let mut parameters = Vec::new();
        while let Some(ty) = next_type(&mut words) {
            parameters.push(ty);
        }
        let result = parameters.pop().unwrap_or(Type::Error);

        Self {
            name: declaration.name,
            is_method: !signature.starts_with('('),
            parameters,
            result,
            variables: usize::from(signature.contains('A')) + usize::from(signature.contains('B')),
            price: declaration.price,
            action: declaration.action,
            availability: [table, declaration.availability],
            signature,
            substitute,
        }
    }

    /// How it is called, such as `string.charAt(int)`.
    pub(crate) fn usage(&self) -> String {
        let call = match self.signature.rsplit_once(") ") {
            Some((call, _result)) => call,
            None => self.signature,
        };
        let call = call.replace('T', self.substitute);
        match call.split_once(".(") {
            Some((receiver, arguments)) => format!("{receiver}.{}({arguments})", self.name),
            None => format!("{}{call})", self.name),
        }
    }
}

/// One overload for each signature, and for each type that its `T` stands for.
pub(super) fn overloads(declaration: &Declaration, table: Availability) -> Vec<Overload> {
    let mut overloads = Vec::new();
    for written in declaration.signatures {
        let (signature, substitutes) = written.split_once(" for ").unwrap_or((written, ""));
        for substitute in substitutes.split(' ') {
            overloads.push(Overload::parse(declaration, table, signature, substitute));
        }
    }
    overloads
}

/// Reads one type. It needs no brackets, since each generic type has a fixed number of parameters.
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
