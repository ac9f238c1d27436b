//! What each cloud kind is composed of.

mod alert;
mod database_grant;
mod databases;
mod grants;
mod identity;
mod names;
mod place;
mod plan;
mod pretend;
mod references;
mod resources;

use std::sync::Arc;

use kindsmith::Resource;
use kindsmith_compose::{Function, Inputs, Outcome};
use platform_schema::cloud::config::CloudConfig;
use serde::Serialize;
use serde_json::json;

pub use self::pretend::pretend_provisioned;

/// The compositions of all fourteen kinds.
pub fn function(config: CloudConfig) -> Function {
    let builder = Builder {
        function: Function::new(),
        config: Arc::new(config),
    };
    builder
        .with(identity::identity)
        .with(resources::bucket)
        .with(resources::topic)
        .with(resources::subscription)
        .with(resources::dataset)
        .with(resources::secret_bundle)
        .with(grants::project_grant)
        .with(grants::bucket_grant)
        .with(grants::topic_grant)
        .with(grants::dataset_grant)
        .with(database_grant::database_grant)
        .with(alert::alert)
        .with(databases::postgresql)
        .with(databases::redis)
        .function
}

/// Gives each composition the config.
struct Builder {
    function: Function,
    config: Arc<CloudConfig>,
}

impl Builder {
    fn with<S: Resource + 'static, R: Serialize + 'static>(
        mut self,
        composition: fn(&mut Inputs<S>, &CloudConfig) -> Outcome<S, R>,
    ) -> Self {
        let config = self.config.clone();
        self.function = self
            .function
            .compose(move |inputs: &mut Inputs<S>| composition(inputs, &config));
        self
    }
}

/// How a manifest spells a variant without data.
fn spelling(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}
