//! What the page and the plots say, held against the CSV files.

use std::collections::{BTreeSet, HashMap};

use super::stored::version_1;
use super::{SMALL, Workspace, files};
use crate::common::{cgames, json, rows};

/// Each piece of `page` that lies between `open` and the next `close`.
pub(super) fn between<'a>(page: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    page.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

/// Markup as it is read.
pub(super) fn plain(markup: &str) -> String {
    let parts = markup.split('<').enumerate();
    let text = parts.map(|(at, part)| if at == 0 { part } else { part.split_once('>').unwrap().1 });
    let xml = format!("<p>{}</p>", String::from_iter(text));
    roxmltree::Document::parse(&xml).unwrap().root_element().text().unwrap_or("").to_owned()
}

fn page_of(configuration: &str) -> (Workspace, String) {
    let workspace = Workspace::with(configuration);
    workspace.run("out", &[]);
    let page = workspace.read("out/report.html");
    (workspace, page)
}

fn best(page: &str) -> String {
    plain(between(page, "<p class=\"best\">", "</p>")[0])
}

#[test]
fn a_game_is_counted_under_every_verdict_that_its_runs_have() {
    let (workspace, page) = page_of(&SMALL.replace("runs = 3", "runs = 8").replace("300", "60"));
    let verdicts = rows(&workspace.path("out/verdicts.csv"));
    let games = |agent: &str, verdict: &str| -> BTreeSet<&String> {
        let chosen =
            verdicts.iter().filter(|row| row["agent"] == agent && row["verdict"] == verdict);
        chosen.map(|row| &row["game"]).collect()
    };
    let is_mixed = |agent| !games(agent, "lucky").is_disjoint(&games(agent, "wrong"));
    assert!(is_mixed("q") || is_mixed("menace"), "the experiment no longer tests this");
    let said = plain(between(&page, "Right, but beatable", "</summary>")[0]);
    let [q, menace] = ["q", "menace"].map(|agent| games(agent, "lucky").len());
    assert_eq!(said.trim(), format!("q on {q}, menace on {menace}"));
}

#[test]
fn a_version_1_run_gets_its_mean_and_worst_exploitability_and_its_right_moves() {
    let workspace = version_1();
    json(&["report", &workspace.at("run")]);
    let (page, verdicts) =
        (workspace.read("run/report.html"), rows(&workspace.path("run/verdicts.csv")));
    let table = between(&page, "Agent, best first", "</table>")[0];
    for agent in ["q", "menace", "mcts", "bounds"] {
        let own = verdicts.iter().filter(|row| row["agent"] == agent);
        let own: Vec<f64> = own.map(|row| row["exploitability"].parse().unwrap()).collect();
        let row = between(table, &format!("<tr><th>{agent}</th>"), "</tr>")[0];
        let [mean, worst] = ["Mean", "Worst"].map(|head| {
            let open = format!("{head} exploitability\" class=\"whole\">");
            between(row, &open, "<")[0].parse::<f64>().unwrap()
        });
        assert!((mean - (own[0] + own[1]) / 2.0).abs() < 6e-4, "{agent}: {mean}");
        assert!((worst - own[0].max(own[1])).abs() < 6e-4, "{agent}: {worst}");
    }
    assert!(page.contains("Right was A:b3xa2, from this position"));
    assert!(page.contains("does not record which files its claims came from"));
}

#[test]
fn the_best_learner_is_named_with_how_sure_that_is() {
    // With `alpha = 0`, `q` is sound only by chance. `bounds` solves the game, and `perfect` is no learner.
    let with_runs = |runs: usize| {
        let agents = r#"[{ kind = "q", alpha = 0 }, "perfect", "bounds"]"#;
        page_of(&format!("runs = {runs}\nsteps = 2000\ngames = [\"nim(5)\"]\nagents = {agents}")).1
    };
    // Fisher's exact test gives 10 of 10 against 1 of 10 a chance of 11 in 184,756.
    let page = with_runs(10);
    assert_eq!(
        best(&page),
        "bounds is the best learner on these games, by more than chance explains: 100% of its runs \
         ended sound, against 10% for q, the next best. With 10 runs of each game, a permutation \
         test on soundness, then exploitability, then cost gives p ≤ 0.001, allowing for the choice \
         among 2 learners. A run of bounds took 2k steps on average, and one of q 2k."
    );
    let table = between(&page, "Agent, best first", "</table>")[0];
    assert!(table.find("<th>bounds") < table.find("<th>q"));
    for interval in between(table, "whole\">(", ")") {
        let (low, high) = interval.split_once(" to ").unwrap();
        assert_ne!(low, high);
    }
    assert!(best(&with_runs(1)).starts_with("bounds did best on these games, but its lead may be"));
}

const TWINS: &str = r#"
episodes = 300
runs = 3
checkpoints = 5
games = ["cupcake(10)"]
agents = [{ kind = "q", name = "a" }, { kind = "q", name = "b" }]
"#;

/// Three runs against three can be dealt out in only 20 ways, so no lead is beyond chance.
#[test]
fn neither_of_two_identical_agents_is_called_the_best() {
    let (workspace, page) = page_of(&format!("seed = 4{TWINS}"));
    assert!(best(&page).starts_with("a did best on these games, but its lead may be chance"));
    assert!(best(&page).contains("a run of a is sound in fewer steps is 88.9%"));
    for row in rows(&workspace.path("out/comparison.csv")) {
        let [low, high] = ["low", "high"].map(|end| row[end].parse::<f64>().unwrap());
        assert!(low < 0.5 && high > 0.5, "{row:?}");
    }
}

#[test]
fn the_page_takes_no_interval_from_an_older_folder() {
    let workspace = version_1();
    let narrow = workspace.read("run/comparison.csv").replace("0.0,,", "0.0,0.0,0.123");
    workspace.write("run/comparison.csv", narrow);
    json(&["report", &workspace.at("run")]);
    assert!(!workspace.read("run/report.html").contains("0% to 12.3%"));
}

#[test]
fn a_quicker_learner_is_found_where_all_runs_end_sound() {
    let (_, page) = page_of(
        r#"runs = 5
        steps = 60000
        checkpoints = 12
        games = ["tictactoe", "hexapawn & poison(2)"]
        agents = [{ kind = "bounds", stop = "sound" }, { kind = "alphabeta", stop = "sound" }]"#,
    );
    let said = best(&page);
    assert!(said.starts_with("alphabeta is the best learner"), "{said}");
    assert!(said.contains("each ended sound in 100% of their runs"), "{said}");
}

#[test]
fn claims_stay_in_the_order_of_their_file() {
    let workspace = Workspace::with("conjectures = [\"claims.toml\"]");
    let claim = |name: &str, outcome: &str| {
        format!(
            "[[claims]]\nname = \"{name}\"\ngame = \"nim(1)\"\nthen = \"outcome == {outcome}\"\n"
        )
    };
    workspace
        .write("claims.toml", claim("first", "N") + &claim("second", "P") + &claim("third", "N"));
    workspace.run("out", &[]);
    let page = workspace.read("out/report.html");
    assert_eq!(between(&page, "\"><td><b>", "</b>"), ["first", "second", "third"]);
    assert_eq!(between(&page, "aria-pressed=\"false\">", "</button>"), ["holds", "refuted"]);
}

#[test]
fn every_link_has_its_target_and_every_game_its_counts_in_words() {
    let (workspace, page) = page_of(&SMALL.replace("300", "30"));
    let links = between(&page, "href=\"#", "\"");
    assert!(links.iter().any(|link| link.starts_with("game-")));
    for link in links {
        assert_eq!(page.matches(&format!(" id=\"{link}\"")).count(), 1, "{link}");
    }
    let mut counts = HashMap::<_, usize>::new();
    for row in rows(&workspace.path("out/verdicts.csv")) {
        *counts
            .entry((row["parameters"].replace("n=", ""), row["verdict"].clone()))
            .or_default() += 1;
    }
    for ((game, verdict), count) in counts {
        let line = between(&page, &format!("id=\"game-{game}\""), "</summary>")[0];
        assert!(line.contains(&format!("{count} {verdict}")), "{line}");
    }
}

#[test]
fn a_grid_of_agents_has_titles_that_differ_and_no_pile_of_bands() {
    let workspace = Workspace::with(
        r#"
        runs = 3
        episodes = 20
        games = ["hexapawn", "nim(4)"]
        [[agents]]
        kind = "q"
        name = "a learner with a rather long name"
        alpha = [0.5, 1]
        epsilon = [0.1, 0.3]
        schedule = ["constant", "linear"]
        "#,
    );
    json(&["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out")]);
    let texts = |name: &str| -> Vec<String> {
        let svg = workspace.read(&format!("out/plots/{name}.svg"));
        between(&svg, "<text", "</text>")
            .iter()
            .map(|text| plain(&format!("<{text}")).trim().to_owned())
            .collect()
    };
    let curves = texts("curves_1-hexapawn").join(" ");
    for agent in workspace.manifest("out")["configuration"]["agents"].as_array().unwrap() {
        assert!(
            curves.contains(&format!("{}: training", agent["name"].as_str().unwrap())),
            "{curves}"
        );
    }
    let labels = texts("agents").into_iter().filter(|text| text.contains('…'));
    assert_eq!(BTreeSet::from_iter(labels).len(), 8);
    let name = "exploitability_1-games-without-variables";
    assert_eq!(texts(name)[0], "Exploitability: hexapawn and nim(4)");
    assert!(!workspace.read(&format!("out/plots/{name}.svg")).contains("<polygon"));
}

#[test]
fn with_no_verified_run_no_agents_are_compared() {
    let workspace = Workspace::with("episodes = 2\ngames = [\"connect(7,8,4)\"]\nagents = [\"q\"]");
    assert_eq!(workspace.run("out", &["--memory", "40M"])["verdicts"]["unverified"], 1);
    let (page, plots) = (workspace.read("out/report.html"), files(&workspace.path("out/plots")));
    assert_eq!(best(&page), "No learner's run could be verified, so none can be called best.");
    assert!(!page.contains("0 of 0") && !plots.iter().any(|plot| plot.ends_with("agents.png")));
}

#[test]
fn letters_that_a_png_cannot_show_are_named_in_a_warning() {
    let run = |name: &str| {
        let agents = format!("agents = [{{ kind = \"q\", name = \"{name}\" }}]");
        let workspace =
            Workspace::with(&format!("episodes = 5\ngames = [\"poison(4)\"]\n{agents}"));
        let run = cgames(&["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out")])
            .unwrap();
        (String::from_utf8(run.stderr).unwrap(), workspace.read("out/plots/agents.svg"))
    };
    let (warning, plot) = run("井字棋 学习");
    assert!(warning.contains("warning: ") && warning.contains("`井字棋学习`"), "{warning}");
    assert!(plot.contains("井字棋 学习 (agent 1, q)"));
    assert!(!run("Ученик café").0.contains("warning"));

    let workspace = Workspace::with("");
    workspace.write("棋.csv", "from,to\na,b\n");
    for command in [
        ["train", "graph('棋.csv')", "--agent", "random"],
        ["sweep", "graph('棋.csv') & nim(n)", "--for", "n=1..2"],
    ] {
        let mut run = cgames(&command);
        let run = run.args(["--out", command[0]]).current_dir(workspace.path("")).unwrap();
        assert!(String::from_utf8(run.stderr).unwrap().contains("lacks the letters `棋`"));
    }
}
