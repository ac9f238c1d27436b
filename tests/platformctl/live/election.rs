//! Two controllers and one Lease, with the rights that `install` gives.

use super::Cluster;
use crate::workload;

/// The Lease that `install` names. It lasts long enough to be renewed on a busy machine.
const FLAGS: &str = "--lease kindsmith-system/platformctl-controller --lease-duration 8";
const LEASE: &str =
    "/apis/coordination.k8s.io/v1/namespaces/kindsmith-system/leases/platformctl-controller";

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn one_controller_works_until_it_is_killed_and_then_the_other_takes_over() {
    let cluster = Cluster::start("election");
    let holder = || cluster.server.get(LEASE).accepted()["spec"]["holderIdentity"].take();
    cluster
        .sandbox
        .file("kubeconfig", cluster.kubeconfig().to_string());
    let first = cluster.another_controller(FLAGS);
    let first_identity = first.await_line("holding the Lease as ");
    let mut second = cluster.another_controller(FLAGS);
    second.await_line("waiting for the Lease");

    cluster.apply_and_wait(workload("early", ""), "Rendered");
    first.await_line("election/early: applied Deployment/early");
    assert_eq!(holder(), first_identity);
    assert!(!second.log().contains("watching"), "{}", second.log());

    drop(first);
    cluster.apply_and_wait(workload("late", ""), "Rendered");
    second.await_line("election/late: applied Deployment/late");
    assert_eq!(holder(), second.await_line("holding the Lease as "));

    assert_eq!(second.terminate(), Some(0));
    assert!(holder().is_null(), "it gives the Lease up when it stops");

    let mut third = cluster.another_controller(FLAGS);
    third.await_line("holding the Lease as ");
    let taken = serde_json::json!({ "spec": { "holderIdentity": "another" } });
    cluster.merge(LEASE, taken);
    assert_eq!(third.await_exit(), Some(2));
    third.await_line("error: another controller has taken the Lease");
}
