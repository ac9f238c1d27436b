//! Times the dry runs of a real API server.

use std::time::{Duration, Instant};
use std::{fs, thread};

use ureq::Agent;

use crate::Result;
use crate::manifests::Manifests;

const REQUESTS: usize = 1000;

/// The seconds that the server at `url` takes for a document, on one warm connection.
pub(crate) fn dry_run(url: &str, manifests: &Manifests) -> Result<f64> {
    let agent: Agent = Agent::config_builder().proxy(None).build().into();
    let post = |path: &str, yaml: &str| -> Result {
        let request = agent.post(format!("{url}/{path}"));
        let mut answer = request.content_type("application/yaml").send(yaml)?;
        answer.body_mut().read_to_vec()?;
        Ok(())
    };
    let ask = |text: &String| {
        let collection = manifests.collection.replace("{}", namespace(text));
        post(
            &format!("apis/{collection}?dryRun=All&fieldValidation=Strict"),
            text,
        )
    };

    let crds = "apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    post(crds, &fs::read_to_string(&manifests.crd)?)?;
    for name in manifests.texts.iter().map(|text| namespace(text)) {
        // It may exist. If it cannot be made, the dry run says so.
        _ = post("api/v1/namespaces", &format!("metadata: {{name: {name}}}"));
    }
    // For five seconds after a CRD is established, the server delays each create.
    thread::sleep(Duration::from_secs(7));
    // One round warms the server's caches.
    for text in &manifests.texts {
        ask(text)?;
    }

    let start = Instant::now();
    for text in manifests.texts.iter().cycle().take(REQUESTS) {
        ask(text)?;
    }
    Ok(start.elapsed().as_secs_f64() / REQUESTS as f64)
}

fn namespace(text: &str) -> &str {
    let head = text.split("\nspec:").next().unwrap_or(text);
    let mut lines = head.lines();
    lines
        .find_map(|line| line.strip_prefix("  namespace: "))
        .unwrap_or("default")
}
