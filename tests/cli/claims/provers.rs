//! Each of the two provers proves claims that the other cannot.

use super::{claim, finding};

#[test]
fn only_the_periodic_prover_affords_a_quarter_of_a_million_residues() {
    // XOR is addition without the carries.
    let then = "(m % 512 ^ n % 512) <= m % 512 + n % 512";
    let found = finding(&claim("", &["m=0..", "n=0.."], "", then));
    assert_eq!([&found["verdict"], &found["method"]], ["proved", "periodic"]);
    // A range that starts at another variable leaves the claim to the regions.
    let found = finding(&claim("", &["m=0..", "n=m.."], "", then));
    assert_eq!(
        [&found["verdict"], &found["no_proof"]],
        ["holds", "it falls into too many regions"]
    );
}

/// The periodic prover is tried first on these, so `regions` shows that it declined.
#[test]
fn only_the_regions_compare_variables_divide_and_take_a_huge_modulus() {
    for (ranges, then) in [
        (&["m=1..", "n=1.."][..], "abs(m - n) < max(m, n)"),
        (&["n=1.."], "n / 2 + (n + 1) / 2 == n"),
        (&["n=1.."], "n % 1000000007 + (n + 1) % 1000000007 > 0"),
    ] {
        let found = finding(&claim("", ranges, "", then));
        assert_eq!([&found["verdict"], &found["method"]], ["proved", "regions"], "{then}");
    }
}
