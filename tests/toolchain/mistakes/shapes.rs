//! Types that have no structural schema.

use std::collections::{BTreeMap, BTreeSet};

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::thing;

#[derive(Serialize, Deserialize, Schema)]
struct Tree {
    branches: Vec<Branch>,
}

#[derive(Serialize, Deserialize, Schema)]
struct Branch {
    tree: Option<Box<Tree>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
struct Peer {
    name: String,
}

mistakes! {
    recursive_type => thing!(struct { tree: Tree });
    set_of_structs => thing!(struct { peers: BTreeSet<Peer> });
    tuple => thing!(struct { point: (u8, String) });
    map_with_number_keys => thing!(struct { by_port: BTreeMap<u16, String> });
    typed_map_beside_fields => thing!(struct {
        name: String,
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    });
    flattened_field_with_a_taken_name => thing!(struct {
        name: String,
        #[serde(flatten)]
        peer: Peer,
    });
    enum_content_of_two_types => thing!(
        #[serde(tag = "t", content = "c")]
        enum { Text(String), Flag(bool) }
    );
    enum_of_strings_and_objects => thing!(enum { Nothing, Peer(Peer) });
    tagged_variant_without_fields => thing!(
        #[serde(tag = "type")]
        enum { Text(String) }
    );
    variants_that_disagree_on_a_field => thing!(
        #[serde(tag = "type")]
        enum { Disk { size: u8 }, Bucket { size: String } }
    );
    default_in_one_variant => thing!(
        #[serde(tag = "type")]
        enum {
            Disk {
                #[schema(default = 1)]
                size: u8,
            },
            Memory,
        }
    );
    untagged_string_or_list => thing!(
        #[serde(untagged)]
        enum { One(String), Many(Vec<String>) }
    );
    ambiguous_union => thing!(
        #[serde(untagged)]
        enum { Short { name: String }, Long { name: String, port: u16 } }
    );
}
