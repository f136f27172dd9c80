//! The tables and the JSON.

use serde::Serialize;

use crate::plays::PlayLine;
use crate::row::{Row, Times};

/// A finished row, as it stands in the JSON.
#[derive(Serialize)]
pub struct Line {
    pub name: &'static str,
    ours_ns: f64,
    peer: String,
    peer_ns: f64,
    pub ratio: f64,
    pub target: Option<f64>,
    pub against_ourselves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Line {
    pub fn new(row: &Row, times: Times) -> Self {
        Self {
            name: row.name,
            ours_ns: times.ours_ns,
            peer: times.peer.unwrap_or_else(|| row.peer.to_owned()),
            peer_ns: times.peer_ns,
            ratio: times.peer_ns / times.ours_ns,
            target: row.target,
            against_ourselves: row.against_ourselves,
            note: times.note,
        }
    }
}

/// One size of one entry of the scaling report.
pub struct ScalingLine {
    pub name: &'static str,
    pub factor: usize,
    pub size: usize,
    pub step_ns: f64,
    pub peak_bytes: usize,
    pub allocations: usize,
}

/// A job's two sizes, and its time at each.
pub struct GrowthLine {
    pub name: &'static str,
    pub sizes: [usize; 2],
    pub ns: [f64; 2],
}

pub fn growth_table(lines: &[GrowthLine]) -> String {
    let cells = lines.iter().map(|&GrowthLine { name, sizes: [few, many], ns: [short, long] }| {
        let growth = format!("{:.1}×", long / short);
        [name.to_owned(), few.to_string(), duration(short), many.to_string(), duration(long), growth]
    });
    table(["name", "size", "time", "size", "time", "growth"], cells)
}

pub fn rows_table(lines: &[Line]) -> String {
    let cells = lines.iter().map(|line| {
        let target = line.target.map_or_else(String::new, |target| {
            format!("{target}× {}", if line.ratio >= target { "met" } else { "MISSED" })
        });
        let label = line.against_ourselves.then_some("against ourselves");
        let notes: Vec<&str> = label.into_iter().chain(line.note.as_deref()).collect();
        let ratio = format!("{:.2}×", line.ratio);
        let (ours, theirs) = (duration(line.ours_ns), duration(line.peer_ns));
        [line.name.to_owned(), ours, line.peer.clone(), theirs, ratio, target, notes.join("; ")]
    });
    table(["name", "ours", "peer", "peer's time", "ratio", "target", "note"], cells)
}

pub fn scaling_table(lines: &[ScalingLine]) -> String {
    let cells = lines.iter().map(|line| {
        [
            line.name.to_owned(),
            format!("{} ({}×)", line.size, line.factor),
            duration(line.step_ns),
            duration(line.step_ns / line.size as f64),
            format!("{:.2} MB", line.peak_bytes as f64 / 1e6),
            format!("{} B", line.peak_bytes / line.size),
            line.allocations.to_string(),
        ]
    });
    table(["name", "size", "a step", "an item", "peak memory", "an item", "allocations a step"], cells)
}

pub fn plays_table(lines: &[PlayLine]) -> String {
    let cells = lines.iter().map(|line| {
        let rate = format!("{:.0}", 1e9 / line.frame_ns);
        let [first, frame, cpu] = [line.first_frame_ns, line.frame_ns, line.cpu_ns].map(duration);
        [line.name.to_owned(), first, frame, rate, cpu]
    });
    table(["name", "to the first frame", "a frame", "frames a second", "with no renderer"], cells)
}

fn duration(ns: f64) -> String {
    let (value, unit) = match ns {
        1e9.. => (ns / 1e9, "s"),
        1e6.. => (ns / 1e6, "ms"),
        1e3.. => (ns / 1e3, "µs"),
        _ => (ns, "ns"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

fn table<const N: usize>(header: [&str; N], body: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = std::iter::once(header.map(String::from)).chain(body).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let mut text = String::new();
    for row in &rows {
        let padded: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        text.push_str(padded.trim_end());
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratio_is_the_peers_time_over_ours() {
        let row = Row::new("sweep", "parry3d", |_| Err("not run".into())).target(15.0);
        let line = Line::new(&row, Times::new(50.0, 2000.0));
        let json = serde_json::to_value(&line).unwrap();
        assert_eq!((json["ratio"].as_f64(), json["peer"].as_str()), (Some(40.0), Some("parry3d")));
        assert!(rows_table(&[line]).ends_with("sweep  50.0 ns  parry3d  2.00 µs      40.00×  15× met\n"));
    }
}
