//! The CRDs that Crossplane makes of an XRD.

use super::machinery::{Fields, Machinery};
use crate::model::{Definition, Node, Scope, StatusSubresource, Type};

/// Crossplane puts an object's name in a label.
pub(super) const LONGEST_NAME: i64 = 63;

impl Definition {
    /// The CRD that the API server gets: this one, or for an XRD the one that Crossplane derives.
    #[must_use]
    pub fn installed(mut self) -> Self {
        let Some(composite) = self.notes.composite.take() else {
            return self;
        };
        self.metadata.labels.extend(composite.crd_labels.clone());
        self.metadata
            .annotations
            .clone_from(&composite.crd_annotations);
        let machinery = Machinery::of(&composite, self.spec.scope.as_ref());
        let category = machinery.category.to_owned();
        self.spec.names.categories.push(category);
        for version in &mut self.spec.versions {
            version.columns.extend(machinery.columns.clone());
            version.selectable_fields.clear();
            version.subresources.get_or_insert_default().status = Some(StatusSubresource {});
            version.schema = version
                .schema
                .take()
                .map(|written| root(written, &machinery));
        }
        self
    }

    /// The definition of the claim's kind, if this is an XRD that offers one.
    ///
    /// It has the schemas as the author wrote them. [`installed`](Self::installed) gives its CRD.
    pub fn claim(&self) -> Option<Self> {
        let legacy = self.notes.composite.as_ref()?.legacy.as_ref()?;
        let names = legacy.claim_names.as_ref().filter(|_| !legacy.is_claim)?;
        let mut claim = self.clone();
        claim.metadata.name = format!("{}.{}", names.plural, self.spec.group);
        claim.spec.names = names.clone();
        claim.spec.scope = Some(Scope::Namespaced);
        claim.notes.composite.as_mut()?.legacy.as_mut()?.is_claim = true;
        Some(claim)
    }
}

/// The root schema that Crossplane makes of the one that is `written` in the XRD.
fn root(mut written: Node, machinery: &Machinery) -> Node {
    let mut take = |name| written.properties.shift_remove(name).unwrap_or_default();
    let declared_name = take("metadata")
        .properties
        .shift_remove("name")
        .unwrap_or_default();
    let name = Node {
        max_length: Some(
            declared_name
                .max_length
                .map_or(LONGEST_NAME, |most| most.min(LONGEST_NAME)),
        ),
        notes: declared_name.notes,
        ..Node::of(Type::String)
    };
    let metadata = [("name".to_owned(), name)].into();
    let (spec, status) = (take("spec"), take("status"));
    let spec = Node {
        preserve_unknown_fields: spec.preserve_unknown_fields,
        ..kept(spec)
    };
    let fields = [
        ("apiVersion", Node::of(Type::String)),
        ("kind", Node::of(Type::String)),
        ("metadata", with(Node::of(Type::Object), &metadata)),
        ("spec", with(spec, &machinery.spec)),
        ("status", with(kept(status), &machinery.status)),
    ];
    Node {
        description: written.description,
        required: vec!["spec".to_owned()],
        properties: fields.map(|(name, node)| (name.to_owned(), node)).into(),
        rules: written.rules,
        notes: written.notes,
        ..Node::of(Type::Object)
    }
}

/// What Crossplane keeps of `spec` and of `status` alike.
pub(super) fn kept(part: Node) -> Node {
    let Node {
        description,
        required,
        properties,
        one_of,
        rules,
        notes,
        ..
    } = part;
    Node {
        description,
        required,
        properties,
        one_of,
        rules,
        notes,
        ..Node::of(Type::Object)
    }
}

fn with(mut object: Node, fields: &Fields) -> Node {
    object.properties.extend(fields.clone());
    object
}
