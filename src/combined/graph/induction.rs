//! Backward induction: each node is valued once, after all that its moves lead to.

use crate::game::Player;
use crate::support::error::Result;

/// Backward induction: an acyclic graph whose nodes are being valued, and the values so far.
pub(crate) trait Induction {
    type Node;
    type Edge;

    fn target(edge: &Self::Edge) -> Self::Node;

    fn is_valued(&self, node: &Self::Node) -> bool;

    /// Appends the edges of one player's moves.
    fn list(&mut self, node: &Self::Node, player: Player, edges: &mut Vec<Self::Edge>);

    /// Works out and keeps a node's value, from Player 1's edges and Player 2's.
    fn value(&mut self, node: Self::Node, edges: [&[Self::Edge]; 2]) -> Result<()>;

    /// Fails unless the work still fits its budget, beside a stack of this many bytes.
    fn fit(&mut self, stack_bytes: usize) -> Result<()>;

    /// Values `root`. The stack is explicit, because games can be longer than the call stack is deep.
    fn run(&mut self, root: Self::Node) -> Result<()> {
        if self.is_valued(&root) {
            return Ok(());
        }
        // Once a node's edges are listed, it waits with the index where each player's begin.
        let (mut stack, mut edges) = (vec![(root, None::<[usize; 2]>)], Vec::new());
        while let Some((node, listed)) = stack.pop() {
            if let Some([first, second]) = listed {
                self.value(node, [&edges[first..second], &edges[second..]])?;
                edges.truncate(first);
            } else if !self.is_valued(&node) {
                let firsts = Player::BOTH.map(|player| {
                    let first = edges.len();
                    self.list(&node, player, &mut edges);
                    first
                });
                stack.push((node, Some(firsts)));
                let targets = edges[firsts[0]..].iter().map(Self::target);
                stack.extend(targets.filter(|to| !self.is_valued(to)).map(|to| (to, None)));
                let waiting = stack.capacity() * size_of_val(&stack[0]);
                self.fit(waiting + edges.capacity() * size_of::<Self::Edge>())?;
            }
        }
        Ok(())
    }
}
