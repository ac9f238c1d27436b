//! Mistakes in `#[resource]` and `#[score]`.

use kindsmith::score::{Reader, Writer};
use kindsmith::{Registry, Resource, Schema};
use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::thing;

#[derive(Serialize, Deserialize, Schema)]
struct Status {
    replicas: u8,
}

#[derive(Serialize, Deserialize, Schema)]
#[schema(required)]
struct RequiredStatus {}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v2",
    kind = "Thing",
    plural = "things"
)]
struct Second {}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v3",
    kind = "Thing",
    plural = "things",
    storage
)]
struct Stored {}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "Item",
    plural = "things"
)]
struct SamePlural {}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "Example", version = "1", kind = "Item", plural = "Items")]
struct BadNames {}

fn stray(image: String, score: &mut Writer) {
    score.set(&["containers", "other", "image"], image);
}

fn write_image(image: String, score: &mut Writer) {
    score.set(&["containers", "main", "image"], format!("mirror/{image}"));
}

fn read_image(score: &mut Reader) -> Option<String> {
    score.take(&["containers", "main", "image"])
}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "Queue",
    plural = "queues"
)]
#[resource(provides("queue"))]
struct Queue {}

mistakes! {
    column_to_nothing => thing!(
        #[resource(column(name = "Size", path = ".spec.sise"))]
        struct { size: u8 }
    );
    scale_path_to_nothing => thing!(
        #[resource(status = Status, scale(spec = ".spec.replica", status = ".status.replicas"))]
        struct { replicas: u8 }
    );
    selectable_list => thing!(struct {
        #[schema(selectable)]
        zones: Vec<String>,
    });
    required_status => thing!(#[resource(status = RequiredStatus)] struct {});
    no_storage_version => thing!(struct {}).resource::<Second>();
    two_storage_versions => thing!(#[resource(storage)] struct {}).resource::<Stored>();
    versions_without_a_conversion => thing!(struct { size: u8 }).resource::<Stored>();
    spoke_without_its_hub => Registry::new().resource::<platform_schema::workload::v1alpha1::WorkloadSpec>();
    versions_that_disagree => thing!(#[resource(cluster)] struct {}).resource::<Stored>();
    two_types_for_one_version => Registry::new().resource::<Second>().resource::<Second>();
    two_kinds_with_one_name => thing!(struct {}).resource::<SamePlural>();
    names_that_the_server_refuses => Registry::new().resource::<BadNames>();
    example_that_its_kind_refuses => thing!(
        #[resource(example = "example.yaml")]
        struct {
            #[schema(length = ..=3)]
            image: String,
        }
    );
    score_declarations => thing!(
        #[resource(score)]
        struct {
            unmapped: String,
            #[score(path = "containers.main.imge")]
            misspelt: String,
            #[score(path = "containers.main.image")]
            wrong_type: u8,
            #[score(path = "metadata.name", not_expressible = "both")]
            contradictory: String,
        }
    );
    score_directions_that_disagree => thing!(
        #[resource(score, example = "example.yaml")]
        struct {
            #[score(with = write_image, back = read_image, path = "containers.main.image")]
            image: String,
        }
    );
    score_type_declarations => thing!(
        #[resource(outputs = [("host", "Where it is.")])]
        #[resource(provides("My Type", aliases = [("url", "uri")], constants = [("host", "a")]))]
        struct {}
    );
    score_type_with_two_providers => thing!(#[resource(provides("queue"))] struct {}).resource::<Queue>();
    score_function_beyond_its_targets => thing!(
        #[resource(score, example = "example.yaml")]
        struct {
            #[score(with = stray, path = "containers.main.image")]
            image: String,
        }
    );
}
