//! No rule and no document can panic, overflow the stack or run without end.

use kindsmith_cel::{Budget, EvalError, Options, Program, compile};
use serde_json::json;

use crate::{document, rule, shape};

const LEAVES: &str = "\
    self ; self.name ; self.surge ; self.numbers ; self.ports ; self.zones ; self.keyed ; \
    self.labels ; self.start ; self.timeout ; self.key ; self.?absent ; self.ratio ; 0 ; -1 ; \
    9223372036854775807 ; 1u ; 0.0 / 0.0 ; 1e308 ; '' ; 'é%' ; '%.9e%s' ; '1.2.3' ; '::1/9' ; \
    '-99999999999999:1' ; null ; true ; [] ; {} ; int ; optional.none()";
const FORMS: &str = "\
    @ + @ ; @ - @ ; @ * @ ; @ / @ ; @ % @ ; -@ ; !@ ; @ == @ ; @ < @ ; @ in @ ; @ || @ ; \
    @ ? @ : @ ; @[@] ; @[?@] ; @.name ; @.?a ; has(@.a) ; [@, @] ; {@: @} ; @.all(x, x == @) ; \
    @.map(x, [dyn(x), @]) ; @.transformMap(k, v, @) ; @.optMap(x, @) ; @.orValue(@) ; \
    size(@) ; int(@) ; uint(@) ; double(@) ; string(@) ; bytes(@) ; timestamp(@) ; \
    @.charAt(@) ; @.indexOf(@, @) ; @.lastIndexOf(@, @) ; @.substring(@, @) ; @.split(@, @) ; \
    @.replace(@, @, @) ; @.join(@) ; @.format([@, @]) ; @.findAll(@, @) ; @.sum() ; @.max() ; \
    @.last() ; @.getHours(@) ; sets.contains(@, @) ; cidr(@).containsIP(@) ; semver(@, true) ; \
    quantity(@).add(@) ; url(@).getQuery() ; format.uri().validate(@)";

struct Seeded(u64);

impl Seeded {
    fn pick(&mut self, choices: &'static str) -> &'static str {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let choices: Vec<_> = choices.split(" ; ").collect();
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    /// Most operands are `dyn`, so that values of every type reach every function.
    fn expression(&mut self, depth: u32) -> String {
        let mut parts = self
            .pick(if depth == 0 { LEAVES } else { FORMS })
            .split('@');
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| {
            let wrapper = self.pick("dyn ; dyn ; dyn ; ");
            format!("{text}{wrapper}({}){part}", self.expression(depth - 1))
        })
    }
}

#[test]
fn random_rules_compile_or_are_refused_and_never_panic() {
    let (shape, document, mut random) = (shape(), document(), Seeded(7));
    let mut ran = 0;
    for round in 0..12_000 {
        let source = format!("dyn({}) == 1", random.expression(1 + round % 3));
        match compile(&source, &shape, Options::default()) {
            Err(error) => assert!(source.get(error.span).is_some(), "{source}"),
            Ok(program) => {
                program.cost_advice(program.cost() / 2);
                ran += usize::from(
                    program
                        .eval(&document, None, &mut Budget::default())
                        .is_ok(),
                );
            }
        }
    }
    assert!(ran > 500, "only {ran} rules ran to their end");
}

#[test]
fn the_deepest_rules_fit_a_threads_stack() {
    for (open, close, depth) in [
        ("[", "]", 247),
        ("{1: ", "}", 247),
        ("false || true && !dyn(", ")", 247),
        ("[1].all(x, false || true && !", ")", 247),
        ("", " == true", 247),
    ] {
        let program = rule(&format!(
            "dyn({}true{}) != 0",
            open.repeat(depth),
            close.repeat(depth)
        ))
        .unwrap();
        assert!(program.cost() > 0);
        assert!(
            program
                .eval(&document(), None, &mut Budget::default())
                .is_ok()
        );
    }
}

#[test]
fn values_that_cost_little_but_grow_without_end_stop_the_run() {
    let mut document = document();
    document["free"] = json!("a".repeat(100_000));
    for source in [
        format!("[[1]]{}[0].sum() > 0", ".map(l, l + l)".repeat(60)),
        format!(
            "[dyn(1)]{}.all(x, x == x)",
            ".map(x, dyn([[[[x]]]]))".repeat(100)
        ),
        "self.free.replace('', self.free) == ''".to_owned(),
    ] {
        let outcome = rule(&source)
            .unwrap()
            .eval(&document, None, &mut Budget::new(u64::MAX));
        assert_eq!(outcome, Err(EvalError::CostLimit));
    }
    let doubling = format!("[1]{} == []", ".map(x, {x: x})".repeat(60));
    assert_eq!(rule(&doubling).unwrap_err().summary, "type is too complex");
}

#[test]
fn threads_share_a_program() {
    let program: Program = rule("self.name.matches('^h')").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                assert!(
                    program
                        .eval(&document(), None, &mut Budget::default())
                        .is_ok()
                )
            });
        }
    });
}
