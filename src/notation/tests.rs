//! Games as people type them.

use crate::combined::Game;

#[test]
fn games_are_named_in_a_form_that_reads_back() {
    for (typed, name) in [
        ("Hexapawn&Tic-Tac-Toe & TAKE_AWAY( 2*3+1 )", "hexapawn & tictactoe & takeaway(7)"),
        ("nim(1) + nim(2) & nim(3)", "nim(1) + nim(2) & nim(3)"),
        ("misere(copies(nim(7 % 4), 2))", "misere(nim(3)) & misere(nim(3))"),
        ("nim(2) − (nim(1) + *)", "nim(2) + -(nim(1) + *)"),
        ("domineering(“..|.#”) & Tic–Tac–Toe", "domineering(\"..|.#\") & tictactoe"),
        ("{0, *2 | -6/4, v*, -1^} + ±1/2", "{0, *2|-3/2, v*, -1^} + {1/2|-1/2}"),
        ("subtraction(if(1 < 2, 9, 1), [3,1]) & -^", "subtraction(9, [3,1]) & v"),
    ] {
        assert_eq!(typed.parse::<Game>().unwrap().to_string(), name);
        assert_eq!(name.parse::<Game>().unwrap().to_string(), name);
    }
}

#[test]
fn mistakes_are_named_and_pointed_at() {
    for (typed, place, cause) in [
        ("hexapawn & posion(3)", "posion", "did you mean `poison`?"),
        ("poison(3", "", "expected `,` or `)`"),
        ("poison(3) hexapawn", "hexapawn", "expected an operator"),
        ("poison", "poison", "poison(n)"),
        ("poison(n)", "n", "unknown variable"),
        ("poison(2 - 3)", "2 - 3", "not -1"),
        ("poison(1 + 4/0)", "4/0", "division by zero"),
        ("poison(99999999999999999999)", "99999999999999999999", "overflow"),
        ("nim(1) & nim(0)", "nim(0)", "nobody can move"),
        ("nim(1) + tictactoe", "tictactoe", "can be drawn"),
        ("{poison(2)}", "poison(2)", "the last move loses"),
        ("(nim(1) & nim(2)) + *", "(nim(1) & nim(2))", "a combined game cannot"),
        ("1+-1", "+-", "two things"),
        ("1/3", "1/3", "power of two"),
        ("domineering(\"..|.\")", "\"..|.\"", "ragged"),
        ("mnk(12,12,5)", "mnk(12,12,5)", "limit of 128 cells"),
        ("copies(copies(tic, 100), 11)", "copies(copies(tic, 100), 11)", "limit of 1000"),
        (&"{".repeat(50_000), "", "nested deeper"),
    ] {
        let error = typed.parse::<Game>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.place().unwrap().text(), place, "{error}");
    }
}

#[test]
fn cgsuites_values_and_heap_shorthands_are_read_as_meant() {
    for (typed, name) in [
        ("+-{1,1*}", "{1, 1*|-1, -1*}"),
        ("+-(1,1*)", "{1, 1*|-1, -1*}"),
        ("+-({0,*})", "{{0, *}|-{0, *}}"),
        ("+-{2|1}", "{{2|1}|-{2|1}}"),
        ("{3||2|1}", "{3|{2|1}}"),
        ("{4|3||2|||1,0|*}", "{{{4|3}|2}|{1, 0|*}}"),
        ("^^* + vvv + 1^^", "^2* + v3 + 1^2"),
        ("Tiny(3/2)", "{0|{0|-3/2}}"),
        ("Miny(2|1)", "{{{2|1}|0}|0}"),
        ("-1Tiny(2)", "-1 + {0|{0|-2}}"),
        ("-tiny(1)", "-{0|{0|-1}}"),
        ("3*domineering(2,2)", "domineering(2,2) + domineering(2,2) + domineering(2,2)"),
        ("2 × ^ & 1*(nim(2))", "^ + ^ & nim(2)"),
        ("3*2 + 3* - 1", "3*2 + 3* + -1"),
        ("subtraction(9, [1..3, 7])", "subtraction(9, [1,2,3,7])"),
        ("subtraction(1e3, {1,3,4})", "subtraction(1000, [1,3,4])"),
        ("subtraction(9, 2..4)", "subtraction(9, [2,3,4])"),
        ("Mancala & mancala(2,3) & Connect-Four", "kalah(6,4) & kalah(2,3) & connect(6,7,4)"),
        ("poison(pow(10,18)) & nim(xor(1,2,4))", "poison(1000000000000000000) & nim(7)"),
        ("'-domineering(2,3)", "-domineering(2,3)"),
    ] {
        assert_eq!(typed.parse::<Game>().unwrap().to_string(), name);
    }
}

#[test]
fn what_is_not_supported_or_not_clear_is_named() {
    for (typed, cause) in [
        ("^[4]", "powers of up"),
        ("{0|v<2>}", "powers of up"),
        ("*[2#]", "misère canonical forms"),
        ("*2:1", "ordinal sums"),
        ("0.5", "decimals"),
        ("{on|off}", "loopy"),
        ("{3|2|1}", "which bar"),
        ("misere(nim(3)) + misere(nim(5))", "write misere(nim(3) + nim(5))"),
        ("poison(3) + nim(5)", "misere(a + b)"),
        ("2000*nim(1)", "limit of 1000"),
        ("subtraction(9, [1..1e15])", "limit of 50000"),
        ("subtraction(9, [3..1])", "upwards"),
        ("poison(2**3)", "pow(a,b)"),
        ("poison(pow(2,63))", "overflow"),
        ("poison(pow(2,-1))", "0 or more"),
        ("poison(100.000)", "whole number"),
    ] {
        let error = typed.parse::<Game>().unwrap_err().to_string();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn a_caret_that_could_be_a_power_is_refused() {
    let read =
        |text| super::parse_expression(&crate::support::io::source::Source::inline("", text));
    let touching = ["10^18", "m^n", "m ^n", "m↑n", "(a-1)^(2*b)", "n % 2^k", "2^n % 3"];
    for text in touching.into_iter().chain(["10 ^ 18", "3 * 2 ^ n", "n ^ (2)", "n ^ -1"]) {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains("pow(a,b)") && error.contains("xor(a,b)"), "{text}");
    }
    for text in ["a ^ b\n^ c", "a % 3 ^ b % 3 ^ (c - 1) % 3", "(a-1) ^ (2*b)", "xor(n,2)", "n⊕1"]
    {
        assert!(read(text).is_ok(), "{text}");
    }
}
