//! From keyword arguments to each command's request.

use std::io;
use std::sync::Arc;

use combined_games::bindings::{Learned, Selection, Text, TruthRequest};
use combined_games::commands::{self, *};
use combined_games::{Budget, Error, Result, bindings, combined};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::answer::{Answer, json};
use crate::arguments::{self, Arguments};
use crate::arrays::{Array, matrix, vector};
use crate::batch::Batch;
use crate::call::Call;
use crate::encoded::Encoded;
use crate::errors::{OrRaise, bad_input};
use crate::game::Game;
use crate::policy::{Given, Policy};
use crate::solver;

type Work = Box<dyn FnOnce(&Budget) -> Result<Answer> + Send>;

fn work(work: impl FnOnce(&Budget) -> Result<Answer> + Send + 'static) -> PyResult<Work> {
    Ok(Box::new(work))
}

#[pyfunction]
pub fn command(name: &str, arguments: Bound<'_, PyDict>) -> PyResult<Answer> {
    let given = &Arguments(arguments);
    let call = &mut Call::new(given)?;
    let work = match name {
        "analyze" => analyze(given, call),
        "check" => check(given),
        "classes" => classes(given),
        "compare" => compare(given, call),
        "games" => games(given),
        "grundy" => grundy(given),
        "init" => init(given),
        "merge" => merge(given),
        "positions" => positions(given, call),
        "report" => report(given),
        "run" => run(given, call),
        "solve" => solve(given, call),
        "sweep" => sweep(given),
        "train" => train(given, call),
        "tree" => tree(given, call),
        "value" => value(given, call),
        "verify" => verify(given, call),
        _ => Err(bad_input(format!("there is no command `{name}`"))),
    }?;
    let answer = call.run(given.py(), work)?;
    let raised = |error| call.exception(error).into_value(given.py()).into_any();
    Ok(Answer { error: answer.stopped.as_ref().map(raised), ..answer })
}

#[derive(Clone, Copy)]
enum Format {
    Text,
    Latex,
    BFile,
}

impl Format {
    const NAMES: [(&str, Self); 3] =
        [("text", Self::Text), ("latex", Self::Latex), ("bfile", Self::BFile)];

    /// Only a sequence has a b-file.
    fn of(given: &Arguments<'_>, is_sequence: bool) -> PyResult<Self> {
        let names = &Self::NAMES[..2 + usize::from(is_sequence)];
        Ok(given.choice("format", names)?.unwrap_or(Self::Text))
    }
}

fn game(given: &Arguments<'_>, call: &Call) -> PyResult<combined::Game> {
    Ok(Encoded::of_arguments(given, call)?.game.clone())
}

fn analyze(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let request = AnalyzeRequest::new(game(given, call)?);
    work(move |budget| Answer::of(&commands::analyze(&request, budget)?))
}

fn check(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = match given.text("then")? {
        None => CheckRequest::of_files(given.texts("files")?),
        Some(then) => {
            let mut claim = InlineClaim::new(&then);
            (claim.game, claim.variables) = (given.text("game")?, given.texts("for_")?);
            (claim.when, claim.expect) =
                (given.text("when")?, given.choice("expect", bindings::VERDICTS)?);
            CheckRequest::new(claim)
        }
    };
    (request.up_to, request.samples) = (given.count("up_to")?, given.count("samples")?);
    (request.seed, request.ending) =
        (given.count("seed")?, given.choice("ending", bindings::ENDINGS)?);
    request.all = given.flag("all")?;
    let format = Format::of(given, false)?;
    work(move |budget| {
        let checked = commands::check(&request, budget)?;
        let answer = Answer::of(&checked)?;
        let mut lists = checked.findings().into_iter().filter_map(|it| it.counterexamples.as_ref());
        let stopped = lists.find_map(|list| list.stopped.as_deref()).map(bindings::limit);
        let text = if let Format::Latex = format { checked.latex() } else { answer.text };
        Ok(Answer { text, stopped, ..answer })
    })
}

fn classes(given: &Arguments<'_>) -> PyResult<Work> {
    if let Some(file) = given.path("check")? {
        return work(move |budget| Answer::of(&commands::check_certificate(&file, budget)?));
    }
    let mut request = ClassesRequest::new(&[]);
    request.games = given.texts("games")?;
    (request.up_to, request.beside) = (given.count("up_to")?, given.count("beside")?);
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    let format = Format::of(given, false)?;
    work(move |budget| {
        let found = commands::classes(&request, budget)?;
        let answer = Answer::of(&found)?;
        let text = if let Format::Latex = format { found.latex() } else { answer.text };
        Ok(Answer { text, stopped: found.stopped, ..answer })
    })
}

fn compare(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let read = |name| PyResult::Ok(Encoded::read(name, &given.required(name)?, call)?.game.clone());
    let request = CompareRequest::new(read("a")?, read("b")?);
    work(move |budget| Answer::of(&commands::compare(&request, budget)?))
}

fn games(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = GamesRequest::default();
    request.name = given.text("name")?;
    work(move |_| Answer::of(&commands::games(&request)?))
}

fn grundy(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = GrundyRequest::new(&given.required_text("rule")?);
    request.up_to = given.count("up_to")?;
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    let format = Format::of(given, true)?;
    work(move |budget| {
        let found = commands::grundy(&request, budget)?;
        let mut answer = Answer::of(&found)?;
        match format {
            Format::Text => {}
            Format::Latex => answer.text = found.latex(),
            Format::BFile => answer.text = found.b_file()?,
        }
        if let GrundyResult::Series(series) = found {
            (answer.plots, answer.stopped) = (vec![series.svg()?], series.stopped);
        }
        Ok(answer)
    })
}

fn init(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = InitRequest::new(arguments::path("folder", &given.required("folder")?)?);
    request.force = given.flag("force")?;
    work(move |_| Answer::without_text(&commands::init(&request)?))
}

fn merge(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = MergeRequest::new(given.list("shards", |it| arguments::path("shards", it))?);
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    request.plots = given.count("plots")?.unwrap_or(request.plots);
    request.figure_size = given.read("figure_size", str::parse)?;
    work(move |budget| Answer::of(&commands::merge(&request, budget)?))
}

/// Bytes that fail to grow where the system has no room for that.
struct Rows(Vec<u8>);

impl io::Write for Rows {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.0.spare_capacity_mut().len() {
            bindings::require_room(self.0.capacity()).map_err(io::Error::other)?;
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn positions(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let request = PositionsRequest::new(game(given, call)?);
    work(move |budget| {
        let listed = commands::positions(&request, budget)?;
        // As CSV, the rows take a tenth of the memory that Python's dicts would.
        let mut rows = Rows(Vec::new());
        bindings::write_positions(&listed, &mut rows)
            .map_err(|error| bindings::limit(&error.to_string()))?;
        let text = String::from_utf8(rows.0).map_err(|error| Error::input(error.to_string()))?;
        let stopped = listed.stopped().cloned();
        Ok(Answer { text, stopped, ..Answer::without_text(&listed.subject)? })
    })
}

fn report(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = ReportRequest::new(arguments::path("folder", &given.required("folder")?)?);
    request.plots = given.count("plots")?.unwrap_or(request.plots);
    request.figure_size = given.read("figure_size", str::parse)?;
    work(move |budget| Answer::of(&commands::report(&request, budget)?))
}

fn run(given: &Arguments<'_>, call: &mut Call) -> PyResult<Work> {
    let mut request =
        RunRequest::new(arguments::path("experiment", &given.required("experiment")?)?);
    (request.text, request.out) = (given.text("text")?, given.path("out")?);
    request.if_exists = match (given.flag("force")?, given.flag("resume")?) {
        (true, true) => return Err(bad_input("force and resume cannot both be true")),
        (true, _) => IfExists::Replace,
        (_, true) => IfExists::Resume,
        _ => IfExists::Refuse,
    };
    request.shard = given.read("shard", str::parse)?;
    request.plots = given.count("plots")?.unwrap_or(request.plots);
    request.figure_size = given.read("figure_size", str::parse)?;
    (request.seed, request.ending) =
        (given.count("seed")?, given.choice("ending", bindings::ENDINGS)?);
    if has_python_learner(given.py(), &request, call)? {
        // Their runs must not take turns: they may share a random generator, as PyTorch's do.
        call.threads = 1;
    }
    request.dry_run = given.flag("dry_run")?;
    work(move |budget| Answer::of(&commands::run(&request, budget)?))
}

fn has_python_learner(py: Python<'_>, request: &RunRequest, call: &Call) -> PyResult<bool> {
    let (names, mut request) = (crate::learner::names(), request.clone());
    request.dry_run = true;
    let is_named = move |agent: &serde_json::Value| names.iter().any(|name| agent["kind"] == *name);
    Ok(!crate::learner::names().is_empty()
        && call.run(py, move |budget| {
            let RunResult::Planned(plan) = commands::run(&request, budget)? else {
                return Ok(false);
            };
            Ok(plan.configuration["agents"].as_array().into_iter().flatten().any(is_named))
        })?)
}

fn solve(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let (read, engine) =
        (Encoded::of_arguments(given, call)?, given.choice("engine", bindings::ENGINES)?);
    let (game, solver) = (read.game.clone(), solver::of(&read));
    let Some(file) = given.path("positions")? else {
        let mut request = SolveRequest::new(game);
        request.solver = solver;
        (request.engine, request.margin_only) =
            (engine.unwrap_or_default(), given.flag("margin_only")?);
        return work(move |budget| Answer::of(&commands::solve(&request, budget)?));
    };
    let mut request = SolvePositionsRequest::new(game, file);
    request.solver = solver;
    (request.engine, request.best_moves) = (engine.unwrap_or_default(), given.flag("best_moves")?);
    work(move |budget| {
        let solved = commands::solve_positions(&request, budget)?;
        let stopped = bindings::unsolved(&solved).as_deref().map(bindings::limit);
        Ok(Answer { stopped, ..Answer::without_text(&solved)? })
    })
}

fn sweep(given: &Arguments<'_>) -> PyResult<Work> {
    let mut request = SweepRequest::new(&given.text("game")?.unwrap_or_default(), &[]);
    request.show = given.text("show")?;
    request.variables = given.texts("for_")?;
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    (request.seed, request.ending) =
        (given.count("seed")?, given.choice("ending", bindings::ENDINGS)?);
    let format = Format::of(given, true)?;
    work(move |budget| {
        let swept = commands::sweep(&request, budget)?;
        let text = match format {
            Format::Text => swept.text(),
            Format::Latex => swept.latex(),
            Format::BFile => swept.b_file()?,
        };
        let (plots, stopped) = (swept.plots()?, swept.stopped().cloned());
        Ok(Answer { text, plots, stopped, ..Answer::without_text(&swept)? })
    })
}

fn train(given: &Arguments<'_>, call: &mut Call) -> PyResult<Work> {
    let agent =
        AgentChoice::Named { kind: given.text("agent")?, settings: given.texts("settings")? };
    let game = Encoded::of_arguments(given, call)?;
    let mut request = TrainRequest::new(game.game.clone(), agent);
    request.solver = solver::of(&game);
    request.episodes = given.count("episodes")?.unwrap_or(request.episodes);
    (request.steps, request.seed) = (given.count("steps")?, given.count("seed")?);
    request.checkpoints = given.count("checkpoints")?;
    request.checkpoints_at =
        given.list("checkpoints_at", |it| arguments::count("checkpoints", it))?;
    (request.load, request.save) = (given.path("load")?, given.path("save")?);
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    call.saves = request.save.is_some() || request.out.is_some();
    work(move |budget| {
        let trained = commands::train(&request, budget)?;
        let extras = Some(json(&json!({ "checkpoints": trained.checkpoints }))?);
        let answer = Answer::of(&trained)?;
        let (policy, kind, settings) = (trained.policy, trained.agent, trained.settings);
        let learned = Arc::new(Learned { policy, game: request.game, kind, settings });
        let policy = Some(Policy { learned, game, adapter: None });
        Ok(Answer { extras, policy, stopped: trained.stopped, ..answer })
    })
}

fn tree(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let game = Encoded::of_arguments(given, call)?;
    let mut request = TreeRequest::new(game.game.clone());
    request.solver = solver::of(&game);
    (request.depth, request.symmetry) = (given.count("depth")?, given.flag("symmetry")?);
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    work(move |budget| {
        let tree = commands::tree(&request, budget)?;
        let extras = Some(json(&json!({ "dot": tree.dot() }))?);
        // A tree that is too large to lay out still has its text.
        Ok(Answer { plots: Vec::from_iter(tree.svg()), extras, ..Answer::of(&tree)? })
    })
}

fn value(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let mut request = ValueRequest::new(game(given, call)?);
    (request.out, request.force) = (given.path("out")?, given.flag("force")?);
    work(move |budget| {
        let valued = commands::value(&request, budget)?;
        Ok(Answer { plots: vec![valued.svg()?], ..Answer::of(&valued)? })
    })
}

fn verify(given: &Arguments<'_>, call: &Call) -> PyResult<Work> {
    let game = Encoded::of_arguments(given, call)?;
    let mut request = match (given.object("policy")?, given.path("load")?) {
        (Some(policy), None) => match Given::read("policy", &policy, &game, call)? {
            Given::Policy(policy) => VerifyRequest::new(game.game.clone(), policy),
            Given::File(path) => VerifyRequest::of_file(game.game.clone(), path),
        },
        (None, Some(saved)) => VerifyRequest::of_learner(game.game.clone(), saved),
        _ => return Err(bad_input("give either a policy or a saved learner to load")),
    };
    (request.search, request.search_only) = (given.count("search")?, given.flag("search_only")?);
    request.solver = solver::of(&game);
    request.effort = given.count("effort")?.unwrap_or(request.effort);
    (request.seat, request.seed) =
        (given.player("seat")?, given.count("seed")?.unwrap_or(request.seed));
    let Some(file) = given.path("positions")? else {
        return work(move |budget| Answer::of(&commands::verify(&request, budget)?));
    };
    let request = VerifyPositionsRequest::new(request, file);
    work(move |budget| Answer::of(&commands::verify_positions(&request, budget)?))
}

/// The batch; how it was chosen; its margins, its actions' margins and its optimal actions; and the
/// limit that cut it short.
type Truth<'py> = (Batch, &'static str, [Array<'py>; 3], Option<PyErr>);

#[pyfunction]
pub fn truth(arguments: Bound<'_, PyDict>) -> PyResult<Truth<'_>> {
    let (py, given) = (arguments.py(), &Arguments(arguments));
    let call = Call::new(given)?;
    let game = Py::new(py, Game(Encoded::of_arguments(given, &call)?))?;
    let (encoding, own) = (game.get().encoding(py)?, Arc::clone(&game.get().0));
    let mut request = TruthRequest::new(encoding.clone());
    request.solver = solver::of(&own);
    request.seed = given.count("seed")?.unwrap_or(request.seed);
    request.selection = match (given.count("sample")?, given.object("positions")?) {
        (None, None) => Selection::All,
        (Some(count), None) => Selection::Sample(count),
        (None, Some(_)) => Selection::Given(solver::positions(given, &own)?),
        _ => return Err(bad_input("give sample or positions, not both")),
    };
    let truth = call.run(py, move |budget| bindings::truth(&request, budget))?;
    let width = encoding.action_count().or_raise()?;
    let arrays = [
        vector(py, truth.margins),
        matrix(py, truth.action_margins, width)?,
        matrix(py, truth.optimal, width)?,
    ];
    let stopped = truth.stopped.map(|error| call.exception(&error));
    Ok((Batch::of(game, truth.batch), truth.method, arrays, stopped))
}
