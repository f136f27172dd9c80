//! The default sound device on Linux, where PipeWire and PulseAudio answer through ALSA too.
//!
//! The library is loaded at run time, as Vulkan's is. cpal links to it, so that no app with sound could be built without
//! its headers, or started without it.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use libloading::Library;

use super::device::Output;
use crate::sound::tap::Tap;

const RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 50_000;
/// The samples of a channel that are mixed at a time.
const BLOCK: usize = 256;
/// A little less than a block lasts, so that a real device is never held back.
const LEAST_BLOCK_TIME: Duration = Duration::from_millis(5);
const MOST_AHEAD: Duration = Duration::from_millis(250);

// From `alsa/pcm.h`.
const STREAM_PLAYBACK: c_int = 0;
const NONBLOCK: c_int = 1;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;
/// Its last argument is a `va_list`, which is not looked at.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

struct Alsa {
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    nonblock: unsafe extern "C" fn(Pcm, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    strerror: unsafe extern "C" fn(c_int) -> *const c_char,
    set_error_handler: unsafe extern "C" fn(ErrorHandler) -> *const c_void,
    _library: Library,
}

static ALSA: LazyLock<Result<Alsa, libloading::Error>> = LazyLock::new(|| {
    // SAFETY: these are the signatures in ALSA's headers, and the library is never unloaded.
    unsafe {
        let library = Library::new("libasound.so.2")?;
        Ok(Alsa {
            open: *library.get(b"snd_pcm_open")?,
            nonblock: *library.get(b"snd_pcm_nonblock")?,
            set_params: *library.get(b"snd_pcm_set_params")?,
            writei: *library.get(b"snd_pcm_writei")?,
            recover: *library.get(b"snd_pcm_recover")?,
            close: *library.get(b"snd_pcm_close")?,
            strerror: *library.get(b"snd_strerror")?,
            set_error_handler: *library.get(b"snd_lib_error_set_local")?,
            _library: library,
        })
    }
});

/// An open device, which stays on the thread that opened it.
struct Device(&'static Alsa, Pcm);

impl Device {
    fn open() -> Result<Self, String> {
        extern "C" fn ignore(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: *mut c_void,
        ) {
        }
        let alsa = ALSA.as_ref().map_err(|why| format!("ALSA's library is not installed: {why}"))?;
        // SAFETY: the handle is used only once it is open, and `snd_strerror` gives a static string for any number.
        unsafe {
            let check = |code: c_int| match code {
                0.. => Ok(()),
                _ => Err(format!(
                    "no device opens: {}",
                    CStr::from_ptr((alsa.strerror)(code)).to_string_lossy()
                )),
            };
            // It would print eight lines at each attempt on a machine without a sound card.
            (alsa.set_error_handler)(ignore);
            let mut pcm = std::ptr::null_mut();
            // A device that another program has must fail, not be waited for.
            check((alsa.open)(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, NONBLOCK))?;
            let device = Self(alsa, pcm);
            check((alsa.nonblock)(pcm, 0))?;
            check((alsa.set_params)(
                pcm,
                FORMAT_S16_LE,
                ACCESS_RW_INTERLEAVED,
                2,
                RATE,
                1,
                LATENCY_MICROSECONDS,
            ))?;
            Ok(device)
        }
    }

    /// Waits until there is room for the samples. It gives `None` if the device has gone.
    fn write(&self, mut frames: &[[i16; 2]]) -> Option<()> {
        let Self(alsa, pcm) = *self;
        while !frames.is_empty() {
            // SAFETY: the device is open for pairs of 16-bit samples, and it reads no more of them than it is told.
            match unsafe { (alsa.writei)(pcm, frames.as_ptr().cast(), frames.len() as c_ulong) } {
                written @ 0.. => frames = frames.get(written as usize..)?,
                // SAFETY: the device is open.
                code => (unsafe { (alsa.recover)(pcm, code as c_int, 1) } >= 0).then_some(())?,
            }
        }
        Some(())
    }

    fn play(&self, tap: &Tap, alive: &Receiver<()>) -> Option<()> {
        let (mut mixed, mut due) = ([[0.0; 2]; BLOCK], Instant::now());
        while alive.try_recv() == Err(TryRecvError::Empty) {
            // A device with no clock, such as `null`, takes samples as fast as they come and would cost a whole core.
            let now = Instant::now();
            due = due.max(now) + LEAST_BLOCK_TIME;
            std::thread::sleep((due - now).saturating_sub(MOST_AHEAD));
            tap.fill(mixed.as_flattened_mut(), 2, RATE);
            self.write(&mixed.map(|frame| frame.map(|sample| ((sample * 32767.0).round() as i16).to_le())))?;
        }
        Some(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: it is open, and is not used again.
        unsafe { (self.0.close)(self.1) };
    }
}

pub(super) struct DefaultDevice;

/// A thread that feeds the device until that fails, or this is dropped.
pub(super) struct Stream {
    thread: JoinHandle<()>,
    _alive: Sender<()>,
}

impl Output for DefaultDevice {
    type Stream = Stream;

    fn open(&mut self, tap: &Tap) -> Result<Stream, String> {
        let (tap, (report, outcome), (_alive, alive)) = (tap.clone(), channel(), channel());
        let work = move || match Device::open() {
            Ok(device) => _ = report.send(Ok(())).map(|()| device.play(&tap, &alive)),
            Err(why) => _ = report.send(Err(why)),
        };
        let thread = std::thread::Builder::new().name("viewfinder-alsa".into()).spawn(work);
        let thread = thread.map_err(|why| why.to_string())?;
        outcome.recv().map_err(|why| why.to_string())?.map(|()| Stream { thread, _alive })
    }

    fn is_working(&mut self, stream: &Stream) -> bool {
        !stream.thread.is_finished()
    }
}
