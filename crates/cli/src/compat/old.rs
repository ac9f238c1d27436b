//! The old definitions, and which of them a new one replaces.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::model::Definition;

use super::side::{Packed, Parsed, Site};

/// A group, and the kind or the plural in it.
pub(super) type Name = (String, String);

/// What a report calls a definition's document.
#[derive(Clone)]
pub(super) struct Label {
    pub(super) file: Arc<str>,
    pub(super) kind: String,
    pub(super) name: String,
}

impl Label {
    pub(super) fn of(Parsed { document, .. }: &Parsed) -> Self {
        Self {
            file: document.source().file().clone(),
            kind: document.kind().unwrap_or_default().to_owned(),
            name: document.name().unwrap_or_default().to_owned(),
        }
    }
}

pub(super) fn kind_of(definition: &Definition) -> Name {
    let spec = &definition.spec;
    (spec.group.clone(), spec.names.kind.clone())
}

fn plural_of(definition: &Definition) -> Name {
    let spec = &definition.spec;
    (spec.group.clone(), spec.names.plural.clone())
}

/// One old definition. A kind may have several.
pub(super) struct OldDefinition {
    pub(super) kind: Name,
    pub(super) place: PathBuf,
    pub(super) label: Label,
    /// Where it names its kind.
    pub(super) site: Site,
    pub(super) packed: Packed,
    /// Whether it is under the paths that were given, and not elsewhere in the repository.
    pub(super) is_in_paths: bool,
    pub(super) is_compared: bool,
}

#[derive(Default)]
pub(super) struct OldDefinitions {
    pub(super) all: Vec<OldDefinition>,
    by_kind: HashMap<Name, Vec<usize>>,
    by_plural: HashMap<Name, Vec<usize>>,
}

impl OldDefinitions {
    pub(super) fn add(&mut self, parsed: &Parsed) -> &mut OldDefinition {
        let position = self.all.len();
        let kind = kind_of(&parsed.definition);
        self.by_kind.entry(kind.clone()).or_default().push(position);
        let plural = plural_of(&parsed.definition);
        self.by_plural.entry(plural).or_default().push(position);
        self.all.push(OldDefinition {
            kind,
            place: parsed.place.clone(),
            label: Label::of(parsed),
            site: Site::of(&parsed.document, &["spec", "names", "kind"].into()),
            packed: Packed::new(&parsed.document),
            is_in_paths: true,
            is_compared: false,
        });
        &mut self.all[position]
    }

    pub(super) fn of_kind(&self, kind: &Name) -> &[usize] {
        self.by_kind.get(kind).map_or(&[], Vec::as_slice)
    }

    /// Those of the same kind as `new`, or else of its plural, so that a renaming is seen as one.
    pub(super) fn like(&self, new: &Definition) -> Vec<usize> {
        let by_kind = self.by_kind.get(&kind_of(new));
        let found = by_kind.or_else(|| self.by_plural.get(&plural_of(new)));
        found.cloned().unwrap_or_default()
    }

    /// Those [like](Self::like) `new` that are in the file at `place`.
    pub(super) fn like_at(&self, new: &Definition, place: &Path) -> Vec<usize> {
        let mut found = self.like(new);
        found.retain(|&position| self.all[position].place == place);
        found
    }

    /// The first of each content among `positions`.
    pub(super) fn distinct(&self, positions: &[usize]) -> Vec<usize> {
        let mut distinct = Vec::<usize>::new();
        for &position in positions {
            let packed = &self.all[position].packed;
            if !distinct.iter().any(|&it| self.all[it].packed == *packed) {
                distinct.push(position);
            }
        }
        distinct
    }
}
