//! The rows that have an outside peer, as a bar chart in SVG.

use crate::report::Line;

const LEFT: f64 = 130.0;
/// The width of a factor of ten.
const DECADE: f64 = 130.0;
const ROW: f64 = 26.0;

/// From 0.1× at the left to 10,000× at the right.
fn x_of(ratio: f64) -> f64 {
    (LEFT + (ratio.log10() + 1.0).clamp(0.0, 5.0) * DECADE).round()
}

pub fn svg(lines: &[Line]) -> String {
    let lines: Vec<_> = lines.iter().filter(|line| !line.against_ourselves).collect();
    let bottom = 44.0 + ROW * lines.len() as f64;
    let height = bottom + 30.0;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="830" height="{height}" font-family="sans-serif" font-size="13" fill="#2b3038">"##
        ),
        format!(r##"<rect width="830" height="{height}" rx="10" fill="#f6f7f9"/>"##),
        format!(
            r#"<text x="{LEFT}" y="24">The peer's time over ours. A stroke marks the target; amber bars miss it.</text>"#
        ),
    ];
    for ratio in [0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0] {
        let x = x_of(ratio);
        parts.push(format!(r##"<path d="M{x} 38V{bottom}" stroke="#d3d8df"/>"##));
        parts.push(format!(r#"<text x="{x}" y="{}" text-anchor="middle">{ratio}×</text>"#, bottom + 18.0));
    }
    for (row, line) in lines.iter().enumerate() {
        let (top, one, end) = (44.0 + ROW * row as f64, x_of(1.0), x_of(line.ratio));
        let color = if line.target.is_none_or(|target| line.ratio >= target) { "#3f6ae0" } else { "#e09b2d" };
        let target = line.target.map(x_of);
        let (baseline, label_x) = (top + 13.0, end.max(one).max(target.unwrap_or(0.0)) + 8.0);
        parts.push(format!(
            r#"<text x="{}" y="{baseline}" text-anchor="end">{}</text>"#,
            LEFT - 10.0,
            line.name
        ));
        parts.push(format!(
            r#"<rect x="{}" y="{top}" width="{}" height="17" fill="{color}"/>"#,
            one.min(end),
            (end - one).abs()
        ));
        parts
            .extend(target.map(|x| {
                format!(r##"<path d="M{x} {}v21" stroke="#2b3038" stroke-width="2"/>"##, top - 2.0)
            }));
        let decimals = usize::from(line.ratio < 10.0) + usize::from(line.ratio < 1.0);
        parts.push(format!(r#"<text x="{label_x}" y="{baseline}">{:.decimals$}×</text>"#, line.ratio));
    }
    parts.join("\n") + "\n</svg>\n"
}
