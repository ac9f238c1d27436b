//! Objects go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kindsmith_console::{Color, Error, Exit, Format, Outcome, Report, inert, print};
use serde::Serialize;

/// How objects are printed.
#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Objects {
    /// The format of the objects; in JSON, several make a List
    #[arg(
        short = 'o',
        long = "output",
        value_name = "FORMAT",
        value_enum,
        default_value_t
    )]
    syntax: Syntax,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Syntax {
    #[default]
    Yaml,
    Json,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct List<'a, T> {
    api_version: &'static str,
    kind: &'static str,
    items: &'a [T],
}

impl Objects {
    pub(crate) fn print<T: Serialize>(self, items: &[T]) -> Result<Exit, Error> {
        let list = List {
            api_version: "v1",
            kind: "List",
            items,
        };
        let text = match (self.syntax, items) {
            (Syntax::Yaml, _) => {
                let documents: Result<Vec<_>, _> =
                    items.iter().map(kindsmith_yaml::to_string).collect();
                documents.map(|documents| documents.join("---\n"))
            }
            (Syntax::Json, [only]) => serde_json::to_string_pretty(only).map(|text| text + "\n"),
            (Syntax::Json, _) => serde_json::to_string_pretty(&list).map(|text| text + "\n"),
        };
        print(&text.map_err(Error::new)?)?;
        Ok(Exit::Fine)
    }
}

/// Parses the name of a report's format, for clap.
pub(crate) fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>())
}

/// Shows errors and warnings with their source lines, and the closing count only after an error.
pub(crate) fn findings(outcomes: impl IntoIterator<Item = Outcome>) -> Result<Exit, Error> {
    let mut report = Report::new(
        BufWriter::new(io::stderr()),
        Format::Text,
        Color::for_stderr(),
    );
    let mut is_valid = true;
    for outcome in outcomes {
        is_valid &= outcome.is_valid();
        report.add(outcome)?;
    }
    if is_valid {
        Ok(Exit::Fine)
    } else {
        report.finish()
    }
}

/// Writes one line to standard error. If that fails, there is nowhere to report it.
pub(crate) fn log(line: impl Display) {
    let _ = io::stderr().write_all((inert(&line.to_string()) + "\n").as_bytes());
}
