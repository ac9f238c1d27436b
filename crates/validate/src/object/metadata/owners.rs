//! Judges `ownerReferences`.

use kindsmith_go::fmt::json;
use serde_json::Value;

use super::decode::owner_fields;
use super::text;
use crate::cause::{self, Verbatim, abridged};
use crate::object::findings::Findings;
use crate::object::place::Place;

pub(super) fn check(references: &[Value], place: &Place<'_>, findings: &mut Findings) {
    for (index, reference) in references.iter().enumerate() {
        check_one(reference, place, index, findings);
    }
    let is_controller = |(_, reference): &(usize, &Value)| reference["controller"] == true;
    let mut controllers = references.iter().enumerate().filter(is_controller);
    let Some((_, first)) = controllers.next() else {
        return;
    };
    let all =
        std::cell::LazyCell::new(|| references.iter().map(dump).collect::<Vec<_>>().join(","));
    for (index, other) in controllers {
        findings.error(|| {
            let [first, other] = [first, other].map(|owner| format!("{}/{}", text(owner, "kind"), text(owner, "name")));
            let detail = format!(
                "Only one reference can have Controller set to true. Found \"true\" in references for {} and {}",
                abridged(&first),
                abridged(&other)
            );
            let found = cause::invalid(Verbatim(format!("[{}]", abridged(&all))), detail);
            found.at(place.item(index).path()).field(place.to_string())
        });
    }
}

fn check_one(reference: &Value, list: &Place<'_>, index: usize, findings: &mut Findings) {
    let place = list.item(index);
    let mut refuse = |name, detail| {
        findings.error(|| {
            let found = cause::invalid(text(reference, name), detail).at(place.field(name).path());
            found.field(list.field(name).to_string())
        });
    };
    let api_version = text(reference, "apiVersion");
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    if version.is_empty() || version.contains('/') {
        refuse("apiVersion", "version must not be empty");
    }
    for name in ["kind", "name", "uid"] {
        if text(reference, name).is_empty() {
            refuse(name, "must not be empty");
        }
    }
    if (group, version, text(reference, "kind")) == ("", "v1", "Event") {
        findings.error(|| {
            let detail = "/v1, Kind=Event is disallowed from being an owner";
            let found = cause::invalid(Verbatim(dump(reference)), detail);
            found.at(place.path()).field(list.to_string())
        });
    }
}

fn dump(reference: &Value) -> String {
    let fields = owner_fields()
        .filter_map(|name| Some(format!("\"{name}\":{}", json(reference.get(name)?))));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
}
