//! Recognizes Kubernetes' own types by their structure, in any release.
//!
//! Inside a recognized type, each field is what Kubernetes says it is. Elsewhere a schema needs
//! evidence of its own, and names and descriptions decide between types that look the same.

use std::cmp::Reverse;

use kindsmith::model::{Definition, Node};
use kindsmith_core_schemas::Shape;

use super::outline::{Outline, outlines};
use super::resemblance::{FieldCounts, Resemblance};
use crate::nouns;
use crate::words::{is_among, pascal_case, words};

/// The evidence that recognizes a type, counted in fields.
const ENOUGH_EVIDENCE: usize = 5;
/// What it counts for that a place is named after a type, as `hostAliases` and `nodeTaints` are.
const NAME_EVIDENCE: usize = 3;
/// A schema with fewer fields than both of these could be about anything.
const FEW_OWN_FIELDS: usize = 5;
const FEW_FIELDS_IN_ALL: usize = 12;
/// Unless it has this many, and nothing differs at any depth. `{conditions}` has fewer.
const ENOUGH_EXACT_FIELDS: usize = 8;
/// One difference is tolerated for this many shared fields.
const FIELDS_PER_DIFFERENCE: usize = 4;

/// The words in the names of types that do not say what a type is about.
const GENERIC_WORDS: &str = "\
    Action Cross Field Key Local Object Reference Requirements Resource Selector Source Spec Typed \
    Version";

/// Sets `notes.core_type` on each schema that is one of Kubernetes' structs.
pub fn mark_core_types(definitions: &mut [Definition]) {
    for definition in definitions {
        let versions = definition.spec.versions.iter_mut();
        for root in versions.filter_map(|version| version.schema.as_mut()) {
            for (name, field) in &mut root.properties {
                mark(field, &nouns::of_field(name), None);
            }
        }
    }
}

/// `node` would be called `type_name`. The type around it, if known, says that it is `expected`.
fn mark(node: &mut Node, type_name: &str, expected: Option<&'static Outline>) {
    if let Some(element) = node.element_mut() {
        let type_name = nouns::of_item(type_name, element.description.as_deref());
        return mark(element, &type_name, expected);
    }
    if !node.is_struct() {
        return;
    }

    let expected = expected.filter(|outline| Resemblance::of(node, outline).is_plausible());
    let outline = expected.or_else(|| recognize(node, type_name));
    node.notes.core_type = outline.map(|outline| outline.name.to_owned());

    for (name, field) in &mut node.properties {
        let expected = outline.and_then(|outline| type_of_field(outline, name));
        mark(field, &nouns::of_field(name), expected);
    }
}

/// The struct that is the field `name`, or each of its elements.
fn type_of_field(outline: &Outline, name: &str) -> Option<&'static Outline> {
    match outline.fields.get(name)?.newest.shape.innermost() {
        Shape::Ref(name) => outlines().get(name.as_str()),
        _ => None,
    }
}

/// A type that a schema may be.
struct Match {
    outline: &'static Outline,
    rank: Rank,
}

/// Lower is better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    differences: usize,
    shared_fields: Reverse<usize>,
    mention: Reverse<Mention>,
    /// So `PodAntiAffinity` beats `PodAffinity` where both are mentioned.
    mentioned_words: Reverse<usize>,
}

/// Where a schema mentions what a type is about, from the weakest hint to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    Nowhere,
    InOwnDescription,
    InFields,
    InName,
}

/// The type that `object` resembles more than any other, if it resembles it enough.
fn recognize(object: &Node, type_name: &str) -> Option<&'static Outline> {
    let candidates = outlines().values();
    let mut matches: Vec<_> = candidates
        .filter_map(|outline| try_match(object, type_name, outline))
        .collect();
    // Where API groups or versions repeat a type, the core group's or the newest is meant.
    matches.reverse();
    matches.sort_by_key(|found| !found.outline.name.starts_with("io.k8s.api.core."));
    matches.sort_by(|a, b| a.rank.cmp(&b.rank));

    let (best, others) = matches.split_first()?;
    let is_tied = |other: &Match| {
        other.rank == best.rank && other.outline.short_name() != best.outline.short_name()
    };
    (!others.iter().any(is_tied)).then_some(best.outline)
}

fn try_match(object: &Node, type_name: &str, outline: &'static Outline) -> Option<Match> {
    let names = object.properties.keys();
    let known = names.filter(|&name| outline.fields.contains_key(name));
    if 2 * known.count() <= object.properties.len() || !can_stand_alone(outline) {
        return None;
    }

    // No release adds a required field, so this would be a type that only embeds Kubernetes'.
    let mut required = object.required.iter();
    if required.any(|name| !outline.fields.contains_key(name)) {
        return None;
    }

    let resemblance = Resemblance::of(object, outline);
    let Resemblance { own, all, .. } = resemblance;
    let mut evidence = all.shared + resemblance.signs;
    if type_name.ends_with(&pascal_case(outline.short_name())) {
        evidence += NAME_EVIDENCE;
    }
    let differences = own.differences() + resemblance.otherwise_required;
    if evidence < ENOUGH_EVIDENCE
        || differences > tolerance(own, evidence)
        || all.differences() > tolerance(all, evidence)
    {
        return None;
    }

    // Not each `{name, namespace}` is a `SecretReference`.
    let topic = topic(outline);
    let mention = Mention::of(&topic, object, type_name);
    let is_small = own.shared < FEW_OWN_FIELDS && all.shared < FEW_FIELDS_IN_ALL;
    let is_exact = all.shared >= ENOUGH_EXACT_FIELDS && all.differences() == 0;
    if is_small && !is_exact && !topic.is_empty() && mention == Mention::Nowhere {
        return None;
    }

    let mentioned_words = match mention {
        Mention::Nowhere => 0,
        _ => topic.len(),
    };
    let rank = Rank {
        differences,
        shared_fields: Reverse(all.shared),
        mention: Reverse(mention),
        mentioned_words: Reverse(mentioned_words),
    };
    Some(Match { outline, rank })
}

/// Whether a type can be told without the type around it. Operators have conditions and metadata
/// of their own, which look like those of the built-in kinds.
fn can_stand_alone(outline: &Outline) -> bool {
    !outline.name.ends_with("Condition") && outline.short_name() != "ObjectMeta"
}

/// How many differences another release, or another generator of schemas, can account for.
fn tolerance(fields: FieldCounts, evidence: usize) -> usize {
    let by_size = fields.shared / FIELDS_PER_DIFFERENCE;
    if fields.shared > 1 && evidence > ENOUGH_EVIDENCE {
        by_size + 1
    } else {
        by_size
    }
}

/// The words that say what a type is about, in lower case: `secret` for `SecretKeySelector`.
fn topic(outline: &Outline) -> Vec<String> {
    let mut words = words(outline.short_name());
    words.retain(|word| !is_among(GENERIC_WORDS, word));
    words.into_iter().map(str::to_ascii_lowercase).collect()
}

impl Mention {
    fn of(topic: &[String], object: &Node, type_name: &str) -> Self {
        let is_in = |text: &str| {
            let text = text.to_ascii_lowercase();
            !topic.is_empty() && topic.iter().all(|word| text.contains(word))
        };
        let is_in_description = |node: &Node| node.description.as_deref().is_some_and(is_in);
        let mut fields = object.properties.iter();

        if is_in(type_name) {
            Self::InName
        } else if fields.any(|(name, field)| is_in(name) || is_in_description(field)) {
            Self::InFields
        } else if is_in_description(object) {
            Self::InOwnDescription
        } else {
            Self::Nowhere
        }
    }
}
