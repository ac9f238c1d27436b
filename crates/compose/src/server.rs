//! Serves a [`Function`] to Crossplane, with its SDK.
//!
//! The SDK turns on the `aws-lc-rs` provider of rustls. A program that also has `ring`, as
//! `kindsmith-kube` does, must install one as the default before it makes a kube client.
//!
//! ```no_run
//! use kindsmith_compose::{Error, Function, server};
//!
//! async fn run(function: Function, flags: server::Args) -> Result<(), Error> {
//!     server::log_to_stderr(&flags);
//!     server::serve(function, &flags).await
//! }
//! ```

use std::error::Error as _;

/// The flags that Crossplane expects of a function, for clap.
pub use function_sdk_rust::Args;
use function_sdk_rust::proto::v1::function_runner_service_server::FunctionRunnerService;
use function_sdk_rust::proto::v1::{Ready, Resource, RunFunctionRequest, RunFunctionResponse};
use function_sdk_rust::resource::{set_ready, struct_to_json, update, update_status};
use function_sdk_rust::response::{self, ResourceMatch};
use serde_json::Value;

use crate::function::{Request, Response};
use crate::{Error, Function};

/// Serves `function` with mutual TLS, gRPC's health service and metrics. At SIGTERM or SIGINT, it
/// answers the calls that it has begun, and returns.
///
/// # Errors
///
/// If the certificates cannot be read, or the address cannot be used.
pub async fn serve(function: Function, flags: &Args) -> Result<(), Error> {
    let served = function_sdk_rust::serve(function, flags).await;
    served.map_err(|error| {
        // tonic says only "transport error", and keeps the cause below that.
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        match causes.skip(1).last() {
            Some(cause) => Error::new(format_args!("{error}: {cause}")),
            None => Error::new(&error),
        }
    })
}

/// Sends the SDK's log to standard error. Call it once, unless the program has its own subscriber.
pub fn log_to_stderr(flags: &Args) {
    function_sdk_rust::logging::configure(flags.debug);
}

/// For a server of your own, with the SDK's further options.
#[tonic::async_trait]
impl FunctionRunnerService for Function {
    async fn run_function(
        &self,
        request: tonic::Request<RunFunctionRequest>,
    ) -> Result<tonic::Response<RunFunctionResponse>, tonic::Status> {
        let request = request.into_inner();
        let mut answer = response::to(&request, response::DEFAULT_TTL);
        let written = self
            .run(&read(&request))
            .and_then(|response| write(response, &mut answer).map_err(Error::new));
        if let Err(error) = written {
            response::fatal(&mut answer, error.to_string());
        }
        Ok(answer.into())
    }
}

fn read(request: &RunFunctionRequest) -> Request {
    let json = |resource: &Resource| resource.resource.as_ref().map(struct_to_json);
    let mut read = Request::default();
    if let Some(observed) = &request.observed {
        read.composite = observed
            .composite
            .as_ref()
            .and_then(json)
            .unwrap_or(Value::Null);
        for (key, resource) in &observed.resources {
            // What an earlier step of the pipeline returns is that step's to look after.
            let mut earlier = request.desired.iter();
            if !earlier.any(|desired| desired.resources.contains_key(key)) {
                read.observed
                    .extend(json(resource).map(|it| (key.clone(), it)));
            }
        }
    }
    for (key, found) in &request.required_resources {
        read.required
            .insert(key.clone(), found.items.first().and_then(json));
    }
    read
}

fn write(
    response: Response,
    answer: &mut RunFunctionResponse,
) -> Result<(), function_sdk_rust::Error> {
    for (key, rendered) in response.resources {
        let resource = response::desired_composed(answer, key);
        update(resource, &rendered.object)?;
        let ready = if rendered.is_ready {
            Ready::True
        } else {
            Ready::False
        };
        set_ready(resource, ready);
    }

    let composite = response::desired_composite(answer);
    if !response.status.is_empty() {
        update_status(composite, &response.status)?;
    }
    if response.is_held_back {
        set_ready(composite, Ready::False);
    }

    if let Some(own) = response.condition {
        let condition = if own.holds {
            response::condition_true(answer, own.ty, own.reason)
        } else {
            response::condition_false(answer, own.ty, own.reason)
        };
        condition.message = Some(own.message).filter(|message| !message.is_empty());
    }
    for warning in response.warnings {
        response::warning(answer, warning);
    }
    for (key, wanted) in response.requirements {
        let name = Some(ResourceMatch::Name(wanted.name));
        response::require_resources(
            answer,
            key,
            wanted.api_version,
            wanted.kind,
            name,
            wanted.namespace,
        );
    }
    Ok(())
}
