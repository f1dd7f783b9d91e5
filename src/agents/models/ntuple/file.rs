//! A network as bytes: a line of JSON, and then a record for each weight that has met an error,
//! and one for each position that has a weight of its own.

use serde::{Deserialize, Serialize};

use super::network::Network;
use super::tuples::Tuples;
use crate::support::error::{Error, Result};

/// A weight's index, its value and its two sums of errors, each little-endian.
type WeightRecord = [[u8; 4]; 4];
/// A position's key and its weight, each little-endian.
type Correction = [u8; 12];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NetworkHeader {
    /// Those on the boards alone included.
    games: u64,
    tuples: Tuples,
    records: usize,
    #[serde(default)]
    positions: usize,
}

pub(super) fn write(network: &Network, games: u64) -> Result<Vec<u8>> {
    let all = (0_u32..).zip(&network.weights).zip(&network.errors);
    let record = |((index, weight), [sum, sizes]): ((u32, &i32), &[f32; 2])| -> WeightRecord {
        [index.to_le_bytes(), weight.to_le_bytes(), sum.to_le_bytes(), sizes.to_le_bytes()]
    };
    let records = Vec::from_iter(all.filter(|(_, [_, sizes])| *sizes > 0.0).map(record));
    let mut corrections = Vec::from_iter(&network.corrections.0);
    corrections.sort_unstable();
    let (tuples, positions) = (network.tuples.clone(), corrections.len());
    let header = NetworkHeader { games, tuples, records: records.len(), positions };
    let mut bytes = serde_json::to_vec(&header).map_err(|error| Error::input(error.to_string()))?;
    bytes.push(b'\n');
    bytes.extend(records.as_flattened().as_flattened());
    for (key, weight) in corrections {
        bytes.extend(key.to_le_bytes().into_iter().chain(weight.to_le_bytes()));
    }
    Ok(bytes)
}

/// Fills a new network, and gives the games that it has played.
pub(super) fn read(bytes: &[u8], network: &mut Network) -> Result<u64> {
    let damaged = || Error::input("the n-tuple network is damaged");
    let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let header: NetworkHeader = serde_json::from_slice(&bytes[..end]).map_err(|_| damaged())?;
    if header.tuples != network.tuples {
        return Err(Error::input("the network was trained with other tuples")
            .with_help("`tuples`, `length`, `across`, the seed and the boards cannot change"));
    }
    let length = header.records.saturating_mul(size_of::<WeightRecord>());
    let (records, rest) = bytes[end + 1..].split_at_checked(length).ok_or_else(damaged)?;
    let records: &[WeightRecord] = bytemuck::cast_slice(records);
    let corrections: &[Correction] = bytemuck::try_cast_slice(rest).map_err(|_| damaged())?;
    for &[key @ .., a, b, c, d] in corrections {
        network.corrections.0.insert(u64::from_le_bytes(key), i32::from_le_bytes([a, b, c, d]));
    }
    if network.corrections.0.len() != header.positions {
        return Err(damaged());
    }
    for &[index, weight, sum, sizes] in records {
        let (index, errors) = (u32::from_le_bytes(index), [sum, sizes].map(f32::from_le_bytes));
        if !network.is_adjustable(index) || !(errors[0].abs()..f32::INFINITY).contains(&errors[1]) {
            return Err(damaged());
        }
        network.weights[index as usize] = i32::from_le_bytes(weight);
        network.errors[index as usize] = errors;
    }
    Ok(header.games.min(u64::MAX / 2))
}
