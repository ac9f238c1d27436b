//! Tries the conversions of a registry on seeded objects.

use kindsmith::Registry;
use kindsmith::model::Version;
use kindsmith_validate::versions::{Draws, Pair};
use kindsmith_validate::{Kubernetes, Refusal};
use serde_json::Value;

use crate::difference::differences;

/// How many whole specs are drawn for each version, besides one for each edge of each field.
const DRAWS: usize = 128;

/// Asserts that objects of each [spoke](kindsmith::convert::Spoke) come back the same from the hub,
/// and objects of the hub from each spoke.
///
/// The objects are valid ones from the edges of each schema, and the same for the same `seed`.
///
/// # Panics
///
/// With the first object that changes or does not convert; or if no kind has a spoke.
#[track_caller]
pub fn assert_round_trips(registry: &Registry, seed: u64) {
    let api = registry.build();
    let refusal = Refusal::from(api.diagnostics.clone());
    assert!(refusal.errors().is_empty(), "{refusal}");

    let kinds = api.kinds_with_all_gates().iter();
    let pairs = kinds.flat_map(|kind| Pair::all(kind, Kubernetes::default()));
    let pairs: Vec<_> = pairs.filter(|it| it.spoke.notes.hub().is_some()).collect();
    assert!(
        !pairs.is_empty(),
        "no served version is a spoke, so nothing converts"
    );

    for pair in &pairs {
        for (from, via) in [(pair.spoke, pair.hub), (pair.hub, pair.spoke)] {
            let objects = pair.objects(from, Draws { seed, count: DRAWS });
            assert!(
                objects.iter().next().is_some(),
                "no valid object of {} was found: give it an `example`",
                from.name
            );
            for (_, object) in objects.iter() {
                if let Err(problem) = round_trip(pair, object, from, via) {
                    let (from, via) = (&from.name, &via.name);
                    panic!(
                        "from {from} to {via} and back, with seed {seed}:\n{problem}\n{object:#}"
                    );
                }
            }
        }
    }
}

fn round_trip(
    pair: &Pair<'_>,
    object: &Value,
    from: &Version,
    via: &Version,
) -> Result<(), String> {
    let convert = |object, to| pair.convert(object, to).map_err(|error| error.to_string());
    let back = convert(convert(object.clone(), via)?, from)?;

    // What the Rust type cannot tell apart, such as an empty list and none, is the same.
    let typed = |object: Value| match from.notes.round_trip(object.clone()) {
        Some(written) => written.map_err(|error| format!("Rust cannot read it: {error}")),
        None => Ok(object),
    };
    let differences = differences(&typed(object.clone())?, &typed(back)?);
    if differences.is_empty() {
        Ok(())
    } else {
        Err(differences.join("\n"))
    }
}
