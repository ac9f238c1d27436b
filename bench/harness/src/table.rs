//! Prints the results as a Markdown table, a row at a time.

pub(crate) enum Target {
    /// At least so many times faster.
    Faster(f64),
    /// At most so many times the time.
    Within(f64),
}

pub(crate) fn heading() {
    println!("| Work | kindsmith | Beside | Ratio | Target | Met |\n|---|---|---|---|---|---|");
}

/// Compares two times in seconds.
pub(crate) fn row(work: &str, ours: f64, beside: &str, theirs: f64, target: Target) {
    let (ratio, target, is_met) = match target {
        Target::Faster(least) => (
            format!("{:.1}× faster", theirs / ours),
            format!("≥ {least}×"),
            theirs / ours >= least,
        ),
        Target::Within(most) => (
            format!("{:.2}× the time", ours / theirs),
            format!("≤ {most}×"),
            ours / theirs <= most,
        ),
    };
    let (ours, theirs, met) = (shown(ours), shown(theirs), verdict(is_met));
    println!("| {work} | {ours} | {beside}: {theirs} | {ratio} | {target} | {met} |");
}

pub(crate) fn memory(work: &str, megabytes: f64, limit: f64) {
    let met = verdict(megabytes < limit);
    println!("| {work} | {megabytes:.0} MB | | | < {limit} MB | {met} |");
}

/// A time in seconds that has no target.
pub(crate) fn time(work: &str, seconds: f64) {
    println!("| {work} | {} | | | | |", shown(seconds));
}

pub(crate) fn unmeasured(work: &str, why: &str) {
    println!("| {work} | | not measured: {why} | | | |");
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "yes" } else { "**no**" }
}

fn shown(seconds: f64) -> String {
    match seconds {
        10.0.. => format!("{seconds:.0} s"),
        0.1.. => format!("{seconds:.2} s"),
        0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} µs", seconds * 1e6),
    }
}
