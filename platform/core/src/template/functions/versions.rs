//! Semantic versions and their ranges, as Sprig reads them: more loosely than Cargo does.

use std::cmp::Ordering;

use gotmpl::Value;
use semver::{BuildMetadata, Prerelease, Version};

use super::Function::Makes;
use super::arguments::{one, two};
use super::value::{dict, text};
use super::{Outcome, Table};

pub(super) const FUNCTIONS: Table = &[("semver", Makes(parts)), ("semverCompare", Makes(compare))];

const WILDCARDS: [&str; 3] = ["x", "X", "*"];

/// Longer ones come before their beginnings.
const OPERATORS: [(&str, Operator); 11] = [
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("!=", Operator::Unequal),
    ("~>", Operator::Tilde),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Equal),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Equal,
    Unequal,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

/// A version of which only the first numbers may be given. The others are zero.
struct Partial {
    version: Version,
    given: usize,
}

struct Comparison {
    operator: Operator,
    bound: Partial,
}

fn parts(args: &[Value]) -> Outcome {
    let original: &str = one(args)?;
    let version = version(original)?;
    let number = |number: u64| Value::Int(number.cast_signed());
    let fields = [
        ("Major", number(version.major)),
        ("Minor", number(version.minor)),
        ("Patch", number(version.patch)),
        ("Prerelease", text(version.pre.as_str())),
        ("Metadata", text(version.build.as_str())),
        ("Original", text(original)),
        ("String", text(version.to_string())),
    ];
    Ok(dict(fields.map(|(name, value)| (name.into(), value))))
}

fn compare(args: &[Value]) -> Outcome {
    let (range, text): (&str, &str) = two(args)?;
    let version = version(text)?;
    let mut is_met = false;
    for alternative in range.split("||") {
        let all =
            comparisons(alternative).ok_or_else(|| format!("{range:?} is no version range"))?;
        // A prerelease is in a range only if that names one.
        let may_match =
            version.pre.is_empty() || all.iter().any(|it| !it.bound.version.pre.is_empty());
        is_met |= may_match && all.iter().all(|it| it.admits(&version));
    }
    Ok(Value::Bool(is_met))
}

fn version(text: &str) -> Outcome<Version> {
    let parsed = Partial::parse(text, &[]).map(|partial| partial.version);
    parsed.ok_or_else(|| format!("{text:?} is no semantic version"))
}

/// The comparisons of `>= 1.2, <2` or of `1.2 - 1.4`, all of which must hold.
fn comparisons(text: &str) -> Option<Vec<Comparison>> {
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let mut all: Vec<Comparison> = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let written = OPERATORS.iter().find(|(sign, _)| rest.starts_with(sign));
        let (mut sign, mut operator) = written.copied().unwrap_or(("", Operator::Equal));
        if rest.starts_with("- ") {
            all.last_mut()
                .filter(|it| it.operator == Operator::Equal)?
                .operator = Operator::AtLeast;
            (sign, operator) = ("-", Operator::AtMost);
        }

        rest = rest[sign.len()..].trim_start();
        let (bound, after) = rest.split_once(is_gap).unwrap_or((rest, ""));
        let bound = Partial::parse(bound, &WILDCARDS)?;
        if bound.given == 0 && ![Operator::Equal, Operator::AtLeast].contains(&operator) {
            return None;
        }
        all.push(Comparison { operator, bound });
        rest = after.trim_start_matches(is_gap);
    }
    (!all.is_empty()).then_some(all)
}

impl Partial {
    fn parse(text: &str, wildcards: &[&str]) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, build) = split_label(text, '+')?;
        let (text, pre) = split_label(text, '-')?;
        let parts: Vec<_> = text.split('.').collect();
        let given = parts
            .iter()
            .take_while(|it| !wildcards.contains(it))
            .count();

        let mut numbers = [0; 3];
        for (number, part) in numbers
            .get_mut(..parts.len())?
            .iter_mut()
            .zip(&parts[..given])
        {
            *number = part.parse().ok()?;
        }
        let [major, minor, patch] = numbers;
        let version = Version {
            pre: Prerelease::new(pre).ok()?,
            build: BuildMetadata::new(build).ok()?,
            ..Version::new(major, minor, patch)
        };
        Some(Self { version, given })
    }
}

/// The text before and after `sign`. `None` if nothing follows that.
fn split_label(text: &str, sign: char) -> Option<(&str, &str)> {
    match text.split_once(sign) {
        Some((_, "")) => None,
        parts => Some(parts.unwrap_or((text, ""))),
    }
}

fn numbers(version: &Version) -> [u64; 3] {
    [version.major, version.minor, version.patch]
}

impl Comparison {
    fn admits(&self, version: &Version) -> bool {
        let Partial {
            version: bound,
            given,
        } = &self.bound;
        let exact = version.cmp_precedence(bound);
        let by_first = |count: usize| numbers(version)[..count].cmp(&numbers(bound)[..count]);
        let as_given = if *given == 3 { exact } else { by_first(*given) };
        let stays_in_first = |count| exact.is_ge() && by_first(count) == Ordering::Equal;

        match self.operator {
            Operator::Equal => exact.is_ge() && as_given.is_eq(),
            // Sprig tells the prereleases of `1.2.x` apart.
            Operator::Unequal => as_given.is_ne() || (*given == 2 && version.pre != bound.pre),
            Operator::Above => as_given.is_gt(),
            Operator::AtLeast => exact.is_ge(),
            Operator::Below => exact.is_lt(),
            Operator::AtMost => as_given.is_le(),
            Operator::Tilde if *given == 3 && numbers(bound) == [0; 3] => exact.is_ge(),
            Operator::Tilde => stays_in_first((*given).min(2)),
            Operator::Caret => {
                let zeros = numbers(bound).iter().take_while(|&&it| it == 0).count();
                stays_in_first((zeros + 1).min(*given))
            }
        }
    }
}
