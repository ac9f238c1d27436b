//! Finds what a name such as `bucket.spec.location` means, or suggests what it may have meant.

use kindsmith::diagnostic::did_you_mean;
use kindsmith_console::Error;
use kindsmith_contract::words::kubectl_path;
use kindsmith_contract::{Contract, Field, Kind, Rule, UseCase, Version};

/// How many names an error lists when none is close to the one given.
const MAX_LISTED: usize = 30;

/// A kind, or one of its fields.
pub(super) struct Topic<'a> {
    pub(super) kind: &'a Kind,
    pub(super) version: &'a Version,
    pub(super) field: Option<&'a Field>,
}

impl<'a> Topic<'a> {
    pub(super) fn find(
        contract: &'a Contract,
        name: &str,
        version: Option<&str>,
    ) -> Result<Self, Error> {
        let Named { kind, path } = find_kind(contract, name)?;
        let mut topic = Self {
            kind,
            version: find_version(kind, version)?,
            field: None,
        };
        if !path.is_empty() {
            topic.field = Some(topic.find_field(&kubectl_path(path))?);
        }
        Ok(topic)
    }

    /// The fields inside this one, at any depth.
    pub(super) fn fields_below(&self) -> impl Iterator<Item = &'a Field> {
        let fields = self.version.fields.iter();
        fields.filter(|&field| self.contains(&field.path) && Some(field) != self.field)
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &'a Rule> {
        let rules = self.version.rules.iter();
        rules.filter(|rule| self.contains(&rule.on))
    }

    pub(super) fn immutable_fields(&self) -> Vec<&'a str> {
        self.fields_below()
            .filter(|field| field.immutable)
            .map(|field| field.path.as_str())
            .collect()
    }

    /// The use cases that set a field of this kind.
    pub(super) fn use_cases(&self, contract: &'a Contract) -> impl Iterator<Item = &'a UseCase> {
        contract.use_cases.iter().filter(|use_case| {
            let mut settings = use_case.settings.iter();
            settings.any(|setting| setting.kind == self.kind.kind)
        })
    }

    /// Whether `path` is this topic's, or leads below it.
    fn contains(&self, path: &str) -> bool {
        let Some(field) = self.field else {
            return true;
        };
        path.strip_prefix(&field.path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }

    /// The field at `path`, in which `spec.` may be left out.
    fn find_field(&self, path: &str) -> Result<&'a Field, Error> {
        let fields = &self.version.fields;
        let paths: Vec<_> = fields
            .iter()
            .map(|field| kubectl_path(&field.path))
            .collect();
        for wanted in [path, &format!("spec.{path}")] {
            if let Some(position) = paths.iter().position(|path| path == wanted) {
                return Ok(&fields[position]);
            }
        }

        // Suggest one of the parent's fields or, if the parent is wrong too, any field.
        let kind = &self.kind.kind;
        let (parent, name) = path.rsplit_once('.').unwrap_or(("spec", path));
        let siblings: Vec<_> = paths
            .iter()
            .filter_map(|path| path.strip_prefix(parent)?.strip_prefix('.'))
            .filter(|below| !below.contains('.'))
            .collect();
        if siblings.is_empty() {
            let all = paths.iter().map(String::as_str);
            return Err(unknown(&format!("field of {kind}"), path, all));
        }
        Err(unknown(
            &format!("field of {kind}.{parent}"),
            name,
            siblings,
        ))
    }
}

/// What a name such as `buckets.example.com.spec.location` is made of.
struct Named<'a, 'n> {
    kind: &'a Kind,
    /// The rest of the name, which may be empty.
    path: &'n str,
}

/// The kind that `name` starts with, by any of its names and perhaps with its group.
fn find_kind<'a, 'n>(contract: &'a Contract, name: &'n str) -> Result<Named<'a, 'n>, Error> {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    let kinds = contract.kinds.iter();
    let candidates: Vec<_> = kinds
        .clone()
        .filter(|kind| is_called(kind, first))
        .collect();
    for &kind in &candidates {
        if let Some(path) = rest.strip_prefix(&kind.group) {
            let path = path.trim_start_matches('.');
            return Ok(Named { kind, path });
        }
    }

    match candidates.as_slice() {
        [] => Err(unknown("kind", first, kinds.map(|kind| kind.kind.as_str()))),
        [kind] => Ok(Named { kind, path: rest }),
        several => {
            let names: Vec<_> = several
                .iter()
                .map(|kind| format!("{}.{}", kind.kind, kind.group))
                .collect();
            Err(Error::new(format_args!(
                "`{first}` is in several groups; write {}",
                names.join(" or ")
            )))
        }
    }
}

/// Whether `name` starts with a name of one of the contract's kinds.
pub(super) fn has_kind(contract: &Contract, name: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default();
    contract.kinds.iter().any(|kind| is_called(kind, first))
}

fn is_called(kind: &Kind, name: &str) -> bool {
    let mut names = [&kind.kind, &kind.plural]
        .into_iter()
        .chain(&kind.short_names);
    names.any(|own| own.eq_ignore_ascii_case(name))
}

/// The version `wanted`, with or without its group, or else the stored one.
fn find_version<'a>(kind: &'a Kind, wanted: Option<&str>) -> Result<&'a Version, Error> {
    let found = match wanted {
        None => kind.versions.first(),
        Some(wanted) => kind.versions.iter().find(|version| {
            version.api_version == wanted || version.api_version.ends_with(&format!("/{wanted}"))
        }),
    };
    found.ok_or_else(|| {
        let what = format!("version of {}", kind.kind);
        let known = kind.versions.iter().map(|version| &*version.api_version);
        unknown(&what, wanted.unwrap_or_default(), known)
    })
}

/// The contract as it holds in the environment `name`, or as it is if no name is given.
pub(super) fn environment(contract: Contract, name: Option<&str>) -> Result<Contract, Error> {
    let Some(name) = name else {
        return Ok(contract);
    };
    let known = contract.environments.iter().map(|known| &*known.name);
    let error = unknown("environment", name, known);
    contract.in_environment(name).ok_or(error)
}

/// Says that there is no `what` called `name`, and suggests one of the `known` or lists them.
fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let mut known: Vec<_> = known.into_iter().collect();
    let help = if let Some(suggestion) = did_you_mean(name, known.iter().copied()) {
        suggestion
    } else if known.is_empty() {
        "there are none".to_owned()
    } else {
        known.truncate(MAX_LISTED);
        format!("there are: {}", known.join(", "))
    };
    Error::new(format_args!("`{name:.80}` is not a known {what}; {help}"))
}
