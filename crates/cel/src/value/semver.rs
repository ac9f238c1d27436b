//! Semantic versions: their syntax and their order.

use std::cmp::Ordering;

use kindsmith_go::fmt::quote;

/// A version without its build metadata, which nothing reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Semver<'a> {
    pub(crate) major: u64,
    pub(crate) minor: u64,
    pub(crate) patch: u64,
    prerelease: Option<&'a str>,
}

/// One dot-separated part of a prerelease. A number comes before a word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identifier<'a> {
    Number(u64),
    Word(&'a str),
}

impl<'a> Semver<'a> {
    /// The error is the server's message.
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("Version string empty".to_owned());
        }
        let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
            return Err("No Major.Minor.Patch elements found".to_owned());
        };
        let (rest, build) = split_suffix(rest, '+');
        let (patch, prerelease) = split_suffix(rest, '-');

        let version = Self {
            major: parse_number(major, "Major number")?,
            minor: parse_number(minor, "Minor number")?,
            patch: parse_number(patch, "Patch number")?,
            prerelease,
        };
        for part in dotted_parts(prerelease) {
            check_identifier(part, "Prerelease")?;
            if is_digits(part) {
                parse_number(part, "Numeric PreRelease version")?;
            }
        }
        for part in dotted_parts(build) {
            check_identifier(part, "Build meta data")?;
        }
        Ok(version)
    }

    pub(crate) fn precedence(&self, other: &Self) -> Ordering {
        let numbers = |version: &Self| [version.major, version.minor, version.patch];
        let by_prerelease = || match (self.prerelease, other.prerelease) {
            (None, None) => Ordering::Equal,
            (None, Some(_)) => Ordering::Greater,
            (Some(_), None) => Ordering::Less,
            (Some(_), Some(_)) => self.identifiers().cmp(other.identifiers()),
        };
        numbers(self).cmp(&numbers(other)).then_with(by_prerelease)
    }

    fn identifiers(&self) -> impl Iterator<Item = Identifier<'a>> {
        dotted_parts(self.prerelease).map(|part| match part.parse() {
            Ok(number) => Identifier::Number(number),
            Err(_) => Identifier::Word(part),
        })
    }
}

/// What comes before the first `separator`, and what comes after it if there is one.
fn split_suffix(text: &str, separator: char) -> (&str, Option<&str>) {
    match text.split_once(separator) {
        Some((before, suffix)) => (before, Some(suffix)),
        None => (text, None),
    }
}

fn dotted_parts(suffix: Option<&str>) -> impl Iterator<Item = &str> {
    suffix.into_iter().flat_map(|suffix| suffix.split('.'))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_number(text: &str, part_name: &str) -> Result<u64, String> {
    if !is_digits(text) {
        return Err(invalid_characters(text, part_name));
    }
    if text.len() > 1 && text.starts_with('0') {
        let text = quote(text);
        return Err(format!(
            "{part_name} must not contain leading zeroes {text}"
        ));
    }
    text.parse().map_err(|_| {
        let reason = if text.is_empty() {
            "invalid syntax"
        } else {
            "value out of range"
        };
        format!("strconv.ParseUint: parsing {}: {reason}", quote(text))
    })
}

fn check_identifier(text: &str, part_name: &str) -> Result<(), String> {
    if text.is_empty() {
        return Err(format!("{part_name} is empty"));
    }
    if text.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-') {
        return Err(invalid_characters(text, part_name));
    }
    Ok(())
}

fn invalid_characters(text: &str, part_name: &str) -> String {
    let part_name = part_name.to_lowercase();
    format!("Invalid character(s) found in {part_name} {}", quote(text))
}
