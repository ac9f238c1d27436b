//! Where in a Score file each part of an object comes from, so that errors can point there.

use std::collections::{BTreeMap, BTreeSet};

use super::file::File;
use crate::diagnostic::{Diagnostic, Focus, Path, Reason};

#[derive(Default)]
pub(super) struct Origins {
    /// For a part of the object, the places that it was read from, or where it was missed.
    places: BTreeMap<Path, Vec<Path>>,
    /// The fields that have an error already.
    failed: BTreeSet<Path>,
}

impl Origins {
    pub(super) fn add(&mut self, part: Path, place: Path) {
        self.places.entry(part).or_default().push(place);
    }

    /// Notes that the `part` of the object does not come from the file after all.
    pub(super) fn forget(&mut self, part: &Path) {
        self.places
            .retain(|known, _| !known.steps().starts_with(part.steps()));
    }

    pub(super) fn fail(&mut self, field: Path) {
        self.failed.insert(field);
    }

    /// Moves an `error` about the object, which is `subject`, to the place that caused it. `None`
    /// if it only misses what has an error already.
    pub(super) fn trace(
        &self,
        error: Diagnostic,
        file: &File,
        subject: &str,
    ) -> Option<Diagnostic> {
        let is_missing = error.reason == Reason::FieldValueRequired;
        let is_inside = |field: &Path| error.path.steps().starts_with(field.steps());
        if is_missing && self.failed.iter().any(is_inside) {
            return None;
        }

        let field = error.field.clone();
        let Some(place) = self.place_of(&error.path, file) else {
            return Some(error.at(Path::default()).field(field));
        };
        let mut error = error.at(place);
        if is_missing && file.get(&error.path).is_none() {
            let message = format!("{subject} needs this, for its {field}");
            return Some(error.with_message(message).focus(Focus::Key));
        }
        if error.hint.is_none() && !field.is_empty() && field != error.field {
            error.hint = Some(format!("this becomes {field} of {subject}"));
        }
        Some(error)
    }

    fn place_of(&self, path: &Path, file: &File) -> Option<Path> {
        let steps = path.steps();
        let (places, rest) = (0..=steps.len()).rev().find_map(|length| {
            let (part, rest) = steps.split_at(length);
            Some((self.places.get(&part.iter().cloned().collect())?, rest))
        })?;

        let is_alike = |place: &&Path| place.steps().last() == steps.last();
        let mut present = places.iter().filter(|place| file.get(place).is_some());
        if let Some(alike) = present.clone().find(is_alike) {
            return Some(alike.clone());
        }
        let place = present.next().or(places.first())?;
        let inner: Path = place.steps().iter().chain(rest).cloned().collect();
        Some(match file.get(&inner) {
            Some(_) => inner,
            None => place.clone(),
        })
    }
}
