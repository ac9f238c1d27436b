//! NetworkPolicy.

use super::selector;
use crate::addresses;
use crate::field::Field;

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    selector::check(spec.get("podSelector"));
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().for_each(check_port);
            rule.get(peers).items().for_each(check_peer);
        }
    }

    let types = spec.get("policyTypes");
    if types.len() > 2 {
        return types.invalid("may not specify more than two policyTypes");
    }
    for policy_type in types.items() {
        policy_type.one_of(&["Ingress", "Egress"]);
    }
}

fn check_port(rule: Field<'_>) {
    rule.get("protocol")
        .unset_or_one_of(&["TCP", "UDP", "SCTP"]);
    let port = rule.get("port");
    if port.is_set() && !port.passes(Field::port) {
        return;
    }

    let Some(end) = rule.get("endPort").if_set() else {
        return;
    };
    if let Some(start) = port.integer() {
        end.within(start..=i64::MAX, "must be greater than or equal to `port`");
        end.port();
    } else if port.is_set() {
        end.invalid("may not be specified when `port` is non-numeric");
    } else {
        end.invalid("may not be specified when `port` is not specified");
    }
}

fn check_peer(peer: Field<'_>) {
    peer.required_because("must specify a peer");
    selector::check(peer.get("podSelector"));
    selector::check(peer.get("namespaceSelector"));
    if let Some(block) = peer.get("ipBlock").if_set() {
        check_block(block);
        if peer.len() > 1 {
            peer.forbidden("may not specify both ipBlock and another peer");
        }
    }
}

fn check_block(block: Field<'_>) {
    let cidr = block.get("cidr").required();
    let Some(whole) = cidr.and_then(|cidr| addresses::check_range(cidr, cidr.text())) else {
        return;
    };
    for exception in block.get("except").items() {
        let part = addresses::check_range(exception, exception.text());
        if part.is_some_and(|part| part.sticks_out_of(whole)) {
            exception.invalid("must be a strict subset of `cidr`");
        }
    }
}
