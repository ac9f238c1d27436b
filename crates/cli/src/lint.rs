//! `kindsmith lint`: the server's verdict on CustomResourceDefinitions.

use std::cmp::Reverse;
use std::slice;

use kindsmith::diagnostic::{Diagnostic, Focus, Group, Levels, Location};
use kindsmith_console::{Error, Exit, Outcome};
use kindsmith_validate::Kubernetes;
use kindsmith_validate::definition::{self, Cost};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use crate::options::{self, Cluster, Output};
use crate::repository::Selection;

/// How much of an expression the table of costs shows.
const SHOWN_CHARACTERS: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,

    /// List each rule's estimated cost and its share of the budget
    #[arg(long)]
    costs: bool,

    #[command(flatten)]
    cluster: Cluster,

    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let levels = args.output.levels(&settings)?;
    let kubernetes = args.cluster.kubernetes(&settings);
    let mut repository = args.selection.find(&settings, kubernetes)?;
    let inputs = repository.start(&mut report)?;
    repository.files.check(
        inputs,
        &mut report,
        |document| definition::is_definition(&document.value),
        |document| judge(&document, kubernetes.unwrap_or_default(), &levels, &args),
    )?;
    repository.finish(report)
}

fn judge(document: &Document, kubernetes: Kubernetes, levels: &Levels, args: &Args) -> Outcome {
    if !definition::is_definition(&document.value) {
        return Outcome::skipped(document);
    }

    let mut findings = definition::lint_on(&document.value, kubernetes);
    if levels.reports_any_of(Group::Conventions) {
        findings.extend(conventions(document));
    }
    let outcome = Outcome::of(document, findings);
    if args.costs
        && let Ok(definition) = definition::parse(&document.value)
    {
        return with_costs(
            outcome,
            definition::costs_on(&definition, kubernetes),
            document,
        );
    }
    outcome
}

/// Where the definition departs from the conventions, outside its copies of Kubernetes' types.
fn conventions(document: &Document) -> Vec<Diagnostic> {
    let Ok(mut definition) = definition::parse(&document.value) else {
        return Vec::new();
    };
    kindsmith_import::mark_core_types(slice::from_mut(&mut definition));
    definition::conventions(&definition)
}

/// A line of the table of costs.
struct Row {
    cost: Cost,
    location: Location,
}

/// Adds a table for each version to the text of `outcome`, and the key `costs` to its JSON.
fn with_costs(outcome: Outcome, costs: Vec<Cost>, document: &Document) -> Outcome {
    let mut rows = Vec::new();
    for cost in costs {
        let location = document.location(&cost.path, &Focus::Value);
        rows.push(Row { cost, location });
    }

    let name = document.name().unwrap_or_default();
    let mut tables = String::new();
    for version in rows.chunk_by_mut(|a, b| a.cost.version == b.cost.version) {
        version.sort_by_key(|row| (Reverse(row.cost.estimate), row.location.clone()));
        tables += &table(name, version);
    }
    outcome
        .with_text(tables)
        .with("costs", rows.iter().map(json_row).collect())
}

/// The costs of one version of the definition `name`.
fn table(name: &str, rows: &[Row]) -> String {
    let version = rows.first().map_or("", |row| &row.cost.version);
    let estimates = rows.iter().map(|row| row.cost.estimate);
    let total = estimates.fold(0, u64::saturating_add);
    let used = percentage(total, Cost::SCHEMA_BUDGET);

    let mut table = format!("{name} {version}: {total} in all, {used} of the schema's budget\n");
    table += &format!("{:>12}  {:>7}  rule\n", "cost", "budget");
    for Row { cost, location } in rows {
        let used = percentage(cost.estimate, Cost::EXPRESSION_BUDGET);
        let expression = abridged(&cost.expression);
        table += &format!(
            "{:>12}  {used:>7}  {location}  {expression}\n",
            cost.estimate
        );
    }
    table + "\n"
}

fn percentage(cost: u64, budget: u64) -> String {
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

fn json_row(Row { cost, location }: &Row) -> Value {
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
