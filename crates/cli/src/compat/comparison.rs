//! Compares each new definition with the old one that it replaces, and says where that is in doubt.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::{mem, slice};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Outcome, counted};
use kindsmith_validate::Kubernetes;
use kindsmith_validate::compat::{self, Change, Grade};

use super::old::{Label, Name, OldDefinition, OldDefinitions, kind_of};
use super::report::KindReport;
use super::side::{Packed, Parsed, Read, Sides, Site, Unread};

/// How many files a warning names.
const MAX_NAMED_FILES: usize = 5;

/// The result of a [`Comparison`].
#[derive(Default)]
pub(super) struct Compared {
    /// By group and kind.
    pub(super) kinds: Vec<KindReport>,
    /// What there is to say about the files. After an error, the changes mean nothing.
    pub(super) remarks: Vec<Outcome>,
    pub(super) definitions: Definitions,
}

/// One definition of each kind on each side, to try objects on.
#[derive(Default)]
pub(super) struct Definitions {
    pub(super) old: BTreeMap<Name, Packed>,
    pub(super) new: BTreeMap<Name, Packed>,
}

pub(super) struct Comparison<'a> {
    sides: &'a Sides<'a>,
    kubernetes: Kubernetes,
    locates_safe_changes: bool,
    pub(super) keeps_new_definitions: bool,
    old: OldDefinitions,
    has_searched_repository: bool,
    unread: Vec<Unread>,
    /// The files of the kinds that only one side has.
    unpaired_places: HashSet<PathBuf>,
    result: Compared,
}

impl<'a> Comparison<'a> {
    /// Reads the old side.
    pub(super) fn new(
        sides: &'a Sides,
        kubernetes: Kubernetes,
        locates_safe_changes: bool,
    ) -> Result<Self, Error> {
        let mut comparison = Self {
            sides,
            kubernetes,
            locates_safe_changes,
            keeps_new_definitions: false,
            old: OldDefinitions::default(),
            has_searched_repository: false,
            unread: Vec::new(),
            unpaired_places: HashSet::new(),
            result: Compared::default(),
        };
        for read in sides.read_old()? {
            if let Some(parsed) = comparison.definition_in(read) {
                comparison.old.add(&parsed);
            }
        }
        Ok(comparison)
    }

    pub(super) fn run(mut self) -> Result<Compared, Error> {
        for read in self.sides.read_new() {
            if let Some(parsed) = self.definition_in(read) {
                self.compare(&parsed)?;
            }
        }
        self.add_removed_kinds()?;
        self.add_unread_files();
        self.check_that_kinds_were_paired()?;
        self.result.kinds.sort_by(|a, b| a.kind.cmp(&b.kind));
        Ok(self.result)
    }

    /// The definition that was `read`, if it is one. Anything wrong with it is noted.
    fn definition_in(&mut self, read: Read) -> Option<Box<Parsed>> {
        match read {
            Read::Definition(parsed) => {
                if !parsed.document.diagnostics.is_empty() {
                    self.result.remarks.push(Outcome::of(&parsed.document, []));
                }
                return Some(parsed);
            }
            Read::Fault(fault) => self.result.remarks.push(*fault),
            Read::Unread(unread) => self.unread.push(unread),
        }
        None
    }

    fn compare(&mut self, new: &Parsed) -> Result<(), Error> {
        let packed = Packed::new(&new.document);
        let replaced = self.replaced_by(new, &packed)?;
        let after = slice::from_ref(&new.definition);

        let mut changes = Vec::new();
        for position in self.old.distinct(&replaced) {
            let old = &self.old.all[position];
            if old.packed != packed {
                let kinds = compat::compare_on(&[old.packed.unpack()?], after, self.kubernetes);
                changes.extend(kinds.into_iter().flat_map(|kind| kind.changes));
            }
            let (kind, old) = (old.kind.clone(), old.packed.clone());
            self.result.definitions.old.insert(kind, old);
        }
        for &position in &replaced {
            self.old.all[position].is_compared = true;
        }
        if replaced.is_empty() {
            changes.extend(
                compat::compare(&[], after)
                    .into_iter()
                    .flat_map(|it| it.changes),
            );
            self.unpaired_places.insert(new.place.clone());
        }

        let is_new = replaced.is_empty();
        let locate = |change: &mut Change| {
            let path = mem::take(&mut change.path);
            let is_shown = change.grade != Grade::Safe || self.locates_safe_changes || is_new;
            is_shown.then(|| Site::of(&new.document, &path))
        };
        let sites = changes.iter_mut().map(locate).collect();
        let kind = kind_of(&new.definition);
        // Of several copies, one that changed is the one to try objects on.
        let is_known = self.result.definitions.new.contains_key(&kind);
        if self.keeps_new_definitions && (!is_known || !changes.is_empty()) {
            self.result.definitions.new.insert(kind.clone(), packed);
        }
        self.result.kinds.push(KindReport {
            kind,
            label: Label::of(new),
            is_new,
            changes,
            sites,
        });
        Ok(())
    }

    /// The old definitions that `new` may replace: that of its own file, or else those whose files
    /// are gone, or else all of its kind.
    fn replaced_by(&mut self, new: &Parsed, packed: &Packed) -> Result<Vec<usize>, Error> {
        let mut candidates = self.old.like_at(&new.definition, &new.place);
        if let Some(&same) = candidates
            .iter()
            .find(|&&it| self.old.all[it].packed == *packed)
        {
            return Ok(vec![same]);
        }
        if candidates.is_empty() {
            self.search_repository()?;
            candidates = self.old.like(&new.definition);
        }

        let is_gone = |&position: &usize| !self.sides.still_has(&self.old.all[position].place);
        let gone: Vec<_> = candidates.iter().copied().filter(is_gone).collect();
        let chosen = if gone.is_empty() { &candidates } else { &gone };
        if self.old.distinct(&candidates).len() > 1 {
            let message = format!(
                "the old side has differing definitions of this kind, in {}; it is compared with {}",
                self.files_of(&candidates),
                if chosen.len() == candidates.len() {
                    "each".to_owned()
                } else {
                    self.files_of(chosen)
                },
            );
            let site = Site::of(&new.document, &["spec", "names", "kind"].into());
            self.warn_of_ambiguity(&Label::of(new), &site, message);
        }
        Ok(chosen.clone())
    }

    /// Adds the old definitions from outside the given paths, once.
    fn search_repository(&mut self) -> Result<(), Error> {
        if mem::replace(&mut self.has_searched_repository, true) {
            return Ok(());
        }
        let known: HashSet<_> = self.old.all.iter().map(|old| old.place.clone()).collect();
        for read in self.sides.read_old_repository()? {
            // What is wrong with other files is not this run's business.
            if let Read::Definition(parsed) = read
                && !known.contains(&parsed.place)
            {
                self.old.add(&parsed).is_in_paths = false;
            }
        }
        Ok(())
    }

    /// Reports the old kinds that nothing replaced, and the differing copies that were left over.
    fn add_removed_kinds(&mut self) -> Result<(), Error> {
        let mut left: Vec<_> = (0..self.old.all.len()).collect();
        left.retain(|&it| self.old.all[it].is_in_paths && !self.old.all[it].is_compared);
        left.extend(self.lost_in_a_move()?);

        let mut removed = BTreeMap::new();
        for position in left {
            let old = &self.old.all[position];
            let mut compared = self.old.of_kind(&old.kind).to_vec();
            compared.retain(|&it| self.old.all[it].is_compared);
            if compared.is_empty() {
                removed.insert(old.kind.clone(), position);
            } else if compared
                .iter()
                .all(|&it| self.old.all[it].packed != old.packed)
            {
                let message = format!(
                    "this old definition is compared with nothing, and differs from that in {}",
                    self.files_of(&compared)
                );
                self.warn_of_ambiguity(&old.label.clone(), &old.site.clone(), message);
            }
        }

        for (kind, position) in removed {
            let old = &self.old.all[position];
            let kinds = compat::compare(&[old.packed.unpack()?], &[]);
            let changes: Vec<_> = kinds.into_iter().flat_map(|kind| kind.changes).collect();
            self.unpaired_places.insert(old.place.clone());
            self.result
                .definitions
                .old
                .insert(kind.clone(), old.packed.clone());
            self.result.kinds.push(KindReport {
                kind,
                label: old.label.clone(),
                is_new: false,
                sites: vec![Some(old.site.clone()); changes.len()],
                changes,
            });
        }
        Ok(())
    }

    /// The kinds that were beside one that moved into the given paths, and are now nowhere.
    fn lost_in_a_move(&self) -> Result<Vec<usize>, Error> {
        let is_gone = |old: &OldDefinition| !old.is_in_paths && !self.sides.still_has(&old.place);
        let moved = self
            .old
            .all
            .iter()
            .filter(|old| old.is_compared && is_gone(old));
        let folders: HashSet<_> = moved.map(|old| old.place.parent()).collect();
        let mut lost: Vec<_> = (0..self.old.all.len()).collect();
        lost.retain(|&position| {
            let old = &self.old.all[position];
            !old.is_compared && is_gone(old) && folders.contains(&old.place.parent())
        });
        if lost.is_empty() {
            return Ok(lost);
        }

        for read in self.sides.read_new_repository()? {
            if let Read::Definition(parsed) = read {
                let kind = kind_of(&parsed.definition);
                lost.retain(|&position| self.old.all[position].kind != kind);
            }
        }
        Ok(lost)
    }

    /// A file that cannot be read is an error where the other side has a definition, and a warning
    /// if it is the only template of one.
    fn add_unread_files(&mut self) {
        let compared: HashSet<_> = self.result.kinds.iter().map(|it| &it.label.name).collect();
        let mut templates = Vec::new();
        for unread in mem::take(&mut self.unread) {
            if self.unpaired_places.contains(&unread.place) {
                self.result.remarks.push(*unread.fault);
            } else if let Some(names) = &unread.template_names
                && !names.iter().any(|name| compared.contains(name))
            {
                templates.push(unread.place.display().to_string());
            }
        }
        templates.sort();
        templates.dedup();
        if let Some(first) = templates.first() {
            let message = format!(
                "definitions in templates are not compared: {}",
                listed(&templates)
            );
            let hint = "render both sides, as with `helm template`, and compare the results";
            let warning = Diagnostic::new(Code::NoOldDefinition, message).hint(hint.to_owned());
            self.result
                .remarks
                .push(Outcome::new(&**first, vec![warning]));
        }
    }

    fn check_that_kinds_were_paired(&mut self) -> Result<(), Error> {
        let Compared { kinds, remarks, .. } = &mut self.result;
        if !remarks.iter().all(Outcome::is_valid) || kinds.iter().any(|kind| !kind.is_new) {
            return Ok(());
        }
        let old_side = self.sides.old_name();
        let Some(first) = kinds.first() else {
            let findings = remarks.iter().flat_map(Outcome::diagnostics);
            let causes: String = findings.map(|it| format!("; {}", it.message)).collect();
            return Err(Error::new(format!(
                "nothing to compare: found no definition on either side{causes}"
            )));
        };
        if self.sides.revision.is_none() {
            return Err(Error::new(format!(
                "nothing to compare with: found no definition in {old_side}"
            )));
        }

        let message = format!(
            "nothing was compared: at {old_side}, the repository has no definition of {}",
            match kinds.len() {
                1 => "this kind".to_owned(),
                count => format!("these {}", counted(count, "kind")),
            }
        );
        let hint = "that is right for a new kind; definitions that are not committed need two \
                    paths, OLD and NEW";
        let warning = Diagnostic::new(Code::NoOldDefinition, message).hint(hint.to_owned());
        let site = first.sites.first().and_then(Option::as_ref);
        remarks.push(first.label.outcome(warning, site));
        Ok(())
    }

    fn warn_of_ambiguity(&mut self, label: &Label, site: &Site, message: String) {
        let hint = "leave out the copies that do not count, with --exclude".to_owned();
        let warning = Diagnostic::new(Code::AmbiguousOldDefinition, message).hint(hint);
        self.result.remarks.push(label.outcome(warning, Some(site)));
    }

    fn files_of(&self, positions: &[usize]) -> String {
        let files = positions
            .iter()
            .map(|&it| self.old.all[it].label.file.to_string());
        let mut files: Vec<_> = files.collect();
        files.dedup();
        listed(&files)
    }
}

fn listed(files: &[String]) -> String {
    let (named, rest) = files.split_at(files.len().min(MAX_NAMED_FILES));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{}, and {more} more", named.join(", ")),
    }
}
