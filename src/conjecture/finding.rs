//! The result of checking a claim.

use serde::Serialize;

use super::evaluate::{Certificate, ProvedRule};
use super::named::Named;
use super::prove::counterexample::Counterexample;
use super::prove::listing::Failures;
use super::verdict::{Method, Verdict};
use crate::combined::Ending;
use crate::support::text;

/// The certificates that one line of text names.
const MOST_NAMED: usize = 4;

/// The result of checking one claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The claim's name.
    pub name: String,
    /// The claim in words.
    pub note: String,
    /// The claim in one line of the notation.
    pub statement: String,
    /// The ending that it was checked under.
    pub ending: Ending,
    /// What it came to.
    pub verdict: Verdict,
    /// The verdict that its author expects, if any.
    pub expected: Option<Verdict>,
    /// What was covered.
    pub range: String,
    /// How that was covered.
    pub method: Method,
    /// How far each endless variable was followed. The counts are of the cases up to there.
    pub checked_to: Named<i64>,
    /// The cases that met `when`; under [`Method::Regions`], the regions.
    pub cases: u128,
    /// Those of them in which the claim is false.
    pub failures: u128,
    /// Whether the failures recur for ever.
    pub endless_failures: bool,
    /// The smallest failing case that was found.
    pub counterexample: Option<Counterexample>,
    /// All of them, if they were asked for and there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexamples: Option<Failures>,
    /// The repeats that a proof rests on.
    pub certificate: Vec<Certificate>,
    /// The rules for any number of boards that it rests on.
    pub rules: Vec<ProvedRule>,
    /// Why an endless range was not covered in full.
    pub no_proof: Option<String>,
    /// The limit that cut the check short.
    pub stopped: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

impl Finding {
    /// Whether the verdict is not the expected one; with none expected, whether the claim is false
    /// or says nothing. A claim that a limit cut short is no fault.
    pub fn is_fault(&self) -> bool {
        match self.expected {
            _ if self.verdict == Verdict::Unfinished => false,
            Some(expected) => expected != self.verdict,
            None => matches!(self.verdict, Verdict::Refuted | Verdict::Vacuous),
        }
    }

    /// The range or the proof, in one line.
    pub(crate) fn evidence(&self) -> String {
        let mut pieces = vec![self.range.clone()];
        if self.verdict == Verdict::Proved {
            let mut cycles: Vec<String> = Vec::new();
            for cycle in self.certificate.iter().map(|certificate| certificate.cycle.to_string()) {
                cycles.extend((!cycles.contains(&cycle)).then_some(cycle));
            }
            let more = (cycles.len() > MOST_NAMED).then(|| "and others".to_owned());
            pieces.extend(cycles.into_iter().take(MOST_NAMED).chain(more));
            pieces.extend(
                self.rules.first().map(|_| "by a rule for any number of boards".to_owned()),
            );
        } else {
            pieces.push(self.tally());
        }
        pieces.extend(self.no_proof.iter().map(|reason| format!("no proof: {reason}")));
        pieces.extend(self.stopped.clone());
        pieces.join("; ")
    }

    /// How many cases there were, and how many of them fail.
    pub(crate) fn tally(&self) -> String {
        let [cases, failures] = [self.cases, self.failures].map(|count| match count {
            ..1_000_000_000_000 => text::count(count as f64),
            _ => count.to_string(),
        });
        let unit = if self.method == Method::Regions { "region" } else { "case" };
        let cases = format!("{cases} {unit}{}", if self.cases == 1 { "" } else { "s" });
        let cases = match self.method {
            Method::Periodic if !self.checked_to.0.is_empty() => {
                format!("{cases} through {}", self.checked_to)
            }
            _ => cases,
        };
        match (self.verdict, self.endless_failures) {
            (Verdict::Vacuous, _) => "no case meets `when`".to_owned(),
            (Verdict::Refuted, true) => {
                format!("fails in {failures} of {cases}, and for ever after")
            }
            (Verdict::Refuted, false) => format!("fails in {failures} of {cases}"),
            _ => cases,
        }
    }

    /// The counterexample in one line, or nothing.
    pub(crate) fn counterexample_text(&self) -> String {
        self.counterexample.as_ref().map_or_else(String::new, Counterexample::to_string)
    }
}
