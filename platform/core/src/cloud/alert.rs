//! Alert: a Grafana rule group, and a counter for each rule that reads logs.

use std::collections::BTreeMap;

use kindsmith_compose::{Composed, Error, Inputs, Outcome};
use platform_schema::cloud::alert::{AlertReason, AlertRule, AlertSpec};
use platform_schema::cloud::config::CloudConfig;
use serde_json::{Value, json};

use super::place::{CloudKind, PROVIDER_CONFIG, Place};
use super::plan::{Part, Plan, keys_with};
use super::spelling;

const METRIC: CloudKind = CloudKind("logging", "Metric");
/// How far back a query looks, and so the time in which log lines are counted.
const WINDOW_SECONDS: u32 = 300;
/// Grafana takes only multiples of this as an interval.
const TICK_SECONDS: u16 = 10;
/// The data source that computes with the results of others.
const EXPRESSIONS: &str = "__expr__";

pub(super) fn alert(
    inputs: &mut Inputs<AlertSpec>,
    config: &CloudConfig,
) -> Outcome<AlertSpec, AlertReason> {
    let spec = inputs.spec();
    let source = config.alerts.of(spec.environment);
    let group = Group {
        namespace: inputs.namespace(),
        alert: inputs.name(),
        environment: spelling(spec.environment),
        datasource: &source.datasource,
    };
    let name = format!("{}/{}", group.namespace, group.alert);
    let settings = json!({
        "name": name,
        "folderUid": config.alerts.folder,
        "intervalSeconds": spec.interval_seconds.next_multiple_of(TICK_SECONDS),
        "rule": Vec::from_iter(spec.rules.iter().map(|rule| group.rule(rule))),
    });
    let api_version = "alerting.grafana.m.crossplane.io/v1alpha1";
    let rules = Composed::managed(api_version, "RuleGroup", settings)
        .named(inputs.name())
        .provider_config(PROVIDER_CONFIG, "default")
        .fixed("/spec/forProvider/folderUid");

    let mut plan = Plan::new(inputs);
    let rules = Part::in_cloud(rules, "RuleGroup", &name);
    plan.add("rules", rules.expecting("name", &name));
    let place = Place::of(source.provider_config, config);
    for (name, filter) in log_metrics(&spec.rules)? {
        let settings = json!({
            "filter": filter.replace("{project}", &place.project),
            "metricDescriptor": { "metricKind": "DELTA", "valueType": "INT64" },
        });
        let metric = place.named(METRIC, name, settings).expecting("id", name);
        plan.add(format!("metric/{}/{name}", place.project), metric);
    }

    let mut desired = plan.finish();
    for key in keys_with(inputs, "metric/") {
        desired.retire(key);
    }
    Ok(desired)
}

/// The filter of each counter, by its name. Rules may share one.
fn log_metrics(rules: &[AlertRule]) -> Result<BTreeMap<&str, &str>, Error> {
    let mut filters = BTreeMap::new();
    for metric in rules.iter().filter_map(|rule| rule.log_metric.as_ref()) {
        let earlier = filters.insert(metric.name.as_str(), metric.filter.as_str());
        if earlier.is_some_and(|filter| filter != metric.filter) {
            return Err(Error::new(format_args!(
                "two rules give the logMetric {} different filters; rename one",
                metric.name
            )));
        }
    }
    Ok(filters)
}

/// What the rules of one Alert share.
struct Group<'a> {
    namespace: &'a str,
    alert: &'a str,
    environment: String,
    datasource: &'a str,
}

impl Group<'_> {
    fn rule(&self, rule: &AlertRule) -> Value {
        let (query, without_data) = match &rule.log_metric {
            Some(metric) => (count_of(&metric.name), "OK"),
            None => (rule.query.clone().unwrap_or_default(), "NoData"),
        };
        let value = json!({ "expr": query, "instant": true, "refId": "value" });
        let threshold = json!({
            "conditions": [{ "evaluator": { "params": [rule.threshold], "type": "gt" } }],
            "expression": "value",
            "refId": "threshold",
            "type": "threshold",
        });
        let uid = format!("{}-{}-{}", self.alert, rule.name, self.environment);
        json!({
            "uid": uid,
            "name": uid,
            "for": format!("{}s", rule.for_seconds),
            "condition": "threshold",
            "execErrState": "Error",
            "noDataState": without_data,
            "labels": {
                "severity": rule.severity,
                "environment": self.environment,
                "namespace": self.namespace,
            },
            "data": [step(self.datasource, &value), step(EXPRESSIONS, &threshold)],
        })
    }
}

/// The PromQL for how many lines a counter has seen in the window.
fn count_of(metric: &str) -> String {
    let name = json!(format!("logging.googleapis.com/user/{metric}"));
    format!("sum(increase({{__name__={name}}}[{WINDOW_SECONDS}s]))")
}

fn step(datasource: &str, model: &Value) -> Value {
    json!({
        "refId": model["refId"],
        "datasourceUid": datasource,
        "relativeTimeRange": [{ "from": WINDOW_SECONDS, "to": 0 }],
        "model": model.to_string(),
    })
}
