//! The changes to the keywords that check a value: bounds, enums, patterns, formats and combinators.

use kindsmith::model::{Node, Type};
use kindsmith_go::formats::Format;
use serde_json::{Value, json};

use super::change::{abridged, exact, hits, transition};
use super::log::{Finding, Log, breaking, review, safe, widened};
use super::schema::Pair;
use crate::sample::{LONGEST, Sampler, multiples_near, number, sample, texts_of_length};

pub(super) fn compare(log: &mut Log, pair: Pair) {
    for end in [End::Lower, End::Upper] {
        range(log, pair, end);
        sizes(log, pair, end);
    }
    multiple_of(log, pair);
    values(log, pair);
    pattern(log, pair);
    format(log, pair);
    combinators(log, pair);
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Lower,
    Upper,
}

impl Pair<'_> {
    /// A keyword has narrowed, which is `finding` unless the old enum lists all values and each still passes.
    fn narrowed(
        self,
        log: &Log,
        keyword: &str,
        finding: Finding,
        candidates: impl IntoIterator<Item = Value>,
    ) -> Finding {
        let is_plain_enum = !self.old.allowed.is_empty()
            && self
                .old
                .allowed
                .iter()
                .all(|it| !it.is_object() && !it.is_array());
        match self.witness(log, keyword, candidates) {
            None if is_plain_enum => finding.harmless("every allowed value still passes"),
            witness => finding.shown_by(witness),
        }
    }
}

fn range(log: &mut Log, pair @ Pair { old, new, .. }: Pair, end: End) {
    let (keyword, inward) = if end == End::Lower {
        ("minimum", 1.0)
    } else {
        ("maximum", -1.0)
    };
    let [before, after] = [old, new].map(|it| match end {
        End::Lower => it.minimum.map(|limit| (limit, it.exclusive_minimum)),
        End::Upper => it.maximum.map(|limit| (limit, it.exclusive_maximum)),
    });
    if before == after {
        return;
    }
    let for_fractions =
        |bound: Option<(f64, bool)>| bound.map(|(limit, exclusive)| (limit * inward, exclusive));
    // The server compares an integer with the bound cut to 64 bits, which wraps past their end.
    let for_integers = |bound: Option<(f64, bool)>| {
        let cut = |limit: f64| {
            if limit >= i64::MAX as f64 {
                i64::MIN
            } else {
                limit as i64
            }
        };
        bound.map(|(limit, exclusive)| {
            i128::from(cut(limit)) * inward as i128 + i128::from(exclusive)
        })
    };
    let has_fractions = !old.is(Type::Integer) && !old.int_or_string;
    let is_tighter = for_integers(after) > for_integers(before)
        || has_fractions && for_fractions(after) > for_fractions(before);

    let [was, is] = [before, after].map(|bound| {
        bound.map(|(limit, exclusive)| {
            format!("{limit}{}", if exclusive { " (exclusive)" } else { "" })
        })
    });
    let message = bound_words(keyword, was.as_deref(), is.as_deref());
    let finding = match after.filter(|_| is_tighter) {
        Some((limit, _)) => {
            let edges = [limit].into_iter().chain(before.map(|(limit, _)| limit));
            let near = edges.flat_map(|edge| multiples_near(edge, old.multiple_of.unwrap_or(1.0)));
            let between = before.map(|(earlier, _)| earlier.midpoint(limit));
            pair.narrowed(
                log,
                keyword,
                breaking(hits::WRITERS, message),
                near.chain([limit]).chain(between).map(number),
            )
        }
        None => widened(message),
    };
    let [was, is] = [was, is].map(|bound| bound.unwrap_or_else(|| "none".to_owned()));
    log.add(keyword, format!("{keyword}: {was} -> {is}"), finding);
}

fn sizes(log: &mut Log, pair @ Pair { old, new, .. }: Pair, end: End) {
    let limits = |it: &Node| match end {
        End::Lower => [
            ("minLength", it.min_length),
            ("minItems", it.min_items),
            ("minProperties", it.min_properties),
        ],
        End::Upper => [
            ("maxLength", it.max_length),
            ("maxItems", it.max_items),
            ("maxProperties", it.max_properties),
        ],
    };
    for ((keyword, before), (_, after)) in limits(old)
        .into_iter()
        .zip(limits(new))
        .filter(|(before, after)| before != after)
    {
        let [was, is] = [before, after].map(|limit| limit.map(|limit| limit.to_string()));
        let message = bound_words(keyword, was.as_deref(), is.as_deref());
        let just_outside = after.and_then(|limit| match end {
            End::Lower => (limit > before.unwrap_or(0)).then(|| limit - 1),
            End::Upper => before
                .is_none_or(|before| limit < before)
                .then(|| limit.saturating_add(1)),
        });
        let finding = match just_outside {
            Some(size) => pair.narrowed(
                log,
                keyword,
                breaking(hits::WRITERS, message),
                of_size(old, size),
            ),
            None => widened(message),
        };
        log.add(keyword, transition(keyword, before, after), finding);
    }
}

fn of_size(node: &Node, size: i64) -> Vec<Value> {
    match (usize::try_from(size), &node.ty) {
        (Err(_) | Ok(LONGEST..), _) => Vec::new(),
        (Ok(size), Some(Type::Array)) => vec![Sampler::default().list(node, size)],
        (Ok(size), Some(Type::Object)) => vec![Sampler::default().map(node, size)],
        (Ok(size), _) => texts_of_length(sample(node).as_str().unwrap_or_default(), size).collect(),
    }
}

fn bound_words(keyword: &str, before: Option<&str>, after: Option<&str>) -> String {
    match (before, after) {
        (Some(before), Some(after)) => format!("`{keyword}` is now {after}, and was {before}"),
        (Some(before), None) => format!("`{keyword}` was {before}, and is removed"),
        (None, after) => format!("`{keyword}` is new: {}", after.unwrap_or_default()),
    }
}

fn multiple_of(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    if old.multiple_of == new.multiple_of {
        return;
    }
    let [was, is] = [old, new].map(|it| it.multiple_of.map(|factor| factor.to_string()));
    let message = bound_words("multipleOf", was.as_deref(), is.as_deref());
    let step = old.multiple_of.or(old.is(Type::Integer).then_some(1.0));
    // The server refuses every integer if the factor is a fraction.
    let divides =
        |factor: f64| factor.fract() == 0.0 && step.is_some_and(|step| step % factor == 0.0);
    let finding = if new.multiple_of.is_none_or(divides) {
        widened(message)
    } else {
        let (start, step) = (sample(old).as_f64().unwrap_or(0.0), step.unwrap_or(0.5));
        pair.narrowed(
            log,
            "multipleOf",
            breaking(hits::WRITERS, message),
            [0.0, 1.0, -1.0].map(|steps| number(start + steps * step)),
        )
    };
    log.add(
        "multipleOf",
        transition("multipleOf", old.multiple_of, new.multiple_of),
        finding,
    );
}

fn values(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    let only_in = |these: &Node, those: &Node| {
        let others: std::collections::HashSet<_> = those.allowed.iter().collect();
        these
            .allowed
            .iter()
            .filter(|value| !others.contains(value))
            .cloned()
            .collect::<Vec<_>>()
    };
    let (gone, added) = (only_in(old, new), only_in(new, old));
    let listed = |values: &[Value]| {
        abridged(&json!(values))
            .trim_matches(['[', ']'])
            .replace("\",\"", "\", \"")
    };
    if old.allowed.is_empty() != new.allowed.is_empty() {
        let finding = match gone.is_empty() {
            true => breaking(
                hits::WRITERS,
                format!("only {} is now allowed", listed(&added)),
            )
            .shown_by(pair.witness(log, "enum", None)),
            false => widened("any value is now allowed"),
        };
        let [before, after] =
            [&gone, &added].map(|values| Some(values).filter(|it| !it.is_empty()));
        return log.add("enum", transition("enum", before, after), finding);
    }
    if !gone.is_empty() {
        let finding = breaking(
            hits::WRITERS,
            format!("no longer allowed: {}", listed(&gone)),
        );
        log.add(
            "enum",
            format!("enum: -{}", exact(&gone)),
            finding.shown_by(pair.witness(log, "enum", gone)),
        );
    }
    if !added.is_empty() {
        log.add(
            "enum",
            format!("enum: +{}", exact(&added)),
            widened(format!("now also allowed: {}", listed(&added))),
        );
    }
}

fn pattern(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    let finding = match (&old.pattern, &new.pattern) {
        (before, after) if before == after => return,
        (Some(before), Some(after)) => review(
            hits::WRITERS,
            format!("the pattern is now `{after}`, and was `{before}`"),
        ),
        (None, Some(after)) => breaking(hits::WRITERS, format!("the pattern `{after}` is new")),
        (_, None) => {
            return log.add(
                "pattern",
                transition("pattern", &old.pattern, ()),
                widened("the pattern is removed"),
            );
        }
    };
    let finding = pair.narrowed(log, "pattern", finding, misspellings(old));
    log.add(
        "pattern",
        transition("pattern", &old.pattern, &new.pattern),
        finding,
    );
}

/// A valid text with each printable character put at its start, inside it and at its end, and short texts.
fn misspellings(node: &Node) -> Vec<Value> {
    let valid = sample(node);
    let valid = valid.as_str().unwrap_or_default();
    let (head, tail) = valid.split_at(valid.chars().next().map_or(0, char::len_utf8));
    let edits = (' '..='~').flat_map(|c| {
        [
            format!("{c}"),
            format!("{c}{valid}"),
            format!("{head}{c}{tail}"),
            format!("{valid}{c}"),
        ]
    });
    edits
        .map(Value::from)
        .chain(
            [0, 64, 254]
                .into_iter()
                .flat_map(|length| texts_of_length(valid, length)),
        )
        .collect()
}

fn format(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    if old.format == new.format {
        return;
    }
    let checked = |it: &Node| it.format.as_deref().and_then(Format::named);
    let message = bound_words("format", old.format.as_deref(), new.format.as_deref());
    let is_numeric = |it: &Node| it.is(Type::Integer) || it.is(Type::Number);
    let finding = match (checked(old), checked(new), new.format.as_deref()) {
        (.., Some("int32" | "float")) if is_numeric(old) => review(
            hits::CLIENTS,
            format!("{message}; generated clients use fewer bits"),
        ),
        (None, None, _) => safe(format!("{message}; the server does not check it")),
        (_, None, _) if pair.is_read_by_rules() => review(
            hits::WRITERS,
            format!("{message}; rules may see another type"),
        ),
        (_, None, _) => widened(message),
        _ => breaking(hits::WRITERS, message).shown_by(pair.witness(
            log,
            "format",
            misspellings(old),
        )),
    };
    log.add(
        "format",
        transition("format", &old.format, &new.format),
        finding,
    );
}

fn combinators(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    // An int-or-string may repeat its two types as branches, which adds nothing.
    let branches = |node: &Node, branches: &[Node]| {
        let restates_type = |it: &Node| {
            node.int_or_string && (it.ty.is_some() || it.any_of.iter().any(|it| it.ty.is_some()))
        };
        branches
            .iter()
            .filter(|branch| !restates_type(branch))
            .cloned()
            .collect::<Vec<_>>()
    };
    let each = |it: &Node| {
        let not = it.not.as_deref().cloned().into_iter().collect();
        [
            ("allOf", branches(it, &it.all_of)),
            ("anyOf", branches(it, &it.any_of)),
            ("oneOf", it.one_of.clone()),
            ("not", not),
        ]
    };
    for ((keyword, before), (_, after)) in each(old)
        .into_iter()
        .zip(each(new))
        .filter(|(before, after)| before != after)
    {
        let within = |some: &[Node], all: &[Node]| some.iter().all(|branch| all.contains(branch));
        let finding = match keyword {
            _ if after.is_empty() => widened(format!("`{keyword}` is removed")),
            _ if before.len() == after.len()
                && within(&before, &after)
                && within(&after, &before) =>
            {
                safe(format!("the branches of `{keyword}` are in another order"))
            }
            "allOf" if within(&after, &before) => widened("`allOf` lost a branch"),
            "anyOf" if !before.is_empty() && within(&before, &after) => {
                widened("`anyOf` gained a branch")
            }
            _ if before.is_empty() => breaking(hits::WRITERS, format!("`{keyword}` is new"))
                .shown_by(pair.witness(log, keyword, None)),
            _ => review(
                hits::WRITERS,
                format!("the branches of `{keyword}` changed"),
            )
            .shown_by(pair.witness(log, keyword, None)),
        };
        log.add(keyword, transition(keyword, before, after), finding);
    }
}
