//! Which rules and bounds the cases have seen both hold and refuse.

use std::collections::{HashMap, HashSet};
use std::fmt;

use kindsmith::diagnostic::{Code, Diagnostic, Levels};
use kindsmith::model::Node;
use kindsmith_validate::coverage::{Check, Demand, Seen, checks};
use serde_json::{Value, json};

use crate::kinds::{Answer, Kind, Kinds};

/// How many accepted objects of one version are kept, to make new cases from.
const MOST_BASES: usize = 16;

/// What the cases have shown so far.
#[derive(Default)]
pub(crate) struct Coverage {
    /// Each check with the position of its kind.
    seen: HashSet<(usize, Check, Seen)>,
    /// By the position of the kind, and `apiVersion`.
    accepted: HashMap<(usize, String), Vec<Value>>,
}

/// A check that is not tested both ways.
pub(crate) struct Gap<'a> {
    pub(crate) position: usize,
    pub(crate) kind: &'a Kind,
    pub(crate) check: Check,
    pub(crate) node: &'a Node,
    has_held: bool,
    pub(crate) has_refused: bool,
}

/// How many checks there are, and how many of them are tested.
#[derive(Clone, Copy, Default)]
pub(crate) struct Share {
    tested: usize,
    total: usize,
}

/// The shares of rules and of bounds; `None` for those whose code is allowed.
pub(crate) struct Shares {
    rules: Option<Share>,
    bounds: Option<Share>,
}

impl Coverage {
    /// Adds what became of writing `manifest`.
    pub(crate) fn add(&mut self, manifest: &Value, answer: Answer) {
        let sightings = answer.sightings.into_iter();
        (self.seen).extend(sightings.map(|(check, seen)| (answer.kind, check, seen)));
        if answer.object.is_some() {
            let api_version = manifest["apiVersion"].as_str().unwrap_or_default();
            let bases = self.accepted.entry((answer.kind, api_version.to_owned()));
            let bases = bases.or_default();
            if bases.len() < MOST_BASES {
                bases.push(manifest.clone());
            }
        }
    }

    /// The accepted manifests of the version that `gap` is in, the smallest first.
    pub(crate) fn bases(&self, gap: &Gap<'_>) -> Vec<&Value> {
        let spec = &gap.kind.definition.spec;
        let api_version = format!("{}/{}", spec.group, spec.versions[gap.check.version].name);
        let bases = self.accepted.get(&(gap.position, api_version));
        let mut bases: Vec<_> = bases.into_iter().flatten().collect();
        bases.sort_by_cached_key(|base| base.to_string().len());
        bases
    }

    pub(crate) fn measure<'a>(&self, kinds: &'a Kinds, levels: &Levels) -> (Shares, Vec<Gap<'a>>) {
        let share_of = |code| levels.reports(code).then(Share::default);
        let mut shares = Shares {
            rules: share_of(Code::UntestedRule),
            bounds: share_of(Code::UntestedBound),
        };
        let mut gaps = Vec::new();
        for (position, kind) in kinds.list.iter().enumerate() {
            for (check, node) in checks(&kind.definition) {
                let share = match check.demand {
                    Demand::Rule(_) => &mut shares.rules,
                    Demand::Bound(_) => &mut shares.bounds,
                };
                let is_allowed = node.notes.allow.contains(&code_of(check.demand));
                let Some(share) = share.as_mut().filter(|_| !is_allowed) else {
                    continue;
                };

                let has = |seen| self.seen.contains(&(position, check.clone(), seen));
                let (has_held, has_refused) = (has(Seen::Held), has(Seen::Refused));
                share.total += 1;
                if has_held && has_refused {
                    share.tested += 1;
                } else {
                    gaps.push(Gap {
                        position,
                        kind,
                        check,
                        node,
                        has_held,
                        has_refused,
                    });
                }
            }
        }
        (shares, gaps)
    }
}

fn code_of(demand: Demand) -> Code {
    match demand {
        Demand::Rule(_) => Code::UntestedRule,
        Demand::Bound(_) => Code::UntestedBound,
    }
}

impl Gap<'_> {
    /// Its warning, at its line of the CRD or of Rust.
    pub(crate) fn warning(&self) -> Diagnostic {
        let what = match self.check.demand {
            Demand::Rule(index) => {
                let words: Vec<_> = self.node.rules[index].rule.split_whitespace().collect();
                format!("the rule `{}`", words.join(" "))
            }
            Demand::Bound(keyword) => format!("`{}`", keyword.name()),
        };
        let message = match (self.has_held, self.has_refused) {
            (true, _) => format!("no case is refused by {what}"),
            (false, true) => format!("no case passes {what}"),
            (false, false) => format!("no case reaches {what}"),
        };

        let path = self.check.path();
        let warning = Diagnostic::new(code_of(self.check.demand), message).at(path.clone());
        let warning = match &self.kind.document {
            Some(document) => document.locate(warning),
            None => warning.located(self.kind.definition.origin(&path).cloned()),
        };
        warning.field(self.check.place.to_string())
    }

    pub(crate) fn version(&self) -> &str {
        &self.kind.definition.spec.versions[self.check.version].name
    }
}

impl Share {
    /// Rounded down to a tenth, so that only all is 100.
    fn percent(self) -> f64 {
        let tenths = (1000 * self.tested).checked_div(self.total);
        tenths.unwrap_or(1000) as f64 / 10.0
    }
}

impl Shares {
    /// The percentage of all checks that count.
    pub(crate) fn percent(&self) -> f64 {
        let mut all = Share::default();
        for share in self.rules.iter().chain(&self.bounds) {
            all.tested += share.tested;
            all.total += share.total;
        }
        all.percent()
    }

    pub(crate) fn to_json(&self) -> Value {
        let counts = |it: Share| json!({"tested": it.tested, "total": it.total});
        json!({
            "rules": self.rules.map(counts),
            "bounds": self.bounds.map(counts),
            "percent": self.percent(),
        })
    }
}

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (noun, share) in [("rules", self.rules), ("bounds", self.bounds)] {
            if let Some(share @ Share { tested, total }) = share {
                writeln!(
                    f,
                    "{tested} of {total} {noun} tested ({}%)",
                    share.percent()
                )?;
            }
        }
        Ok(())
    }
}
