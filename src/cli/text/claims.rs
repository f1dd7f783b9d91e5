//! What a claim came to, in words.

use indexmap::IndexSet;

use crate::commands::{ClaimFinding as Finding, ClaimVerdict as Verdict, ProvedRule};

/// People are shown this many moves of a line, and this many certificates.
const MOVES_SHOWN: usize = 60;
const CERTIFICATES_SHOWN: usize = 12;

/// All that a finding says, for people.
pub(crate) fn details(finding: &Finding) -> Vec<(&'static str, String)> {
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

pub(crate) fn verdict(finding: &Finding) -> String {
    match finding.expected {
        Some(expected) if expected != finding.verdict => {
            format!("{}, NOT {expected}", finding.verdict)
        }
        _ => finding.verdict.to_string(),
    }
}
