//! Each mistake that stops the build, with the compiler's message pinned beside it.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("../../tests/ui/cases/*.rs");
}
