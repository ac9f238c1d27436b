//! `#[score(...)]`.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Annotated;
use crate::derive::{Options, Site};
use crate::score::{Function, Inverse, Mapping, Reader, Writer};

impl Annotated<'_> {
    pub fn score(mut self, site: Site, options: Options<ScoreOptions>) -> Self {
        let ScoreOptions {
            targets,
            function,
            inverse,
            reason,
        } = options(ScoreOptions::default());
        self.node.notes.score = Some(match (targets.is_empty(), function, reason) {
            (false, None, None) if inverse.is_none() => Mapping::Copied { targets },
            (false, Some(function), None) => Mapping::Computed {
                targets,
                function,
                inverse,
            },
            (true, None, Some(reason)) if inverse.is_none() => Mapping::NotExpressible { reason },
            _ => {
                let hint = "write `path = \"...\"`; or `with = function` and a `path` for \
                            each place that it writes; or `not_expressible = \"why\"`";
                self.cx.error_at(
                    Some(&site.into()),
                    "this is not one of the three Score mappings",
                    hint,
                );
                Mapping::NotExpressible {
                    reason: String::new(),
                }
            }
        });
        self.written("score", site)
    }
}

#[derive(Default)]
pub struct ScoreOptions {
    targets: Vec<&'static str>,
    function: Option<Function>,
    inverse: Option<Inverse>,
    reason: Option<String>,
}

impl ScoreOptions {
    pub fn path(mut self, _: Site, target: &'static str) -> Self {
        self.targets.push(target);
        self
    }

    pub fn with(self, _: Site, name: &'static str, function: Function) -> Self {
        Self {
            function: Some(Function { name, ..function }),
            ..self
        }
    }

    pub fn back(self, _: Site, name: &'static str, inverse: Inverse) -> Self {
        Self {
            inverse: Some(Inverse { name, ..inverse }),
            ..self
        }
    }

    pub fn not_expressible(self, _: Site, reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..self
        }
    }
}

/// A field of this type gives its Score function a `T`.
#[diagnostic::on_unimplemented(
    message = "a Score function for a field of type `{Self}` cannot take a `{T}`"
)]
pub trait Holds<T> {}
impl<T> Holds<T> for T {}
impl<T> Holds<T> for Option<T> {}

pub fn score_function<Field: Holds<T>, T: DeserializeOwned + 'static>(
    function: fn(T, &mut Writer),
) -> Function {
    Function {
        name: "",
        call: Arc::new(move |value, writer| {
            Deserialize::deserialize(value).map(|value| function(value, writer))
        }),
    }
}

pub fn score_inverse<Field: Holds<T>, T: Serialize + 'static>(
    function: fn(&mut Reader) -> Option<T>,
) -> Inverse {
    Inverse {
        name: "",
        call: Arc::new(move |reader| function(reader).map(serde_json::to_value).transpose()),
    }
}
