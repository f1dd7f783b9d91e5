//! Verifying policies.

mod blunders;
mod labelled;
mod matches;
mod policy_files;
mod positions;
mod seats;
mod verify;
