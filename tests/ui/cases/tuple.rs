use kindsmith::Schema;

#[derive(Schema)]
struct Point(u8, u8);

#[derive(Schema)]
enum Shape {
    Line(u8, u8),
}

fn main() {}
