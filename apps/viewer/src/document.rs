//! Any file that the viewer can show: an asset type of the app's own, made of the built-in ones.

use viewfinder::prelude::*;

use crate::caption::Facts;
use crate::{flat, solid, sound};

pub enum Document {
    Image(Image),
    Model(Model),
    Scene(SceneFile),
    Sound(Sound),
}

impl Asset for Document {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        match &*file.path().extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "gltf" | "glb" => Model::decode(file).map(Self::Model),
            "ron" => SceneFile::decode(file).map(Self::Scene),
            "png" | "jpg" | "jpeg" | "webp" | "gif" | "bmp" | "tga" | "hdr" | "svg" | "svgz" => {
                Image::decode(file).map(Self::Image)
            }
            // Those that cannot be played are here too, for the error that names their format.
            "wav" | "flac" | "mp3" | "ogg" | "oga" | "mid" | "midi" | "rmi" | "kar" | "opus" | "m4a"
            | "aac" | "aif" | "aiff" | "wma" => Sound::decode(file).map(Self::Sound),
            _ => match file.bytes()?.trim_ascii_start() {
                [b'g', b'l', b'T', b'F', ..] | [b'{', ..] => Model::decode(file).map(Self::Model),
                [0x89 | b'<', ..] | [0xFF, 0xD8, ..] => Image::decode(file).map(Self::Image),
                start if Image::size_of_encoded(start).is_ok() => Image::decode(file).map(Self::Image),
                [b'(' | b'/' | 0xEF, ..] => SceneFile::decode(file).map(Self::Scene),
                _ => Sound::decode(file)
                    .map(Self::Sound)
                    .map_err(|_| Error::other("it is not an image, a glTF model, a scene file or a sound")),
            },
        }
    }

    fn prepare(&mut self, cx: &mut Context) -> Result {
        if let Self::Scene(scene) = self { scene.prepare(cx) } else { Ok(()) }
    }

    fn placeholder() -> Option<Self> {
        Image::placeholder().map(Self::Image)
    }
}

impl Document {
    pub fn spawn(&self, cx: &mut Context) -> Result {
        match self {
            Self::Image(image) => flat::spawn(cx, image),
            Self::Model(model) => cx.spawn(model.clone()).name("model").finish(),
            Self::Scene(scene) => cx.spawn_scene(scene).map(drop),
            Self::Sound(sound) => sound::spawn(cx, sound),
        }
    }

    pub fn describe(&self, cx: &Context, content: NodeId) -> Facts {
        let nodes = |count: usize| if count == 1 { "1 node".to_owned() } else { format!("{count} nodes") };
        let count = cx.descendants(content).count();
        let extent = cx.bounds_3d(content).map(|bounds| bounds.size());
        let about = match (self, extent) {
            (Self::Image(image), _) => format!("{} × {} pixels", image.size().x, image.size().y),
            (Self::Model(model), Some(Vec3 { x, y, z })) => {
                let size = format!("{x:.2} × {y:.2} × {z:.2} m");
                [size.as_str()].into_iter().chain(model.warnings()).collect::<Vec<_>>().join("; ")
            }
            (Self::Model(_), None) => "no triangles".to_owned(),
            (Self::Scene(_), _) => nodes(count),
            (Self::Sound(sound), _) => sound.warning().map_or_else(
                || format!("{}, {} kHz", sound::clock(sound.seconds()), sound.sample_rate() as f32 / 1000.0),
                str::to_owned,
            ),
        };
        let controls: &[_] = match self {
            Self::Image(_) => &[("Move", "Drag"), ("Zoom", "Wheel"), ("Fit", "F"), ("Hide", "H")],
            Self::Sound(_) => &[("Pause", "Space"), ("Skip", "Click · arrows"), ("Hide", "H")],
            _ if solid::is_orbiting(cx) => {
                &[("Turn", "Drag · arrows"), ("Zoom", "Wheel"), ("Frame", "F"), ("Hide", "H")]
            }
            _ => &[("Open", "Drop a file"), ("Hide", "H")],
        };
        Facts { about, controls }
    }
}
