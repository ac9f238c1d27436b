//! `platformctl controller`: keeps a cluster's objects as its Workloads say.

mod context;
mod handover;
mod known;
mod objects;
mod reconcile;
mod status;
mod triggers;

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use kindsmith_console::{Error, Exit};
use kindsmith_kube::api_resource;
use kube::api::{DynamicObject, ListParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::runtime::controller::{self, Action};
use kube::runtime::{applier, reflector};
use kube::{Client, ResourceExt};
use platform_schema::workload::v1beta1::WorkloadSpec;

use self::context::Context;
use self::known::Known;
pub(super) use self::objects::resource;
use self::objects::{Failure, api};
use super::{block_on, shutdown_signal};
use crate::output::log;
use crate::settings::{self, Settings, warn_of_default_key};

/// How many Workloads are reconciled at a time.
const CONCURRENCY: u16 = 8;

/// One apply sets off an event for each object. This gathers them into one reconcile.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// How long reconciles may go on after a shutdown begins. One that is cut short is safe to repeat.
const GRACE_PERIOD: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The cluster to run against [default: $KUBECONFIG, ~/.kube/config, or the pod's own]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// Watch only this namespace [default: all]
    #[arg(short, long, value_name = "NS", value_parser = settings::namespace)]
    namespace: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args.settings.translator(&[])?;
    warn_of_default_key(&translator);
    block_on(async {
        let client = connect(args.kubeconfig)
            .await
            .map_err(|error| Error::new(format_args!("cannot find the cluster: {error}")))?;
        let namespace = args.namespace.as_deref();
        let workloads = api::<DynamicObject>(&client, namespace, &api_resource::<WorkloadSpec>());
        workloads
            .list(&ListParams::default().limit(1))
            .await
            .map_err(|error| {
                Error::new(format_args!(
                    "cannot list Workloads: {}; is the output of `platformctl install` applied?",
                    Failure::from(error)
                ))
            })?;
        let context = Arc::new(Context {
            client,
            translator,
            known: Known::default(),
        });
        let shutdown = shutdown_signal()?;
        log(format_args!(
            "watching Workloads in {}",
            namespace.unwrap_or("all namespaces")
        ));
        control(context, namespace, shutdown).await;
        Ok(())
    })
}

async fn connect(kubeconfig: Option<PathBuf>) -> Result<Client, Box<dyn std::error::Error>> {
    let config = match kubeconfig {
        Some(path) => {
            kube::Config::from_custom_kubeconfig(
                Kubeconfig::read_from(path)?,
                &KubeConfigOptions::default(),
            )
            .await?
        }
        None => kube::Config::infer().await?,
    };
    Ok(config.try_into()?)
}

/// Reconciles until `shutdown`, and then finishes what is under way.
async fn control(
    context: Arc<Context>,
    namespace: Option<&str>,
    shutdown: impl Future<Output = ()>,
) {
    let writer = reflector::store::Writer::new(api_resource::<WorkloadSpec>());
    let store = writer.as_reader();
    let shutdown = shutdown.shared();
    let queue = triggers::queue(context.clone(), namespace, writer).take_until(shutdown.clone());
    let results = applier(
        |workload, context| reconcile::reconcile(workload, context).boxed_local(),
        retry,
        context,
        store,
        queue.map(Ok::<_, Infallible>),
        controller::Config::default()
            .concurrency(CONCURRENCY)
            .debounce(DEBOUNCE),
    );
    let grace_period = shutdown.then(|()| tokio::time::sleep(GRACE_PERIOD));
    tokio::select! {
        // `retry` has logged each failure.
        () = results.for_each(|_| async {}) => {}
        () = grace_period => log("gave up waiting for the API server"),
    }
}

fn retry(workload: Arc<DynamicObject>, failure: &Failure, context: Arc<Context>) -> Action {
    let namespace = workload.namespace().unwrap_or_default();
    let pause = context.known.back_off(&namespace, &workload.name_any());
    log(format_args!(
        "{namespace}/{}: {failure}; trying again in {pause:?}",
        workload.name_any()
    ));
    Action::requeue(pause)
}
