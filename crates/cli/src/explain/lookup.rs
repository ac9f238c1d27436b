//! Finds what a name such as `bucket.spec.location` means, or suggests what it may have meant.

use kindsmith::diagnostic::did_you_mean;
use kindsmith_console::Error;
use kindsmith_contract::{Contract, Field, Kind, Rule, UseCase, Version};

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
        let (kind, path) = find_kind(contract, name)?;
        let is_wanted = |it: &&Version| {
            version.is_none_or(|wanted| {
                it.api_version == wanted || it.api_version.ends_with(&format!("/{wanted}"))
            })
        };
        let version = kind.versions.iter().find(is_wanted).ok_or_else(|| {
            unknown(
                &format!("version of {}", kind.kind),
                version.unwrap_or_default(),
                kind.versions.iter().map(|it| it.api_version.as_str()),
            )
        })?;
        let topic = Self {
            kind,
            version,
            field: None,
        };
        if path.is_empty() {
            Ok(topic)
        } else {
            topic.field_at(&typed(path)).map(|field| Self {
                field: Some(field),
                ..topic
            })
        }
    }

    /// The fields inside this one, at any depth.
    pub(super) fn fields_below(&self) -> impl Iterator<Item = &'a Field> {
        self.version
            .fields
            .iter()
            .filter(|it| self.covers(&it.path) && Some(*it) != self.field)
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &'a Rule> {
        self.version
            .rules
            .iter()
            .filter(|rule| self.covers(&rule.on))
    }

    pub(super) fn immutable_fields(&self) -> Vec<&'a str> {
        self.fields_below()
            .filter(|field| field.immutable)
            .map(|field| field.path.as_str())
            .collect()
    }

    pub(super) fn use_cases(&self, contract: &'a Contract) -> impl Iterator<Item = &'a UseCase> {
        contract.use_cases.iter().filter(|it| {
            it.settings
                .iter()
                .any(|setting| setting.kind == self.kind.kind)
        })
    }

    fn covers(&self, path: &str) -> bool {
        self.field.is_none_or(|field| {
            path.strip_prefix(&field.path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })
    }

    /// `spec.` may be left out.
    fn field_at(&self, path: &str) -> Result<&'a Field, Error> {
        let exactly = |path: &str| {
            self.version
                .fields
                .iter()
                .find(|field| typed(&field.path) == path)
        };
        exactly(path)
            .or_else(|| exactly(&format!("spec.{path}")))
            .ok_or_else(|| {
                let (parent, name) = path.rsplit_once('.').unwrap_or(("spec", path));
                let paths: Vec<_> = self
                    .version
                    .fields
                    .iter()
                    .map(|field| typed(&field.path))
                    .collect();
                let siblings = paths
                    .iter()
                    .filter_map(|it| it.strip_prefix(parent)?.strip_prefix('.'))
                    .filter(|it| !it.contains('.'));
                match siblings.clone().next() {
                    Some(_) => unknown(
                        &format!("field of {}.{parent}", self.kind.kind),
                        name,
                        siblings,
                    ),
                    None => unknown(
                        &format!("field of {}", self.kind.kind),
                        path,
                        paths.iter().map(String::as_str),
                    ),
                }
            })
    }
}

/// A path as it is typed for kubectl: without the marks for lists and maps.
pub(super) fn typed(path: &str) -> String {
    path.replace("[]", "").replace(".*", "")
}

/// The kind that `name` starts with, by any of its names and perhaps with its group, and the rest.
fn find_kind<'a, 'n>(contract: &'a Contract, name: &'n str) -> Result<(&'a Kind, &'n str), Error> {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    let is_called = |kind: &&Kind| {
        [&kind.kind, &kind.plural]
            .into_iter()
            .chain(&kind.short_names)
            .any(|it| it.eq_ignore_ascii_case(first))
    };
    let candidates: Vec<_> = contract.kinds.iter().filter(is_called).collect();
    let with_group = candidates.iter().find_map(|&kind| {
        Some((
            kind,
            rest.strip_prefix(&kind.group)?.trim_start_matches('.'),
        ))
    });
    match (with_group, &candidates[..]) {
        (Some(found), _) => Ok(found),
        (None, &[only]) => Ok((only, rest)),
        (None, []) => Err(unknown(
            "kind",
            first,
            contract.kinds.iter().map(|it| it.kind.as_str()),
        )),
        (None, several) => {
            let names: Vec<_> = several
                .iter()
                .map(|it| format!("{}.{}", it.kind, it.group))
                .collect();
            Err(Error::new(format_args!(
                "`{first}` is in several groups; write {}",
                names.join(" or ")
            )))
        }
    }
}

pub(super) fn environment(contract: Contract, name: Option<&str>) -> Result<Contract, Error> {
    let Some(name) = name else {
        return Ok(contract);
    };
    let error = unknown(
        "environment",
        name,
        contract.environments.iter().map(|it| it.name.as_str()),
    );
    contract.in_environment(name).ok_or(error)
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Error {
    let listed = || match &known.clone().take(30).collect::<Vec<_>>()[..] {
        [] => "there are none".to_owned(),
        names => format!("there are: {}", names.join(", ")),
    };
    let mend = did_you_mean(name, known.clone()).unwrap_or_else(listed);
    Error::new(format_args!("`{name:.80}` is no {what}; {mend}"))
}
