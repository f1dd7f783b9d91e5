//! Which plots a run folder gets, and their names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::curves::Family;
use super::style::PlotStyle;
use super::{blunders, curves, evidence, grid, openings, ratings, settings, standings, transfer};
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::history::{self, Curve, LearningCurves};
use crate::experiment::statistics::standings::Standings;
use crate::experiment::store::destination::{PLOTS, is_plot};
use crate::render::figure::Figure;
use crate::render::heat_map::HeatMap;
use crate::render::palette;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::file_names::safe_name;
use crate::support::io::output::OutFolder;
use crate::support::sync::locked;

const MOST_FAMILIES: usize = 50;
const MOST_PANELS: usize = 24;
/// Beside larger ones, a smaller test set is not broken down.
const FEWEST_POSITIONS_IN_DETAIL: u64 = 200;

pub(super) struct Plot {
    /// The name of its files in [`PLOTS`], without their endings.
    pub(super) stem: String,
    pub(super) title: String,
    pub(super) caption: Option<String>,
}

#[derive(Default)]
pub(super) struct Gallery {
    pub(super) grids: Vec<Plot>,
    pub(super) agents: Vec<Plot>,
    pub(super) exploitability: Vec<Plot>,
    /// The blunder rates, and then their details.
    pub(super) blunders: [Vec<Plot>; 2],
    pub(super) ratings: Vec<Plot>,
    pub(super) settings: Vec<Plot>,
    pub(super) transfer: Vec<Plot>,
    pub(super) evidence: Vec<Plot>,
    /// By game.
    pub(super) games: BTreeMap<usize, Vec<Plot>>,
}

struct Painter<'a> {
    folder: &'a OutFolder,
    findings: &'a Findings<'a>,
    style: &'a PlotStyle,
    budget: &'a Budget,
    /// The names of the files so far, without their endings.
    drawn: Mutex<BTreeSet<String>>,
}

/// Draws and saves every plot, and then removes any earlier ones. At most `most_games` games get plots
/// of their own.
pub(super) fn draw(
    folder: &OutFolder,
    findings: &Findings<'_>,
    standings: &Standings,
    style: &PlotStyle,
    most_games: usize,
    budget: &Budget,
) -> Result<Gallery> {
    let painter = Painter { folder, findings, style, budget, drawn: Mutex::default() };
    let gallery = draw_all(&painter, standings, most_games)?;
    let drawn = painter.drawn.into_inner().unwrap_or_else(PoisonError::into_inner);
    let is_stale = |name: &str| name.rsplit_once('.').is_none_or(|(stem, _)| !drawn.contains(stem));
    folder.remove(|name| name.starts_with(PLOTS) && is_stale(name), budget).map(|()| gallery)
}

fn draw_all(painter: &Painter<'_>, standings: &Standings, most_games: usize) -> Result<Gallery> {
    let (&Painter { folder, findings, style, budget, .. }, mut gallery) =
        (painter, Gallery::default());
    if findings.records.is_empty() {
        return Ok(gallery);
    }
    let wanted = findings.gravest(most_games);
    let task = budget.task("drawing", Some(most_games.min(wanted.len()) as u64));
    let mut curves = BTreeMap::new();
    let games = history::read(folder.path(), findings, &wanted)?.par_bridge().map(|game| {
        let (game, histories) = game?;
        let plots = [Painter::game, Painter::evidence, Painter::ratings]
            .map(|draw| draw(painter, game, &histories));
        task.add(1);
        // A family's plots need only these.
        let kept = histories.into_iter().map(|all| {
            let LearningCurves { exploitability, blunders, value_error, by_depth, .. } = all;
            LearningCurves { exploitability, blunders, value_error, by_depth, ..Default::default() }
        });
        let [own, evidence, ratings] = plots;
        Ok((game, [own?, evidence?, ratings?], Vec::from_iter(kept)))
    });
    let mut games = games.collect::<Result<Vec<_>>>()?;
    games.sort_by_key(|&(game, ..)| game);
    for (game, [plots, evidence, ratings], kept) in games {
        gallery.evidence.extend(evidence);
        gallery.ratings.extend(ratings);
        gallery.games.insert(game, plots);
        curves.insert(game, kept);
    }

    let families: Vec<_> = findings.families().into_iter().take(MOST_FAMILIES).collect();
    let families = families
        .par_iter()
        .enumerate()
        .map(|(index, (family, games))| painter.family(index, family, games, &curves));
    for (grid, [exploitability, blunders, details]) in families.collect::<Result<Vec<_>>>()? {
        gallery.grids.push(grid);
        gallery.exploitability.extend(exploitability);
        gallery.blunders[0].extend(blunders);
        gallery.blunders[1].extend(details);
    }
    let grids = settings::grids(&findings.design.agents).into_iter().take(MOST_FAMILIES);
    let maps = grids.zip(1..).flat_map(|(grid, number)| {
        let stem = format!("settings_{number}-{}", safe_name(grid.name));
        grid.heat_maps(findings, standings)
            .into_iter()
            .map(move |(end, map)| (format!("{stem}_{end}"), map))
    });
    gallery.settings = painter.heat_maps(maps.collect())?;
    let groups = transfer::groups(&findings.design.games).into_iter().take(MOST_FAMILIES);
    let maps = groups.flat_map(|games| {
        let stem = format!("transfer_{}", findings.design.game_stem(games[0]));
        transfer::heat_maps(findings, style, &games)
            .into_iter()
            .map(move |(end, map)| (format!("{stem}{end}"), map))
    });
    gallery.transfer = painter.heat_maps(maps.collect())?;
    // With no verified run there is nothing to compare.
    if findings.totals().verified() == 0 {
        return Ok(gallery);
    }
    let figure = standings::figure(findings, style, standings)?;
    gallery.agents.push(painter.save(&figure, "agents", "The agents compared")?);
    for (first, suffix) in painter.agent_pages() {
        let figure = standings::until_sound(findings, style, first)?;
        gallery.agents.push(painter.save(
            &figure,
            &format!("until-sound{suffix}"),
            "Training until sound",
        )?);
    }
    Ok(gallery)
}

impl Painter<'_> {
    fn save(&self, figure: &Figure, stem: &str, title: &str) -> Result<Plot> {
        self.budget.check()?;
        let name = format!("{PLOTS}{stem}");
        debug_assert!(is_plot(&format!("{name}.pdf")), "{name} is not checked before the work");
        figure.save(self.folder, &name)?;
        self.folder.write(&format!("{name}.pdf"), &figure.pdf()?)?;
        locked(&self.drawn).insert(name);
        Ok(Plot { stem: stem.to_owned(), title: title.to_owned(), caption: figure.caption.clone() })
    }

    /// Each comes with the name of its files.
    fn heat_maps(&self, maps: Vec<(String, HeatMap)>) -> Result<Vec<Plot>> {
        let format = self.style.format;
        maps.par_iter()
            .map(|(stem, map)| self.save(&map.figure(format)?, stem, &map.title))
            .collect()
    }

    fn evidence(&self, game: usize, histories: &[LearningCurves]) -> Result<Vec<Plot>> {
        let (design, mut plots) = (self.findings.design, Vec::new());
        for (first, suffix) in self.agent_pages() {
            if let Some(figure) =
                evidence::figure(self.findings, self.style, game, histories, first)?
            {
                let stem = format!("evidence_{}{suffix}", design.game_stem(game));
                plots.push(self.save(&figure, &stem, &design.games[game].game)?);
            }
        }
        Ok(plots)
    }

    /// Its ratings, and its learners' own metrics.
    fn ratings(&self, game: usize, histories: &[LearningCurves]) -> Result<Vec<Plot>> {
        let (&Self { findings, style, .. }, mut plots) = (self, Vec::new());
        let (name, games) = (&findings.design.games[game].game, &[(game, histories)]);
        for (first_agent, suffix) in self.agent_pages() {
            let family = Family { findings, style, name, games, first_agent };
            for (kind, title, figure) in [
                ("ratings", "Rating beside true error", ratings::beside_blunders(family)?),
                ("metrics", "The learners' own metrics", ratings::metrics(family)?),
            ] {
                let stem = format!("{kind}_{}{suffix}", findings.design.game_stem(game));
                plots.extend(
                    figure
                        .map(|it| self.save(&it, &stem, &format!("{title}: {name}")))
                        .transpose()?,
                );
            }
        }
        Ok(plots)
    }

    /// Only so many lines can be told apart: the first agent of each group, and the end of its file name.
    fn agent_pages(&self) -> impl Iterator<Item = (usize, String)> {
        let firsts = (0..self.findings.records.len().min(curves::MOST_AGENTS))
            .step_by(palette::SERIES.len());
        firsts.map(|first| {
            (first, if first == 0 { String::new() } else { format!("_from-agent-{}", first + 1) })
        })
    }

    fn game(&self, game: usize, histories: &[LearningCurves]) -> Result<Vec<Plot>> {
        let stem = self.findings.design.game_stem(game);
        let results = curves::results(self.findings, self.style, game, histories)?;
        let mut plots =
            vec![self.save(&results, &format!("curves_{stem}"), "Wins, draws and losses")?];
        if let Some(figure) = openings::figure(self.findings, self.style, game, histories)? {
            plots.push(self.save(&figure, &format!("openings_{stem}"), "Opening moves")?);
        }
        Ok(plots)
    }

    fn family(
        &self,
        index: usize,
        family: &str,
        games: &[usize],
        curves: &BTreeMap<usize, Vec<LearningCurves>>,
    ) -> Result<(Plot, [Vec<Plot>; 3])> {
        let game = |at: usize| &self.findings.design.games[games[at]].game;
        let name = &match games.len() {
            _ if !family.is_empty() => family.to_owned(),
            1 => game(0).clone(),
            2 => format!("{} and {}", game(0), game(1)),
            3 => format!("{}, {} and {}", game(0), game(1), game(2)),
            count => format!("{}, {} and {} other games", game(0), game(1), count - 2),
        };
        // Scripts may know the file by this name.
        let several = family.is_empty() && games.len() > 1;
        let file = safe_name(if several { "games without variables" } else { name });
        let stem = format!("{}-{file}", index + 1);
        let title = format!("Learned against true: {name}");
        let grid = self.save(
            &grid::figure(self.findings, self.style, &title, games)?,
            &format!("grid_{stem}"),
            &title,
        )?;
        let findings = self.findings;
        let having = |curve: fn(&LearningCurves) -> &Curve| {
            let drawn = games.iter().filter_map(|game| Some((*game, curves.get(game)?.as_slice())));
            Vec::from_iter(
                drawn.filter(|(_, agents)| agents.iter().any(|it| !curve(it).is_empty())),
            )
        };
        let [mut exploitability, mut details] = [Vec::new(), Vec::new()];
        for &unit in findings.units() {
            // Scripts may know the leading plot by its name.
            let kind = if unit == findings.unit { "exploitability" } else { "by-games" };
            let (stem, title) =
                (format!("{kind}_{stem}"), format!("Exploitability against {}", unit.name()));
            let games = having(|curves| &curves.exploitability[0]);
            exploitability.extend(
                self.pages([&stem, &title, name], &games, |it| curves::exploitability(it, unit))?,
            );
        }
        let texts = [&*format!("blunders_{stem}"), "Blunder rate", name];
        let rates = self.pages(texts, &having(|curves| &curves.blunders), blunders::curves)?;
        let largest = (0..findings.truths.len()).map(|game| findings.test_positions(game)).max();
        let detailed = |curve, is_wanted: &dyn Fn(usize) -> bool| {
            let fewest = FEWEST_POSITIONS_IN_DETAIL.min(largest.unwrap_or(0));
            Vec::from_iter(
                having(curve)
                    .into_iter()
                    .filter(|it| findings.test_positions(it.0) >= fewest && is_wanted(it.0)),
            )
        };
        let is_combination = |game: usize| {
            findings
                .pairings
                .row(game)
                .iter()
                .any(|it| it.blunders.summary().is_some_and(|it| it.wrong_board_rate.is_some()))
        };
        type Draw = fn(Family<'_>) -> Result<Figure>;
        let kinds: [(_, _, _, Draw); 3] = [
            (
                format!("mistakes_{stem}_depths"),
                "Blunders by depth",
                detailed(|it| &it.by_depth[0], &|_| true),
                blunders::by_depth,
            ),
            (
                format!("mistakes_{stem}_boards"),
                "Wrong board or wrong move",
                detailed(|it| &it.blunders, &is_combination),
                blunders::kinds,
            ),
            (
                format!("value-error_{stem}"),
                "Value error",
                detailed(|it| &it.value_error, &|_| true),
                blunders::value_error,
            ),
        ];
        for (stem, title, games, draw) in kinds {
            details.extend(self.pages([&stem, title, name], &games, draw)?);
        }
        Ok((grid, [exploitability, rates, details]))
    }

    /// One kind of figure for some games of the family `name`, in as many parts as it needs.
    fn pages(
        &self,
        [stem, title, name]: [&str; 3],
        games: &[(usize, &[LearningCurves])],
        draw: impl Fn(Family<'_>) -> Result<Figure>,
    ) -> Result<Vec<Plot>> {
        let (&Self { findings, style, .. }, mut plots) = (self, Vec::new());
        for (page, games) in games.chunks(MOST_PANELS).enumerate() {
            let part = if page == 0 { String::new() } else { format!("_part-{}", page + 1) };
            for (first_agent, suffix) in self.agent_pages() {
                let figure = draw(Family { findings, style, name, games, first_agent })?;
                plots.push(self.save(
                    &figure,
                    &format!("{stem}{part}{suffix}"),
                    &format!("{title}: {name}"),
                )?);
            }
        }
        Ok(plots)
    }
}
