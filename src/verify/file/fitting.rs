//! Reading a policy file's positions as the game's own, however they are spelled or turned.

use std::sync::Arc;

use indexmap::map::Entry;
use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{Line, MISSING_VALUE, PolicyFile, key};
use crate::combined::PositionKey;
use crate::combined::graph::MoveGenerator;
use crate::notation::moves::legal_moves_help;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::verify::Verifier;
use crate::verify::exact::evaluation::rescale;

impl Verifier {
    /// The file with each position as the verifier names it. A small game checks the rows
    /// as it binds them; for any other they are checked here.
    pub(crate) fn fit(&self, file: &Arc<PolicyFile>, budget: &Budget) -> Result<Arc<PolicyFile>> {
        let listed = self.small_graph(file.symmetry, budget)?;
        let mut known = FxHashSet::default();
        for (graph, row) in listed
            .iter()
            .flat_map(|graph| graph.graph.adjacency.rows().map(move |row| (graph, row)))
        {
            budget.check()?;
            known.extend(file.positions.get_index_of(&key(&graph.spell(row))));
        }
        if known.len() == file.positions.len() {
            return Ok(file.clone());
        }
        let mut fitted = PolicyFile::clone(file);
        let generator = &mut MoveGenerator::new(self.game(), file.symmetry)?;
        for (index, (text, lines)) in std::mem::take(&mut fitted.positions).into_iter().enumerate()
        {
            budget.check()?;
            let (text, lines) = match (!known.contains(&index))
                .then(|| self.position_in(text.as_str(), generator))
            {
                Some(Ok(position)) => in_image(file, generator, &position, &lines)?,
                Some(Err(error)) if listed.is_none() => {
                    let cause = format!("unknown position of {}: {}", self.game(), error.message());
                    let help = format!("the start is written {}", self.game().start());
                    return Err(file.place(&lines[0]).error(cause).with_help(help));
                }
                _ => (text, lines),
            };
            match fitted.positions.entry(text) {
                Entry::Vacant(new) => drop(new.insert(lines)),
                Entry::Occupied(earlier) => {
                    let both = [earlier.get(), &lines]
                        .map(|lines| by_choice(file, generator, earlier.key(), lines));
                    if !agree(both) {
                        let (line, _) = file.place(&earlier.get()[0]).line_and_column();
                        let cause = format!(
                            "this is the position of line {line}, or an image of it, but its weights differ"
                        );
                        return Err(file.place(&lines[0]).error(cause));
                    }
                }
            }
        }
        Ok(Arc::new(fitted))
    }

    fn position_in(&self, text: &str, generator: &mut MoveGenerator) -> Result<PositionKey> {
        let position = generator.rules.key(&self.game().parse_position(text)?);
        match !self.game().resumed && self.excludes(&generator.rules, &position) {
            true => Err(Error::input("play never reaches this one")),
            false => Ok(position),
        }
    }
}

impl PolicyFile {
    /// Each of a position's `lines` with the choice that it speaks for, and a line for each move
    /// that is played though it has no row.
    pub(super) fn choices(
        &self,
        generator: &mut MoveGenerator,
        position: &PositionKey,
        lines: &[Line],
    ) -> Result<Vec<(usize, Line)>> {
        let mut moves = Vec::new();
        let choices = generator.spread(position, &mut moves);
        let rules = &generator.rules;
        let names = Vec::from_iter(moves.iter().map(|&played| rules.move_name(position, played)));
        let by_name = FxHashMap::from_iter(names.iter().map(|name| key(name)).zip(&choices));
        let mut found = Vec::new();
        for line in lines {
            let Some(&&choice) = by_name.get(&line.name) else {
                let cause =
                    format!("`{}` is an illegal move in {}", line.name, rules.spell(position));
                return Err(self
                    .place(line)
                    .error(cause)
                    .with_help(legal_moves_help(&line.name, &names)));
            };
            found.push((choice, Line { value: None, ..line.clone() }));
        }
        let (best, missing_value) = (
            lines.iter().filter_map(|line| line.value).reduce(f64::max),
            self.missing_value.unwrap_or(0.0),
        );
        let Some(best) = best.filter(|&best| best <= missing_value) else { return Ok(found) };
        let listed = FxHashSet::from_iter(found.iter().map(|&(choice, _)| choice));
        let missing =
            Vec::from_iter(names.iter().zip(choices).filter(|(_, it)| !listed.contains(it)));
        let Some((name, _)) = missing.first() else { return Ok(found) };
        if self.missing_value.is_none() {
            let cause = format!(
                "`{name}` has no row in {}: it is played if that means a value of 0, and not if it means never",
                rules.spell(position)
            );
            let help = format!("add a column `{MISSING_VALUE}`, with `0` or `never` in every row");
            return Err(self.place(&lines[0]).error(cause).with_help(help));
        }
        found.iter_mut().for_each(|(_, line)| line.weight *= f64::from(best == missing_value));
        let span = lines[0].span.start..lines[0].span.start;
        let line = |name| Line { name: key(name), weight: 1.0, value: None, span: span.clone() };
        found.extend(missing.into_iter().map(|(name, choice)| (choice, line(name))));
        Ok(found)
    }
}

/// A position's name and its lines, as those of the image that stands for it.
fn in_image(
    file: &PolicyFile,
    generator: &mut MoveGenerator,
    position: &PositionKey,
    lines: &[Line],
) -> Result<(String, Vec<Line>)> {
    let (image, mut moved) = (generator.image(position), Vec::new());
    for (choice, line) in file.choices(generator, position, lines)? {
        let played = generator.move_of(&image, choice);
        let name = played.map(|played| key(&generator.rules.move_name(&image, played)));
        moved.extend(name.map(|name| Line { name, ..line }));
    }
    moved.sort_by(|a, b| a.name.cmp(&b.name));
    // Moves that are images of one another are one choice.
    moved.dedup_by(|later, kept| {
        let same = later.name == kept.name;
        kept.weight += if same { later.weight } else { 0.0 };
        same
    });
    rescale(&mut moved, |line| &mut line.weight);
    Ok((key(&generator.rules.spell(&image)), moved))
}

/// The lines of an image that have any weight, with one for each choice.
fn by_choice(
    file: &PolicyFile,
    generator: &mut MoveGenerator,
    image: &str,
    lines: &[Line],
) -> Option<Vec<Line>> {
    let position = generator.game().parse_position(image).ok()?;
    let position = generator.rules.key(&position);
    let (_, lines) = in_image(file, generator, &position, lines).ok()?;
    Some(lines.into_iter().filter(|line| line.weight > 0.0).collect())
}

fn agree(both: [Option<Vec<Line>>; 2]) -> bool {
    let alike = |(a, b): (&Line, &Line)| a.name == b.name && (a.weight - b.weight).abs() < 1e-6;
    matches!(&both, [Some(a), Some(b)] if a.len() == b.len() && a.iter().zip(b).all(alike))
}
