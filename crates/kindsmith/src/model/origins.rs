//! From a path in a derived CRD back to the Rust that said it.

use super::{Definition, Node, Version};
use crate::diagnostic::{Location, Path, Step};

/// Where one part of a definition was declared, and where each of its keywords was.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    site: Option<Location>,
    keywords: Vec<(&'static str, Location)>,
}

impl Origins {
    /// Where the part as a whole was declared.
    pub fn site(&self) -> Option<&Location> {
        self.site.as_ref()
    }

    pub(crate) fn at(site: impl Into<Location>) -> Self {
        Self {
            site: Some(site.into()),
            keywords: Vec::new(),
        }
    }

    pub(crate) fn move_to(&mut self, site: impl Into<Location>) {
        self.site = Some(site.into());
    }

    pub(crate) fn record(&mut self, keyword: &'static str, site: impl Into<Location>) {
        self.keywords.push((keyword, site.into()));
    }

    pub(crate) fn has_keywords(&self) -> bool {
        !self.keywords.is_empty()
    }

    /// Where `keyword` was last set, or else where the part was declared.
    pub(crate) fn of(&self, keyword: &str) -> Option<&Location> {
        self.recorded(keyword).or(self.site())
    }

    /// Takes over the keywords that only `other` has set.
    pub(crate) fn adopt(&mut self, other: &Self) {
        self.keywords.splice(0..0, other.keywords.iter().cloned());
    }

    pub(crate) fn recorded(&self, keyword: &str) -> Option<&Location> {
        self.keywords
            .iter()
            .rev()
            .find(|(name, _)| *name == keyword)
            .map(|(_, site)| site)
    }

    /// The origin of the innermost of `steps` that has one.
    fn along(&self, steps: &[Step]) -> Option<&Location> {
        steps
            .iter()
            .rev()
            .find_map(|step| self.recorded(key(step)?))
            .or(self.site())
    }
}

impl Definition {
    /// The line of Rust that declares the value at `path` of this definition, or the nearest one.
    pub fn origin(&self, path: &Path) -> Option<&Location> {
        match path.steps() {
            [_, versions, Step::Index(index), rest @ ..] if key(versions) == Some("versions") => {
                self.spec.versions.get(*index)?.origin(rest)
            }
            steps => self.notes.origins.along(steps),
        }
    }
}

impl Version {
    fn origin(&self, steps: &[Step]) -> Option<&Location> {
        let inner = match (steps.first().and_then(key), steps.get(1)) {
            (Some("schema"), Some(_)) => self
                .schema
                .as_ref()
                .and_then(|root| root.origin(&steps[2..])),
            (Some("additionalPrinterColumns"), Some(Step::Index(index))) => self
                .columns
                .get(*index)
                .and_then(|column| column.origins.along(steps)),
            (Some("selectableFields"), Some(Step::Index(index))) => self
                .selectable_fields
                .get(*index)
                .and_then(|field| field.origins.site()),
            _ => None,
        };
        inner.or_else(|| self.notes.origins.along(steps))
    }
}

impl Node {
    /// The Rust behind the value at `steps` of this schema as a document, or the nearest there is.
    pub fn origin(&self, steps: &[Step]) -> Option<&Location> {
        let keyword = steps.first().and_then(key).unwrap_or_default();
        let inner = match (keyword, steps.get(1)) {
            ("properties", Some(Step::Key(name))) => self
                .properties
                .get(name)
                .and_then(|inner| inner.origin(&steps[2..])),
            ("items", _) => self.item().and_then(|item| item.origin(&steps[1..])),
            ("additionalProperties", _) => self
                .map_values()
                .and_then(|values| values.origin(&steps[1..])),
            ("allOf", Some(Step::Index(index))) => self
                .all_of
                .get(*index)
                .and_then(|inner| inner.origin(&steps[2..])),
            ("x-kubernetes-validations", Some(Step::Index(index))) => self
                .rules
                .get(*index)
                .and_then(|rule| rule.notes.origins.along(&steps[2..])),
            _ => None,
        };
        inner.or_else(|| self.notes.origins.of(keyword))
    }
}

fn key(step: &Step) -> Option<&str> {
    match step {
        Step::Key(key) => Some(key),
        Step::Index(_) => None,
    }
}
