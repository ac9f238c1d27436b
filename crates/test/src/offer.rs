//! Makes up a case for a check that no case has seen refuse.

use kindsmith_validate::Target;
use kindsmith_validate::coverage::{Counterexample, Demand, Seen, counterexamples};
use serde_json::Value;

use crate::coverage::Gap;
use crate::expectation::Cause;
use crate::kinds::{Kinds, Write};

/// A longer case, such as one with a thousand items, is not worth pasting.
const LONGEST_OFFER: usize = 4 << 10;

/// The text of a case that the check of `gap` refuses, with as few other causes as were found.
/// It is made from one of `bases`, if that works.
pub(crate) fn offer(kinds: &Kinds, gap: &Gap<'_>, bases: &[&Value]) -> Option<String> {
    let definition = &gap.kind.definition;
    let installed = kinds.installed(definition)?.definition();
    let has_subresource = installed.spec.versions[gap.check.version].has_status_subresource();
    let target = if has_subresource && gap.check.place.is_in("status") {
        Target::Status
    } else {
        Target::Object
    };

    let candidates = counterexamples(definition, (&gap.check, gap.node), bases, kinds.kubernetes);
    let confirmed = candidates.into_iter().filter_map(|candidate| {
        let causes = refusal(kinds, gap, target, &candidate)?;
        Some((candidate, causes))
    });
    let (candidate, causes) = confirmed.min_by_key(|(_, causes)| causes.len())?;
    let text = as_case(gap, target, candidate, &causes)?;
    (text.len() <= LONGEST_OFFER).then_some(text)
}

/// The causes for which `candidate` is refused, if the check of `gap` gives one of them.
fn refusal(
    kinds: &Kinds,
    gap: &Gap<'_>,
    target: Target,
    Counterexample { old, object }: &Counterexample,
) -> Option<Vec<Cause>> {
    let validator = kinds.validator(object).ok()?;
    let answer = |old, object| {
        kinds.answer(
            validator,
            Write {
                target,
                old,
                object,
            },
        )
    };
    if old
        .as_ref()
        .is_some_and(|old| answer(None, old).object.is_none())
    {
        return None;
    }
    let answer = answer(old.as_ref(), object);
    let is_by_gap = answer
        .sightings
        .contains(&(gap.check.clone(), Seen::Refused));
    is_by_gap.then_some(answer.causes)
}

fn as_case(
    gap: &Gap<'_>,
    target: Target,
    Counterexample { old, object }: Counterexample,
    causes: &[Cause],
) -> Option<String> {
    let place = gap.check.place.to_string().replace(char::is_control, " ");
    let subject = if place.is_empty() {
        "the object"
    } else {
        &place
    };
    let mut text = match gap.check.demand {
        Demand::Rule(index) => format!("---\n# case: {subject} breaks rule {}\n", index + 1),
        Demand::Bound(keyword) => format!("---\n# case: {subject} breaks {}\n", keyword.name()),
    };
    if target == Target::Status {
        text += "# subresource: status\n";
    }
    for cause in causes.iter().filter(|cause| cause.must_be_expected()) {
        text += &format!("# expect: {}\n", cause.to_expectation());
    }

    let mut documents = Vec::new();
    for mut document in old.into_iter().chain([object]) {
        document.sort_all_objects();
        documents.push(kindsmith_yaml::to_string(&document).ok()?);
    }
    Some(text + &documents.join("---\n"))
}
