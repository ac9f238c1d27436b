//! Collects the definitions to validate against, and chooses among those of one kind.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Definition, Node, Version, Xrd};
use kindsmith_console::{Excludes, Outcome, mentioning};
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Validator, definition};
use kindsmith_yaml::Document;

use crate::repository::{Files, Repository};

/// The end of the kind of both a CRD and an XRD.
const KIND_SUFFIX: &str = "ResourceDefinition";

/// The definitions in force.
pub(super) struct Definitions {
    pub(super) catalog: Catalog,
    /// For each `Kind.group` of which a walk found differing copies and nothing else, all of them.
    copies: HashMap<String, Vec<FoundCopy>>,
}

struct FoundCopy {
    directory: PathBuf,
    validator: Validator,
}

impl Definitions {
    /// The validator for `document`. Of several copies, that is the nearest, or else the last.
    pub(super) fn find(&self, document: &Document, files: &Files) -> Lookup<'_> {
        let lookup = self.catalog.find(&document.value);
        if let Lookup::Found(validator) = &lookup
            && !self.copies.is_empty()
            && let Some(copies) = self.copies.get(&kind_name(validator.definition()))
        {
            let own = files.directory_of(document.source().file());
            let nearness = |copy: &&FoundCopy| {
                let steps = copy.directory.iter().zip(&own);
                let shared = steps.take_while(|(a, b)| a == b).count();
                (shared, copy.directory == own)
            };
            if let Some(nearest) = copies.iter().max_by_key(nearness) {
                return Lookup::Found(&nearest.validator);
            }
        }
        lookup
    }
}

/// The definitions that have been read so far, by `Kind.group`.
pub(super) struct Candidates {
    kubernetes: Kubernetes,
    kinds: BTreeMap<String, Vec<Candidate>>,
}

struct Candidate {
    definition: Definition,
    /// Without its value.
    document: Document,
    rank: Rank,
}

/// Where a definition comes from. A later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A walk found it, or `--render` built it.
    Found,
    /// From `--crd` or the settings.
    Given,
    /// It is in a file or stream that is named as an input, and so is applied with it.
    Named,
}

/// A warning that two definitions of one kind differ.
pub(super) enum Conflict {
    /// The user named both, and may mean one to replace the other.
    Replaced(Outcome),
    /// The one in `file` was found.
    Copy { file: Arc<str>, warning: Outcome },
}

impl Candidates {
    pub(super) fn on(kubernetes: Kubernetes) -> Self {
        Self {
            kubernetes,
            kinds: BTreeMap::new(),
        }
    }

    /// Adds the definitions in a file or directory. Returns how many definitions and faults it had.
    ///
    /// A whole definition is taken on trust, since judging it would cost more than most runs.
    pub(super) fn add_path(&mut self, path: &Path, faults: &mut Vec<Outcome>) -> usize {
        let mut count = 0;
        for document in Repository::at(&[path.to_owned()], &Excludes::default()).into_documents() {
            match document {
                Ok(document) if !definition::is_definition(&document.value) => continue,
                Ok(document) => match definition::parse(&document.value) {
                    Ok(definition) if is_whole(&definition) => {
                        self.add(definition, document, Rank::Given)
                    }
                    _ => faults.push(Outcome::of(&document, definition::lint(&document.value))),
                },
                Err(fault) => faults.push(*fault),
            }
            count += 1;
        }
        count
    }

    /// Adds the definitions among the inputs. A refused one is reported when its input is checked.
    pub(super) fn add_inputs(&mut self, repository: &mut Repository) {
        let files = &repository.files;
        for input in mentioning(&mut repository.inputs, KIND_SUFFIX) {
            let may_define = |text: &str| text.contains(KIND_SUFFIX);
            input.preview(may_define, |document| {
                if files.cause_of(&document).is_none()
                    && let Ok(definition) = definition::parse(&document.value)
                    && self.is_accepted(&definition)
                {
                    let rank = if files.is_named(&document) {
                        Rank::Named
                    } else {
                        Rank::Found
                    };
                    self.add(definition, document, rank);
                }
            });
        }
    }

    fn is_accepted(&self, definition: &Definition) -> bool {
        let mut earlier = self.kinds.get(&kind_name(definition)).into_iter().flatten();
        let is_refused = || {
            let findings = definition::check_on(definition, self.kubernetes);
            findings.iter().any(Diagnostic::is_error)
        };
        earlier.any(|known| known.definition == *definition) || !is_refused()
    }

    fn add(&mut self, definition: Definition, mut document: Document, rank: Rank) {
        document.value.take();
        if let Some(claim) = definition.claim() {
            self.add(claim, document.clone(), rank);
        }
        let candidates = self.kinds.entry(kind_name(&definition)).or_default();
        candidates.push(Candidate {
            definition,
            document,
            rank,
        });
    }

    /// Of each kind, takes the last definition of the highest rank.
    pub(super) fn choose(self, files: &Files) -> (Definitions, Vec<Conflict>) {
        let mut definitions = Definitions {
            catalog: Catalog::default().on(self.kubernetes),
            copies: HashMap::new(),
        };
        let mut conflicts = Vec::new();
        for (name, mut candidates) in self.kinds {
            candidates.sort_by_key(|candidate| candidate.rank);
            let Some((chosen, others)) = candidates.split_last() else {
                continue;
            };
            let differing: Vec<_> = others
                .iter()
                .filter(|other| !other.judges_as(chosen))
                .collect();
            conflicts.extend(
                differing
                    .iter()
                    .map(|other| other.conflict_with(chosen, &name)),
            );

            if chosen.rank == Rank::Found && !differing.is_empty() {
                let copies = candidates.iter().map(|candidate| FoundCopy {
                    directory: files.directory_of(candidate.document.source().file()),
                    validator: Validator::new(candidate.definition.clone()).on(self.kubernetes),
                });
                definitions.copies.insert(name, copies.collect());
            }
            if let Some(chosen) = candidates.pop() {
                // Installed, so that an XRD does not bring its claim, which is chosen by itself.
                definitions.catalog.insert(chosen.definition.installed());
            }
        }
        (definitions, conflicts)
    }
}

impl Candidate {
    /// Whether the two give the same verdicts. Their descriptions and addresses may differ.
    fn judges_as(&self, other: &Self) -> bool {
        let (own, other) = (&self.definition, &other.definition);
        let is_same = own.spec == other.spec && own.notes.composite == other.notes.composite;
        is_same
            || (own.spec.scope == other.spec.scope && bare_versions(own) == bare_versions(other))
    }

    fn conflict_with(&self, chosen: &Self, kind: &str) -> Conflict {
        let (file, chosen_file) = (
            self.document.source().file(),
            chosen.document.source().file(),
        );
        let used = match chosen.rank {
            Rank::Found => "each manifest is judged by the nearest",
            Rank::Given | Rank::Named => "using the latter",
        };
        let message = format!("{file} and {chosen_file} define {kind} differently; {used}");
        let warning = Diagnostic::new(Code::ConflictingDefinitions, message)
            .at(["metadata", "name"].into())
            .field("");
        if self.rank != Rank::Found {
            return Conflict::Replaced(chosen.remark(warning));
        }
        let hint = "name the right one with `--crd`, and leave out the other with `--exclude`";
        Conflict::Copy {
            file: file.clone(),
            warning: self.remark(warning.hint(hint.to_owned())),
        }
    }

    fn remark(&self, warning: Diagnostic) -> Outcome {
        let kind = match self.definition.notes.composite {
            Some(_) => Xrd::KIND,
            None => Definition::KIND,
        };
        Outcome::remark(&self.document, warning).named(kind, &self.definition.metadata.name)
    }
}

fn kind_name(definition: &Definition) -> String {
    format!("{}.{}", definition.spec.names.kind, definition.spec.group)
}

fn is_whole(definition: &Definition) -> bool {
    let spec = &definition.spec;
    !spec.group.is_empty() && !spec.names.kind.is_empty() && !spec.versions.is_empty()
}

/// The versions that are installed, without their descriptions.
fn bare_versions(definition: &Definition) -> Vec<Version> {
    let mut versions = definition.clone().installed().spec.versions;
    versions
        .iter_mut()
        .flat_map(|version| &mut version.schema)
        .for_each(remove_descriptions);
    versions
}

fn remove_descriptions(node: &mut Node) {
    node.description = None;
    node.properties.values_mut().for_each(remove_descriptions);
    node.element_mut().into_iter().for_each(remove_descriptions);
}
