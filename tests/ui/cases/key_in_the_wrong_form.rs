use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(length(max = 5), immutable = true)]
    name: String,
    #[schema(list_map_keys = name)]
    ports: Vec<u8>,
    #[rule(message = "no rule")]
    size: u8,
    #[schema]
    count: u8,
    #[schema(range = 1..=2 default = 1)]
    level: u8,
}

fn main() {}
