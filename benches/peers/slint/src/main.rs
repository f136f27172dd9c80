//! A grid of labels of which one changes, drawn by Slint's software renderer, which repaints only what changed.

use std::error::Error;
use std::rc::Rc;
use std::time::Instant;

use serde::Deserialize;
use slint::platform::software_renderer::{MinimalSoftwareWindow, PremultipliedRgbaColor, RepaintBufferType};
use slint::platform::{Platform, WindowAdapter};
use slint::{Model, ModelRc, PhysicalSize, PlatformError, SharedString, VecModel};

// Each row is an element of its own, so that painting passes over whole rows.
slint::slint! {
    export component Labels inherits Window {
        in property <[[string]]> rows;
        in property <length> cell-width;
        in property <length> cell-height;
        in property <length> text-size;
        background: black;
        for row[down] in rows: Rectangle {
            x: 0;
            y: down * cell-height;
            width: root.width;
            height: cell-height;
            clip: true;
            for label[across] in row: Text {
                x: across * cell-width;
                y: 0;
                width: cell-width;
                height: cell-height;
                text: label;
                color: white;
                font-size: text-size;
            }
        }
    }
}

#[derive(Deserialize)]
struct Job {
    rows: Vec<Vec<String>>,
    cell: [u32; 2],
    text_size: f32,
    /// The column and the row of the label that changes.
    changing: [usize; 2],
}

struct Offscreen(Rc<MinimalSoftwareWindow>);

impl Platform for Offscreen {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(self.0.clone())
    }
}

/// Answers the job with how light each pixel is before and after the first change, and then each number of changes with
/// their nanoseconds.
fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = std::io::stdin().lines();
    let job: Job = serde_json::from_str(&lines.next().ok_or("no job was given")??)?;
    let window = MinimalSoftwareWindow::new(RepaintBufferType::ReusedBuffer);
    slint::platform::set_platform(Box::new(Offscreen(window.clone())))?;

    let row = |row: &Vec<String>| ModelRc::new(row.iter().map(SharedString::from).collect::<VecModel<_>>());
    let rows: Vec<_> = job.rows.iter().map(row).collect();
    let labels = Labels::new()?;
    labels.set_rows(VecModel::from_slice(&rows));
    labels.set_cell_width(job.cell[0] as f32);
    labels.set_cell_height(job.cell[1] as f32);
    labels.set_text_size(job.text_size);
    let (width, height) = (job.cell[0] * job.rows[0].len() as u32, job.cell[1] * job.rows.len() as u32);
    window.set_size(PhysicalSize::new(width, height));
    labels.show()?;

    let mut pixels = vec![PremultipliedRgbaColor::default(); (width * height) as usize];
    let draw = |pixels: &mut [PremultipliedRgbaColor]| {
        assert!(
            window.draw_if_needed(|renderer| _ = renderer.render(pixels, width as usize)),
            "nothing changed"
        );
    };
    let mut changes = 0;
    let mut change = || {
        changes += 1;
        rows[job.changing[1]].set_row_data(job.changing[0], slint::format!("{}", 10_000 + changes % 90_000));
    };
    let light =
        |pixels: &[PremultipliedRgbaColor]| pixels.iter().map(|pixel| pixel.green).collect::<Vec<_>>();
    draw(&mut pixels);
    let before = light(&pixels);
    change();
    draw(&mut pixels);
    println!("{}", serde_json::to_string(&[before, light(&pixels)])?);
    for line in lines {
        let (count, start): (u64, _) = (line?.parse()?, Instant::now());
        for _ in 0..count {
            change();
            draw(&mut pixels);
        }
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
