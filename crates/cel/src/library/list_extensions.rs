//! The functions that build one list from another, such as `sort` and `distinct`.

use std::cmp::Ordering;

use super::declaration::{Declaration, function};
use super::price::Price::{Distinct, Flatten, Range, Reverse, Slice, Sort, SortText};
use crate::value::{Arena, Eval, Fault, List, Val, equal, order};

const SAME_ITEMS: &[&str] = &["list(A).() list(A)"];
const FLATTEN: &[&str] = &["list(list(A)).() list(A)", "list(dyn).(int) list(dyn)"];
const SORT: &[&str] = &["list(T).() list(T) for int uint double bool duration timestamp"];
const SORT_TEXT: &[&str] = &["list(T).() list(T) for string bytes"];
const SORT_BY: &[&str] =
    &["list(A).(list(T)) list(A) for int uint double bool duration timestamp string bytes"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("slice", &["list(A).(int, int) list(A)"], Slice, slice),
    function("flatten", FLATTEN, Flatten, flatten),
    function("lists.range", &["(int) list(int)"], Range, range),
    function("reverse", SAME_ITEMS, Reverse, reverse),
    function("distinct", SAME_ITEMS, Distinct, distinct),
    function("sort", SORT, Sort, sort),
    function("sort", SORT_TEXT, SortText, sort),
    // The call that `sortBy` stands for. Only its types are used.
    function("@sortByAssociatedKeys", SORT_BY, Sort, sort),
];

fn slice<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let list = args[0].as_list()?;
    let (start, end) = (args[1].as_int()?, args[2].as_int()?);
    let refuse = |why: &str| Err(arena.fault(format_args!("cannot slice({start}, {end}), {why}")));

    let (Ok(from), Ok(to)) = (usize::try_from(start), usize::try_from(end)) else {
        return refuse("negative indexes not supported");
    };
    if from > to {
        return refuse("start index must be less than or equal to end index");
    }
    if to > list.len() {
        return refuse(&format!("list is length {}", list.len()));
    }
    Ok(arena.list(read((from..to).map(|index| list.at(arena, index)))?))
}

fn flatten<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let list = args[0].as_list()?;
    let depth = args.get(1).map_or(Ok(1), |depth| depth.as_int())?;
    if depth < 0 {
        return Err(Fault::Message("level must be non-negative"));
    }
    let mut flat = Vec::new();
    flatten_into(arena, list, depth, &mut flat)?;
    Ok(arena.list(flat))
}

fn flatten_into<'a>(
    arena: &'a Arena,
    list: List<'a>,
    depth: i64,
    flat: &mut Vec<Val<'a>>,
) -> Eval<'a, ()> {
    // The server charges only for the outer list.
    let count = flat.len().saturating_add(list.len());
    arena.check_room(count.saturating_mul(size_of::<Val<'_>>()))?;
    arena.descend(list.len(), || {
        for item in list.iter(arena) {
            match item? {
                Val::List(inner) if depth > 0 => flatten_into(arena, inner, depth - 1, flat)?,
                item => flat.push(item),
            }
        }
        Ok(())
    })
}

/// Its price has been paid by now, which limits its length.
fn range<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.list((0..args[0].as_int()?).map(Val::Int)))
}

fn reverse<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.list(read(args[0].as_list()?.iter(arena).rev())?))
}

fn distinct<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut kept = Vec::new();
    for item in args[0].as_list()?.iter(arena) {
        let item = item?;
        let is_same = |earlier: &Val<'a>| matches!(equal(arena, item, *earlier), Ok(true));
        if !kept.iter().any(is_same) {
            kept.push(item);
        }
    }
    Ok(arena.list(kept))
}

fn sort<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let items = read(args[0].as_list()?.iter(arena))?;
    sorted_by_keys(arena, items.into_iter().map(|item| (item, item)).collect())
}

/// The list of the second of each pair, in the order of the first.
pub(crate) fn sorted_by_keys<'a>(arena: &'a Arena, mut pairs: Vec<(Val<'a>, Val<'a>)>) -> Eval<'a> {
    if let Some(&(first, _)) = pairs.first() {
        if matches!(order(first, first), Err(Fault::Operand)) {
            return Err(Fault::Message("list elements must be comparable"));
        }
        if pairs
            .iter()
            .any(|(key, _)| key.type_name() != first.type_name())
        {
            return Err(Fault::Message("list elements must have the same type"));
        }
    }
    pairs.sort_by(|&(left, _), &(right, _)| total_order(left, right));
    Ok(arena.list(pairs.into_iter().map(|(_, item)| item)))
}

/// Orders two keys of one type. Only NaN has no order, and it goes last.
fn total_order(left: Val<'_>, right: Val<'_>) -> Ordering {
    let is_nan = |key| matches!(key, Val::Double(number) if number.is_nan());
    order(left, right).unwrap_or_else(|_| is_nan(left).cmp(&is_nan(right)))
}

fn read<'a>(items: impl Iterator<Item = Eval<'a>>) -> Eval<'a, Vec<Val<'a>>> {
    items.collect()
}
