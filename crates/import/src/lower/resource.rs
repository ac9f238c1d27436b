//! The keys of `#[resource]`: all that a definition says around its schemas.

use std::collections::BTreeMap;

use kindsmith::model::{
    self, Column, Composite, Definition, Legacy, Names, Scale, Scope, Strategy, Webhook,
};

use super::Lowering;
use super::conventions::Conventions;
use crate::attribute::{Meta, PushKey};
use crate::shape::{Kind, Version};

const CREATION_TIME: &str = ".metadata.creationTimestamp";

impl Lowering<'_> {
    pub(super) fn kind(&mut self, definition: &Definition) -> Kind {
        let mut versions = Vec::new();
        for version in &definition.spec.versions {
            versions.push(self.version(definition, version));
        }
        Kind {
            group: definition.spec.group.clone(),
            name: definition.spec.names.kind.clone(),
            versions,
        }
    }

    fn version(&mut self, definition: &Definition, version: &model::Version) -> Version {
        let schema = version.schema.clone().unwrap_or_default();
        let root = self.root(schema, &definition.spec);

        let mut flags = root.flags;
        flags.extend(version_flags(definition, version));
        if definition.notes.composite.is_none() {
            match (&root.status, version.has_status_subresource()) {
                (Some(_), false) => flags.push(Meta::code(false).under("status_subresource")),
                (None, true) => flags.push_flag("status_subresource"),
                _ => {}
            }
        }
        if self.conventions == Conventions::ControllerGen {
            flags.push_flag("like_controller_gen");
        }

        let mut keys = vec![identity(definition, version), flags];
        let mut single_keys = Vec::new();
        // What holds for the whole kind is stated once, on the version that is stored.
        if version.storage {
            keys.push(other_names(&definition.spec.names));
            single_keys.extend(kind_keys(definition));
        }
        single_keys.extend(version.scale().map(scale));
        single_keys.extend(columns(definition, version));
        let selectable = version.selectable_fields.iter();
        let paths: Vec<_> = selectable.map(|field| field.json_path.clone()).collect();
        single_keys.extend(list("selectable", &paths));
        single_keys.extend(root.keys);
        keys.extend(single_keys.into_iter().map(|key| vec![key]));

        Version {
            name: version.name.clone(),
            is_storage: version.storage,
            spec: root.spec,
            status: root.status,
            keys,
        }
    }
}

fn identity(definition: &Definition, version: &model::Version) -> Vec<Meta> {
    let spec = &definition.spec;
    vec![
        Meta::text(&spec.group).under("group"),
        Meta::text(&version.name).under("version"),
        Meta::text(&spec.names.kind).under("kind"),
        Meta::text(&spec.names.plural).under("plural"),
    ]
}

fn other_names(names: &Names) -> Vec<Meta> {
    let mut keys = Vec::new();
    keys.push_nonempty("singular", &names.singular);
    keys.push_nonempty("list_kind", &names.list_kind);
    keys.extend(list("short_names", &names.short_names));
    keys.extend(list("categories", &names.categories));
    keys
}

fn version_flags(definition: &Definition, version: &model::Version) -> Vec<Meta> {
    let mut flags = Vec::new();
    if version.storage && definition.spec.versions.len() > 1 {
        flags.push_flag("storage");
    }
    if definition.spec.scope == Some(Scope::Cluster) {
        flags.push_flag("cluster");
    }
    if !version.served {
        flags.push(Meta::code(false).under("served"));
    }
    if version.deprecation_warning.is_some() {
        flags.push_text("deprecated", version.deprecation_warning.as_deref());
    } else if version.deprecated {
        flags.push_flag("deprecated");
    }
    flags
}

fn kind_keys(definition: &Definition) -> Vec<Meta> {
    let mut keys = Vec::new();
    keys.extend(definition.notes.composite.as_ref().map(xrd));
    keys.extend(pairs("labels", &definition.metadata.labels));
    keys.extend(pairs("annotations", &definition.metadata.annotations));
    keys.extend(conversion(definition));
    if definition.notes.lenient {
        keys.push_flag("lenient");
    }
    keys
}

fn xrd(composite: &Composite) -> Meta {
    let mut keys = Vec::new();
    let default = composite.default_composition.as_deref();
    keys.push_text("default_composition", default);
    let enforced = composite.enforced_composition.as_deref();
    keys.push_text("enforced_composition", enforced);

    if let Some(selector) = &composite.default_revision_selector
        && let Ok(labels) = serde_json::from_value(selector["matchLabels"].clone())
    {
        keys.extend(pairs("revision_labels", &labels));
    }
    if let Some(policy) = &composite.update_policy {
        keys.push(Meta::code(policy).under("update_policy"));
    }
    keys.extend(pairs("crd_labels", &composite.crd_labels));
    keys.extend(pairs("crd_annotations", &composite.crd_annotations));
    keys.extend(composite.legacy.iter().flat_map(legacy_keys));

    if keys.is_empty() {
        Meta::code("xrd")
    } else {
        Meta::Call("xrd", keys)
    }
}

fn legacy_keys(legacy: &Legacy) -> Vec<Meta> {
    let mut keys = vec![Meta::code("legacy")];
    if let Some(names) = &legacy.claim_names {
        let mut claim = vec![
            Meta::text(&names.kind).under("kind"),
            Meta::text(&names.plural).under("plural"),
        ];
        claim.extend(other_names(names));
        keys.push(Meta::Call("claim", claim));
    }
    keys.extend(list(
        "connection_secret_keys",
        &legacy.connection_secret_keys,
    ));
    if let Some(policy) = &legacy.delete_policy {
        keys.push(Meta::code(policy).under("delete_policy"));
    }
    keys
}

fn conversion(definition: &Definition) -> Option<Meta> {
    let spec = &definition.spec;
    if let Some(conversion) = &spec.conversion
        && conversion.strategy == Some(Strategy::Webhook)
    {
        return conversion.webhook.as_ref().map(webhook);
    }

    // The server's default is no conversion, which the derive wants stated where versions differ.
    let mut neighbours = spec.versions.windows(2);
    let versions_differ = neighbours.any(|pair| pair[0].schema != pair[1].schema);
    (spec.conversion.is_some() || versions_differ).then(|| Meta::code("no_conversion"))
}

fn webhook(webhook: &Webhook) -> Meta {
    let address = webhook.client_config.clone().unwrap_or_default();
    let service = address.service.unwrap_or_default();

    let mut keys = Vec::new();
    keys.push_text("url", address.url.as_deref());
    keys.push_nonempty("service", &service.name);
    keys.push_nonempty("namespace", &service.namespace);
    keys.push_text("path", service.path.as_deref());
    keys.extend(service.port.map(|port| Meta::code(port).under("port")));
    keys.push_text("ca_bundle", address.ca_bundle.as_deref());
    if webhook.conversion_review_versions != ["v1"] {
        keys.extend(list("review_versions", &webhook.conversion_review_versions));
    }
    Meta::Call("conversion_webhook", keys)
}

fn scale(scale: &Scale) -> Meta {
    let mut keys = Vec::new();
    keys.push_nonempty("spec", &scale.spec_replicas_path);
    keys.push_nonempty("status", &scale.status_replicas_path);
    keys.push_text("selector", scale.label_selector_path.as_deref());
    Meta::Call("scale", keys)
}

/// The printer columns. The derive adds an Age column to a CRD's columns, unless they have one.
fn columns(definition: &Definition, version: &model::Version) -> Vec<Meta> {
    let keys_for = |columns: &[Column]| columns.iter().map(column).collect::<Vec<_>>();
    let all = &version.columns;
    if definition.notes.composite.is_some() || all.is_empty() {
        return keys_for(all);
    }

    if let Some((last, others)) = all.split_last()
        && *last == usual_age_column()
        && !others.is_empty()
        && !others.iter().any(shows_age)
    {
        return keys_for(others);
    }
    let mut keys = keys_for(all);
    if !all.iter().any(shows_age) {
        keys.push_flag("no_age_column");
    }
    keys
}

fn usual_age_column() -> Column {
    let mut age = Column::default();
    age.name = "Age".into();
    age.ty = "date".into();
    age.json_path = CREATION_TIME.into();
    age
}

fn shows_age(column: &Column) -> bool {
    column.json_path == CREATION_TIME || column.name.eq_ignore_ascii_case("age")
}

fn column(column: &Column) -> Meta {
    let mut keys = Vec::new();
    keys.push_nonempty("name", &column.name);
    keys.push(Meta::code(&column.ty).under("type"));
    keys.push_nonempty("path", &column.json_path);
    keys.push_nonempty("format", &column.format);
    keys.push_nonempty("description", &column.description);
    if column.priority != 0 {
        keys.push(Meta::code(column.priority).under("priority"));
    }
    Meta::Call("column", keys)
}

/// `key = ["a", "b"]`, unless there are no `texts`.
fn list(key: &'static str, texts: &[String]) -> Option<Meta> {
    (!texts.is_empty()).then(|| Meta::texts(texts).under(key))
}

/// `key = [("a", "b")]`, unless `map` is empty.
fn pairs(key: &'static str, map: &BTreeMap<String, String>) -> Option<Meta> {
    let mut pairs = Vec::new();
    for (name, value) in map {
        pairs.push(Meta::Call("", vec![Meta::text(name), Meta::text(value)]));
    }
    (!pairs.is_empty()).then(|| Meta::Array(pairs).under(key))
}
