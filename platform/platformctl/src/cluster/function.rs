//! `platformctl function`: serves the compositions of the cloud kinds to Crossplane.

use kindsmith_compose::server;
use kindsmith_console::{Error, Exit};
use platform::cloud;

use super::block_on;
use crate::settings::{Platform, warn_of_placeholder_projects};

#[derive(clap::Args)]
// The SDK's flags are a group called `Args` too.
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    server: server::Args,
    #[command(flatten)]
    platform: Platform,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Error> {
    let config = args.platform.config()?.cloud;
    warn_of_placeholder_projects(&config);
    server::log_to_stderr(&args.server);
    block_on(async {
        let served = server::serve(cloud::function(config), &args.server).await;
        served.map_err(Error::new)
    })
}
