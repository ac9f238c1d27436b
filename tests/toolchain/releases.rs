//! Each release's verdict on the cases that tell releases apart.

use kindsmith_tests::releases::cases;
use kindsmith_validate::{Kubernetes, definition};

#[test]
fn each_case_is_refused_by_the_releases_that_it_names() {
    let mut wrong = Vec::new();
    for case in cases() {
        for release in Kubernetes::KNOWN.releases() {
            let mut errors = case.definition_errors(release.into());
            if let Some(verdict) = case.verdict(release.into()) {
                errors.extend(verdict.errors().cloned());
            }
            if errors.is_empty() == case.is_refused_by(release) {
                wrong.push(format!("{release}: {case:?}: {errors:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_range_says_since_when_and_what_to_write_instead() {
    for case in cases() {
        if let Some(says) = &case.says {
            let error = case.definition_errors(Kubernetes::KNOWN).remove(0);
            assert!(error.to_string().contains(says), "{error}");
            assert!(error.kubernetes.unwrap().starts_with("1.29"));
        }
    }
}

#[test]
fn the_types_of_every_known_release_are_recorded() {
    let known = Vec::from_iter(Kubernetes::KNOWN.releases());
    assert_eq!(kindsmith_core_schemas::schemas().releases(), known);
}

#[test]
fn what_the_derives_write_works_on_every_release() {
    for kind in kindsmith_tests::zoo::registry().build().kinds {
        let findings = definition::check_on(&kind, Kubernetes::KNOWN);
        let errors = findings.iter().filter(|found| found.is_error());
        assert_eq!(Vec::from_iter(errors.map(ToString::to_string)), [""; 0]);
    }
}
