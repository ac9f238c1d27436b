use kindsmith::Schema;

#[derive(Schema)]
struct Marker;

#[derive(Schema)]
enum Never {}

fn main() {}
