use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(list_type = sets)]
    zones: Vec<String>,
    #[rule("self > 0", reason = Unlucky)]
    size: u8,
}

fn main() {}
