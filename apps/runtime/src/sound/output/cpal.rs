//! The default sound device, on every system but Linux.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use super::device::Output;
use crate::sound::tap::Tap;

pub(super) struct DefaultDevice;

pub(super) struct Stream {
    _stream: cpal::Stream,
    has_failed: Arc<AtomicBool>,
}

impl Output for DefaultDevice {
    type Stream = Stream;

    fn open(&mut self, tap: &Tap) -> Result<Stream, String> {
        let device = cpal::default_host().default_output_device().ok_or("no device was found")?;
        let supported = device.default_output_config().map_err(|why| why.to_string())?;
        let open = match supported.sample_format() {
            SampleFormat::I16 => open_as::<i16>,
            SampleFormat::I24 => open_as::<cpal::I24>,
            SampleFormat::I32 => open_as::<i32>,
            SampleFormat::U8 => open_as::<u8>,
            SampleFormat::U16 => open_as::<u16>,
            SampleFormat::F64 => open_as::<f64>,
            _ => open_as::<f32>,
        };
        open(&device, supported.config(), tap.clone()).map_err(|why| why.to_string())
    }

    fn is_working(&mut self, stream: &Stream) -> bool {
        !stream.has_failed.load(Ordering::Relaxed)
    }
}

fn open_as<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    tap: Tap,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (config.channels.max(1), config.sample_rate);
    let mut mixed = vec![0.0; 1024 * usize::from(channels)];
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        for part in samples.chunks_mut(mixed.len()) {
            tap.fill(&mut mixed[..part.len()], channels, rate);
            part.iter_mut().zip(&mixed).for_each(|(sample, &value)| *sample = T::from_sample(value));
        }
    };
    let has_failed = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_failed);
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            flag.store(true, Ordering::Relaxed);
        }
    };
    let stream = device.build_output_stream(config, fill, fail, None)?;
    stream.play()?;
    Ok(Stream { _stream: stream, has_failed })
}
