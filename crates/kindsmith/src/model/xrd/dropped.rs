//! What an XRD can say and Crossplane then overwrites, or drops without a word.

use super::derived::{LONGEST_NAME, kept};
use super::machinery::{Fields, Machinery};
use crate::diagnostic::{Code, Diagnostic, Focus, Path};
use crate::model::{Column, Definition, Node, Type, Version};

impl Definition {
    /// A warning for each part of an XRD that does not reach its CRD.
    #[doc(hidden)]
    pub fn dropped_by_crossplane(&self) -> Vec<Diagnostic> {
        let mut found = Dropped(Vec::new());
        let Some(composite) = &self.notes.composite else {
            return found.0;
        };
        let mut added = Machinery::of(composite, self.spec.scope.as_ref());
        if let Some(of_claim) = self.claim().and_then(|claim| claim.notes.composite) {
            let of_claim = Machinery::of(&of_claim, None);
            added.columns.extend(of_claim.columns);
            added.spec.extend(of_claim.spec);
        }

        for (index, version) in self.spec.versions.iter().enumerate() {
            let path = Path::from(["spec", "versions"]).join(index);
            found.in_version(version, &path, &added.columns);
            if let Some(root) = &version.schema {
                found.in_root(root, &path.join("schema").join("openAPIV3Schema"), &added);
            }
        }
        found.0
    }
}

struct Dropped(Vec<Diagnostic>);

impl Dropped {
    fn in_version(&mut self, version: &Version, path: &Path, own_columns: &[Column]) {
        for (index, column) in version.columns.iter().enumerate() {
            let is_same = |own: &&Column| own.name.eq_ignore_ascii_case(&column.name);
            if let Some(Column { name, .. }) = own_columns.iter().find(is_same) {
                let place = path.join("additionalPrinterColumns").join(index);
                self.add(
                    place,
                    format!("Crossplane adds the column {name} itself"),
                    "remove this one, or rename it",
                );
            }
        }
        if !version.selectable_fields.is_empty() {
            self.add(
                path.join("selectableFields").join(0),
                "an XRD has no selectable fields".into(),
                "select by a label",
            );
        }
    }

    fn in_root(&mut self, root: &Node, path: &Path, added: &Machinery) {
        let mut carried = kept(root.clone());
        carried.one_of.clear();
        carried.required.retain(|name| name == "spec");
        self.keywords(root, &carried, path, "the root", "say it in a rule");
        for (name, field) in &root.properties {
            let path = path.join("properties").join(name.as_str());
            match name.as_str() {
                "apiVersion" | "kind" => {}
                "metadata" => self.in_metadata(field, &path),
                "spec" => self.in_part(field, &path, "spec", &added.spec),
                "status" => self.in_part(field, &path, "status", &added.status),
                _ => self.add(
                    path,
                    format!("Crossplane drops the root field `{name}`"),
                    "move it into `spec`",
                ),
            }
        }
    }

    fn in_metadata(&mut self, metadata: &Node, path: &Path) {
        for (name, field) in &metadata.properties {
            let max_length = field
                .max_length
                .filter(|&most| name == "name" && most <= LONGEST_NAME);
            let carried = Node {
                max_length,
                description: field.description.clone(),
                ..Node::of(Type::String)
            };
            let (path, place) = (
                path.join("properties").join(name.as_str()),
                format!("`metadata.{name}`"),
            );
            self.keywords(
                field,
                &carried,
                &path,
                &place,
                "it keeps only a greatest length of up to 63; say the rest in a rule on the root",
            );
        }
    }

    fn in_part(&mut self, part: &Node, path: &Path, name: &str, added: &Fields) {
        let preserve_unknown_fields = part.preserve_unknown_fields.filter(|_| name == "spec");
        let carried = Node {
            preserve_unknown_fields,
            ..kept(part.clone())
        };
        self.keywords(
            part,
            &carried,
            path,
            &format!("`{name}`"),
            "put it on a field, or say it in a rule",
        );
        for reserved in added
            .keys()
            .filter(|key| part.properties.contains_key(*key))
        {
            let place = path.join("properties").join(reserved.as_str());
            self.add(
                place,
                format!("Crossplane overwrites `{name}.{reserved}` with its own"),
                "remove the field, or rename it",
            );
        }
    }

    /// Reports each keyword that `written` has and `carried` lacks.
    fn keywords(&mut self, written: &Node, carried: &Node, path: &Path, place: &str, hint: &str) {
        let [written, carried] =
            [written, carried].map(|node| serde_json::to_value(node).unwrap_or_default());
        let mut lost: Vec<_> = written
            .as_object()
            .into_iter()
            .flatten()
            .filter(|&(keyword, value)| carried[keyword] != *value)
            .collect();
        lost.sort_by_key(|&(keyword, _)| keyword);
        for (keyword, _) in lost {
            self.add(
                path.join(keyword.as_str()),
                format!("Crossplane drops `{keyword}` from {place}"),
                hint,
            );
        }
    }

    fn add(&mut self, path: Path, message: String, hint: &str) {
        self.0.push(
            Diagnostic::new(Code::DroppedByCrossplane, message)
                .at(path)
                .focus(Focus::Key)
                .hint(hint.to_owned()),
        );
    }
}
