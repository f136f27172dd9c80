//! The instruments for a MIDI file that is given no SoundFont: a small one, made from sums of sines and from noise.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use viewfinder_core::Portable;

use super::sound_font::SoundFont;

/// The samples in one period of a tone, which is an A of 440 Hz.
const PERIOD: usize = 256;
const DRUM_RATE: u32 = 32_000;
/// The ranges of keys, and how many harmonics each has, so that none is too high to be sampled.
const RANGES: [(u8, u8, usize); 4] = [(0, 59, 32), (60, 78, 16), (79, 95, 6), (96, 127, 1)];

// The numbers of SoundFont 2's generators.
const ATTACK: u16 = 34;
const DECAY: u16 = 36;
const SUSTAIN: u16 = 37;
const RELEASE: u16 = 38;
const INSTRUMENT: u16 = 41;
const KEY_RANGE: u16 = 43;
const SAMPLE: u16 = 53;
const LOOPS: u16 = 54;
const CENTS_A_KEY: u16 = 56;

/// How steeply the harmonics fall off, how strong the even ones are, and the seconds of attack, of decay (0 for a tone
/// that is held) and of release.
type Timbre = [f32; 5];

/// One for each family of eight programs of General MIDI.
const FAMILIES: [Timbre; 16] = [
    [1.7, 1.0, 0.002, 9.0, 0.5], // Pianos
    [2.6, 0.6, 0.001, 4.0, 1.5], // Tuned percussion
    [1.5, 1.0, 0.010, 0.0, 0.2], // Organs
    [1.3, 0.8, 0.002, 6.0, 0.4], // Guitars
    [1.8, 1.0, 0.004, 9.0, 0.2], // Basses
    [1.1, 1.0, 0.040, 0.0, 0.6], // Strings
    [1.3, 1.0, 0.080, 0.0, 1.0], // Ensembles
    [0.9, 1.0, 0.025, 0.0, 0.3], // Brass
    [1.1, 0.2, 0.020, 0.0, 0.3], // Reeds
    [3.0, 0.5, 0.030, 0.0, 0.3], // Pipes
    [1.0, 0.0, 0.003, 0.0, 0.1], // Synthesizer leads
    [1.9, 1.0, 0.200, 0.0, 1.5], // Synthesizer pads
    [2.0, 0.3, 0.050, 9.0, 1.5], // Synthesizer effects
    [1.1, 0.6, 0.002, 4.0, 0.5], // Plucked folk instruments
    [2.2, 0.3, 0.001, 1.5, 1.0], // Percussion
    [3.0, 0.0, 0.010, 1.0, 0.5], // Sound effects
];

/// The seconds that it lasts, the pitch in hertz that it falls to, and the strengths of that tone, of noise and of hiss.
type Drum = [f32; 5];

/// With the keys of General MIDI's drum kit that play each. The last stands in for all others.
const DRUMS: [(&[u8], Drum); 8] = [
    (&[35, 36], [0.30, 52.0, 1.0, 0.02, 0.0]),              // Bass drum
    (&[38, 39, 40], [0.22, 185.0, 0.4, 0.5, 0.1]),          // Snare
    (&[41, 43, 45, 64], [0.45, 95.0, 0.8, 0.05, 0.0]),      // Low toms
    (&[47, 48, 50, 61, 63], [0.35, 150.0, 0.8, 0.05, 0.0]), // High toms
    (&[42, 44, 54, 69, 70], [0.08, 0.0, 0.0, 0.0, 0.3]),    // Closed hi-hat, shakers
    (&[46, 51, 53, 59], [0.50, 0.0, 0.0, 0.0, 0.25]),       // Open hi-hat, ride
    (&[49, 52, 55, 57], [1.60, 0.0, 0.0, 0.15, 0.3]),       // Crash
    (&[], [0.07, 620.0, 0.4, 0.1, 0.0]),                    // Sticks and blocks
];

pub(super) fn sound_font() -> &'static SoundFont {
    static FONT: LazyLock<SoundFont> =
        LazyLock::new(|| SoundFont::read(&sound_font_file()).expect("the built-in SoundFont is well formed"));
    &FONT
}

fn tone([slope, even, ..]: Timbre, harmonics: usize) -> Vec<f32> {
    let strengths: Vec<_> = (1..=harmonics)
        .map(|n| (n as f32).portable_powf(-slope) * if n % 2 == 0 { even } else { 1.0 })
        .collect();
    let scale = 0.4 / strengths.iter().map(|it| it * it).sum::<f32>().sqrt();
    let sines: Vec<_> = (0..PERIOD).map(|at| (at as f32 / PERIOD as f32 * TAU).portable_sin()).collect();
    let sample = |at: usize| (1..).zip(&strengths).map(|(n, it)| it * sines[at * n % PERIOD]).sum::<f32>();
    // The synthesizer needs a loop that is longer than its longest step.
    (0..PERIOD).map(|at| scale * sample(at)).collect::<Vec<_>>().repeat(8)
}

fn drum([seconds, pitch, tone, noise, hiss]: Drum) -> Vec<f32> {
    let (mut random, mut before) = (1_u32, 0.0);
    let sample = |at: u32| {
        let t = at as f32 / DRUM_RATE as f32;
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = random.cast_signed() as f32 / i32::MAX as f32;
        let high = white - std::mem::replace(&mut before, white);
        let turns = pitch * (t + 0.03 * (1.0 - (-t * 40.0).portable_exp()));
        let left = 1.0 - t / seconds;
        (tone * (turns * TAU).portable_sin() + noise * white + hiss * high) * left * left * left
    };
    (0..(seconds * DRUM_RATE as f32) as u32).map(sample).collect()
}

fn timecents(seconds: f32) -> i16 {
    (1200.0 * seconds.max(0.001).portable_log2()) as i16
}

/// The three lists in which a file has its presets, or its instruments.
#[derive(Default)]
struct Zones {
    headers: Vec<u8>,
    bags: Vec<u8>,
    generators: Vec<u8>,
}

impl Zones {
    /// Begins a preset or an instrument. Its header has a name, which is left blank, and its first zone.
    fn begin(&mut self, before: &[u16], padding: usize) {
        let fields = before.iter().copied().chain([self.bags.len() as u16 / 4]).flat_map(u16::to_le_bytes);
        self.headers.extend([0; 20].into_iter().chain(fields).chain(std::iter::repeat_n(0, padding)));
    }

    fn add(&mut self, generators: &[(u16, i16)]) {
        self.bags.extend([self.generators.len() as u16 / 4, 0].map(u16::to_le_bytes).concat());
        for (kind, value) in generators {
            self.generators.extend([kind.to_le_bytes(), value.to_le_bytes()].concat());
        }
    }

    /// Each list ends with a record that only marks its end.
    fn finish(mut self, before: &[u16], padding: usize, names: [&[u8; 4]; 3]) -> Vec<u8> {
        self.begin(before, padding);
        self.add(&[(0, 0)]);
        [chunk(names[0], &self.headers), chunk(names[1], &self.bags), chunk(names[2], &self.generators)]
            .concat()
    }
}

#[derive(Default)]
struct Samples {
    data: Vec<u8>,
    headers: Vec<u8>,
    count: i16,
}

impl Samples {
    /// Adds a sample that loops whole, and gives its number.
    fn add(&mut self, samples: &[f32], rate: u32, key: u8) -> i16 {
        let start = self.data.len() as u32 / 2;
        let end = start + samples.len() as u32;
        let padded = samples.iter().chain(&[0.0; 46]);
        self.data.extend(padded.flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()));
        let places = [start, end, start, end, rate].map(u32::to_le_bytes).concat();
        self.headers.extend([&[0; 20][..], &places, &[key, 0, 0, 0, 1, 0]].concat());
        self.count += 1;
        self.count - 1
    }
}

fn chunk(name: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [name, &(content.len() as u32).to_le_bytes(), content].concat()
}

pub(crate) fn sound_font_file() -> Vec<u8> {
    let (mut presets, mut instruments, mut samples) =
        (Zones::default(), Zones::default(), Samples::default());
    let keys = |low: u8, high: u8| (KEY_RANGE, i16::from_le_bytes([low, high]));
    for timbre @ [_, _, attack, decay, release] in FAMILIES {
        instruments.begin(&[], 0);
        for (low, high, harmonics) in RANGES {
            instruments.add(&[
                keys(low, high),
                (ATTACK, timecents(attack)),
                (DECAY, timecents(decay)),
                // In tenths of a decibel below the peak.
                (SUSTAIN, if decay > 0.0 { 1000 } else { 40 }),
                (RELEASE, timecents(release)),
                (LOOPS, 1),
                (SAMPLE, samples.add(&tone(timbre, harmonics), 440 * PERIOD as u32, 69)),
            ]);
        }
    }
    instruments.begin(&[], 0);
    let drums = DRUMS.map(|(_, sound)| samples.add(&drum(sound), DRUM_RATE, 60));
    for key in 27..=87 {
        let sample = drums[DRUMS.iter().position(|(keys, _)| keys.contains(&key)).unwrap_or(DRUMS.len() - 1)];
        // A drum plays out, however short its note.
        instruments.add(&[keys(key, key), (CENTS_A_KEY, 0), (RELEASE, timecents(20.0)), (SAMPLE, sample)]);
    }
    // After the 128 programs comes the drum kit, which is the first of bank 128.
    for number in 0..=128 {
        presets.begin(&[number % 128, number / 128 * 128], 12);
        presets.add(&[(INSTRUMENT, number as i16 / 8)]);
    }
    samples.add(&[], 0, 0);
    let list = |name: &[u8; 4], chunks: &[Vec<u8>]| chunk(b"LIST", &[&name[..], &chunks.concat()].concat());
    let lists = [
        presets.finish(&[0, 0], 12, [b"phdr", b"pbag", b"pgen"]),
        instruments.finish(&[], 0, [b"inst", b"ibag", b"igen"]),
        chunk(b"shdr", &samples.headers),
    ];
    let parts = [
        b"sfbk".to_vec(),
        list(b"INFO", &[chunk(b"ifil", &[2, 0, 1, 0])]),
        list(b"sdta", &[chunk(b"smpl", &samples.data)]),
        list(b"pdta", &lists),
    ];
    chunk(b"RIFF", &parts.concat())
}
