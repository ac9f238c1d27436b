//! The values that templates see as `.env`. None comes from the process's environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kindsmith_console::Error;

use super::input;
use crate::output::log;

#[derive(clap::Args)]
pub(super) struct Env {
    /// A file of KEY=VALUE lines, which templates see as `.env`
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// A value for `.env`, which wins over the file's; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = Variable::parse)]
    env: Vec<Variable>,
}

#[derive(Clone)]
struct Variable {
    key: String,
    value: String,
}

impl Env {
    pub(super) fn values(&self) -> Result<BTreeMap<String, String>, Error> {
        let from_file = match &self.env_file {
            Some(path) => read_file(path)?,
            None => Vec::new(),
        };
        let mut values = BTreeMap::new();
        for Variable { key, value } in from_file.into_iter().chain(self.env.clone()) {
            values.insert(key, value);
        }
        Ok(values)
    }

    /// kubara reads the `.env` beside its `config` unasked, so its users will forget the flag.
    pub(super) fn warn_if_forgotten(&self, config: &Path) {
        let usual = config.with_file_name(".env");
        if self.env_file.is_none() && self.env.is_empty() && usual.is_file() {
            let usual = usual.display();
            log(format_args!(
                "warning: {usual} is not read; to use it, add --env-file {usual}"
            ));
        }
    }
}

fn read_file(path: &Path) -> Result<Vec<Variable>, Error> {
    let file = path.display();
    let text = match String::from_utf8(input::read(path)?) {
        // UTF-16 can pass for UTF-8, except for its zero bytes.
        Ok(text) if !text.contains('\0') => text,
        _ => return Err(Error::new(format_args!("{file} is not UTF-8"))),
    };

    let mut variables = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        // The error does not show the line, since it may hold a secret.
        let variable = Variable::parse_line(line)
            .map_err(|cause| Error::new(format_args!("{file}:{number}: {cause}")))?;
        variables.push(variable);
    }
    Ok(variables)
}

impl Variable {
    /// Parses `KEY=VALUE`, and takes the value as it is.
    fn parse(text: &str) -> Result<Self, &'static str> {
        match text.split_once('=') {
            Some((key, value)) if is_name(key.trim()) => Ok(Self {
                key: key.trim().to_owned(),
                value: value.to_owned(),
            }),
            _ => Err("expected KEY=VALUE"),
        }
    }

    /// Parses a line of a `.env` file, which may have `export`, quotes and a comment.
    fn parse_line(line: &str) -> Result<Self, &'static str> {
        let Self { key, value } = Self::parse(line.strip_prefix("export ").unwrap_or(line))?;
        let value = unquote(&value)?.to_owned();
        Ok(Self { key, value })
    }
}

fn is_name(key: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    !key.is_empty() && key.chars().all(is_allowed)
}

/// A value without its quotes and its comment.
fn unquote(written: &str) -> Result<&str, &'static str> {
    let mut characters = written.trim_start().chars();
    let Some(quote @ ('"' | '\'')) = characters.next() else {
        let value = written.split(" #").next().unwrap_or_default().trim();
        refuse_expansion(value)?;
        return Ok(value);
    };

    let Some((value, rest)) = characters.as_str().split_once(quote) else {
        return Err("the quote is not closed on this line");
    };
    if quote == '"' {
        refuse_expansion(value)?;
    }
    if !rest.is_empty() && !rest.trim_start().starts_with('#') {
        return Err("there is more after the closing quote");
    }
    Ok(value)
}

/// Readers of `.env` files disagree on escapes and variables, so those are refused.
fn refuse_expansion(value: &str) -> Result<(), &'static str> {
    if value.contains(['\\', '$']) {
        return Err("nothing is expanded: put a value with \\ or $ in single quotes");
    }
    Ok(())
}
