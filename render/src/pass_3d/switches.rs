//! The switches of the 3D shaders, and which of them a draw needs. A variant is compiled when it is first used.

use std::ops::BitOr;

use viewfinder_core::Quality;
use viewfinder_core::internal::frame::{
    MAP_COUNT, MaterialData, MaterialMap, Pass3d, ShaderCode, SurfaceBlend, ToneMap, Topology,
};

/// A set of the names that a shader's `#if` lines test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Switches(u64);

macro_rules! switches {
    ($($name:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "they are spelled as in the shaders")]
        enum Bit { $($name),* }

        impl Switches {
            $(pub const $name: Self = Self(1 << (Bit::$name as usize + MAP_COUNT));)*
            const NAMES: &[&str] = &[$(stringify!($name)),*];
        }
    };
}

// The bits before these are those of the maps.
switches! {
    LIT COLOR MAPS TANGENTS CLEARCOAT MASK SAMPLE_MASK SEE_THROUGH ADDITIVE FAR_SIDE_FIRST POINTS DEFORM
    MORE_SUNS LAMPS SPOTS CLUSTERS ENVIRONMENT SUN_SHADOWS CASCADES PARTIAL_SHADOWS LAMP_SHADOWS HARD_SHADOWS FOG
    USER USER_SURFACE USER_VERTEX
    TRANSPARENT NEUTRAL SUN PARTIAL FROM_EYE BLURRED MULTISAMPLED BLOOM EXCESS DOWN
}

impl BitOr for Switches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Switches {
    pub const NONE: Self = Self(0);

    pub fn map(map: MaterialMap) -> Self {
        Self(1 << map as usize)
    }

    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::NONE }
    }

    /// Whether any of `others` is on.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    /// A map's name is that of its kind, so `MetalRough` is `METAL_ROUGH_MAP`.
    pub fn names(self) -> Vec<String> {
        let maps = MaterialMap::ALL.iter().map(|map| {
            let spelled =
                |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.into() };
            format!("{map:?}Map").chars().map(spelled).collect::<String>()[1..].to_uppercase()
        });
        let all = maps.chain(Self::NAMES.iter().map(|&name| name.to_owned()));
        all.enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name).collect()
    }

    pub fn blend(blend: SurfaceBlend) -> Self {
        match blend {
            SurfaceBlend::Opaque => Self::NONE,
            SurfaceBlend::Mask => Self::MASK,
            SurfaceBlend::SeeThrough => Self::SEE_THROUGH,
            SurfaceBlend::Additive => Self::ADDITIVE,
        }
    }

    /// Those of a material's maps that are among `wanted`.
    fn maps(material: &MaterialData, wanted: &[MaterialMap]) -> Self {
        let present = wanted.iter().filter(|&&map| material.textures[map as usize].is_some());
        present.fold(Self::NONE, |all, &map| all | Self::map(map) | Self::MAPS)
    }

    /// These switches for a mesh that has a user's shader. A caster without `COLOR` has no surface.
    pub fn with_user(self, code: &ShaderCode) -> Self {
        let user = Self::USER_SURFACE.when(code.has_function("surface") && self.has(Self::COLOR))
            | Self::USER_VERTEX.when(code.has_function("vertex"));
        self | user | (Self::USER | Self::MAPS).when(user != Self::NONE)
    }

    /// What matters of a material to its shadow.
    pub fn of_caster(material: &MaterialData) -> Self {
        let blend = material.kind.blend;
        (Self::COLOR
            | Self::MASK.when(blend == SurfaceBlend::Mask)
            | Self::maps(material, &[MaterialMap::Color]))
        .when(matches!(blend, SurfaceBlend::Mask | SurfaceBlend::SeeThrough))
    }
}

/// The switches that follow from a view, by who needs them.
#[derive(Clone, Copy)]
pub(super) struct ViewSwitches {
    /// For all that is drawn.
    pub target: Switches,
    pub tone_map: Switches,
    lights: Switches,
    shadows: Switches,
    is_multisampled: bool,
}

impl ViewSwitches {
    pub fn new(pass: &Pass3d, has_partial_shadows: bool) -> Self {
        let (lamps, cascades) = (&pass.lamps, pass.sun_shadows.maps.len());
        Self {
            target: Switches::TRANSPARENT.when(!pass.backdrop.is_opaque())
                | Switches::FOG.when(pass.fog.is_some()),
            tone_map: Switches::NEUTRAL.when(pass.tone_map == ToneMap::Neutral),
            lights: Switches::MORE_SUNS.when(pass.suns.len() > 1)
                | Switches::HARD_SHADOWS.when(pass.quality == Quality::Low)
                | Switches::LAMPS.when(!lamps.is_empty())
                | Switches::CLUSTERS.when(lamps.len() > 1)
                | Switches::SPOTS.when(lamps.iter().any(|lamp| lamp.cone.is_some()))
                | Switches::ENVIRONMENT.when(pass.environment.is_some()),
            shadows: Switches::SUN_SHADOWS.when(cascades > 0)
                | Switches::CASCADES.when(cascades > 1)
                | Switches::PARTIAL_SHADOWS.when(has_partial_shadows)
                | Switches::LAMP_SHADOWS.when(!pass.lamp_shadows.maps.is_empty()),
            is_multisampled: pass.multisampled,
        }
    }

    pub fn of_mesh(&self, material: &MaterialData, topology: Topology, has_tangents: bool) -> Switches {
        let kind = material.kind;
        let common = self.target
            | Switches::COLOR
            | Switches::blend(kind.blend)
            | Switches::SAMPLE_MASK.when(kind.blend == SurfaceBlend::Mask && self.is_multisampled)
            | Switches::POINTS.when(topology == Topology::Points)
            | Switches::FAR_SIDE_FIRST.when(draws_far_side_first(material, topology));
        if kind.unlit {
            return common | Switches::maps(material, &[MaterialMap::Color]);
        }
        let maps = Switches::maps(material, MaterialMap::ALL);
        let is_bumped =
            maps.has(Switches::map(MaterialMap::Normal) | Switches::map(MaterialMap::ClearcoatNormal));
        common
            | maps
            | Switches::LIT
            | Switches::TANGENTS.when(is_bumped && has_tangents)
            | Switches::CLEARCOAT.when(kind.is_coated)
            | self.lights
            | self.shadows.when(kind.receives_shadows)
            | self.tone_map.when(self.target.has(Switches::TRANSPARENT))
    }
}

pub(super) fn draws_far_side_first(material: &MaterialData, topology: Topology) -> bool {
    material.kind.double_sided
        && material.kind.blend == SurfaceBlend::SeeThrough
        && topology == Topology::Triangles
}
