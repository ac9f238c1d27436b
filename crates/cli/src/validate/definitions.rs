//! Collects the definitions to validate against: those of `--crd`, then those among the inputs.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Input, Outcome, documents, find, inert, mentioning};
use kindsmith_validate::{Catalog, definition};
use kindsmith_yaml::Document;

/// The end of the kind of both a CRD and an XRD.
const DEFINING_WORD: &str = "ResourceDefinition";

/// The catalog, and what could not be read under `paths`. A fault in `inputs` is reported in its turn.
pub(super) fn gather(
    paths: &[PathBuf],
    inputs: &mut [Input],
) -> Result<(Catalog, Vec<Outcome>), Error> {
    let mut shelf = Shelf::default();
    let mut faults = Vec::new();
    for path in paths {
        let before = shelf.offered + faults.len();
        for document in documents(find(std::slice::from_ref(path), &Excludes::default())) {
            faults.extend(
                document.map_or_else(|fault| Some(*fault), |document| shelf.offer(&document)),
            );
        }
        if shelf.offered + faults.len() == before {
            return Err(Error::new(format!(
                "--crd {}: found no CustomResourceDefinition or XRD",
                path.display()
            )));
        }
    }
    for input in mentioning(inputs, DEFINING_WORD) {
        let may_define = |text: &str| text.contains(DEFINING_WORD);
        input.preview(may_define, |document| drop(shelf.offer(&document)));
    }
    Ok((shelf.catalog, faults))
}

#[derive(Default)]
struct Shelf {
    catalog: Catalog,
    /// The file that defines each group and kind.
    files: HashMap<(String, String), Arc<str>>,
    offered: usize,
}

impl Shelf {
    /// Takes `document` if it is a definition, and returns its outcome if it cannot be read.
    fn offer(&mut self, document: &Document) -> Option<Outcome> {
        if !definition::is_definition(&document.value) {
            return None;
        }
        self.offered += 1;
        match definition::read(&document.value) {
            Ok(definition) => self.insert(definition, document.source().file()),
            Err(error) => return Some(Outcome::of(document, [*error])),
        }
        None
    }

    /// The last definition of a kind wins, as it would when they are applied in order.
    fn insert(&mut self, definition: Definition, file: &Arc<str>) {
        let (group, kind) = (
            definition.spec.group.clone(),
            definition.spec.names.kind.clone(),
        );
        let replaced = self.catalog.insert(definition);
        let differs = (replaced.as_ref().zip(self.catalog.get(&group, &kind)))
            .is_some_and(|(earlier, later)| earlier.definition().spec != later.definition().spec);
        if let Some(earlier) = self
            .files
            .insert((group.clone(), kind.clone()), file.clone())
            && differs
        {
            let warning = format!(
                "warning: {earlier} and {file} define {kind}.{group} differently; using the latter"
            );
            // The report matters more than this line.
            _ = writeln!(io::stderr(), "{}", inert(&warning));
        }
    }
}
