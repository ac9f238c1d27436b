//! Statements about which fields an object has, and their spelling in CEL.

use kindsmith_cel_syntax::{escape, quote};

/// A statement about one object.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    /// It has the field at this path of wire names.
    Has(Vec<String>),
    /// This field, which it has, is one of these strings.
    Is(String, Vec<String>),
    /// The claim is false.
    Not(Box<Claim>),
    /// Each claim is true.
    All(Vec<Claim>),
    /// At least one claim is true.
    Any(Vec<Claim>),
    /// Exactly one claim is true.
    ExactlyOne(Vec<Claim>),
    /// At most one claim is true.
    AtMostOne(Vec<Claim>),
    /// Where the first claim is true, so is the second.
    Implies(Box<Claim>, Box<Claim>),
}

impl Claim {
    pub(super) fn has(field: &str) -> Self {
        Self::Has(vec![field.to_owned()])
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Not(claim) => *claim,
            claim => Self::Not(Box::new(claim)),
        }
    }

    pub(super) fn implies(self, then: Self) -> Self {
        Self::Implies(Box::new(self), Box::new(then))
    }

    /// The claim as a CEL expression about `variable`.
    pub(super) fn to_cel(&self, variable: &str) -> String {
        let join = |claims: &[Self], operator| {
            claims
                .iter()
                .map(|claim| claim.to_operand(variable))
                .collect::<Vec<_>>()
                .join(operator)
        };
        // Cheaper than a list and a macro, which matters inside a long list.
        let count = |claims: &[Self]| {
            claims
                .iter()
                .map(|claim| format!("({} ? 1 : 0)", claim.to_cel(variable)))
                .collect::<Vec<_>>()
                .join(" + ")
        };
        match self {
            Self::Has(path) => {
                let tests: Vec<_> = (1..=path.len())
                    .map(|n| format!("has({})", select(variable, &path[..n])))
                    .collect();
                tests.join(" && ")
            }
            Self::Is(field, values) => match &values[..] {
                [only] => format!("{} == {}", select(variable, [field]), quote(only)),
                _ => {
                    let values: Vec<_> = values.iter().map(|value| quote(value)).collect();
                    format!("{} in [{}]", select(variable, [field]), values.join(", "))
                }
            },
            Self::Not(claim) => match &**claim {
                Self::Is(field, values) if values.len() == 1 => {
                    format!("{} != {}", select(variable, [field]), quote(&values[0]))
                }
                Self::Is(..) => format!("!({})", claim.to_cel(variable)),
                claim => format!("!{}", claim.to_operand(variable)),
            },
            Self::All(claims) if claims.is_empty() => "true".to_owned(),
            Self::Any(claims) | Self::ExactlyOne(claims) if claims.is_empty() => "false".to_owned(),
            Self::All(claims) => join(claims, " && "),
            Self::Any(claims) => join(claims, " || "),
            Self::ExactlyOne(claims) if claims.len() <= 2 => join(claims, " != "),
            Self::ExactlyOne(claims) => format!("{} == 1", count(claims)),
            Self::AtMostOne(claims) if claims.len() == 2 => format!("!({})", join(claims, " && ")),
            Self::AtMostOne(claims) => format!("{} <= 1", count(claims)),
            Self::Implies(premise, then) => {
                join(&[(**premise).clone().negated(), (**then).clone()], " || ")
            }
        }
    }

    /// Like [`Self::to_cel`], in parentheses where `&&` or `||` would bind tighter.
    pub(super) fn to_operand(&self, variable: &str) -> String {
        match self {
            Self::Has(path) if path.len() == 1 => self.to_cel(variable),
            Self::Is(..) | Self::Not(_) => self.to_cel(variable),
            _ => format!("({})", self.to_cel(variable)),
        }
    }
}

/// `variable.a.b`, with each name as CEL spells it.
pub(super) fn select(variable: &str, path: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    path.into_iter().fold(variable.to_owned(), |so_far, name| {
        let name = name.as_ref();
        format!("{so_far}.{}", escape(name).unwrap_or(name.into()))
    })
}
