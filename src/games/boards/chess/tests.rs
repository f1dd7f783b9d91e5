//! Against cozy-chess's own `Board`, while the players take turns.

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, GameStatus};

use super::*;
use crate::support::random::Random;

#[test]
fn random_games_have_the_moves_and_the_ends_of_cozy_chess() {
    // The second is rich in castling and captures en passant, and the third in promotions.
    let fens = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    ];
    let random = &mut Random::new(1);
    for fen in fens.iter().cycle().take(400) {
        let (mut board, mut state) =
            (fen.parse::<Board>().unwrap(), text::read_fen(fen).unwrap().0);
        let chess = Chess { start: state };
        for _ in 0..200 {
            let (player, mut theirs, mut codes) =
                (Player::BOTH[board.side_to_move() as usize], Vec::new(), Vec::new());
            board.generate_moves(|moves| {
                theirs.extend(
                    moves.into_iter().map(|it| (display_uci_move(&board, it).to_string(), it)),
                );
                false
            });
            theirs.sort_by(|a, b| a.0.cmp(&b.0));
            chess.moves(&state, player, &mut codes);
            codes.sort_by_key(|&code| chess.move_name(&state, player, code));
            let names = codes.iter().map(|&code| chess.move_name(&state, player, code));
            assert!(names.eq(theirs.iter().map(|(name, _)| name.clone())), "{board}");
            assert_eq!(text::read_fen(&board.to_string()).unwrap().0, state, "{board}");

            let result = chess.result(&state, player.opponent());
            let is_mate = board.status() == GameStatus::Won;
            assert_eq!(result == Some(BoardResult::Won(player.opponent())), is_mate, "{board}");
            assert_eq!(result.is_some(), codes.is_empty() || state.is_dead(), "{board}");
            if result.is_some() {
                break;
            }
            let chosen = random.below(codes.len());
            state = chess.play(&state, player, codes[chosen]);
            board.play(theirs[chosen].1);
        }
    }
}
