//! The values that templates see as `.env`. None comes from the process's environment.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kindsmith_console::Error;

use super::input;

#[derive(clap::Args)]
pub(super) struct Env {
    /// A file of KEY=VALUE lines, which templates see as `.env`
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// A value for `.env`, which beats the file's; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    env: Vec<(String, String)>,
}

impl Env {
    pub(super) fn values(&self) -> Result<BTreeMap<String, String>, Error> {
        let mut values = BTreeMap::new();
        if let Some(path) = &self.env_file {
            let file = path.display();
            let text = String::from_utf8(input::read(path)?)
                .ok()
                .filter(|it| !it.contains('\0'));
            let text = text.ok_or_else(|| Error::new(format_args!("{file} is not UTF-8")))?;
            let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
            for (number, line) in lines.filter(|(_, it)| !it.is_empty() && !it.starts_with('#')) {
                // The line is not quoted, since it may hold a secret.
                let fault = |cause| Error::new(format_args!("{file}:{number}: {cause}"));
                let (key, value) = assignment(line).map_err(fault)?;
                values.insert(key, value);
            }
        }
        values.extend(self.env.iter().cloned());
        Ok(values)
    }
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    let pair = text.split_once('=').filter(|(key, _)| is_name(key.trim()));
    let (key, value) = pair.ok_or("expected KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

/// Readers of `.env` files disagree on escapes and variables, so those are refused.
fn assignment(line: &str) -> Result<(String, String), &'static str> {
    let (key, written) = pair(line.strip_prefix("export ").unwrap_or(line))?;
    let quote = written
        .trim_start()
        .chars()
        .next()
        .filter(|c| matches!(c, '"' | '\''));
    let (value, rest) = match quote {
        Some(quote) => written.trim_start()[1..]
            .split_once(quote)
            .ok_or("the quote is not closed on this line")?,
        None => (written.split(" #").next().unwrap_or_default().trim(), ""),
    };
    if quote != Some('\'') && value.contains(['\\', '$']) {
        return Err("nothing is expanded: put a value with \\ or $ in single quotes");
    }
    if !rest.is_empty() && !rest.trim_start().starts_with('#') {
        return Err("there is more after the closing quote");
    }
    Ok((key, value.to_owned()))
}
