//! Tells from the findings on a write what each rule and bound did with it.

use std::collections::HashMap;

use kindsmith::diagnostic::{Code, Diagnostic, Keyword, Path};
use serde_json::Value;

use super::collector::Collector;
use super::trail::Trail;
use super::visit::Visit;
use super::{Endpoint, Target};
use crate::coverage::{Demand, Seen};
use crate::place::{Hop, Place};

pub(crate) type Sighting = (Place, Demand, Seen);

impl Endpoint<'_> {
    /// What the checks did with `object`, whose write over the stored `old` gave `findings`.
    pub(crate) fn observe(
        &self,
        mut object: Value,
        old: Option<&Value>,
        target: Target,
        findings: &[Diagnostic],
    ) -> Vec<Sighting> {
        self.decode(&mut object, &mut Collector::counting());
        match (target, old) {
            (Target::Status, Some(old)) => super::status::keep_only_status(&mut object, old),
            _ => self.keep_status(&mut object, old),
        }

        let mut observer = Observer {
            findings: HashMap::new(),
            rules_ran: findings.iter().all(|it| it.code != Code::RulesNotChecked),
            target,
            sightings: Vec::new(),
        };
        for found in findings {
            let subject = found.rule.as_ref().map_or(&found.path, |run| &run.subject);
            observer.findings.entry(subject).or_default().push(found);
        }
        observer.walk(Visit::root(self.schema, &object, old), &Place::default());
        observer.sightings
    }
}

struct Observer<'a> {
    /// By the value that each is about.
    findings: HashMap<&'a Path, Vec<&'a Diagnostic>>,
    rules_ran: bool,
    target: Target,
    sightings: Vec<Sighting>,
}

impl Observer<'_> {
    fn walk(&mut self, visit: Visit<'_>, place: &Place) {
        if visit.value.is_null() {
            return;
        }
        let here = self.findings.get(&visit.trail.path());
        let here = here.cloned().unwrap_or_default();
        if self.target == Target::Object || place.is_in("status") {
            self.observe_bounds(visit.value, place, &here);
        }
        if self.rules_ran {
            self.observe_rules(visit, place, &here);
        }

        visit.children(|child| {
            let hop = match child.trail {
                Trail::Field(_, name) => Hop::Field((*name).to_owned()),
                Trail::Entry(..) => Hop::MapValue,
                Trail::Item(..) | Trail::Root => Hop::Item,
            };
            self.walk(child, &place.then(hop));
        });
    }

    fn observe_bounds(&mut self, value: &Value, place: &Place, findings: &[&Diagnostic]) {
        let of_type: &[Keyword] = match value {
            Value::Number(_) => &[Keyword::Minimum, Keyword::Maximum, Keyword::MultipleOf],
            Value::String(_) => &[Keyword::MaxLength, Keyword::MinLength, Keyword::Pattern],
            Value::Array(_) => &[Keyword::MinItems, Keyword::MaxItems],
            Value::Object(_) => &[Keyword::MinProperties, Keyword::MaxProperties],
            Value::Null | Value::Bool(_) => &[],
        };
        for &keyword in [Keyword::Enum].iter().chain(of_type) {
            let finding = findings.iter().find(|it| it.keyword == Some(keyword));
            self.record(place, Demand::Bound(keyword), finding.copied());
            // The server stops at the first keyword that a string breaks.
            if finding.is_some() && value.is_string() && keyword != Keyword::Enum {
                break;
            }
        }
    }

    fn observe_rules(&mut self, visit: Visit<'_>, place: &Place, findings: &[&Diagnostic]) {
        let rules = visit.schema.rules.iter().flat_map(|rules| rules.iter());
        for (index, (rule, compiled)) in rules.enumerate() {
            let Ok(program) = &compiled.check else {
                continue;
            };
            let needs_old = program.uses_old_self() && rule.optional_old_self != Some(true);
            if needs_old && visit.old.is_none_or(Value::is_null) {
                continue;
            }
            let finding = findings.iter().find(|found| {
                let run = found.rule.as_ref();
                run.is_some_and(|run| run.expression == rule.rule)
            });
            // A rule that gave no answer has not been seen to be false.
            if finding.is_none_or(|found| found.code == Code::RuleFailed) {
                self.record(place, Demand::Rule(index), finding.copied());
            }
        }
    }

    /// A fault that an update is forgiven shows nothing: the case would pass without the check.
    fn record(&mut self, place: &Place, demand: Demand, finding: Option<&Diagnostic>) {
        let seen = match finding {
            None => Seen::Held,
            Some(found) if found.is_error() => Seen::Refused,
            Some(_) => return,
        };
        self.sightings.push((place.clone(), demand, seen));
    }
}
