use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(range = "1"..=5)]
    size: u8,
}

fn main() {}
