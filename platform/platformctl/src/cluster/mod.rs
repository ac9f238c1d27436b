//! The commands that run in a cluster, and the one that installs them.

mod admission;
pub(crate) mod controller;
#[cfg(feature = "function")]
pub(crate) mod function;
pub(crate) mod install;
pub(crate) mod serve_conversion;

use kindsmith_console::{Error, Exit};

use crate::output;

/// A Workload with more values is not read, since a tree of tiny maps takes a hundred times the
/// memory of its text. One that admission lets in has far fewer.
const MAX_WORKLOAD_VALUES: usize = 20_000;

/// Runs a server. One thread is enough, since it mostly waits.
fn block_on(server: impl Future<Output = Result<(), Error>>) -> Result<Exit, Error> {
    kindsmith_kube::install_crypto_provider();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime
        .map_err(Error::new)?
        .block_on(server)
        .map(|()| Exit::Fine)
}

/// Completes at the first SIGTERM or SIGINT from now on.
fn shutdown_signal() -> Result<impl Future<Output = ()>, Error> {
    #[cfg(unix)]
    let signal = {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminate = signal(SignalKind::terminate()).map_err(Error::new)?;
        let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::new)?;
        async move {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        }
    };
    #[cfg(not(unix))]
    let signal = async { drop(tokio::signal::ctrl_c().await) };
    Ok(async {
        signal.await;
        output::log("shutting down");
    })
}
