//! The catalogue of games, in words.

use super::Text;
use crate::results::GamesResult;

const RULES_WIDTH: usize = 92;

impl Text for GamesResult {
    fn text(&self) -> String {
        let games = self
            .games
            .iter()
            .map(|game| paragraph(&game.forms.join(", "), game.rules, game.example));
        let operators =
            self.operators.iter().map(|one| paragraph(one.form, one.meaning, one.example));
        games.chain(operators).collect()
    }
}

fn paragraph(heading: &str, text: &str, example: &str) -> String {
    let mut lines = vec![heading.to_owned()];
    lines.extend(textwrap::wrap(text, RULES_WIDTH).iter().map(|line| format!("    {line}")));
    format!("{}\n    Example: cgames solve '{example}'\n\n", lines.join("\n"))
}
