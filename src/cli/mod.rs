//! Arguments and printing; one file for each command.

mod analyze;
mod call;
mod check;
mod classes;
mod compare;
mod completions;
mod explore;
mod games;
mod grundy;
mod init;
mod interrupt;
mod matches;
mod merge;
mod output;
mod play;
mod positions;
mod progress;
mod report;
mod run;
mod shared;
mod solve;
mod sweep;
mod terminal_game;
mod train;
mod tree;
mod value;
mod verify;
mod watchdog;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::server::STACK_BYTES;
use crate::support::error::{Error, ErrorKind, Result};
use output::Exit;
pub use progress::progress_lines;
use shared::SharedOptions;

/// Solve, learn and check combined games: several small games at once, where most boards wins.
#[derive(Parser)]
#[command(name = "cgames", version, max_term_width = 100)]
#[command(after_help = "Example:\n  cgames run paper\n\n\
    Exit codes: 0 done; 1 check or verify found a fault; 2 bad input; 3 stopped at a limit.")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: SharedOptions,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunArguments),
    Train(train::TrainArguments),
    Report(report::ReportArguments),
    Merge(merge::MergeArguments),
    Solve(solve::SolveArguments),
    Verify(verify::VerifyArguments),
    Match(matches::MatchArguments),
    Positions(positions::PositionsArguments),
    Check(check::CheckArguments),
    Sweep(sweep::SweepArguments),
    Classes(classes::ClassesArguments),
    Analyze(analyze::AnalyzeArguments),
    Grundy(grundy::GrundyArguments),
    Value(value::ValueArguments),
    Compare(compare::CompareArguments),
    Tree(tree::TreeArguments),
    Games(games::GamesArguments),
    Play(play::PlayArguments),
    Explore(explore::ExploreArguments),
    Init(init::InitArguments),
    Completions(completions::CompletionsArguments),
}

/// The whole of the `cgames` binary. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    run_arguments(&Vec::from_iter(std::env::args_os())).into()
}

/// Does what the arguments say, of which the first is the program's name. Gives the exit code.
pub fn run_arguments(arguments: &[OsString]) -> u8 {
    let parsed = CommandLine::try_parse_from(arguments);
    let CommandLine { command, shared } = parsed.unwrap_or_else(|error| {
        if error.use_stderr() && arguments.iter().any(|argument| argument == "--json") {
            output::json_error(error.to_string().trim().trim_start_matches("error: "));
        }
        error.exit()
    });
    interrupt::listen();
    let work = || {
        shared.start_threads(STACK_BYTES)?;
        shared.open_cache()?;
        run(&command, &shared)
    };
    let result = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let worker =
            worker.map_err(|error| Error::limit(format!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    match result {
        Ok(_) if interrupt::was_received() => Exit::Stopped as u8,
        Ok(status) => status as u8,
        Err(error) => {
            output::error(&shared, &error);
            if error.kind() == ErrorKind::Limit { 3 } else { 2 }
        }
    }
}

fn run(command: &Command, shared: &SharedOptions) -> Result<Exit> {
    match command {
        Command::Run(arguments) => run::run(arguments, shared),
        Command::Train(arguments) => train::run(arguments, shared),
        Command::Report(arguments) => report::run(arguments, shared),
        Command::Merge(arguments) => merge::run(arguments, shared),
        Command::Solve(arguments) => solve::run(arguments, shared),
        Command::Verify(arguments) => verify::run(arguments, shared),
        Command::Match(arguments) => matches::run(arguments, shared),
        Command::Positions(arguments) => positions::run(arguments, shared),
        Command::Check(arguments) => check::run(arguments, shared),
        Command::Sweep(arguments) => sweep::run(arguments, shared),
        Command::Classes(arguments) => classes::run(arguments, shared),
        Command::Analyze(arguments) => analyze::run(arguments, shared),
        Command::Grundy(arguments) => grundy::run(arguments, shared),
        Command::Value(arguments) => value::run(arguments, shared),
        Command::Compare(arguments) => compare::run(arguments, shared),
        Command::Tree(arguments) => tree::run(arguments, shared),
        Command::Games(arguments) => games::run(arguments, shared),
        Command::Play(arguments) => play::run(arguments, shared),
        Command::Explore(arguments) => explore::run(arguments, shared),
        Command::Init(arguments) => init::run(arguments, shared),
        Command::Completions(arguments) => {
            completions::run(arguments, shared, CommandLine::command())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        for command in CommandLine::command().get_subcommands() {
            let (name, help) = (command.get_name(), command.get_after_help().unwrap().to_string());
            let examples: Vec<_> =
                help.lines().filter(|line| line.starts_with(&format!("  cgames {name}"))).collect();
            assert!(!examples.is_empty(), "{name} has no example");
            for example in examples {
                let words = shlex::split(example).unwrap();
                let words = words.iter().take_while(|word| ![">", "|"].contains(&word.as_str()));
                assert!(CommandLine::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
