//! The CEL that one release of Kubernetes speaks.

use kindsmith_cel_syntax::Grammar;
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::regex::GroupNames;

/// The functions, syntax and costs that a server gives a rule. The default is 1.34's for a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    release: Release,
    /// The release whose libraries the rule may use.
    libraries: Release,
}

impl Dialect {
    /// For a rule in a definition that is being created. It gets the libraries of the release
    /// before, so that the cluster can still be rolled back.
    pub fn for_new_rules(release: Release) -> Self {
        Self {
            release,
            libraries: Release::new(release.minor().saturating_sub(1)),
        }
    }

    /// For a rule that the server already holds.
    pub fn for_stored_rules(release: Release) -> Self {
        Self {
            release,
            libraries: release,
        }
    }

    pub(crate) fn has(self, feature: Feature) -> bool {
        self.release.has(feature)
    }

    pub(crate) fn has_library(self, library: Feature) -> bool {
        self.libraries.has(library)
    }

    pub(crate) fn grammar(self) -> Grammar {
        Grammar {
            two_variable_macros: self.has_library(Feature::TwoVariableLibrary),
            sort_by: self.has_library(Feature::ListLibrary),
            backticks: self.has(Feature::Backticks),
            surrogate_escapes: !self.has(Feature::StrictEscapes),
        }
    }

    /// How a pattern may name its groups.
    pub fn group_names(self) -> GroupNames {
        if self.has(Feature::ShortGroupNames) {
            GroupNames::Any
        } else {
            GroupNames::Long
        }
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::for_new_rules(Release::DEFAULT)
    }
}

/// Which servers have a function.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Availability {
    Always,
    /// It comes with a library, which new rules get a release later than stored ones.
    InLibrary(Feature),
    Since(Feature),
    /// Another declaration takes its place with this feature.
    Until(Feature),
}

impl Availability {
    pub(crate) fn includes(self, dialect: Dialect) -> bool {
        match self {
            Self::Always => true,
            Self::InLibrary(library) => dialect.has_library(library),
            Self::Since(feature) => dialect.has(feature),
            Self::Until(feature) => !dialect.has(feature),
        }
    }

    /// The first known release that takes it in a new rule.
    pub(crate) fn first_release(self) -> Option<Release> {
        let mut releases = (Release::OLDEST.minor()..=Release::NEWEST.minor()).map(Release::new);
        releases.find(|&release| self.includes(Dialect::for_new_rules(release)))
    }
}
