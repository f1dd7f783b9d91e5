//! What a claim came to, in words.

use indexmap::IndexSet;

use super::Text;
use super::columns::{labelled, table};
use crate::conjecture::{Failures, Finding, ProvedRule, Verdict};
use crate::results::{CheckResult, CheckedFiles};

/// People are shown this many moves of a line, and this many certificates.
const MOVES_SHOWN: usize = 60;
const CERTIFICATES_SHOWN: usize = 12;

/// All that a finding says, for people.
pub(super) fn details(finding: &Finding) -> Vec<(&'static str, String)> {
    let mut rows = vec![("verdict", verdict(finding)), ("range", finding.range.clone())];
    rows.push(("cases", finding.tally()));
    if let Some(counterexample) = &finding.counterexample {
        rows.push(("counterexample", counterexample.to_string()));
        if let (Some(game), Some(outcome), Some(margin), Some(line)) = (
            &counterexample.game,
            counterexample.outcome,
            counterexample.margin,
            &counterexample.line,
        ) {
            rows.push(("game", format!("{game}: {}, margin {margin}", outcome.in_words())));
            let more = if line.len() > MOVES_SHOWN || !counterexample.line_complete {
                ", ..."
            } else {
                ""
            };
            let moves = line[..line.len().min(MOVES_SHOWN)].join(", ");
            rows.extend((!line.is_empty()).then(|| ("a best line", moves + more)));
        }
    }
    let certificates: IndexSet<_> = finding.certificate.iter().map(ToString::to_string).collect();
    for (index, certificate) in certificates.iter().take(CERTIFICATES_SHOWN).enumerate() {
        rows.push((if index == 0 { "certificate" } else { "" }, certificate.clone()));
    }
    if certificates.len() > CERTIFICATES_SHOWN {
        rows.push(("", "... (--json gives more)".to_owned()));
    }
    for ProvedRule { game, given, classes, .. } in finding.rules.iter().take(CERTIFICATES_SHOWN) {
        let given = if given.is_empty() { String::new() } else { format!(" with {given}") };
        let classes =
            if *classes == 1 { "1 class".to_owned() } else { format!("{classes} classes") };
        rows.push(("rule", format!("{game}{given}: {classes}, for any number of boards")));
    }
    let no_proof = finding.no_proof.iter().filter(|_| finding.verdict != Verdict::Refuted);
    rows.extend(no_proof.map(|reason| ("no proof", reason.clone())));
    rows.extend(finding.stopped.iter().map(|limit| ("stopped", limit.clone())));
    rows
}

fn verdict(finding: &Finding) -> String {
    match finding.expected {
        Some(expected) if expected != finding.verdict => {
            format!("{}, NOT {expected}", finding.verdict)
        }
        _ => finding.verdict.to_string(),
    }
}

impl Text for CheckResult {
    fn text(&self) -> String {
        match self {
            CheckResult::Claim(finding) => {
                let rows = [vec![("claim", finding.statement.clone())], details(finding)];
                labelled(rows.concat()) + &counterexamples(finding)
            }
            CheckResult::Files(files) => summary(files),
        }
    }
}

fn counterexamples(finding: &Finding) -> String {
    let Some(Failures { range, cases, stopped }) = &finding.counterexamples else {
        return String::new();
    };
    let rows = cases.iter().map(|case| vec![case.values.to_string(), case.found.to_string()]);
    let heading = match stopped {
        Some(limit) => format!("Only some counterexamples in {range} ({limit})"),
        None => format!("Every counterexample in {range}"),
    };
    format!("\n\n{heading}: {}\n{}", cases.len(), table(&Vec::from_iter(rows)))
}

/// A line for each claim, and then each fault in full.
fn summary(checked: &CheckedFiles) -> String {
    let findings = || checked.claims.iter().map(|claim| &claim.finding);
    let row = |finding: &Finding| {
        let counterexample = finding.counterexample_text();
        let evidence = if counterexample.is_empty() { finding.evidence() } else { counterexample };
        vec![finding.name.clone(), verdict(finding), evidence]
    };
    let mut blocks = vec![table(&findings().map(row).collect::<Vec<_>>())];
    let is_detailed = |finding: &&Finding| {
        finding.is_fault() || finding.counterexamples.is_some() || checked.claims.len() == 1
    };
    for finding in findings().filter(is_detailed) {
        let heading = vec![("name", finding.name.clone()), ("claim", finding.statement.clone())];
        blocks.push(labelled([heading, details(finding)].concat()) + &counterexamples(finding));
    }
    let counts = Verdict::NAMES.iter().filter_map(|&(name, verdict)| {
        let count = findings().filter(|finding| finding.verdict == verdict).count();
        (count > 0).then(|| format!("{count} {name}"))
    });
    let faults = if checked.faults == 1 { "fault" } else { "faults" };
    blocks.push(format!("{}; {} {faults}", counts.collect::<Vec<_>>().join(", "), checked.faults));
    blocks.join("\n\n")
}
