//! `platformctl serve-conversion`: the webhook that converts and validates Workloads.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::FutureExt;
use kindsmith_console::{Error, Exit};
use kindsmith_kube::webhook::{DEFAULT_MAX_REQUEST_BYTES, Webhook};
use platform_schema::workload::{v1alpha1, v1beta1};
use tokio::net::TcpListener;
use tokio::time::sleep;

use super::{MAX_WORKLOAD_VALUES, admission, block_on, shutdown_signal};
use crate::output::log;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The certificate chain, in PEM form; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// The certificate's private key, in PEM form
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    /// Refuse larger requests
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_MAX_REQUEST_BYTES)]
    max_request_bytes: usize,
    /// Go on serving for so long after SIGTERM, while the Service still sends requests
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    shutdown_delay: u16,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args.settings.translator(&[])?;
    let webhook = Webhook::new(&platform_schema::registry(), args.tls_cert, args.tls_key)
        .and_then(Webhook::hold_to_hub::<v1alpha1::WorkloadSpec>)
        .map_err(Error::new)?
        .validate::<v1beta1::WorkloadSpec>(move |workload, request| {
            admission::validate(&translator, workload, request)
        })
        .max_request_bytes(args.max_request_bytes)
        .max_object_values(MAX_WORKLOAD_VALUES)
        .observer(log);
    block_on(async {
        let unusable =
            |error| Error::new(format_args!("cannot listen on {}: {error}", args.listen));
        let listener = TcpListener::bind(args.listen).await.map_err(unusable)?;
        let shutdown = shutdown_signal()?;
        log(format_args!(
            "listening on https://{}",
            listener.local_addr().map_err(unusable)?
        ));
        let delay = Duration::from_secs(args.shutdown_delay.into());
        webhook
            .serve(listener, shutdown.then(|()| sleep(delay)))
            .await;
        Ok(())
    })
}
