//! Collects the definitions to validate against.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Definition;
use kindsmith_console::{Excludes, Input, Outcome, documents, find, mentioning};
use kindsmith_validate::{Catalog, definition};
use kindsmith_yaml::Document;

/// The end of the kind of both a CRD and an XRD.
const KIND_SUFFIX: &str = "ResourceDefinition";

/// The definitions that have been read so far.
#[derive(Default)]
pub(super) struct Definitions {
    pub(super) catalog: Catalog,
    /// The outcomes of what could not be read.
    pub(super) faults: Vec<Outcome>,
    /// A warning for each definition that replaced a different one of its kind.
    pub(super) conflicts: Vec<Outcome>,
    /// The file that defines each `Kind.group`.
    pub(super) files: HashMap<String, Arc<str>>,
}

impl Definitions {
    /// Adds the definitions in a file or directory. Returns how many definitions and faults it had.
    pub(super) fn read_path(&mut self, path: &Path) -> usize {
        let mut count = 0;
        for document in documents(find(&[path.to_owned()], &Excludes::default())) {
            match document {
                Ok(document) if !definition::is_definition(&document.value) => continue,
                Ok(document) => match definition::parse(&document.value) {
                    Ok(definition) => self.insert(definition, &document),
                    Err(refusal) => self.faults.push(Outcome::of(&document, refusal)),
                },
                Err(fault) => self.faults.push(*fault),
            }
            count += 1;
        }
        count
    }

    /// Adds the definitions among `inputs`. A broken one is reported when its input is checked.
    pub(super) fn read_inputs(&mut self, inputs: &mut [Input]) {
        for input in mentioning(inputs, KIND_SUFFIX) {
            let may_define = |text: &str| text.contains(KIND_SUFFIX);
            input.preview(may_define, |document| {
                if let Ok(definition) = definition::parse(&document.value) {
                    self.insert(definition, &document);
                }
            });
        }
    }

    fn insert(&mut self, definition: Definition, document: &Document) {
        let group = definition.spec.group.clone();
        let kind = definition.spec.names.kind.clone();
        let name = format!("{kind}.{group}");
        let file = document.source().file();

        let earlier_file = self.files.insert(name.clone(), file.clone());
        if let Some(earlier) = self.catalog.insert(definition)
            && let Some(later) = self.catalog.get(&group, &kind)
            && let Some(earlier_file) = earlier_file
            && earlier.definition().spec != later.definition().spec
        {
            let message =
                format!("{earlier_file} and {file} define {name} differently; using the latter");
            let warning = Diagnostic::new(Code::ConflictingDefinitions, message)
                .at(["metadata", "name"].into())
                .field("");
            self.conflicts.push(Outcome::remark(document, warning));
        }
    }
}
