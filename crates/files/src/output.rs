//! Compares a directory with the generated files that it should hold, or brings it up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::difference::{Difference, FILE_LIST, State};
use crate::disk::{self, cannot, if_exists};
use crate::{File, Transaction};

const FILE_LIST_HEADING: &str =
    "# The files here that are generated. No other is ever overwritten or removed.";

/// What a line of the list starts with that names a source.
const SOURCE_PREFIX: &str = "# Made from: ";

/// A directory, and the generated files that it should hold.
///
/// The directory lists what was written to it in [`FILE_LIST`]. Only a file on that list is ever
/// overwritten or removed, so a file's format need not allow a comment. No link inside the
/// directory is followed.
pub struct OutputDir<'a> {
    directory: &'a Path,
    files: &'a [File],
    marker: Option<&'a str>,
    adopts: bool,
    sources: &'a [String],
    is_kept: Box<dyn Fn(&str) -> bool + 'a>,
}

impl<'a> OutputDir<'a> {
    /// `directory` should hold `files`, and no other generated file.
    pub fn new(directory: &'a Path, files: &'a [File]) -> Self {
        Self {
            directory,
            files,
            marker: None,
            adopts: false,
            sources: &[],
            is_kept: Box::new(|_| false),
        }
    }

    /// Also allows overwriting a file that is not on the list, if it contains `marker`.
    #[must_use]
    pub fn overwrite_marked(mut self, marker: &'a str) -> Self {
        self.marker = Some(marker);
        self
    }

    /// Whether to overwrite any file that is where a generated one belongs, such as those that
    /// another program wrote. It is on the list from then on.
    #[must_use]
    pub fn adopt(mut self, adopts: bool) -> Self {
        self.adopts = adopts;
        self
    }

    /// Records in the list what the files are made from, so that a later run can notice that it
    /// [lacks a source](Self::recorded_sources) before it removes that source's files.
    #[must_use]
    pub fn made_from(mut self, sources: &'a [String]) -> Self {
        self.sources = sources;
        self
    }

    /// The sources that the last run [recorded](Self::made_from).
    ///
    /// # Errors
    ///
    /// If the list cannot be read.
    pub fn recorded_sources(&self) -> io::Result<Vec<String>> {
        let list = self.old_list()?;
        let sources = list
            .lines()
            .filter_map(|line| line.strip_prefix(SOURCE_PREFIX));
        Ok(sources.map(str::to_owned).collect())
    }

    /// Keeps the earlier generated files whose path `is_kept`, for a run that makes only a part.
    #[must_use]
    pub fn keep(mut self, is_kept: impl Fn(&str) -> bool + 'a) -> Self {
        self.is_kept = Box::new(is_kept);
        self
    }

    /// How the directory differs, by path. Line ends that Git changed on checkout do not count.
    ///
    /// # Errors
    ///
    /// If the directory cannot be read, two files have one path, or a path is not valid.
    pub fn compare(&self) -> io::Result<Vec<Difference>> {
        let mut wanted = by_path(self.files)?;
        let old_list = self.old_list()?;
        let listed: BTreeSet<&str> = old_list.lines().chain([FILE_LIST]).collect();

        let generated_paths = wanted.keys().chain(&listed);
        let generated_folders = generated_paths.filter_map(|path| Some(path.split_once('/')?.0));
        let present = self.list(&generated_folders.collect())?;

        let mut differences = Vec::new();
        let mut new_list: BTreeSet<&str> = wanted.keys().copied().collect();
        for path in present.iter().map(String::as_str) {
            if path == FILE_LIST || wanted.contains_key(path) {
                continue;
            }
            if listed.contains(path) && (self.is_kept)(path) {
                new_list.insert(path);
            } else if listed.contains(path) {
                differences.push(self.unwanted(path, State::Leftover)?);
            } else if path.contains('/') && !is_hidden(path) {
                differences.push(self.unwanted(path, State::Unexpected)?);
            }
        }

        let new_list = file_list(self.sources, &new_list);
        wanted.insert(FILE_LIST, &new_list);
        for file in wanted.into_values() {
            differences.extend(self.compare_file(file, &listed)?);
        }
        differences.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(differences)
    }

    /// Writes what is changed or missing and removes leftovers, in one [`Transaction`]. Returns
    /// the differences that there were.
    ///
    /// # Errors
    ///
    /// As [`compare`](Self::compare); or if a file is [in the way](State::InTheWay), or cannot be
    /// written or removed.
    pub fn write(&self) -> io::Result<Vec<Difference>> {
        let transaction = Transaction::begin(self.directory);
        let differences = self.compare()?;

        let mut leftovers = Vec::new();
        let mut files = Vec::new();
        let mut in_the_way = Vec::new();
        for difference in &differences {
            let path = &difference.path;
            match difference.state {
                State::Changed | State::Missing => {
                    let file = File::new(path, difference.wanted.as_slice());
                    files.push(file.executable(difference.is_executable));
                }
                State::Leftover => leftovers.push(path),
                State::Unexpected => {}
                State::InTheWay => in_the_way.push(format!(
                    "{} was not generated, so it is not overwritten; move it away",
                    self.directory.join(path).display()
                )),
            }
        }
        if !in_the_way.is_empty() {
            return Err(io::Error::other(in_the_way.join("\n")));
        }
        // A directory that is up to date may be read-only.
        if leftovers.is_empty() && files.is_empty() {
            return Ok(differences);
        }

        // Leftovers go first and the list next, so that no generated file is ever off the list.
        let mut transaction = transaction?;
        for path in leftovers {
            transaction.remove(path);
        }
        files.sort_by_key(|file| file.path != FILE_LIST);
        for file in files {
            transaction.write(file);
        }
        transaction.commit()?;
        Ok(differences)
    }

    fn compare_file(&self, file: &File, listed: &BTreeSet<&str>) -> io::Result<Option<Difference>> {
        let found = self.read(&file.path)?;
        let state = match &found {
            None => State::Missing,
            Some(found) if same_but_for_line_ends(found, &file.contents) => {
                if !file.is_executable || disk::is_executable(&self.directory.join(&file.path)) {
                    return Ok(None);
                }
                State::Changed
            }
            Some(found) if listed.contains(&*file.path) || self.is_marked(found) => State::Changed,
            Some(_) if self.adopts => State::Changed,
            Some(_) => State::InTheWay,
        };
        Ok(Some(Difference {
            path: file.path.clone(),
            state,
            found: found.unwrap_or_default(),
            wanted: file.contents.clone(),
            is_executable: file.is_executable,
        }))
    }

    fn unwanted(&self, path: &str, state: State) -> io::Result<Difference> {
        Ok(Difference {
            path: path.to_owned(),
            state,
            found: self.read(path)?.unwrap_or_default(),
            wanted: Vec::new(),
            is_executable: false,
        })
    }

    fn is_marked(&self, contents: &[u8]) -> bool {
        self.marker
            .is_some_and(|marker| String::from_utf8_lossy(contents).contains(marker))
    }

    fn old_list(&self) -> io::Result<String> {
        let list = self.read(FILE_LIST)?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&list).into_owned())
    }

    /// The bytes at `path`, if there is a file.
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        if let Some(link) = disk::link_on_the_way(self.directory, path.as_ref()) {
            return Err(io::Error::other(format!(
                "{} is a link, which could lead out of the output directory",
                link.display()
            )));
        }
        let file = self.directory.join(path);
        if_exists(fs::read(&file)).map_err(cannot("read", &file))
    }

    /// The paths of the files directly in the directory, and of all those below its `folders`.
    fn list(&self, folders: &BTreeSet<&str>) -> io::Result<Vec<String>> {
        if !self.directory.exists() {
            return Ok(Vec::new());
        }
        let is_visited = |entry: &DirEntry| {
            let is_top_folder = entry.depth() == 1 && entry.file_type().is_dir();
            let name = entry.file_name().to_str();
            name.is_some_and(|name| !is_top_folder || folders.contains(name))
        };

        let mut paths = Vec::new();
        let walk = WalkDir::new(self.directory).min_depth(1).into_iter();
        for entry in walk.filter_entry(is_visited) {
            let entry = entry.map_err(|error| cannot("read", self.directory)(error.into()))?;
            if entry.file_type().is_file()
                && let Ok(path) = entry.path().strip_prefix(self.directory)
            {
                let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
                paths.push(names.join("/"));
            }
        }
        Ok(paths)
    }
}

fn by_path(files: &[File]) -> io::Result<BTreeMap<&str, &File>> {
    let mut by_path = BTreeMap::new();
    for file in files {
        file.check_path()?;
        if by_path.insert(file.path.as_str(), file).is_some() {
            let message = format!("two outputs have the path {}; rename one", file.path);
            return Err(io::Error::other(message));
        }
    }
    Ok(by_path)
}

fn file_list(sources: &[String], paths: &BTreeSet<&str>) -> File {
    let mut text = format!("{FILE_LIST_HEADING}\n");
    for source in sources.iter().flat_map(|source| source.lines()) {
        text.push_str(&format!("{SOURCE_PREFIX}{source}\n"));
    }
    for path in paths {
        text.push_str(path);
        text.push('\n');
    }
    File::new(FILE_LIST, text)
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}

fn same_but_for_line_ends(found: &[u8], wanted: &[u8]) -> bool {
    found == wanted
        || str::from_utf8(found).is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == wanted)
}
