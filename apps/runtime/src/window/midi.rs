//! MIDI controllers. No system says when one is plugged in, so a thread looks for them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};
use viewfinder_input::{InputEvent, MidiMessage};

const NAME: &str = "Viewfinder";
const BETWEEN_LOOKS: Duration = Duration::from_secs(2);

type Deliver = Arc<dyn Fn(MidiMessage) + Send + Sync>;

/// Calls `send` with every controller's events, for as long as the process lives.
pub(super) fn listen(send: impl Fn(InputEvent) + Send + Sync + 'static) {
    let deliver: Deliver = Arc::new(move |message| send(InputEvent::Midi(message)));
    let work = move || match MidiInput::new(NAME) {
        Ok(system) => follow(&system, &deliver),
        Err(why) => tracing::warn!("MIDI controllers are not available: {why}"),
    };
    if let Err(why) = std::thread::Builder::new().name("viewfinder-midi".to_owned()).spawn(work) {
        tracing::warn!("MIDI controllers are not available: {why}");
    }
}

fn follow(system: &MidiInput, deliver: &Deliver) {
    // A port that refused stays in here as `None`, so that it is reported once.
    let mut known = HashMap::new();
    loop {
        let (ports, before) = (system.ports(), known.len());
        known.retain(|id, _| ports.iter().any(|port| port.id() == *id));
        if known.len() < before {
            deliver(MidiMessage::AllNotesOff);
        }
        for port in &ports {
            let warn = |why: &String| {
                let name = system.port_name(port).unwrap_or_default();
                tracing::warn!("cannot use the MIDI controller {name:?}: {why}");
            };
            known
                .entry(port.id())
                .or_insert_with(|| connect(port, Arc::clone(deliver)).inspect_err(warn).ok());
        }
        std::thread::sleep(BETWEEN_LOOKS);
    }
}

fn connect(port: &MidiInputPort, deliver: Deliver) -> Result<MidiInputConnection<()>, String> {
    let mut input = MidiInput::new(NAME).map_err(|why| why.to_string())?;
    input.ignore(midir::Ignore::All);
    let receive =
        move |_, bytes: &[u8], _: &mut ()| MidiMessage::from_bytes(bytes).into_iter().for_each(&*deliver);
    input.connect(port, NAME, receive, ()).map_err(|why| why.to_string())
}
