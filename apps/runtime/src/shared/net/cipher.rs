//! The handshake and the encryption of one connection, by the Noise protocol.
//!
//! Each connection agrees on keys of its own, so knowing the code does not help to read or forge another's packets.

use std::time::Duration;

use snow::{Builder, HandshakeState, Keypair, StatelessTransportState};

use super::code::{self, Code};

const PATTERN: &str = "Noise_NXpsk0_25519_ChaChaPoly_BLAKE2s";
/// It never changes, so that a host can tell a guest of another release why it is refused.
const PROLOGUE: &[u8] = b"viewfinder";

/// The first byte of a packet.
const REQUEST: u8 = 1;
const REPLY: u8 = 2;
const DATA: u8 = 3;

const TAG: usize = 16;
/// The kind, two public keys and two tags. A request is padded to this, so that a reply cannot amplify a flood.
const HANDSHAKE: usize = 1 + 2 * 32 + 2 * TAG;
/// The kind and the packet's number.
const HEADER: usize = 9;
/// A packet is dropped if this many later ones may have overtaken it.
const REPLAY_WINDOW: usize = 1024;
/// The longest that a connection says nothing.
const KEEP_ALIVE: Duration = Duration::from_millis(100);

/// The payload that ends a connection. No packet of a channel begins so.
pub(super) const HANG_UP: &[u8] = &[255];

fn builder<'a>() -> Builder<'a> {
    Builder::new(PATTERN.parse().expect("a pattern that snow knows"))
}

fn builder_with(code: &Code) -> Result<Builder<'_>, snow::Error> {
    builder().prologue(PROLOGUE)?.psk(0, &code.key)
}

fn write_handshake(handshake: &mut HandshakeState, kind: u8, padding: usize) -> Result<Vec<u8>, snow::Error> {
    let mut packet = vec![kind; HANDSHAKE];
    handshake.write_message(&vec![0; padding], &mut packet[1..]).map(|_| packet)
}

fn is_handshake(packet: &[u8], kind: u8) -> bool {
    packet.len() == HANDSHAKE && packet[0] == kind
}

pub(super) fn is_request(packet: &[u8]) -> bool {
    is_handshake(packet, REQUEST)
}

/// What a host proves itself with.
pub(super) struct Identity {
    keys: Keypair,
    code: Code,
}

impl Identity {
    /// If no code was chosen, it also gives the one that it made.
    pub fn new(chosen: Option<&str>) -> Result<(Self, Option<String>), String> {
        let keys = builder().generate_keypair().map_err(|why| format!("cannot make a key: {why}"))?;
        let made = chosen.is_none().then(|| code::text_for(&keys.public));
        let code = Code::new(chosen.or(made.as_deref()).unwrap_or_default())?;
        if !code.fits(&keys.public) {
            return Err(
                "this code was made for another match; choose one of your own, or give none".to_owned()
            );
        }
        Ok((Self { keys, code }, made))
    }

    /// One with a code that is not its own.
    #[cfg(test)]
    pub fn impostor(code: Code) -> Self {
        Self { keys: builder().generate_keypair().unwrap(), code }
    }

    /// The reply to a request, unless its sender lacks the code.
    pub fn answer(&self, request: &[u8]) -> Option<(Vec<u8>, Cipher)> {
        let builder = builder_with(&self.code).and_then(|it| it.local_private_key(&self.keys.private));
        let mut handshake = builder.and_then(Builder::build_responder).ok()?;
        handshake.read_message(request.get(1..)?, &mut [0; HANDSHAKE]).ok()?;
        Some((write_handshake(&mut handshake, REPLY, 0).ok()?, Cipher::new(handshake)?))
    }
}

/// A guest's handshake, until the host has replied.
pub(super) struct Request {
    pub packet: Vec<u8>,
    handshake: Option<HandshakeState>,
    code: Code,
}

impl Request {
    pub fn new(code: &Code) -> Result<Self, snow::Error> {
        let mut handshake = builder_with(code)?.build_initiator()?;
        let packet = write_handshake(&mut handshake, REQUEST, 32 + TAG)?;
        Ok(Self { packet, handshake: Some(handshake), code: code.clone() })
    }

    /// The connection, if this packet is the reply of the host whose code it is.
    pub fn finish(&mut self, reply: &[u8]) -> Option<Cipher> {
        let handshake = self.handshake.take_if(|handshake| {
            is_handshake(reply, REPLY) && handshake.read_message(&reply[1..], &mut [0; HANDSHAKE]).is_ok()
        })?;
        self.code.fits(handshake.get_remote_static()?).then(|| Cipher::new(handshake))?
    }
}

/// Encrypts one side's packets, and lets each of the other's through once.
pub(super) struct Cipher {
    transport: StatelessTransportState,
    sent: u64,
    /// For each remainder of a packet's number, the least number that has not come.
    unseen: Box<[u64; REPLAY_WINDOW]>,
    quiet: Duration,
}

impl Cipher {
    fn new(handshake: HandshakeState) -> Option<Self> {
        let transport = handshake.into_stateless_transport_mode().ok()?;
        Some(Self { transport, sent: 0, unseen: Box::new([0; REPLAY_WINDOW]), quiet: KEEP_ALIVE })
    }

    pub fn encrypt(&mut self, payload: &[u8]) -> Vec<u8> {
        let mut packet = vec![DATA; HEADER + payload.len() + TAG];
        packet[1..HEADER].copy_from_slice(&self.sent.to_le_bytes());
        self.transport
            .write_message(self.sent, payload, &mut packet[HEADER..])
            .expect("a payload is far below the 64 kB that Noise allows");
        (self.sent, self.quiet) = (self.sent + 1, Duration::ZERO);
        packet
    }

    pub fn decrypt(&mut self, packet: &[u8]) -> Option<Vec<u8>> {
        let (number, encrypted) = packet.strip_prefix(&[DATA])?.split_first_chunk()?;
        let number = u64::from_le_bytes(*number);
        let unseen = &mut self.unseen[(number % REPLAY_WINDOW as u64) as usize];
        let mut payload = vec![0; encrypted.len().checked_sub(TAG).filter(|_| number >= *unseen)?];
        // Noise refuses the greatest number, so the next one exists.
        self.transport.read_message(number, encrypted, &mut payload).ok()?;
        *unseen = number + 1;
        Some(payload)
    }

    /// An empty packet, if nothing has been sent for a while.
    pub fn keep_alive(&mut self, elapsed: Duration) -> Option<Vec<u8>> {
        self.quiet += elapsed;
        (self.quiet >= KEEP_ALIVE).then(|| self.encrypt(&[]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn connect(host: &Identity, code: &str) -> Option<[Cipher; 2]> {
        let mut request = Request::new(&Code::new(code).unwrap()).unwrap();
        let (reply, of_host) = host.answer(&request.packet)?;
        Some([request.finish(&reply)?, of_host])
    }

    #[test]
    fn a_guest_can_neither_read_nor_forge_anothers_packets_nor_pose_as_the_host() {
        let (host, Some(code)) = Identity::new(None).unwrap() else { panic!("no code was made") };
        let [mut guest, mut to_guest] = connect(&host, &code).unwrap();
        let [mut other, mut to_other] = connect(&host, &code).unwrap();
        let packet = guest.encrypt(b"attack");
        assert_eq!((other.decrypt(&packet), to_other.decrypt(&packet)), (None, None));
        assert_eq!(to_guest.decrypt(&other.encrypt(b"resign")), None);
        assert_eq!(to_guest.decrypt(&packet).unwrap(), b"attack");

        assert!(connect(&Identity::impostor(Code::new(&code).unwrap()), &code).is_none());
        assert!(Identity::new(Some(&code)).is_err_and(|why| why.contains("made for another match")));
    }

    #[test]
    fn a_packet_counts_once_in_any_order_and_a_handshake_that_is_played_again_gives_other_keys() {
        let (host, _) = Identity::new(Some("open sesame")).unwrap();
        let mut request = Request::new(&host.code).unwrap();
        let (reply, mut receiver) = host.answer(&request.packet).unwrap();
        assert!(request.finish(&[REPLY; HANDSHAKE]).is_none());
        let mut sender = request.finish(&reply).unwrap();
        let packets: Vec<_> = (0..200).map(|byte| sender.encrypt(&[byte])).collect();
        assert!(packets.iter().rev().all(|packet| receiver.decrypt(packet).is_some()));
        assert!(packets.iter().all(|packet| receiver.decrypt(packet).is_none()));
        assert_eq!(host.answer(&request.packet).unwrap().1.decrypt(&packets[0]), None);
    }
}
