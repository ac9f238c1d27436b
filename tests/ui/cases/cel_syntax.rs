use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[rule("self.size = 1")]
    size: u8,
    #[rule("self > 0", message_expression = "'never closed")]
    count: u8,
}

fn main() {}
