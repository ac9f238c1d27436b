//! The keys of `#[resource]`: all that a definition says around its schemas.

use std::collections::BTreeMap;

use kindsmith::model::{self, Column, Composite, Definition, Scale, Scope, Strategy, Webhook};

use super::Lowering;
use super::root::Root;
use crate::attribute::Meta;
use crate::shape::{Kind, Version};

const CREATED: &str = ".metadata.creationTimestamp";

impl Lowering {
    pub(super) fn kind(&mut self, mut definition: Definition) -> Kind {
        let mut of_kind = of_kind(&definition);
        let versions = std::mem::take(&mut definition.spec.versions);
        let is_one_of_several = versions.len() > 1;
        let is_xrd = definition.notes.composite.is_some();
        let version = |mut version: model::Version| {
            let root = version.schema.take().unwrap_or_default();
            let Root {
                spec,
                status,
                is_flattened,
                mut flags,
                keys: of_root,
            } = self.root(root);
            flags.extend(Meta::flag("storage", version.storage && is_one_of_several));
            flags.extend(Meta::flag(
                "cluster",
                definition.spec.scope == Some(Scope::Cluster),
            ));
            flags.extend(availability(&version));
            flags.extend(status_subresource(&version, status.is_some()).filter(|_| !is_xrd));

            let mut keys = vec![identity(&definition, &version), flags];
            if version.storage {
                keys.append(&mut of_kind);
            }
            keys.extend(
                listing(&version, is_xrd)
                    .into_iter()
                    .chain(of_root)
                    .map(|key| vec![key]),
            );
            Version {
                name: version.name,
                is_storage: version.storage,
                is_flattened,
                spec,
                status,
                keys,
            }
        };
        let versions = versions.into_iter().map(version).collect();
        Kind {
            group: definition.spec.group,
            name: definition.spec.names.kind,
            versions,
        }
    }
}

fn present<const N: usize>(keys: [Option<Meta>; N]) -> Vec<Meta> {
    keys.into_iter().flatten().collect()
}

fn unless_empty(key: &'static str, text: &str) -> Option<Meta> {
    Meta::stated(key, Some(text).filter(|text| !text.is_empty()))
}

fn list(key: &'static str, texts: &[String]) -> Option<Meta> {
    (!texts.is_empty()).then(|| Meta::texts(texts).under(key))
}

fn pairs(key: &'static str, map: &BTreeMap<String, String>) -> Option<Meta> {
    let pairs = map
        .iter()
        .map(|(key, value)| Meta::Call("", vec![Meta::text(key), Meta::text(value)]));
    (!map.is_empty()).then(|| Meta::Array(pairs.collect()).under(key))
}

fn identity(Definition { spec, .. }: &Definition, version: &model::Version) -> Vec<Meta> {
    let names = [
        ("group", &spec.group),
        ("version", &version.name),
        ("kind", &spec.names.kind),
        ("plural", &spec.names.plural),
    ];
    names.map(|(key, name)| Meta::text(name).under(key)).into()
}

/// What is stated once, on the version that is stored.
fn of_kind(definition: &Definition) -> Vec<Vec<Meta>> {
    let Definition {
        metadata,
        spec,
        notes,
        ..
    } = definition;
    let names = present([
        unless_empty("singular", &spec.names.singular),
        unless_empty("list_kind", &spec.names.list_kind),
        list("short_names", &spec.names.short_names),
        list("categories", &spec.names.categories),
    ]);
    let others = present([
        notes.composite.as_ref().map(xrd),
        pairs("labels", &metadata.labels),
        pairs("annotations", &metadata.annotations),
        conversion(definition),
        Meta::flag("lenient", notes.lenient),
    ]);
    [names]
        .into_iter()
        .chain(others.into_iter().map(|key| vec![key]))
        .collect()
}

fn xrd(composite: &Composite) -> Meta {
    let selector = composite.default_revision_selector.as_ref();
    let labels = selector.and_then(|it| serde_json::from_value(it["matchLabels"].clone()).ok());
    let keys = present([
        Meta::stated(
            "default_composition",
            composite.default_composition.as_deref(),
        ),
        Meta::stated(
            "enforced_composition",
            composite.enforced_composition.as_deref(),
        ),
        pairs("revision_labels", &labels.unwrap_or_default()),
        composite
            .update_policy
            .as_ref()
            .map(|policy| Meta::code(policy).under("update_policy")),
        pairs("crd_labels", &composite.crd_labels),
        pairs("crd_annotations", &composite.crd_annotations),
    ]);
    if keys.is_empty() {
        Meta::code("xrd")
    } else {
        Meta::Call("xrd", keys)
    }
}

/// The server's default is no conversion, which the derive wants stated where versions differ.
fn conversion(Definition { spec, .. }: &Definition) -> Option<Meta> {
    match &spec.conversion {
        Some(conversion) if conversion.strategy == Some(Strategy::Webhook) => {
            conversion.webhook.as_ref().map(webhook)
        }
        stated => {
            let differ = spec
                .versions
                .windows(2)
                .any(|pair| pair[0].schema != pair[1].schema);
            Meta::flag("no_conversion", stated.is_some() || differ)
        }
    }
}

fn webhook(webhook: &Webhook) -> Meta {
    let address = webhook.client_config.clone().unwrap_or_default();
    let service = address.service.unwrap_or_default();
    let versions = &webhook.conversion_review_versions;
    let keys = present([
        Meta::stated("url", address.url.as_deref()),
        unless_empty("service", &service.name),
        unless_empty("namespace", &service.namespace),
        Meta::stated("path", service.path.as_deref()),
        service.port.map(|port| Meta::code(port).under("port")),
        Meta::stated("ca_bundle", address.ca_bundle.as_deref()),
        list("review_versions", versions).filter(|_| *versions != ["v1"]),
    ]);
    Meta::Call("conversion_webhook", keys)
}

fn availability(version: &model::Version) -> Vec<Meta> {
    present([
        (!version.served).then(|| Meta::code(false).under("served")),
        Meta::stated("deprecated", version.deprecation_warning.as_deref())
            .or(Meta::flag("deprecated", version.deprecated)),
    ])
}

fn status_subresource(version: &model::Version, has_status: bool) -> Option<Meta> {
    match (has_status, version.has_status_subresource()) {
        (true, false) => Some(Meta::code(false).under("status_subresource")),
        (false, true) => Some(Meta::code("status_subresource")),
        _ => None,
    }
}

/// The scale subresource, columns and selectable fields. The derive adds an Age column, but not to an XRD.
fn listing(version: &model::Version, is_xrd: bool) -> Vec<Meta> {
    let mut usual_age = Column::default();
    (usual_age.name, usual_age.ty, usual_age.json_path) =
        ("Age".into(), "date".into(), CREATED.into());
    let shows_age = |columns: &[Column]| {
        columns
            .iter()
            .any(|it| it.json_path == CREATED || it.name.eq_ignore_ascii_case("age"))
    };
    let columns = match version.columns.split_last() {
        Some((last, others @ [_, ..])) if !is_xrd && *last == usual_age && !shows_age(others) => {
            others
        }
        _ => &version.columns,
    };
    let selectable: Vec<_> = version
        .selectable_fields
        .iter()
        .map(|it| it.json_path.clone())
        .collect();
    let mut keys = Vec::from_iter(version.scale().map(scale));
    keys.extend(columns.iter().map(column));
    keys.extend(Meta::flag(
        "no_age_column",
        !is_xrd && !columns.is_empty() && !shows_age(&version.columns),
    ));
    keys.extend(list("selectable", &selectable));
    keys
}

fn scale(scale: &Scale) -> Meta {
    let keys = present([
        unless_empty("spec", &scale.spec_replicas_path),
        unless_empty("status", &scale.status_replicas_path),
        Meta::stated("selector", scale.label_selector_path.as_deref()),
    ]);
    Meta::Call("scale", keys)
}

fn column(column: &Column) -> Meta {
    let keys = present([
        unless_empty("name", &column.name),
        Some(Meta::code(&column.ty).under("type")),
        unless_empty("path", &column.json_path),
        unless_empty("format", &column.format),
        unless_empty("description", &column.description),
        (column.priority != 0).then(|| Meta::code(column.priority).under("priority")),
    ]);
    Meta::Call("column", keys)
}
