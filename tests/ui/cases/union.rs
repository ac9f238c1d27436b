use kindsmith::Schema;

#[derive(Schema)]
union Bits {
    whole: u8,
}

fn main() {}
