//! Canonical forms and comparisons, in words.

use super::Text;
use super::columns::labelled;
use crate::results::{CompareResult, Relation, ValueResult};

impl Text for ValueResult {
    fn text(&self) -> String {
        let rows = [
            ("game", self.game.clone()),
            ("value", self.value.clone()),
            ("type", format!("{} ({})", self.class, self.class.in_words())),
        ];
        let equals = self.grundy.map(|heap| ("equals", format!("nim({heap})")));
        let heat = [("mean", self.mean.clone()), ("temperature", self.temperature.clone())];
        labelled(rows.into_iter().chain(equals).chain(heat))
    }
}

impl Text for CompareResult {
    fn text(&self) -> String {
        let line = |ValueResult { game, value, .. }: &ValueResult| {
            if game == value { game.clone() } else { format!("{game} = {value}") }
        };
        let relation = match self.relation {
            Relation::Equal => "A = B (either can stand for the other in any sum)",
            Relation::Greater => "A > B (Left prefers A)",
            Relation::Less => "A < B (Left prefers B)",
            Relation::Incomparable => "incomparable (whoever starts wins A - B)",
        };
        labelled([("A", line(&self.a)), ("B", line(&self.b)), ("relation", relation.to_owned())])
    }
}
