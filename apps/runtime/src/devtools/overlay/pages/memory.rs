//! Assets, and the memory of the process and of the GPU.

use viewfinder_core::internal::assets::list_assets;

use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{AMBER, BLUE, CYAN, GREEN, VIOLET, bytes, count};
use crate::devtools::requests::Drawing;
use crate::session::Session;
use viewfinder_core::internal::tools::short_type_name;

const MOST_ASSETS: usize = 200;

pub fn blocks(session: &Session, drawing: &Drawing<'_>) -> Vec<Block> {
    let (held, assets) = (drawing.compositor.stats(), list_assets(&session.world));
    let gpu = drawing.renderer.map(|renderer| renderer.stats()).unwrap_or_default();
    let process = memory_stats::memory_stats();
    let (framebuffers, atlas) = (held.framebuffer_bytes as u64, held.atlas_bytes as u64);
    let rest = gpu.allocated_bytes.saturating_sub(framebuffers + atlas);
    let part = |name, note: String, size: u64, color| {
        Block::row(name, note, bytes(size))
            .marked(color, size as f32 / (framebuffers + atlas + rest).max(1) as f32)
    };
    let mut blocks = vec![
        Block::Tiles(vec![
            ("Process", process.map_or("unknown".into(), |it| bytes(it.physical_mem as u64))),
            ("GPU", bytes(gpu.allocated_bytes)),
            ("Assets", count(assets.len())),
        ]),
        Block::heading("GPU"),
        Block::row("Device", "", drawing.renderer.map_or("none is open", |renderer| renderer.device_name())),
        part("Framebuffers", format!("{} views", held.views), framebuffers, BLUE),
        part("Glyphs and SVG", String::new(), atlas, VIOLET),
        part("Images, meshes, buffers", format!("{} images", held.images), rest, CYAN),
        Block::row("Allocations", "", count(gpu.allocations)),
        Block::heading("CPU"),
        Block::row("Nodes", "", count(session.world.counts().nodes)),
        Block::row("Events kept for rewinding", "", count(session.log.iter().len())),
        Block::row("Checkpoints", "", count(session.history.checkpoint_count())),
        Block::heading("Assets"),
    ];
    blocks.extend(assets.is_empty().then(|| Block::Note("No file is loaded.".into())));
    blocks.extend(assets.iter().take(MOST_ASSETS).map(|asset| {
        let (state, color) = match asset.fingerprint {
            Some(_) => (format!("{} handles", asset.handles), GREEN),
            None => ("loading".into(), AMBER),
        };
        Block::row(asset.path.display(), short_type_name(asset.kind), state).marked(color, 0.0)
    }));
    blocks
}
