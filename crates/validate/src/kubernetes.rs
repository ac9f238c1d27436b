//! The releases of Kubernetes that input must pass on, and one answer from theirs.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith_core_schemas::Release;
use serde_json::Value;

use crate::Verdict;

/// One release of Kubernetes, such as `1.31`, or a range of them, such as `1.33..1.37`.
///
/// Input is valid if each release takes it. The default is 1.34.
///
/// ```
/// use kindsmith_validate::Kubernetes;
///
/// let kubernetes: Kubernetes = "1.33..1.35".parse()?;
/// assert_eq!(kubernetes.releases().count(), 3);
/// assert!("1.12".parse::<Kubernetes>().is_err());
/// # Ok::<(), kindsmith_validate::KubernetesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kubernetes {
    oldest: Release,
    newest: Release,
}

impl Kubernetes {
    /// Every release that this version of kindsmith knows.
    pub const KNOWN: Self = Self {
        oldest: Release::OLDEST,
        newest: Release::NEWEST,
    };

    /// The first release of the range.
    pub fn oldest(self) -> Release {
        self.oldest
    }

    /// The last release of the range.
    pub fn newest(self) -> Release {
        self.newest
    }

    /// Each release, oldest first.
    pub fn releases(self) -> impl Iterator<Item = Release> {
        (self.oldest.minor()..=self.newest.minor()).map(Release::new)
    }

    /// Asks `judge` about each release, and merges the verdicts.
    ///
    /// The object and the words are those of the newest release. A finding that only some releases
    /// have names them in [`Diagnostic::kubernetes`].
    #[doc(hidden)]
    pub fn judge(self, mut judge: impl FnMut(Release) -> Verdict) -> Verdict {
        let mut object = Value::Null;
        let diagnostics = self.findings(|release| {
            let verdict = judge(release);
            object = verdict.object;
            verdict.diagnostics
        });
        Verdict {
            object,
            diagnostics,
        }
    }

    /// The findings of each release, oldest first, with those that releases share said once.
    pub(crate) fn findings(
        self,
        mut find: impl FnMut(Release) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        if self.oldest == self.newest {
            return find(self.newest);
        }
        let mut merged = Merged::default();
        for release in self.releases() {
            merged.add(find(release), release);
        }

        let count = self.releases().count();
        let mut findings = Vec::new();
        for (mut found, releases) in merged.findings {
            found.kubernetes = (releases.len() < count).then(|| spelled(&releases));
            findings.push(found);
        }
        findings
    }
}

impl Default for Kubernetes {
    fn default() -> Self {
        Release::DEFAULT.into()
    }
}

impl From<Release> for Kubernetes {
    fn from(release: Release) -> Self {
        Self {
            oldest: release,
            newest: release,
        }
    }
}

impl FromStr for Kubernetes {
    type Err = KubernetesError;

    fn from_str(text: &str) -> Result<Self, KubernetesError> {
        let (oldest, newest) = text.split_once("..").unwrap_or((text, text));
        let oldest = known_release(oldest)?;
        let newest = known_release(newest)?;
        if oldest > newest {
            return Err(KubernetesError(format!(
                "a range starts with its oldest release: write `{newest}..{oldest}`"
            )));
        }
        Ok(Self { oldest, newest })
    }
}

/// Reads `1.31`, and also `v1.31.4` or `1.31.4-gke.1`, as a cluster names its version.
fn known_release(text: &str) -> Result<Release, KubernetesError> {
    let version = text.trim().trim_start_matches('v');
    let major_and_minor = Vec::from_iter(version.split('.').take(2)).join(".");
    let mut known = Kubernetes::KNOWN.releases();
    known
        .find(|release| release.to_string() == major_and_minor)
        .ok_or_else(|| {
            let known = Kubernetes::KNOWN.releases();
            let known = Vec::from_iter(known.map(|release| release.to_string())).join(", ");
            KubernetesError(format!(
                "`{text}` is no known release of Kubernetes: give one of {known}, \
                 or a range such as `{}`",
                Kubernetes::KNOWN
            ))
        })
}

impl fmt::Display for Kubernetes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.oldest == self.newest {
            write!(f, "{}", self.newest)
        } else {
            write!(f, "{}..{}", self.oldest, self.newest)
        }
    }
}

/// Why a text names no [`Kubernetes`]. It lists the known releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KubernetesError(String);

impl fmt::Display for KubernetesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for KubernetesError {}

/// The findings of several releases.
#[derive(Default)]
struct Merged {
    /// Each with the releases that have it.
    findings: Vec<(Diagnostic, Vec<Release>)>,
    /// The indexes of the findings with one code at one place.
    alike: BTreeMap<(Code, Path), Vec<usize>>,
}

impl Merged {
    fn add(&mut self, findings: Vec<Diagnostic>, release: Release) {
        // Releases word one finding differently. Those with the same words are paired first, so
        // that two findings at one place are not mixed up.
        let mut reworded = Vec::new();
        for found in findings {
            match self.earlier(&found, release, |earlier| earlier.message == found.message) {
                Some(index) => self.repeat(index, found, release),
                None => reworded.push(found),
            }
        }
        for found in reworded {
            match self.earlier(&found, release, |earlier| earlier.reason == found.reason) {
                Some(index) => self.repeat(index, found, release),
                None => {
                    let alike = self.alike.entry((found.code, found.path.clone()));
                    alike.or_default().push(self.findings.len());
                    self.findings.push((found, vec![release]));
                }
            }
        }
    }

    /// The index of an earlier release's finding that `found` repeats.
    fn earlier(
        &self,
        found: &Diagnostic,
        release: Release,
        is_same: impl Fn(&Diagnostic) -> bool,
    ) -> Option<usize> {
        let alike = self.alike.get(&(found.code, found.path.clone()))?;
        alike.iter().copied().find(|&index| {
            let (earlier, releases) = &self.findings[index];
            !releases.contains(&release) && is_same(earlier)
        })
    }

    fn repeat(&mut self, index: usize, found: Diagnostic, release: Release) {
        let (earlier, releases) = &mut self.findings[index];
        *earlier = found;
        releases.push(release);
    }
}

/// Such as `1.29..1.31, 1.37`.
fn spelled(releases: &[Release]) -> String {
    let runs = releases.chunk_by(|a, b| a.minor() + 1 == b.minor());
    let ranges = runs.map(|run| Kubernetes {
        oldest: run[0],
        newest: run[run.len() - 1],
    });
    Vec::from_iter(ranges.map(|range| range.to_string())).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<String, String> {
        let kubernetes = text.parse::<Kubernetes>();
        kubernetes
            .map(|kubernetes| kubernetes.to_string())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn reads_releases_as_people_and_clusters_write_them() {
        assert_eq!(parsed("1.30").unwrap(), "1.30");
        assert_eq!(parsed("v1.31.4-gke.1").unwrap(), "1.31");
        assert_eq!(parsed("1.33 .. 1.37").unwrap(), "1.33..1.37");
        assert!(parsed("1.35..1.33").unwrap_err().ends_with("`1.33..1.35`"));
        for unknown in ["", "1.3", "1.28", "1.99", "2.31", "1.31..", "1.31-1.33"] {
            assert!(parsed(unknown).unwrap_err().contains("1.29, 1.30, 1.31"));
        }
    }

    #[test]
    fn a_finding_names_its_releases_unless_all_have_it() {
        let found = |message: String| Diagnostic::new(Code::RuleFailed, message);
        let findings = Kubernetes::KNOWN.findings(|release| {
            let is_affected = matches!(release.minor(), 29..=31 | 33);
            let mut findings = Vec::from_iter(is_affected.then(|| found("some".into())));
            findings.push(found("all".into()));
            findings.push(Diagnostic::new(Code::TooLong, format!("said by {release}")));
            findings
        });

        let findings: Vec<_> = findings.iter().map(ToString::to_string).collect();
        let newest = format!("said by {}", Release::NEWEST);
        assert_eq!(
            findings,
            ["on Kubernetes 1.29..1.31, 1.33: some", "all", &newest]
        );
    }
}
