//! Listening to an app in a test.

use crate::sound::Sound;
use crate::sound::mixer::Mixer;
use crate::testing::harness::Harness;

impl Harness {
    /// Lets ticks pass, and gives the left and right samples that are mixed meanwhile, [`Sound::SAMPLE_RATE`] a second.
    ///
    /// A sound that began over a quarter of a second before, unheard, is joined where it has come to.
    #[track_caller]
    pub fn hear(&mut self, ticks: u64) -> Vec<[f32; 2]> {
        let mut samples = Vec::new();
        self.act(|session, _| {
            let (start, rate) = (session.world.elapsed_ticks(), u64::from(session.world.tick_rate()));
            let kept = session.host_io.sound.offline.take().filter(|&(_, tick)| tick == start);
            let mut mixer = kept.map_or_else(Mixer::new, |(mixer, _)| mixer);
            for tick in 1..=ticks {
                mixer.follow(&session.world);
                let heard = samples.len();
                samples.resize((tick * u64::from(Sound::SAMPLE_RATE) / rate) as usize, [0.0; 2]);
                mixer.tap().fill_offline(&mut samples[heard..]);
                session.run_ticks(1);
            }
            session.host_io.sound.offline = Some((mixer, session.world.elapsed_ticks()));
            Ok(())
        });
        samples
    }
}
