//! Strongly connected components, by Tarjan's method with a stack of its own: games can be longer
//! than the call stack is deep.

use super::Row;

const UNSEEN: u32 = u32::MAX;

/// The strongly connected components of the rows that some roots reach.
pub(crate) struct Components {
    /// Each component's rows together, after those of every component that it leads to.
    rows: Vec<Row>,
    /// By row.
    numbers: Vec<u32>,
    /// By component: whether it holds a cycle, and is not just one row.
    cyclic: Vec<bool>,
}

impl Components {
    pub(crate) fn new<I: Iterator<Item = Row>>(
        count: usize,
        roots: impl IntoIterator<Item = Row>,
        links: impl Fn(Row) -> I,
    ) -> Self {
        let mut found = Self { rows: Vec::new(), numbers: vec![UNSEEN; count], cyclic: Vec::new() };
        // The rows that have no component yet, and by row the earliest of them that it reaches.
        let (mut open, mut earliest, mut path) = (Vec::new(), vec![UNSEEN; count], Vec::new());
        for root in roots {
            let mut entering = Some(root).filter(|root| earliest[root.index()] == UNSEEN);
            loop {
                if let Some(row) = entering.take() {
                    earliest[row.index()] = open.len() as u32;
                    path.push((row, open.len(), links(row)));
                    open.push(row);
                }
                let Some((row, place, untried)) = path.last_mut() else { break };
                let (row, place) = (*row, *place);
                let (from, to) = match untried.next() {
                    Some(next) if earliest[next.index()] == UNSEEN => {
                        entering = Some(next);
                        continue;
                    }
                    Some(next) => (row, next),
                    None => {
                        path.pop();
                        if earliest[row.index()] == place as u32 {
                            let has_cycle =
                                open.len() > place + 1 || links(row).any(|next| next == row);
                            found.add(open.drain(place..), has_cycle);
                        }
                        (path.last().map_or(row, |(parent, ..)| *parent), row)
                    }
                };
                if found.numbers[to.index()] == UNSEEN {
                    earliest[from.index()] = earliest[from.index()].min(earliest[to.index()]);
                }
            }
        }
        found
    }

    fn add(&mut self, rows: impl Iterator<Item = Row>, has_cycle: bool) {
        let first = self.rows.len();
        for row in rows {
            self.numbers[row.index()] = self.cyclic.len() as u32;
            self.rows.push(row);
        }
        // A pass over them then reads memory in order.
        self.rows[first..].sort_unstable_by_key(|row| row.index());
        self.cyclic.push(has_cycle);
    }

    /// The rows of each component, after those of every component that it leads to.
    pub(crate) fn each(&self) -> impl DoubleEndedIterator<Item = &[Row]> {
        self.rows.chunk_by(|&a, &b| self.are_joined(a, b))
    }

    /// The same for the rows of one component, and for no others.
    #[inline]
    pub(crate) fn number(&self, row: Row) -> u32 {
        self.numbers[row.index()]
    }

    /// Whether each of two rows leads to the other. The first must have been reached.
    #[inline]
    pub(crate) fn are_joined(&self, a: Row, b: Row) -> bool {
        self.number(a) == self.number(b)
    }

    pub(crate) fn is_on_a_cycle(&self, row: Row) -> bool {
        self.cyclic.get(self.number(row) as usize) == Some(&true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn rows_are_joined_just_if_each_reaches_the_other() {
        const ROWS: usize = 9;
        let (random, rows) = (&mut Random::new(1), || (0..ROWS).map(Row::from_index));
        for _ in 0..300 {
            let links = [[(); ROWS]; ROWS].map(|row| row.map(|()| random.below(7) == 0));
            let mut reaches = links;
            for (by, from, to) in
                (0..ROWS.pow(3)).map(|at| (at / ROWS / ROWS, at / ROWS % ROWS, at % ROWS))
            {
                reaches[from][to] |= reaches[from][by] && reaches[by][to];
            }
            let leaving = |from: Row| rows().filter(move |to| links[from.index()][to.index()]);
            let found = Components::new(ROWS, rows(), leaving);
            let place = |row| found.each().position(|rows| rows.contains(&row));
            for (a, b) in rows().flat_map(|a| rows().map(move |b| (a, b))) {
                let [there, back] = [reaches[a.index()][b.index()], reaches[b.index()][a.index()]];
                assert_eq!(found.are_joined(a, b), a == b || there && back);
                assert_eq!(found.is_on_a_cycle(a), reaches[a.index()][a.index()]);
                assert!(!there || place(b) <= place(a));
            }
        }
    }
}
