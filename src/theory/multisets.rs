//! Counting and listing multisets: identical boards, in no order.

/// The number of multisets of `boards` states out of `states`.
pub(crate) fn multisets(states: usize, boards: usize) -> f64 {
    (0..boards)
        .fold(1.0, |count, board| count * (states + board) as f64 / (board + 1) as f64)
        .round()
}

/// Steps a rising list of states to the next multiset of `states`; gives whether there is one.
pub(crate) fn next_multiset(chosen: &mut [usize], states: usize) -> bool {
    let Some(at) = chosen.iter().rposition(|&state| state + 1 < states) else { return false };
    let raised = chosen[at] + 1;
    chosen[at..].fill(raised);
    true
}
