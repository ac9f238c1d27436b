//! A CronJob's schedule and time zone.

use kindsmith_go::fmt::quote;
use kindsmith_go::time::parse_duration;

const DESCRIPTORS: [&str; 7] = [
    "@annually",
    "@daily",
    "@hourly",
    "@midnight",
    "@monthly",
    "@weekly",
    "@yearly",
];

/// One of the five columns of a schedule.
struct Column {
    min: i64,
    max: i64,
    /// What may stand for `min` and the numbers after it.
    names: &'static str,
}

const COLUMNS: [Column; 5] = [
    Column::new(0, 59, ""),
    Column::new(0, 23, ""),
    Column::new(1, 31, ""),
    Column::new(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    Column::new(0, 6, "sun mon tue wed thu fri sat"),
];

/// The folders of the time zone database. New zones appear only inside these.
const AREAS: &str = "Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile \
    Etc Europe Indian Mexico Pacific US posix right";

/// The zones outside any folder.
const LONE_ZONES: &str = "CET CST6CDT Cuba EET EST EST5EDT Egypt Eire Factory GB GB-Eire GMT GMT+0 \
    GMT-0 GMT0 Greenwich HST Hongkong Iceland Iran Israel Jamaica Japan Kwajalein Libya MET MST \
    MST7MDT NZ NZ-CHAT Navajo PRC PST8PDT Poland Portugal ROC ROK Singapore Turkey UCT UTC \
    Universal W-SU WET Zulu localtime posixrules";

/// Checks a schedule that names no time zone. The error is the server's message.
pub(crate) fn check(schedule: &str) -> Result<(), String> {
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return match parse_duration(interval) {
            Ok(_) => Ok(()),
            Err(error) => Err(format!("failed to parse duration {schedule}: {error}")),
        };
    }
    if DESCRIPTORS.contains(&schedule) {
        return Ok(());
    }
    if schedule.starts_with('@') {
        return Err(format!("unrecognized descriptor: {schedule}"));
    }

    let texts: Vec<_> = schedule.split_whitespace().collect();
    if texts.len() != COLUMNS.len() {
        let (count, all) = (texts.len(), texts.join(" "));
        return Err(format!("expected exactly 5 fields, found {count}: [{all}]"));
    }
    for (column, text) in COLUMNS.iter().zip(texts) {
        let mut terms = text.split(',').filter(|term| !term.is_empty());
        terms.try_for_each(|term| column.check(term))?;
    }
    Ok(())
}

/// Whether the time zone database may have `zone`. The places inside an area are not known here.
pub(crate) fn may_be_time_zone(zone: &str) -> bool {
    let is_in = |list: &str, name| list.split(' ').any(|known| known == name);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "./-_+".contains(c);
    match zone.split_once('/') {
        Some((area, place)) => {
            is_in(AREAS, area)
                && place.starts_with(|c: char| c.is_ascii_uppercase())
                && place.chars().all(is_allowed)
        }
        None => is_in(LONE_ZONES, zone),
    }
}

impl Column {
    const fn new(min: i64, max: i64, names: &'static str) -> Self {
        Self { min, max, names }
    }

    /// Checks one term, such as `5`, `mon-fri` or `*/10`.
    fn check(&self, term: &str) -> Result<(), String> {
        let Self { min, max, .. } = *self;
        let mut parts = term.split('/');
        let ends: Vec<_> = parts.next().unwrap_or_default().split('-').collect();
        let (start, end) = match ends[..] {
            [] | ["*" | "?", ..] => (min, Some(max)),
            [start] => (self.value(start)?, None),
            [start, end] => (self.value(start)?, Some(self.value(end)?)),
            [start, ..] => {
                self.value(start)?;
                return Err(format!("too many hyphens: {term}"));
            }
        };
        let (step, end) = match Vec::from_iter(parts)[..] {
            [] => (1, end.unwrap_or(start)),
            [step] => (number(step)?, end.unwrap_or(max)),
            _ => return Err(format!("too many slashes: {term}")),
        };

        let fault = if start < min {
            format!("beginning of range ({start}) below minimum ({min})")
        } else if end > max {
            format!("end of range ({end}) above maximum ({max})")
        } else if start > end {
            format!("beginning of range ({start}) beyond end of range ({end})")
        } else if step == 0 {
            "step of range should be a positive number".to_owned()
        } else {
            return Ok(());
        };
        Err(format!("{fault}: {term}"))
    }

    fn value(&self, text: &str) -> Result<i64, String> {
        let mut named = (self.min..).zip(self.names.split_whitespace());
        match named.find(|(_, name)| name.eq_ignore_ascii_case(text)) {
            Some((value, _)) => Ok(value),
            None => number(text),
        }
    }
}

fn number(text: &str) -> Result<i64, String> {
    match text.parse() {
        Ok(number @ ..0) => Err(format!("negative number ({number}) not allowed: {text}")),
        Ok(number) => Ok(number),
        Err(_) => Err(format!(
            "failed to parse int from {text}: strconv.Atoi: parsing {}: invalid syntax",
            quote(text)
        )),
    }
}
