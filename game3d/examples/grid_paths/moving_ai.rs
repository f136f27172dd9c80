//! Reads the maps and the queries of the Moving AI Lab's benchmarks of path search.

use std::error::Error;
use std::path::Path;

/// A grid, and what to ask of it.
pub struct Problem {
    /// Whether each square is free, row by row.
    pub rows: Vec<Vec<bool>>,
    /// The middles of two squares, and the length of the best way between them in steps of eight directions.
    pub queries: Vec<([[f32; 2]; 2], f32)>,
}

/// Reads `NAME.map`, and `NAME.map.scen` beside it.
pub fn read(map: &Path) -> Result<Problem, Box<dyn Error>> {
    let read =
        |path: &Path| std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()));
    let (squares, queries) = (read(map)?, read(&map.with_added_extension("scen"))?);
    let lines =
        squares.lines().skip_while(|line| line.trim() != "map").skip(1).filter(|line| !line.is_empty());
    let rows: Vec<Vec<bool>> =
        lines.map(|line| line.bytes().map(|it| b".GS".contains(&it)).collect()).collect();
    if rows.is_empty() || rows.iter().any(|row| row.len() != rows[0].len()) {
        return Err(format!("{} has no rows of equal length after the line `map`", map.display()).into());
    }
    let query = |line: &str| {
        let mut numbers = line.split_whitespace().rev().map(|word| word.parse::<f32>().ok());
        match std::array::from_fn(|_| numbers.next().flatten()) {
            [Some(length), Some(to_y), Some(to_x), Some(y), Some(x)] => {
                Ok(([[x + 0.5, y + 0.5], [to_x + 0.5, to_y + 0.5]], length))
            }
            _ => Err(format!("the query {line:?} does not end with five numbers")),
        }
    };
    let queries = queries.lines().skip(1).filter(|line| !line.trim().is_empty()).map(query);
    Ok(Problem { rows, queries: queries.collect::<Result<_, _>>()? })
}
