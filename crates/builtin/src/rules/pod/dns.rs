//! How a pod resolves names.

use kindsmith_core_schemas::Feature;

use crate::field::Field;
use crate::{addresses, syntax};

const POLICIES: [&str; 4] = ["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"];

pub(super) fn check(pod: Field<'_>) {
    let (policy, config) = (pod.get("dnsPolicy"), pod.get("dnsConfig"));
    policy.empty_or_one_of(&POLICIES);
    let servers = config.get("nameservers");
    if policy.text() == "None" {
        if config.is_set() {
            servers.required_because(
                "must provide at least one DNS nameserver when `dnsPolicy` is None",
            );
        } else {
            config.missing("must provide `dnsConfig` when `dnsPolicy` is None");
        }
    }

    if servers.len() > 3 {
        servers.invalid("must not have more than 3 nameservers");
    }
    for server in servers.items() {
        addresses::check_ip(server);
    }
    config.get("searches").items().for_each(check_search);
    for option in config.get("options").items() {
        let name = option.get("name").spelled_as(option);
        name.required_because("must not be empty");
    }

    for alias in pod.get("hostAliases").items() {
        addresses::check_ip(alias.get("ip"));
        for name in alias.get("hostnames").items() {
            name.must_be(syntax::subdomain);
        }
    }
}

fn check_search(search: Field<'_>) {
    let domain = search.text().strip_suffix('.').unwrap_or(search.text());
    let faults = if !search.since(Feature::UnderscoresInDnsSearches) {
        syntax::subdomain(domain)
    } else if search.text() == "." {
        Vec::new()
    } else {
        syntax::subdomain_with_underscores(domain)
    };
    for fault in faults {
        search.invalid_as(domain, fault);
    }
}
