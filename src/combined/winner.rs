//! An outcome in JSON as two keys: `outcome`, and `winner`, which is 1, 2 or `null` for a draw.
//!
//! For `#[serde(flatten, with = "winner")]`. Only `outcome` is read back, so older files open too.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Outcome;

#[derive(Serialize, Deserialize)]
struct OutcomeKeys {
    outcome: Outcome,
    #[serde(skip_deserializing)]
    winner: Option<u8>,
}

pub(crate) fn serialize<S: Serializer>(&outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
    let winner = match outcome {
        Outcome::N => Some(1),
        Outcome::D => None,
        Outcome::P => Some(2),
    };
    OutcomeKeys { outcome, winner }.serialize(out)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
    OutcomeKeys::deserialize(input).map(|keys| keys.outcome)
}
