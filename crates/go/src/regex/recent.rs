//! Remembers compiled patterns. A schema repeats a few of them many times, and compiling one takes
//! far longer than matching it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Regex;
use crate::Error;

/// Together, these bound the memory that stays in use.
const MAX_PATTERNS: usize = 64;
const MAX_BYTES_EACH: usize = 1 << 20;

impl Regex {
    /// As [`new`](Self::new), but the matcher is shared with recent callers that had this pattern.
    pub fn shared(pattern: &str) -> Result<Self, Error> {
        if let Some(known) = recent().get(pattern) {
            return Ok(known.clone());
        }
        let regex = Self::new(pattern)?;
        if pattern.len() + regex.0.memory_usage() <= MAX_BYTES_EACH {
            let mut recent = recent();
            if recent.len() >= MAX_PATTERNS {
                recent.clear();
            }
            recent.insert(pattern.to_owned(), regex.clone());
        }
        Ok(regex)
    }
}

fn recent() -> MutexGuard<'static, BTreeMap<String, Regex>> {
    static RECENT: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_matcher_is_shared_until_too_many_others_follow() {
        let first = Regex::shared("^a+$").unwrap();
        assert!(Arc::ptr_eq(&first.0, &Regex::shared("^a+$").unwrap().0));

        for number in 0..MAX_PATTERNS {
            let text = number.to_string();
            assert!(Regex::shared(&format!("^{text}$")).unwrap().is_match(&text));
        }
        assert!(!Arc::ptr_eq(&first.0, &Regex::shared("^a+$").unwrap().0));
        assert!(first.is_match("aa"));
        assert!(Regex::shared("(").is_err());
    }
}
