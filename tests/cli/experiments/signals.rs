//! Ctrl-C in every command, and signals that are to be ignored.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{self, SigHandler, Signal};
use nix::unistd::Pid;

use super::Workspace;
use super::faults::wait_for;
use crate::common::BINARY;

/// The binary, started with this treatment of Ctrl-C and of a hang-up.
fn with_signals(handler: SigHandler) -> Command {
    let mut command = Command::new(BINARY);
    let set = move || {
        for number in [Signal::SIGINT, Signal::SIGHUP] {
            // SAFETY: the default action and ignoring run no code of ours.
            unsafe { signal::signal(number, handler) }?;
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(set) };
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Tests in a background job would otherwise pass on its ignoring of Ctrl-C.
pub(super) fn heeding_signals() -> Command {
    with_signals(SigHandler::SigDfl)
}

pub(super) fn send(child: &Child, signal: Signal) {
    signal::kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Starts a command, and reads its output as far as the end of `text`.
fn started(mut command: Command, arguments: &[&str], text: &str) -> Child {
    let (mut child, mut seen) = (command.args(arguments).spawn().unwrap(), Vec::new());
    while !seen.ends_with(text.as_bytes()) {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        seen.extend(byte);
    }
    child
}

#[test]
fn ignored_signals_stay_ignored() {
    let mut child = started(with_signals(SigHandler::SigIgn), &["play", "tictactoe"], "Player 1> ");
    send(&child, Signal::SIGHUP);
    send(&child, Signal::SIGINT);
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"b2\nquit\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Player 2 plays"));
}

#[test]
fn a_hang_up_that_is_not_ignored_stops_a_run() {
    let workspace = Workspace::with("episodes = 1e12\ngames = ['hexapawn']\nagents = ['q']");
    let run = ["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out")];
    let mut child = heeding_signals().args(run).spawn().unwrap();
    wait_for(&mut child, &workspace.path("out"), 1);
    send(&child, Signal::SIGHUP);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn ctrl_c_ends_a_command_that_waits_for_input_or_for_its_reader() {
    for (arguments, text) in
        [(["play", "tictactoe"], "Player 1> "), (["positions", "tictactoe"], "\n")]
    {
        let mut child = started(heeding_signals(), &arguments, text);
        // Waiting would close it.
        let _input = child.stdin.take();
        send(&child, Signal::SIGINT);
        assert_eq!(child.wait().unwrap().code(), Some(3), "{arguments:?}");
    }
}

#[test]
fn ctrl_c_cuts_the_list_of_positions_short_and_says_so() {
    let child = started(heeding_signals(), &["positions", "hexapawn & tictactoe"], "\n");
    send(&child, Signal::SIGINT);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
}
