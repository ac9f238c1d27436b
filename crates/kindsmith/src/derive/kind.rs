//! Builds one version of a kind from `#[resource(...)]`. Each method is named after its key.

mod envelope;
mod options;
mod xrd;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use self::options::{ScaleOptions, WebhookOptions};
pub(crate) use self::xrd::refuse_other_compositions;
use super::columns::{self, ColumnOptions};
use super::property::{Presence, add_property};
use super::rules::RuleOptions;
use super::{Annotated, Options, Site, finish, strings};
use crate::convert::{Link, Spoke};
use crate::diagnostic::{Diagnostic, Location};
use crate::gates::GateUse;
use crate::model::{
    ClientConfig, Conversion, Definition, Example, Node, Origins, Scope, SelectableField,
    StatusSubresource, Strategy, Type, Version, Webhook,
};
use crate::object::round_trip;
use crate::{Context, Resource, score};

/// One version of a kind as its types declare it, with all that is wrong with them.
#[derive(Clone, Debug)]
pub struct Declared {
    pub(crate) definition: Definition,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) gate_uses: Vec<GateUse>,
}

impl Declared {
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    pub(crate) fn version(&self) -> Option<&Version> {
        self.definition.spec.versions.first()
    }

    pub fn root(&self) -> Option<&Node> {
        self.version()?.schema.as_ref()
    }
}

pub struct Kind<'a> {
    pub(super) cx: &'a Context,
    pub(super) definition: Definition,
    pub(super) version: Version,
    pub(super) root: Node,
    age_column: bool,
}

impl<'a> Kind<'a> {
    pub fn of<S: Resource>(cx: &'a Context, site: Site) -> Self {
        let root = crate::object::envelope::<S>(cx);
        Self::new(cx, site, S::PLURAL, S::GROUP, root)
    }

    fn new(cx: &'a Context, site: Site, plural: &str, group: &str, mut root: Node) -> Self {
        let mut definition = Definition::default();
        definition.metadata.name = format!("{plural}.{group}");
        definition.spec.scope = Some(Scope::Namespaced);
        definition.notes.origins = Origins::at(site);

        let mut version = Version {
            served: true,
            ..Version::default()
        };
        version.notes.origins = Origins::at(site);

        root.notes.origins = Origins::at(site);
        Self {
            cx,
            definition,
            version,
            root,
            age_column: true,
        }
    }

    /// Lets the generator read objects as `S`. Only a version with examples or a conversion needs
    /// that, and compiling the code for it is most of the build of a large kind.
    pub fn readable<S: Resource>(mut self) -> Self {
        self.version.notes.round_trip = Some(round_trip::<S>);
        self
    }

    pub fn done(self) -> Declared {
        self.check_facts();
        let Self {
            cx,
            mut definition,
            mut version,
            root,
            age_column,
        } = self;
        let root = finish(root, cx);
        columns::gather(cx, &root, &mut version);
        if age_column {
            columns::add_age(&mut version.columns);
        }
        score::check(cx, &root, &version.notes);
        let mut diagnostics = cx.take_diagnostics();
        diagnostics.retain(|diagnostic| !root.notes.allow.contains(&diagnostic.code));
        version.notes.closed_fields = cx.gates.closed_fields.take();
        definition.spec.versions.push(Version {
            schema: Some(root),
            ..version
        });
        refuse_other_compositions(&mut definition);
        Declared {
            definition,
            diagnostics,
            gate_uses: cx.gates.uses.take(),
        }
    }

    pub fn group(mut self, site: Site, group: &str) -> Self {
        self.definition.spec.group = group.to_owned();
        self.for_kind("group", site)
    }

    pub fn kind(mut self, site: Site, kind: &str) -> Self {
        self.definition.spec.names.kind = kind.to_owned();
        self.for_kind("kind", site)
    }

    pub fn plural(mut self, site: Site, plural: &str) -> Self {
        self.definition.spec.names.plural = plural.to_owned();
        self.for_kind("plural", site).for_kind("name", site)
    }

    pub fn singular(mut self, site: Site, singular: impl Into<String>) -> Self {
        self.definition.spec.names.singular = singular.into();
        self.for_kind("singular", site)
    }

    pub fn list_kind(mut self, site: Site, list_kind: impl Into<String>) -> Self {
        self.definition.spec.names.list_kind = list_kind.into();
        self.for_kind("listKind", site)
    }

    pub fn short_names(
        mut self,
        site: Site,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.definition.spec.names.short_names = strings(names);
        self.for_kind("shortNames", site)
    }

    pub fn categories(
        mut self,
        site: Site,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.definition.spec.names.categories = strings(names);
        self.for_kind("categories", site)
    }

    pub fn labels(
        mut self,
        site: Site,
        pairs: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        self.definition.metadata.labels = string_map(pairs);
        self.for_kind("labels", site)
    }

    pub fn annotations(
        mut self,
        site: Site,
        pairs: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        self.definition.metadata.annotations = string_map(pairs);
        self.for_kind("annotations", site)
    }

    pub fn cluster(mut self, site: Site) -> Self {
        self.definition.spec.scope = Some(Scope::Cluster);
        self.for_kind("scope", site)
    }

    pub fn no_conversion(self, site: Site) -> Self {
        self.converted(
            site,
            Conversion {
                strategy: Some(Strategy::None),
                webhook: None,
            },
        )
    }

    pub fn conversion_webhook(self, site: Site, options: Options<WebhookOptions>) -> Self {
        let WebhookOptions {
            address,
            review_versions,
        } = options(WebhookOptions {
            address: ClientConfig::default(),
            review_versions: strings(["v1"]),
        });
        let webhook = Webhook {
            client_config: Some(address),
            conversion_review_versions: review_versions,
        };
        self.converted(
            site,
            Conversion {
                strategy: Some(Strategy::Webhook),
                webhook: Some(webhook),
            },
        )
    }

    pub fn spoke<S: Spoke>(mut self, site: Site) -> Self {
        self.version.notes.spoke = Some(Link::of::<S>());
        self.for_version("spoke", site)
    }

    pub fn version(mut self, site: Site, name: &str) -> Self {
        self.version.name = name.to_owned();
        self.for_version("name", site)
    }

    pub fn served(mut self, site: Site, served: bool) -> Self {
        self.version.served = served;
        self.for_version("served", site)
    }

    pub fn storage(mut self, site: Site) -> Self {
        self.version.storage = true;
        self.for_version("storage", site)
    }

    pub fn deprecated(mut self, site: Site, warning: Option<&str>) -> Self {
        self.version.deprecated = true;
        self.version.deprecation_warning = warning.map(str::to_owned);
        self.for_version("deprecationWarning", site)
    }

    pub fn status(mut self, site: Site, status: Node) -> Self {
        self.version.subresources.get_or_insert_default().status = Some(StatusSubresource {});
        let presence = Presence::required_if(status.notes.rust.required);
        let required_at = status.notes.origins.of("required").cloned();
        let required_at = required_at.unwrap_or(site.into());
        self.root.notes.origins.record("required", required_at);
        add_property(self.cx, &mut self.root, "status", status, presence);
        self.for_version("status", site)
    }

    pub fn scale(mut self, site: Site, options: Options<ScaleOptions>) -> Self {
        let ScaleOptions { scale, origins } = options(ScaleOptions::default());
        self.version.subresources.get_or_insert_default().scale = Some(scale);
        self.version.notes.origins.adopt(&origins);
        self.for_version("scale", site)
    }

    pub fn column(mut self, site: Site, options: Options<ColumnOptions>) -> Self {
        self.version
            .columns
            .push(options(ColumnOptions::new(site)).0);
        self
    }

    pub fn no_age_column(self, _: Site) -> Self {
        Self {
            age_column: false,
            ..self
        }
    }

    pub fn selectable(
        mut self,
        site: Site,
        paths: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let field = |json_path| SelectableField {
            json_path,
            origins: Origins::at(site),
        };
        self.version
            .selectable_fields
            .extend(strings(paths).into_iter().map(field));
        self.for_version("selectableFields", site)
    }

    pub fn description(mut self, _: Site, text: impl Into<String>) -> Self {
        self.root.notes.doc = Some(text.into());
        self
    }

    pub fn name(mut self, site: Site, checks: Options<Annotated<'a>>) -> Self {
        let name = checks(Annotated::new(self.cx, site, Node::of(Type::String), &[])).done();
        self.root.properties["metadata"]
            .properties
            .insert("name".to_owned(), name);
        self
    }

    pub fn rule(
        mut self,
        site: Site,
        rule: impl Into<String>,
        options: Options<RuleOptions>,
    ) -> Self {
        let options = options(RuleOptions::new(site, rule.into()));
        self.root.rules.extend(options.if_open(self.cx));
        self
    }

    pub fn example(mut self, Site(source_file, ..): Site, path: &str, text: &'static str) -> Self {
        let location = Location::new(beside(source_file, path).to_string_lossy(), 1, 1);
        self.version.notes.examples.push(Example { text, location });
        self
    }

    pub fn score(mut self, site: Site) -> Self {
        self.version.notes.score = true;
        self.for_version("score", site)
    }

    fn converted(mut self, site: Site, conversion: Conversion) -> Self {
        let earlier = self.definition.spec.conversion.replace(conversion);
        if earlier.is_some() {
            self.cx.error_at(
                Some(&site.into()),
                "`no_conversion` contradicts `conversion_webhook`",
                "keep one",
            );
        }
        self.for_kind("conversion", site)
    }

    /// Remembers where a `keyword` of the whole kind was set, for the errors about it.
    pub(super) fn for_kind(mut self, keyword: &'static str, site: Site) -> Self {
        self.definition.notes.origins.record(keyword, site);
        self
    }

    /// The same for a `keyword` of this version.
    pub(super) fn for_version(mut self, keyword: &'static str, site: Site) -> Self {
        self.version.notes.origins.record(keyword, site);
        self
    }
}

pub(super) type Pair = (&'static str, &'static str);

pub(super) fn owned((key, value): Pair) -> (String, String) {
    (key.to_owned(), value.to_owned())
}

pub(super) fn string_map(pairs: impl IntoIterator<Item = Pair>) -> BTreeMap<String, String> {
    pairs.into_iter().map(owned).collect()
}

/// The file that `include_str!(relative)` reads in `source_file`.
pub(super) fn beside(source_file: &str, relative: &str) -> PathBuf {
    let mut path = PathBuf::from(source_file);
    path.pop();
    for component in Path::new(relative).components() {
        if component == Component::ParentDir && path.file_name().is_some() {
            path.pop();
        } else {
            path.push(component);
        }
    }
    path
}
