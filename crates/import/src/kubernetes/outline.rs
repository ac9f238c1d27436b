//! What each of Kubernetes' types looks like in any release, which is what recognizing it goes by.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kindsmith_core_schemas::{Field, History, schemas, short_name};

/// The prefixes of the types that operators embed.
const PACKAGES: [&str; 2] = ["io.k8s.api.", "io.k8s.apimachinery.pkg.apis.meta.v1."];

/// A struct of a stable API, with the fields of all recorded releases.
pub(super) struct Outline {
    /// Its schema name, such as `io.k8s.api.core.v1.PodSpec`.
    pub(super) name: &'static str,
    pub(super) is_atomic: bool,
    pub(super) fields: BTreeMap<String, FieldOutline>,
}

pub(super) struct FieldOutline {
    /// The field in the newest release that has it.
    pub(super) newest: Field,
    /// Whether every release has it.
    pub(super) is_always_present: bool,
    pub(super) is_always_required: bool,
    pub(super) is_ever_required: bool,
}

/// Every outline, by its schema name.
pub(super) fn outlines() -> &'static BTreeMap<&'static str, Outline> {
    static OUTLINES: LazyLock<BTreeMap<&str, Outline>> = LazyLock::new(|| {
        let mut outlines = BTreeMap::new();
        for (name, history) in schemas().histories() {
            if is_embeddable(name) {
                outlines.insert(name, Outline::new(name, history));
            }
        }
        outlines.retain(|_, outline| !outline.fields.is_empty());
        outlines
    });
    &OUTLINES
}

fn is_embeddable(name: &str) -> bool {
    let is_stable = !name.contains("alpha") && !name.contains("beta");
    is_stable && PACKAGES.iter().any(|package| name.starts_with(package))
}

impl Outline {
    fn new(name: &'static str, history: &History) -> Self {
        let releases = schemas().releases().iter();
        let forms: Vec<_> = releases
            .filter_map(|&release| history.in_release(release))
            .collect();

        let mut by_name: BTreeMap<&str, Vec<&Field>> = BTreeMap::new();
        for field in forms.iter().flat_map(|form| &form.fields) {
            by_name.entry(&field.name).or_default().push(field);
        }

        let mut fields = BTreeMap::new();
        for (name, in_each_release) in by_name {
            let outline = FieldOutline {
                newest: in_each_release[in_each_release.len() - 1].clone(),
                is_always_present: in_each_release.len() == forms.len(),
                is_always_required: in_each_release.iter().all(|field| field.required),
                is_ever_required: in_each_release.iter().any(|field| field.required),
            };
            fields.insert(name.to_owned(), outline);
        }
        Self {
            name,
            is_atomic: forms.iter().any(|form| form.facts.atomic),
            fields,
        }
    }

    /// Such as `PodSpec`.
    pub(super) fn short_name(&self) -> &'static str {
        short_name(self.name)
    }
}
