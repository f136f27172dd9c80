//! The tutorial's steps are doctests. This keeps them the same as the example that they add up to.

#[test]
fn every_line_of_the_finished_game_is_in_the_tutorial() {
    let tutorial = include_str!("../../../docs/tutorial.md");
    let game = include_str!("../../../apps/runtime/examples/gems/game.rs");
    let (parts, build) = game.split_once("pub fn build").unwrap();
    for piece in parts.split("\n\n").chain(build.lines()) {
        assert!(tutorial.contains(piece.trim()), "the tutorial lacks:\n{piece}");
    }
}
