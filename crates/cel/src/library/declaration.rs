//! One row of a library's table.

use kindsmith_core_schemas::Feature;
use kindsmith_go::regex::Regex;

use super::price::Price;
use crate::dialect::Availability;
use crate::value::{Arena, Eval, Val};

/// The overloads of one name that share a price and a behaviour.
pub(super) struct Declaration {
    pub(super) name: &'static str,
    /// See [`signature`](super::signature) for the notation.
    pub(super) signatures: &'static [&'static str],
    pub(super) price: Price,
    pub(super) action: Action,
    pub(super) availability: Availability,
}

impl Declaration {
    pub(super) const fn in_library(mut self, library: Feature) -> Self {
        self.availability = Availability::InLibrary(library);
        self
    }

    pub(super) const fn since(mut self, feature: Feature) -> Self {
        self.availability = Availability::Since(feature);
        self
    }

    pub(super) const fn until(mut self, feature: Feature) -> Self {
        self.availability = Availability::Until(feature);
        self
    }
}

/// Declares anything that the evaluator does not simply call.
pub(super) const fn declare(
    name: &'static str,
    signatures: &'static [&'static str],
    price: Price,
    action: Action,
) -> Declaration {
    Declaration {
        name,
        signatures,
        price,
        action,
        availability: Availability::Always,
    }
}

/// Declares an ordinary function or method.
pub(super) const fn function(
    name: &'static str,
    signatures: &'static [&'static str],
    price: Price,
    implementation: Function,
) -> Declaration {
    declare(name, signatures, price, Action::Call(implementation))
}

/// Takes the arguments, a method's receiver first.
///
/// Their number always fits one of the declared signatures. Their types may not, because of `dyn`:
/// a function then gives [`Fault::Arguments`](crate::value::Fault) before it does anything else.
pub(crate) type Function = for<'a> fn(&'a Arena, &[Val<'a>]) -> Eval<'a>;

/// Takes a compiled pattern, the text, and the arguments after the pattern.
pub(crate) type Matcher = for<'a> fn(&'a Arena, &Regex, &'a str, &[Val<'a>]) -> Eval<'a>;

/// What the evaluator does for a call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Call(Function),
    /// A conversion, which is made at compile time if its argument is constant.
    Convert(Function),
    Match(Matcher),
    Not,
    Compare(Equality),
    Conditional,
    /// `a[b]`.
    Index,
    /// `a[?b]`.
    OptionalIndex,
    Fallback(Fallback),
    /// It type-checks, but no value can reach it.
    TypeCheckOnly,
}

/// `==` or `!=`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Equality {
    Equal,
    NotEqual,
}

/// The methods that evaluate their argument only if the optional is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fallback {
    Or,
    OrValue,
}
