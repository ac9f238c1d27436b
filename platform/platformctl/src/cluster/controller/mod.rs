//! `platformctl controller`: keeps a cluster's objects as its Workloads say.

mod context;
mod election;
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
use kindsmith_kube::StatusWriter;
use kube::api::ListParams;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::runtime::controller::{self, Action};
use kube::runtime::{applier, reflector};
use kube::{Client, ResourceExt};
use platform::workload::{PasswordKey, Translator, label};

use self::context::Context;
use self::election::Election;
use self::known::{Known, StoredWorkload};
use self::objects::Failure;
pub(super) use self::objects::resource;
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
    election: Election,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = Translator {
        config: args.settings.config()?,
        key: settings::password_key().map_or_else(random_key, Ok)?,
    };
    warn_of_default_key(&translator);
    block_on(async {
        let no_cluster = |error| Error::new(format_args!("cannot find the cluster: {error}"));
        let config = find_cluster(args.kubeconfig).await.map_err(no_cluster)?;
        let candidate = args.election.candidate(&config)?;
        let client = Client::try_from(config).map_err(|error| no_cluster(error.into()))?;
        let namespace = args.namespace.as_deref();
        check_access(&client, namespace).await?;

        let context = Arc::new(Context {
            status: StatusWriter::new(client.clone(), label::MANAGER),
            client,
            translator,
            known: Known::default(),
        });
        let shutdown = shutdown_signal()?.shared();
        let work = control(context, namespace, shutdown.clone());
        let Some(candidate) = candidate else {
            work.await;
            return Ok(());
        };
        let leadership = tokio::select! {
            leadership = candidate.acquire() => leadership?,
            () = shutdown => return Ok(()),
        };
        leadership.hold_during(work).await
    })
}

/// A key need not last, since a password that is stored is never replaced.
fn random_key() -> Result<PasswordKey, Error> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(Error::new)?;
    Ok(PasswordKey::new(key))
}

async fn find_cluster(
    kubeconfig: Option<PathBuf>,
) -> Result<kube::Config, Box<dyn std::error::Error>> {
    let Some(path) = kubeconfig else {
        return Ok(kube::Config::infer().await?);
    };
    let kubeconfig = Kubeconfig::read_from(path)?;
    Ok(kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?)
}

/// A watch would retry for ever, so a missing CRD or role is reported first.
async fn check_access(client: &Client, namespace: Option<&str>) -> Result<(), Error> {
    let first = ListParams::default().limit(1);
    match triggers::workloads(client, namespace).list(&first).await {
        Ok(_) => Ok(()),
        Err(error) => Err(Error::new(format_args!(
            "cannot list Workloads: {}; is the output of `platformctl install` applied?",
            Failure::from(error)
        ))),
    }
}

/// Reconciles until `shutdown`, and then finishes what is under way.
async fn control(
    context: Arc<Context>,
    namespace: Option<&str>,
    shutdown: impl Future<Output = ()>,
) {
    let watched = namespace.unwrap_or("all namespaces");
    log(format_args!("watching Workloads in {watched}"));

    let writer = reflector::store::Writer::default();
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

fn retry(workload: Arc<StoredWorkload>, failure: &Failure, context: Arc<Context>) -> Action {
    let namespace = workload.namespace().unwrap_or_default();
    let pause = context.known.back_off(&namespace, &workload.name_any());
    log(format_args!(
        "{namespace}/{}: {failure}; trying again in {pause:?}",
        workload.name_any()
    ));
    Action::requeue(pause)
}
