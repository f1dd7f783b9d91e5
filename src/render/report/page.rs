//! `report.html`.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde_json::json;

use super::commands::Commands;
use super::embedding::{EmbeddedPlot, EmbeddingBudget};
use super::gallery::{Gallery, Plot};
use super::packing::pack;
use super::{blunders, evidence, faults, games, numbers, ranking, repeat};
use crate::combined::Outcome;
use crate::experiment::statistics::findings::{CostUnit, Findings, Pairing, VerdictCounts};
use crate::experiment::statistics::ranking::ranked;
use crate::experiment::statistics::standings::Standings;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::rows::Measure;
use crate::games::catalogue;
use crate::render::chart::rough_number;
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader;
use crate::support::io::output::OutFolder;
use crate::support::text;
use crate::verify::Verdict;

const MOST_WRONG_CELLS_NAMED: usize = 20;
const MOST_AGENTS_IN_A_SQUARE: usize = 24;

/// The columns of the table of pairs.
const MEASURES: [Measure; 6] = [
    Measure::UntilSoundSteps,
    Measure::SoundFromSteps,
    Measure::Area,
    Measure::Exploitability,
    Measure::UntilSound,
    Measure::BlunderRate,
];

const TEMPLATES: [(&str, &str); 14] = [
    ("page.html", include_str!("page/page.html")),
    ("faults.html", include_str!("page/faults.html")),
    ("blunders.html", include_str!("page/blunders.html")),
    ("claims.html", include_str!("page/claims.html")),
    ("agents.html", include_str!("page/agents.html")),
    ("evidence.html", include_str!("page/evidence.html")),
    ("games.html", include_str!("page/games.html")),
    ("repeat.html", include_str!("page/repeat.html")),
    ("parts.html", include_str!("page/parts.html")),
    ("shared.css", include_str!("../web/shared.css")),
    ("style.css", include_str!("page/style.css")),
    // A name that ends in `.js` would have its text escaped as JSON.
    ("page.txt", include_str!("page/page.js")),
    ("downloads.txt", include_str!("../web/downloads.js")),
    ("stepper.txt", include_str!("../web/stepper.js")),
];

pub(super) struct Page<'a> {
    pub(super) folder: &'a OutFolder,
    pub(super) manifest: &'a Manifest,
    pub(super) findings: &'a Findings<'a>,
    pub(super) standings: &'a Standings,
    pub(super) gallery: &'a Gallery,
}

impl Page<'_> {
    pub(super) fn render(&self) -> Result<String> {
        let failed =
            |error: minijinja::Error| Error::input(format!("cannot write the report: {error}"));
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.add_filter("grouped", text::count);
        environment.add_filter("rough", rough_number);
        environment.add_filter("decimal", numbers::decimal);
        environment.add_filter("percent", numbers::percent);
        environment.add_filter("packed", pack);
        environment.add_filter("unguarded", |cell: &str| csv_reader::unguard(cell).to_owned());
        for (name, text) in TEMPLATES {
            environment.add_template(name, text).map_err(failed)?;
        }
        let context = Value::from(Serde(self.context()?));
        let page = environment.get_template("page.html").and_then(|page| page.render(context));
        page.map_err(failed)
    }

    fn context(&self) -> Result<serde_json::Value> {
        let Self { findings, standings, gallery, .. } = *self;
        let (folder, commands) = (self.folder.path(), &Commands::new(self.manifest));
        let mut room = EmbeddingBudget::new(folder);
        let mut embed =
            |plots: &[Plot]| plots.iter().map(|plot| room.embed(plot)).collect::<Result<Vec<_>>>();
        let leads = findings.blunders_lead();
        let lead = blunders::conclusion(findings, &standings.summary, &standings.comparisons)
            .filter(|_| leads);
        // Plots are embedded until the page is full, so those that lead it come first.
        let all = [&gallery.blunders[0], &gallery.ratings, &gallery.blunders[1]];
        let mut true_error = all.map(|plots| embed(if leads { plots } else { &[] }));
        let (grids, agent_plots) = (embed(&gallery.grids)?, embed(&gallery.agents)?);
        let (transfer, settings) = (embed(&gallery.transfer)?, embed(&gallery.settings)?);
        let evidence_plots = embed(&gallery.evidence)?;
        let exploitability = embed(&gallery.exploitability)?;
        if !leads {
            true_error = all.map(|plots| embed(plots));
        }
        let [rates, ratings, details] = true_error;
        let mut plots: Vec<_> = gallery.games.iter().collect();
        plots.sort_by_key(|&(&game, _)| {
            std::cmp::Reverse(findings.pairings.row(game).iter().map(Pairing::gravity).max())
        });
        let plots = plots.into_iter().map(|(&game, plots)| Ok((game, embed(plots)?)));
        let games = games::list(folder, findings, commands, plots.collect::<Result<_>>()?)?;
        let faults = |verdict| faults::groups(folder, findings, commands, verdict);
        let ranked = ranked(findings, standings)?;
        let words = [Outcome::N, Outcome::D, Outcome::P]
            .map(|outcome| (outcome.to_string(), json!(outcome.in_words())));
        Ok(json!({
            "version": self.manifest.version,
            "design": findings.design,
            "solver_in_training": self.manifest.solver_in_training,
            "in_words": serde_json::Map::from_iter(words),
            "verdicts": VerdictCounts::NAMES,
            "totals": findings.totals(),
            "agents": self.agents(),
            "wrong": faults(Verdict::Wrong)?,
            "undecided": faults(Verdict::Undecided)?,
            "lucky": faults(Verdict::Lucky)?,
            "claims": findings.claims,
            "claim_verdicts": findings.claim_verdicts(),
            "best": lead.is_none().then(|| ranking::conclusion(&ranked, &standings.comparisons, findings.design.runs)),
            "lead": lead,
            "blunder_plots": rates?,
            "rating_plots": ratings?,
            "mistake_plots": details?,
            "omissions": blunders::omissions(findings),
            "ranked": ranked,
            "repeat": repeat::instructions(folder, self.manifest, commands)?,
            "pairs": self.pairs(),
            "compared": MEASURES.map(|measure| {
                standings.comparisons.iter().any(|row| row.measure == measure)
            }),
            "cross_play": standings.cross_play.as_ref().filter(|table| table.nrows() <= MOST_AGENTS_IN_A_SQUARE).map(|table| {
                table.rows().into_iter().map(|row| row.to_vec()).collect::<Vec<_>>()
            }),
            "grids": self.with_wrong_cells(grids),
            "agent_plots": agent_plots,
            "exploitability": exploitability,
            "has_steps": findings.unit == CostUnit::Steps,
            "transfer": transfer,
            "settings": settings,
            "evidence": evidence::entries(findings),
            "evidence_plots": evidence_plots,
            "games": games,
            "rules": self.rules(),
        }))
    }

    /// The name and the rules of each game of the catalogue that was played.
    fn rules(&self) -> BTreeMap<&'static str, &'static str> {
        let entries =
            self.findings.design.games.iter().flat_map(|entry| catalogue::named_in(&entry.game));
        entries.filter(|entry| entry.is_built_in()).map(|entry| (entry.name, entry.rules)).collect()
    }

    /// Each grid with its framed cells in words, for screens on which it is small.
    fn with_wrong_cells(&self, grids: Vec<EmbeddedPlot>) -> Vec<serde_json::Value> {
        let describe = |(plot, games): (EmbeddedPlot, Vec<usize>)| {
            let agents = 0..self.findings.records.len();
            let cells =
                games.iter().flat_map(|&game| agents.clone().map(move |agent| [game, agent]));
            let mut wrong = cells.filter(|&cell| self.findings.pairings[cell].counts.wrong > 0);
            let named = Vec::from_iter(wrong.by_ref().take(MOST_WRONG_CELLS_NAMED));
            json!({ "plot": plot, "wrong": named, "others": wrong.count() })
        };
        grids.into_iter().zip(self.findings.families().into_values()).map(describe).collect()
    }

    fn agents(&self) -> Vec<serde_json::Value> {
        let agents = self.findings.design.agents.iter().zip(&self.findings.records).enumerate();
        let describe = agents.map(|(agent, (entry, record))| {
            let mut causes: Vec<_> = record.causes.iter().collect();
            causes.sort_by_key(|&(_, runs)| std::cmp::Reverse(runs));
            let causes = causes.into_iter().map(|(cause, runs)| {
                json!({ "cause": cause, "runs": runs, "advice": self.standings.advice.get(&(agent, cause.clone())) })
            });
            json!({
                "name": entry.name,
                "counts": record.counts,
                "runs": record.counts.total(),
                "wrong_games": self.findings.wrong_games(agent).count(),
                "lucky": self.findings.lucky_range(agent),
                "search": entry.settings.get("search"),
                "summary": self.standings.summary.get(agent),
                "blunders": self.findings.blunders(agent),
                "evidence": self.findings.evidence_summary(agent),
                "transfer": self.findings.transfer_summary(agent),
                "causes": causes.collect::<Vec<_>>(),
            })
        });
        describe.collect()
    }

    /// Each pair of agents, with its comparisons side by side.
    fn pairs(&self) -> Vec<serde_json::Value> {
        let pairs = self
            .standings
            .comparisons
            .chunk_by(|a, b| (&a.agent, &a.other) == (&b.agent, &b.other));
        let describe = pairs.map(|rows| {
            let measures = MEASURES.map(|measure| rows.iter().find(|row| row.measure == measure));
            json!({ "agent": rows[0].agent.0, "other": rows[0].other.0, "measures": measures })
        });
        describe.collect()
    }
}
