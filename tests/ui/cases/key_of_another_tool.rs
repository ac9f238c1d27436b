use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(max_length = 5)]
    name: String,
    #[schema(minimum = 1)]
    size: u8,
}

fn main() {}
