//! Canvases and cameras, each with a live picture.

use viewfinder_core::internal::cameras::{all_canvases, cameras, lens};
use viewfinder_core::internal::nodes::all_placements;
use viewfinder_core::internal::tools::Thumbnail;
use viewfinder_core::{CanvasId, Color, Context, Image, Rect, Result};

use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{count, label};

/// Of canvases, and of cameras.
const MOST_CARDS: usize = 40;

/// `thumbnails` keeps its images from call to call, and is for the compositor.
pub fn blocks(app: &Context, thumbnails: &mut Vec<Thumbnail>) -> Result<Vec<Block>> {
    let mut spare = std::mem::take(thumbnails).into_iter().map(|thumbnail| thumbnail.image);
    let mut card = |canvas, rect: Rect, title, lines| -> Result<Block> {
        let image = spare.next().map_or_else(|| Image::new(1, 1, Color::TRANSPARENT), Ok)?;
        thumbnails.push(Thumbnail { image: image.clone(), canvas, rect });
        Ok(Block::Card {
            image,
            aspect: (rect.width().max(1.0) / rect.height().max(1.0)).clamp(0.1, 10.0),
            title,
            lines,
        })
    };
    let canvases: Vec<_> = all_canvases(app).filter(|&canvas| canvas != app.screen()).collect();
    let name = |canvas: CanvasId| match canvases.iter().position(|&known| known == canvas) {
        Some(index) => format!("canvas {index}"),
        None if canvas == app.screen() => "the screen".into(),
        None => "a canvas that is gone".into(),
    };
    let size = |rect: Rect| format!("{:.0} × {:.0}", rect.width(), rect.height());
    let mut blocks = vec![Block::Tiles(vec![
        ("Screen", size(Rect::from_size(app.screen_size())).replace(' ', "")),
        ("Canvases", count(canvases.len())),
        ("Cameras", count(cameras(app).count())),
    ])];

    blocks.extend(canvases.first().map(|_| Block::heading("Canvases")));
    let mut nodes = vec![0; canvases.len().min(MOST_CARDS)];
    for node in all_placements(app) {
        canvases
            .iter()
            .take(MOST_CARDS)
            .position(|&canvas| canvas == node.canvas)
            .inspect(|&at| nodes[at] += 1);
    }
    for (&canvas, nodes) in canvases.iter().zip(nodes) {
        let (rect, background) = app.canvas(canvas).map(|canvas| (canvas.rect(), canvas.background()))?;
        let showing = cameras(app).filter(|(_, camera)| camera.canvas == canvas);
        let showing: Vec<_> = showing.take(8).map(|(node, _)| label(app, node)).collect();
        let lines = vec![
            format!("{}, {}", size(rect), if background.is_opaque() { "opaque" } else { "clear" }),
            format!("nodes: {}", count(nodes)),
            format!("cameras: {}", if showing.is_empty() { "none".into() } else { showing.join(", ") }),
        ];
        blocks.push(card(canvas, rect, name(canvas).replacen('c', "C", 1), lines)?);
    }
    blocks.extend(cameras(app).next().map(|_| Block::heading("Cameras")));
    for (node, camera) in cameras(app).take(MOST_CARDS) {
        let frame = Rect::from_size(app.size(node)?);
        let seen = lens(app, node).map_or(Rect::ZERO, |lens| frame.transformed(lens.to_canvas));
        let state = match (app.is_shown(node), camera.interactive) {
            (false, _) => "hidden",
            (true, true) => "interactive",
            (true, false) => "click-through",
        };
        let lines = vec![
            format!("{} of {}", size(seen), name(camera.canvas)),
            format!("in {} on {}", size(frame), name(app.canvas_of(node)?)),
            format!("layer {}, order {}, {state}", app.layer(node)?, app.order(node)?),
        ];
        blocks.push(card(camera.canvas, seen, label(app, node), lines)?);
    }
    Ok(blocks)
}
