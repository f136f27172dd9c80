//! Arrows, sparks, the fallen, and the sounds of all that happens.

use viewfinder::prelude::*;

use super::control::*;
use crate::art::palette::*;
use crate::art::{Art, Sounds};
use crate::rules::*;

/// Beyond this distance from what the player looks at, nothing is heard.
const EARSHOT: f32 = 55.0;
/// A great battle is thinned out to so many effects at a time, and a sound in so many ticks.
const MOST_EFFECTS: usize = 300;
const TICKS_A_SOUND: u64 = 5;
const TICKS_AN_ALARM: u64 = 20 * 60;

#[derive(Default)]
pub struct Effects {
    next_sound: u64,
    next_sparks: u64,
}
impl Component for Effects {}

struct Flight {
    from: Vec3,
    to: Vec3,
    seconds: f32,
    share: f32,
}

impl Behaviour for Flight {
    fn update(&mut self, cx: &mut Context) -> Result {
        let arc = self.from.distance(self.to) * 0.6;
        let at = |share: f32| self.from.lerp(self.to, share) + Vec3::Y * arc * share * (1.0 - share);
        let (arrow, share) = (cx.node(), self.share + cx.dt() / self.seconds);
        cx.set_transform_3d(arrow, Transform3d::from(at(share)).looking_at(at(share + 0.05)))?;
        self.share = share;
        if share >= 1.0 {
            cx.despawn(arrow);
        }
        Ok(())
    }
}

pub fn show(cx: &mut Context, &happening: &Happening) -> Result {
    let point = match happening {
        Happening::Shot { to: at, .. }
        | Happening::Hit(_, at)
        | Happening::Finished(_, at)
        | Happening::Paid(at) => at,
        Happening::Fell(_, place) => place.position,
    };
    tell(cx, happening, point)?;
    if fog(cx).is_some_and(|side| !side.seen.has(point.xz())) {
        return Ok(());
    }
    let has_room = cx.children(cx.node()).count() < MOST_EFFECTS;
    match happening {
        Happening::Shot { from, to, seconds } if has_room => {
            let arrow = (
                cx.service::<Art>()?.arrow.clone(),
                Interpolated,
                Behave(Flight { from, to, seconds, share: 0.0 }),
            );
            spawn(cx, (arrow, Transform3d::from(from)))?;
            sound_at(cx, point, |it| &it.arrow)
        }
        // Particles draw on the stage's random stream, so whether they come must not depend on what a load drops.
        Happening::Hit(piece, _) if cx.ticks() >= cx.get::<Effects>(cx.node())?.next_sparks => {
            cx.get_mut::<Effects>(cx.node())?.next_sparks = cx.ticks() + 1;
            let sparks = Particles::burst(5)
                .speed(2.0, 5.0)
                .size(0.15, 0.3)
                .lifetime(0.15, 0.3)
                .tints([GOLD, Color::WHITE]);
            let above = Vec3::Y * (1.0 + piece.kind.stats().radius);
            spawn(
                cx,
                (Emitter3d::new(sparks.additive()).despawn_when_done(), Transform3d::from(point + above)),
            )?;
            sound_at(cx, point, |it| &it.clash)
        }
        Happening::Fell(piece, place) if has_room || !piece.kind.is_unit() => fall(cx, piece, place),
        Happening::Paid(..) => sound_at(cx, point, |it| &it.coin),
        _ => Ok(()),
    }
}

fn spawn(cx: &mut Context, effect: impl Bundle) -> Result {
    let parent = cx.node();
    cx.spawn((effect, Unpickable)).child_of(parent).finish()
}

fn fall(cx: &mut Context, piece: Piece, place: Transform3d) -> Result {
    let looks = cx.service::<Art>()?.looks(piece.kind, piece.owner, Animation::clip("Fall").once());
    if piece.kind.is_unit() {
        return spawn(cx, (looks, place, Tween::move_by_3d(Vec3::NEG_Y, 2.0).delayed(3.0).then_despawn()));
    }
    spawn(cx, (looks, place, Tween::move_by_3d(Vec3::NEG_Y * 12.0, 2.0).eased(Ease::InQuad).then_despawn()))?;
    let dust = Particles::burst(70)
        .in_radius(piece.kind.stats().radius)
        .speed(1.0, 5.0)
        .size(3.0, 6.0)
        .lifetime(1.5, 3.0);
    let dust = dust.gravity(Vec3::Y).color_over_life([STONE, STONE.with_alpha(0.0)]);
    spawn(cx, (Emitter3d::new(dust).despawn_when_done(), place))?;
    sound_at(cx, place.position, |it| &it.collapse)
}

fn sound_at(cx: &mut Context, point: Vec3, sound: fn(&Sounds) -> &Sound) -> Result {
    let (camera, now) = (*cx.get::<RtsCamera>(cx.find("camera")?)?, cx.ticks());
    let offset = Quat::from_rotation_y(-camera.yaw) * (point - camera.center) / EARSHOT;
    let effects = cx.get_mut::<Effects>(cx.node())?;
    if offset.length() < 1.0 && now >= effects.next_sound {
        effects.next_sound = now + TICKS_A_SOUND;
        let playback =
            Playback::new(sound(&cx.service::<Art>()?.sounds)).pitch(0.9 + (now % 7) as f32 / 30.0);
        cx.play_sound(playback.volume(1.0 - offset.length()).pan(offset.x));
    }
    Ok(())
}

/// Tells the player of what concerns them, wherever they are looking.
fn tell(cx: &mut Context, happening: Happening, point: Vec3) -> Result {
    let (Happening::Hit(piece, _) | Happening::Finished(piece, _)) = happening else { return Ok(()) };
    if viewer(cx).is_none() || piece.owner != me(cx) {
        return Ok(());
    }
    if matches!(happening, Happening::Finished(..)) {
        notify(cx, format!("{} ready", piece.kind.stats().name))?;
        return play(cx, |it| &it.ready);
    }
    let now = cx.ticks();
    if cx.service::<Controls>()?.alarm.is_none_or(|(_, tick)| now > tick + TICKS_AN_ALARM) {
        cx.service_mut::<Controls>()?.alarm = Some((point.xz(), now));
        notify(cx, "You are under attack! Space takes you there")?;
        play(cx, |it| &it.alarm)?;
    }
    Ok(())
}
