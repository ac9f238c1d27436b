//! `kindsmith lint`: the server's verdict on CustomResourceDefinitions.

use std::cmp::Reverse;

use kindsmith::diagnostic::{Focus, Location};
use kindsmith_console::{Error, Exit, Outcome};
use kindsmith_validate::definition::{self, Cost};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use crate::options::{Inputs, Output};

/// How much of an expression the table of costs shows.
const SHOWN_CHARACTERS: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// List each rule's estimated cost and its share of the budget
    #[arg(long)]
    costs: bool,

    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let mut report = args.output.report();
    report.check(args.inputs.find()?, |document| judge(&document, args.costs))?;
    report.finish()
}

fn judge(document: &Document, lists_costs: bool) -> Outcome {
    if !definition::is_definition(&document.value) {
        return Outcome::skipped(document);
    }
    let outcome = Outcome::of(document, definition::lint(&document.value));
    match lists_costs.then(|| definition::read(&document.value)) {
        Some(Ok(definition)) => with_costs(outcome, definition::costs(&definition), document),
        _ => outcome,
    }
}

fn with_costs(outcome: Outcome, costs: Vec<Cost>, document: &Document) -> Outcome {
    let mut rows: Vec<_> = costs
        .into_iter()
        .map(|cost| (document.location(&cost.path, &Focus::Value), cost))
        .collect();
    for version in rows.chunk_by_mut(|(_, a), (_, b)| a.version == b.version) {
        version.sort_by_key(|(location, cost)| (Reverse(cost.estimate), location.clone()));
    }
    let name = document.name().unwrap_or_default();
    let tables = rows
        .chunk_by(|(_, a), (_, b)| a.version == b.version)
        .map(|rows| table(name, rows));
    outcome
        .with_text(tables.collect::<String>())
        .with("costs", rows.iter().map(json_row).collect())
}

/// The costs of one version, dearest first.
fn table(name: &str, rows: &[(Location, Cost)]) -> String {
    let total = rows
        .iter()
        .map(|(_, cost)| cost.estimate)
        .fold(0, u64::saturating_add);
    let version = rows.first().map_or("", |(_, cost)| &cost.version);
    let heading = format!(
        "{name} {version}: {total} in all, {} of the schema's budget\n{:>12}  {:>7}  rule\n",
        share(total, Cost::SCHEMA_BUDGET),
        "cost",
        "budget",
    );
    let lines = rows.iter().map(
        |(
            location,
            Cost {
                estimate,
                expression,
                ..
            },
        )| {
            let share = share(*estimate, Cost::EXPRESSION_BUDGET);
            format!(
                "{estimate:>12}  {share:>7}  {location}  {}\n",
                abridged(expression)
            )
        },
    );
    heading + &lines.collect::<String>() + "\n"
}

fn share(cost: u64, budget: u64) -> String {
    match 100.0 * cost as f64 / budget as f64 {
        10_000.0.. => ">9999%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

fn abridged(expression: &str) -> String {
    let line = expression.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn json_row((location, cost): &(Location, Cost)) -> Value {
    json!({
        "version": cost.version,
        "path": cost.path.to_string(),
        "line": location.line,
        "column": location.column,
        "expression": cost.expression,
        "cost": cost.estimate,
        "share": cost.estimate as f64 / Cost::EXPRESSION_BUDGET as f64,
    })
}
