//! Lets one of several controllers work at a time, by a Lease.

use std::time::Duration;
use std::{env, process};

use kindsmith_console::Error;
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, LeaseManagerError};
use tokio::time::{sleep, timeout};

use crate::output::log;
use crate::settings;

/// How long a waiting controller pauses after it failed to reach the Lease.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// How long giving up the Lease may delay a shutdown. Otherwise it expires by itself.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Election {
    /// Work only while holding this Lease, so that several controllers can run
    #[arg(long, value_name = "NS/NAME", value_parser = lease_name)]
    lease: Option<LeaseName>,
    /// How long after its last renewal another controller may take the Lease
    #[arg(long, value_name = "SECONDS", default_value_t = 15, requires = "lease")]
    #[arg(value_parser = clap::value_parser!(u64).range(4..=3600))]
    lease_duration: u64,
}

#[derive(Clone)]
struct LeaseName {
    namespace: String,
    name: String,
}

fn lease_name(text: &str) -> Result<LeaseName, String> {
    let (namespace, name) = text
        .split_once('/')
        .ok_or("it takes NS/NAME, such as kindsmith-system/platformctl-controller")?;
    let faults = kindsmith_go::names::dns1123_subdomain(name);
    if !faults.is_empty() {
        return Err(faults.join("; "));
    }
    Ok(LeaseName {
        namespace: settings::namespace(namespace)?,
        name: name.to_owned(),
    })
}

/// This controller's part in an election.
pub(super) struct Candidate {
    client: kube::Client,
    lease: LeaseName,
    identity: String,
    duration: u64,
}

/// The Lease, while this controller holds it.
pub(super) struct Leadership(LeaseManager);

impl Election {
    /// `None` if there is no election.
    pub(super) fn candidate(&self, config: &kube::Config) -> Result<Option<Candidate>, Error> {
        let Some(lease) = self.lease.clone() else {
            return Ok(None);
        };

        // A renewal starts at half the duration. One that hangs must fail before the Lease expires.
        let mut config = config.clone();
        let request_timeout = Duration::from_secs(self.lease_duration) / 3;
        config.connect_timeout = Some(request_timeout);
        config.read_timeout = Some(request_timeout);
        config.write_timeout = Some(request_timeout);

        // A pod's name says where the leader is. Its restarted container is another candidate.
        let host = env::var("HOSTNAME").unwrap_or_else(|_| process::id().to_string());
        Ok(Some(Candidate {
            client: config.try_into().map_err(Error::new)?,
            lease,
            identity: format!("{host:.63}_{:016x}", fastrand::u64(..)),
            duration: self.lease_duration,
        }))
    }
}

impl Candidate {
    /// Waits until this controller holds the Lease. Only a Lease that cannot be used from the start
    /// is an error, since that points to missing rights.
    pub(super) async fn acquire(&self) -> Result<Leadership, Error> {
        let LeaseName { namespace, name } = &self.lease;
        let mut manager = self.manager().await.map_err(|error| {
            Error::new(format_args!(
                "cannot use the Lease {namespace}/{name}: {error}; \
                 is the output of `platformctl install` applied?"
            ))
        })?;

        log(format_args!("waiting for the Lease {namespace}/{name}"));
        loop {
            match manager.changed().await {
                Ok(true) => break,
                Ok(false) => {}
                Err(error) => {
                    log(format_args!(
                        "cannot reach the Lease, and will keep trying: {error}"
                    ));
                    sleep(RETRY_PAUSE).await;
                    // A new manager creates the Lease again if it was deleted.
                    manager = self.manager().await.unwrap_or(manager);
                }
            }
        }
        log(format_args!("holding the Lease as {}", self.identity));
        Ok(Leadership(manager))
    }

    async fn manager(&self) -> Result<LeaseManager, LeaseManagerError> {
        LeaseManagerBuilder::new(self.client.clone(), &self.lease.name)
            .with_namespace(&self.lease.namespace)
            .with_identity(&self.identity)
            .with_field_manager(&self.identity)
            .with_duration(self.duration)
            .with_grace(self.duration / 2)
            .build()
            .await
    }
}

impl Leadership {
    /// Renews the Lease while `work` runs, and then gives it up. If a renewal fails, `work` is
    /// dropped at once, since another controller may be about to take over.
    pub(super) async fn hold_during(self, work: impl Future<Output = ()>) -> Result<(), Error> {
        // Not `LeaseManager::watch`, which goes on reporting a leader while renewals fail.
        tokio::select! {
            biased;
            lost = self.0.changed() => return Err(match lost {
                Ok(_) => Error::new("another controller has taken the Lease"),
                Err(error) => Error::new(format_args!("cannot renew the Lease: {error}")),
            }),
            () = work => {}
        }

        if !matches!(timeout(RELEASE_TIMEOUT, self.0.release()).await, Ok(Ok(()))) {
            log("cannot give up the Lease, so it will expire");
        }
        Ok(())
    }
}
