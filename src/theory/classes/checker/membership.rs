//! Every position of the rulesets has a listed kind. The moves are the games' own.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::forms::{Contexts, FormCheck};
use super::{Checked, reject};
use crate::combined::{BoardStateCache, Ending};
use crate::game::arena::StateId;
use crate::game::{Board, Player};
use crate::support::budget::Budget;
use crate::theory::classes::certificate::{
    ClassCertificate, ClassMove, Kind, PartisanProof, Repeat,
};
use crate::theory::classes::ruleset::Ruleset;

pub(super) fn check(
    certificate: &ClassCertificate,
    (rulesets, ending): (&[Ruleset], Ending),
    budget: &Budget,
) -> Checked<Contexts> {
    let mut classes = HashMap::new();
    for (class, kinds) in certificate.classes.iter().enumerate() {
        if kinds.iter().any(|kind| classes.insert(kind, class).is_some()) {
            return reject("a kind is listed twice");
        }
    }
    if certificate.repeats.len() != rulesets.len() {
        return reject("it needs one entry of `repeats` for each game");
    }
    let mut walk = MembershipCheck { classes, used: HashSet::new(), families: Vec::new(), budget };
    for (number, (ruleset, stated)) in (1..).zip(rulesets.iter().zip(&certificate.repeats)) {
        if walk.repeat(ruleset)? != *stated {
            return reject(format!("game {number} does not have the stated period and preperiod"));
        }
    }
    let boards = rulesets
        .iter()
        .flat_map(|it| if let Ruleset::Boards(boards) = it { &boards[..] } else { &[] });
    let contexts = match &certificate.partisan {
        Some(proof) => walk.partisan(proof, &Vec::from_iter(boards), ending)?,
        None => boards
            .into_iter()
            .try_for_each(|board| walk.class(board).map(drop))
            .map(|()| Contexts::new())?,
    };
    if walk.used.len() < walk.classes.len() {
        return reject("a listed kind is that of no position");
    }
    Ok(contexts)
}

struct MembershipCheck<'a> {
    classes: HashMap<&'a Kind, usize>,
    used: HashSet<Kind>,
    /// The states of each set of rules, and their classes.
    families: Vec<(Board, BoardStateCache, HashMap<StateId, usize>)>,
    budget: &'a Budget,
}

impl MembershipCheck<'_> {
    /// Goes through enough of the ruleset to have met every kind in it.
    fn repeat(&mut self, ruleset: &Ruleset) -> Checked<Option<Repeat>> {
        if let Ruleset::Boards(_) = ruleset {
            return Ok(None);
        }
        // The class of each phase of each heap, and the heap at which each window was first seen.
        let (mut terms, mut windows) = (Vec::<Vec<Option<usize>>>::new(), HashMap::new());
        let (mut preperiod, period) = loop {
            let tokens = terms.len();
            let boards = ruleset.heaps(tokens as u64);
            terms.push(boards.iter().map(|board| self.class(board)).collect::<Checked<_>>()?);
            if let Ruleset::Bounded(heap) = ruleset {
                // Once no move takes the whole heap, a window of heaps decides the next one's kind.
                if let Some(first) = tokens.checked_sub(heap.window as usize).map(|at| at + 1)
                    && let Some(earlier) = windows.insert(terms[first..].to_vec(), first)
                {
                    break (earlier, first - earlier);
                }
            } else if tokens > 0 && terms[1..tokens].contains(&terms[tokens]) {
                // The next heap gains no new option, so it has this one's kind, and so on for ever.
                terms.push(terms[tokens].clone());
                break (tokens, 1);
            }
        };
        while preperiod > 1 && terms[preperiod - 1] == terms[preperiod - 1 + period] {
            preperiod -= 1;
        }
        Ok(Some(Repeat { preperiod: preperiod as u64, period: period as u64 }))
    }

    /// Goes through the single boards, of which some are partisan.
    fn partisan(
        &mut self,
        proof: &PartisanProof,
        boards: &[&Board],
        ending: Ending,
    ) -> Checked<Contexts> {
        if proof.boards.len() != boards.len()
            || proof.boards.iter().flatten().any(|&form| form >= proof.forms.len())
        {
            return reject(
                "it needs one entry of `boards` for each board, and a form for each entry",
            );
        }
        let mut forms = FormCheck::new(&proof.forms, self.budget)?;
        for (board, form) in boards.iter().zip(&proof.boards) {
            match *form {
                Some(form) => {
                    forms.require_equal(board, form, ending)?;
                    if form + 1 != proof.rule_of.len() {
                        self.class_of_form(&proof.forms, form, &mut HashMap::new())?;
                    }
                }
                None => _ = self.class(board)?,
            }
        }
        forms.contexts(proof)
    }

    fn class_of_form(
        &mut self,
        forms: &[[Kind; 2]],
        form: usize,
        known: &mut HashMap<usize, usize>,
    ) -> Checked<usize> {
        if let Some(&class) = known.get(&form) {
            return Ok(class);
        }
        let option = |option: &ClassMove| match *option {
            ClassMove::To(to) => self.class_of_form(forms, to, known).map(ClassMove::To),
            end => Ok(end),
        };
        let kind =
            Kind::from_iter(forms[form][0].iter().map(option).collect::<Checked<BTreeSet<_>>>()?);
        let Some(&class) = self.classes.get(&kind).filter(|_| forms[form][0] == forms[form][1])
        else {
            return reject(format!("form {form} has no listed kind"));
        };
        self.used.insert(kind);
        known.insert(form, class);
        Ok(class)
    }

    /// `None` if nobody can move on the board.
    fn class(&mut self, board: &Board) -> Checked<Option<usize>> {
        if !board.offers_a_move() {
            return Ok(None);
        }
        let family = self.families.iter().position(|(other, ..)| other.same_rules(board));
        let family = family.unwrap_or_else(|| {
            // If both players can move wherever one can, the other ending finishes the same boards.
            let cache = BoardStateCache::new(board, Ending::Exhausted);
            self.families.push((board.clone(), cache, HashMap::new()));
            self.families.len() - 1
        });
        let (_, cache, known) = &mut self.families[family];
        let start = cache.arena.insert(board);
        let (mut waiting, mut begun) = (vec![start], HashSet::new());
        while let Some(&state) = waiting.last() {
            self.budget.check()?;
            if known.contains_key(&state) {
                waiting.pop();
                continue;
            }
            let [first, second] =
                Player::BOTH.map(|player| options(cache, state, player, known, &mut waiting));
            if first.is_none() || second.is_none() {
                if !begun.insert(state) {
                    return reject(format!("play on {board} can go on for ever"));
                }
                continue;
            }
            let kind = first.filter(|first| second.as_ref() == Some(first));
            let Some((&class, kind)) = kind.and_then(|kind| Some((self.classes.get(&kind)?, kind)))
            else {
                let spelled = cache.arena.spell(state);
                return reject(format!("the position [{spelled}] of {board} has no listed kind"));
            };
            self.used.insert(kind);
            known.insert(state, class);
        }
        Ok(Some(known[&start]))
    }
}

/// A player's options; `None` if the class of some is not known yet, and those then wait.
fn options(
    cache: &mut BoardStateCache,
    state: StateId,
    player: Player,
    known: &HashMap<StateId, usize>,
    waiting: &mut Vec<StateId>,
) -> Option<Kind> {
    let (mut codes, mut options, before) = (Vec::new(), BTreeSet::new(), waiting.len());
    cache.arena.moves(state, player, &mut codes);
    for code in codes {
        match cache.play(state, player, code) {
            (_, Some(result)) => {
                options.insert(ClassMove::Gain((player.sign() * result.points()) as i8));
            }
            (next, None) => {
                let next = cache.arena.keep(next);
                match known.get(&next) {
                    Some(&class) => _ = options.insert(ClassMove::To(class)),
                    None => waiting.push(next),
                }
            }
        }
        cache.arena.rewind(0);
    }
    (waiting.len() == before).then(|| options.into_iter().collect())
}
