//! Hands the changes to a report: each by itself for programs, and grouped for people.

use kindsmith::diagnostic::{Code, Diagnostic, Level, Levels};
use kindsmith_console::{Error, Exit, Outcome, Report};
use kindsmith_validate::compat::{self, Change, Group, Places};

use super::old::{Label, Name};
use super::side::Site;

/// The changes of one definition.
pub(super) struct KindReport {
    pub(super) kind: Name,
    /// The new definition, or the old one if the kind is gone.
    pub(super) label: Label,
    /// Whether no old definition was found.
    pub(super) is_new: bool,
    pub(super) changes: Vec<Change>,
    /// Where each change is, unless it is only counted.
    pub(super) sites: Vec<Option<Site>>,
}

/// All that a report says.
pub(super) struct Findings {
    pub(super) kinds: Vec<KindReport>,
    /// Those about files, acknowledgements and objects.
    pub(super) others: Vec<Outcome>,
    pub(super) summary: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    EachChange,
    Grouped(Places),
}

impl Detail {
    /// Whether safe changes are listed, and not only counted.
    pub(super) fn lists_safe(self, levels: &Levels) -> bool {
        self != Self::Grouped(Places::Few) || levels.get(Code::SafeChange) > Some(Level::Note)
    }
}

/// A change in all its places, and where the first one is.
pub(super) struct Listed<'a> {
    pub(super) group: Group<'a>,
    label: &'a Label,
    site: &'a Site,
}

impl Findings {
    /// The changes that are not only counted, the breaking ones first.
    pub(super) fn listed(&self) -> Vec<Listed<'_>> {
        let sites = self.kinds.iter().flat_map(|kind| {
            let sites = kind.sites.iter();
            sites.map(|site| (&kind.label, site))
        });
        let sites: Vec<_> = sites.collect();
        let groups = compat::group(self.kinds.iter().flat_map(|kind| &kind.changes));
        let listed = groups.into_iter().filter_map(|group| {
            let (label, site) = sites[group.position()];
            let site = site.as_ref()?;
            Some(Listed { group, label, site })
        });
        listed.collect()
    }

    pub(super) fn write(self, mut report: Report, detail: Detail) -> Result<Exit, Error> {
        let mut summary = self.summary.clone();
        match detail {
            Detail::EachChange => {
                for kind in &self.kinds {
                    report.add(kind.outcome()?)?;
                }
            }
            Detail::Grouped(places) => {
                for Listed { group, label, site } in self.listed() {
                    report.add(label.outcome(group.diagnostic(places), Some(site)))?;
                }
                // A kind with nothing to list was checked too.
                for kind in &self.kinds {
                    report.add(Outcome::new(kind.label.file.clone(), Vec::new()))?;
                }
                if self
                    .kinds
                    .iter()
                    .flat_map(|it| &it.sites)
                    .any(Option::is_none)
                {
                    summary.insert_str(0, "--verbose lists the safe changes, and every place\n");
                }
            }
        }
        for outcome in self.others {
            report.add(outcome)?;
        }
        report.finish_with(&summary)
    }
}

impl KindReport {
    fn outcome(&self) -> Result<Outcome, Error> {
        let located = |(change, site): (&Change, &Option<Site>)| {
            let location = site.as_ref().map(|site| site.location.clone());
            change.diagnostic().located(location)
        };
        let diagnostics = self.changes.iter().zip(&self.sites).map(located).collect();
        let changes = serde_json::to_value(&self.changes).map_err(Error::new)?;
        let Label { file, kind, name } = &self.label;
        let outcome = Outcome::new(file.clone(), diagnostics);
        Ok(outcome.named(kind, name).with("changes", changes))
    }
}

impl Label {
    /// One `diagnostic` about this definition.
    pub(super) fn outcome(&self, diagnostic: Diagnostic, site: Option<&Site>) -> Outcome {
        let diagnostic = diagnostic.located(site.map(|site| site.location.clone()));
        let outcome = Outcome::new(self.file.clone(), vec![diagnostic]);
        let outcome = outcome.named(&self.kind, &self.name);
        match site.and_then(|site| site.line.clone()) {
            Some(line) => outcome.with_source(line),
            None => outcome,
        }
    }
}
