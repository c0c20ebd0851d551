//! Sorting for short lists. The standard sort is compiled again for every caller, at 2 kB of the page's download each.

use std::cmp::Ordering;

/// A stable sort. It is slower than `slice::sort_by`, so keep it off the path of every request.
pub fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

/// The positions below `count`, from the least item to the greatest. Equal items keep their order.
#[inline(never)]
pub fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut items: Vec<_> = (0..200).map(|place| (place * 37 % 11, place)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|(key, _)| *key);
        super::sort_by(&mut items, |a, b| a.0.cmp(&b.0));
        assert_eq!(items, expected);
    }
}
