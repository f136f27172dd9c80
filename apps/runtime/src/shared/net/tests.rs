//! What a host and a guest make of packets that no honest peer sends. All of it stays on a simulated network.

use std::rc::Rc;
use std::time::Duration;

use viewfinder_core::Random;

use super::Link;
use super::build::Build;
use super::channel::Channel;
use super::client::Client;
use super::code::Code;
use super::message::{Hello, Pass, Standing, ToGuest, ToHost};
use super::simulated::Machine;
use crate::shared::codec::{Bytes, decode, encode, encode_named};
use crate::shared::command::Input;
use crate::shared::public::{MatchEnd, MatchStatus, Peers, Player};
use crate::shared::record::Turns;
use crate::shared::tests::{CODE, HOST, JOIN, Order, app, info, notes, open_stage, playing, scene, send};

const TICK: Duration = Duration::from_millis(17);

fn hello(is_spectator: bool) -> ToHost {
    ToHost::Hello(Hello { build: Build::of(Some("1")).unwrap(), is_spectator, pass: None, known: None })
}

fn command(order: &Order) -> ToHost {
    ToHost::Command { seen: 0, bytes: encode_named(order).unwrap() }
}

/// One who has the code, and says whatever the test likes.
struct Rogue {
    client: Client,
    end: Option<MatchEnd>,
}

impl Rogue {
    fn connect(peers: &mut Peers) -> Self {
        let machine = Machine { wire: Rc::clone(&peers.wire), number: 99 };
        let client =
            Client::connect(([127, 0, 0, 1], 7777).into(), &Code::new(CODE).unwrap(), Some(&machine));
        let mut rogue = Self { client: client.unwrap(), end: None };
        rogue.wait(peers, 5);
        assert!(rogue.client.is_connected());
        rogue
    }

    fn join(peers: &mut Peers, is_spectator: bool) -> Self {
        let mut rogue = Self::connect(peers);
        rogue.client.channel.send(&hello(is_spectator));
        rogue.wait(peers, 4);
        rogue.client.channel.send(&ToHost::Ready);
        rogue.wait(peers, 4);
        assert_eq!(rogue.end, None);
        rogue
    }

    fn wait(&mut self, peers: &mut Peers, ticks: u32) {
        for _ in 0..ticks {
            self.client.flush(TICK);
            peers.step(|_| true);
            self.client.receive().unwrap();
            while let Some(message) = self.client.channel.receive().unwrap() {
                if let ToGuest::Ended(end) = message {
                    self.end = Some(end);
                }
            }
        }
    }
}

#[track_caller]
fn assert_unharmed(peers: &mut Peers) {
    let (tick, count) = (info(&peers[1]).tick, notes(&peers[1]).len());
    send(&mut peers[1], Order::Note(0));
    peers.wait(70).assert_in_sync();
    assert_eq!((info(&peers[1]).status, notes(&peers[0]).len()), (MatchStatus::Playing, count + 1));
    assert!(info(&peers[1]).tick >= tick + 65);
}

fn mutate(random: &mut Random, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.range(1..4_u32) {
        let at = random.range(0..bytes.len() + 1);
        match random.range(0..5_u32) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.bits() as u8),
            // The markers of the longest strings, lists and maps, with the greatest length.
            2 => {
                _ = bytes
                    .splice(at..at, [*random.choose(&[0xc6, 0xdb, 0xdd, 0xdf]).unwrap(), 255, 255, 255, 255])
            }
            _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = random.bits() as u8),
        }
    }
    bytes
}

#[test]
fn each_offence_costs_that_peer_its_connection_and_nothing_else() {
    type Offence = fn(&mut Client);
    let offences: [(&str, Offence); 9] = [
        ("a malformed command", |it| it.channel.send(&ToHost::Command { seen: 0, bytes: Bytes(vec![0xc1]) })),
        ("not finite", |it| {
            let bytes = Bytes(rmp_serde::to_vec_named(&Order::Train(glam::Vec2::NAN)).unwrap());
            it.channel.send(&ToHost::Command { seen: 0, bytes });
        }),
        ("depth", |it| {
            it.channel.send(&ToHost::Command { seen: 0, bytes: Bytes(b"\x81\xa4Nest".repeat(10_000)) })
        }),
        ("a message of over", |it| it.channel.send_raw(&u32::MAX.to_le_bytes())),
        ("out of turn", |it| it.channel.send(&hello(false))),
        // A slice that lies beyond its message, and an empty chunk.
        ("a malformed packet", |it| it.send_packet(&[2, 50, 0, 9, 7, 1, 1, 0])),
        ("a malformed packet", |it| it.send_packet(&[0, 50, 0, 0, 1, 60, 0])),
        ("a flood of packets", |it| (0..9000).for_each(|_| it.send_packet(&[4, 50, 0, 0, 0]))),
        ("a flood of commands", |it| {
            (0..25).for_each(|_| it.channel.send(&command(&Order::Say("x".repeat(60_000)))))
        }),
    ];
    let mut peers = playing(&open_stage(), 1);
    for (reason, offend) in offences {
        let mut rogue = Rogue::join(&mut peers, false);
        offend(&mut rogue.client);
        rogue.wait(&mut peers, 240);
        let end = rogue.end.as_ref().map(MatchEnd::to_string).unwrap_or_default();
        assert!(end.contains(reason) && rogue.client.is_lost(), "{reason}: {end}");
    }
    assert_unharmed(&mut peers);
}

#[test]
fn a_peer_commands_only_as_itself_and_a_spectator_not_at_all() {
    let mut peers = playing(&open_stage(), 1);
    let [mut player, mut spectator] = [false, true].map(|is_spectator| Rogue::join(&mut peers, is_spectator));
    player
        .client
        .channel
        .send(&ToHost::Command { seen: u64::MAX, bytes: encode_named(&Order::Note(1)).unwrap() });
    player.client.channel.send(&ToHost::Reached(u64::MAX));
    spectator.client.channel.send(&command(&Order::Note(2)));
    [&mut player, &mut spectator].into_iter().for_each(|rogue| rogue.wait(&mut peers, 20));
    assert!(matches!(notes(&peers[1])[..], [(Player(2), 1, _)]));
    assert!(matches!(spectator.end, Some(MatchEnd::Dropped(_))));

    let mut thief = Rogue::connect(&mut peers);
    let ToHost::Hello(hello) = hello(false) else { unreachable!() };
    let pass = Some(Pass { of_match: [0; 2], ticket: [0; 2] });
    thief.client.channel.send(&ToHost::Hello(Hello { pass, ..hello }));
    thief.wait(&mut peers, 10);
    assert!(thief.end.is_some());
    assert_unharmed(&mut peers);
}

#[test]
fn traffic_is_encrypted_and_what_is_forged_or_played_again_does_nothing() {
    let mut peers = Peers::new(0);
    peers.wire.borrow_mut().tap = Some(Vec::new());
    for arguments in [HOST, JOIN] {
        peers.add(app(), arguments, scene(open_stage()));
    }
    send(&mut peers[1], Order::Say("attack at dawn".to_owned()));
    send(&mut peers[1], Order::Note(1));
    let packets = peers.wait(40).wire.borrow_mut().tap.take().unwrap();
    assert!(packets.iter().all(|(_, packet)| !packet.windows(4).any(|it| it == b"dawn" || it == b"Note")));

    let (mut random, ports) = (Random::new(4), Vec::from_iter(peers.wire.borrow().ports.keys().copied()));
    for _ in 0..60 {
        for _ in 0..50 {
            let (from, packet) = random.choose(&packets).unwrap();
            let mut forged = if random.chance(0.2) { packet.clone() } else { mutate(&mut random, packet) };
            if random.chance(0.3) {
                forged.resize(random.range(1..1600_usize), 255);
                forged[0] = random.bits() as u8;
            }
            peers.wire.borrow_mut().send(*from, *random.choose(&ports).unwrap(), &forged);
        }
        peers.step(|_| true);
    }
    assert_eq!(notes(&peers[0]).len(), 1);
    assert_unharmed(&mut peers);
}

fn to_host_samples() -> Vec<ToHost> {
    let desync = ToHost::Desync { tick: 30, types: "Unit".to_owned() };
    let walk = command(&Order::Walk(Default::default(), glam::Vec2::ONE));
    vec![
        hello(true),
        ToHost::FromTheStart,
        ToHost::Ready,
        walk,
        ToHost::Reached(1 << 40),
        desync,
        ToHost::Goodbye,
    ]
}

fn to_guest_samples(until: u64) -> Vec<ToGuest> {
    let walk = Input::Command(Player(1), encode_named(&Order::Train(glam::Vec2::ONE)).unwrap());
    vec![
        ToGuest::Seated {
            player: None,
            pass: Pass { of_match: [1; 2], ticket: [2; 2] },
            received: 9,
            resumes: true,
        },
        ToGuest::Standing(Standing { status: MatchStatus::Playing, delay: 4, received: u64::MAX }),
        ToGuest::Turns(Turns { until, inputs: vec![(until, Input::Left(Player(2))), (until, walk)] }),
        ToGuest::Check(until, Default::default()),
        ToGuest::Ended(MatchEnd::Failed("why".to_owned())),
    ]
}

#[test]
fn the_decoder_gives_back_what_was_encoded_and_survives_anything_else() {
    fn check<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(
        samples: Vec<T>,
    ) {
        let (mut random, mut refused) = (Random::new(6), 0);
        for sample in samples {
            let bytes = encode(&sample);
            assert_eq!(decode::<T>(&bytes), Ok(sample));
            assert!((0..bytes.len()).all(|end| decode::<T>(&bytes[..end]).is_err()));
            for _ in 0..1000 {
                match decode::<T>(&mutate(&mut random, &bytes)) {
                    Ok(other) => assert_eq!(decode::<T>(&encode(&other)), Ok(other)),
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > 3000);
    }
    check(to_host_samples());
    check(to_guest_samples(70));
}

#[test]
fn a_channel_survives_any_packet() {
    let (mut random, mut sender) = (Random::new(7), Channel::new(1 << 20));
    to_host_samples().iter().for_each(|message| sender.send(message));
    let mut packets = sender.flush(TICK);
    let mut receiver = Channel::new(1 << 20);
    receiver.accept(&packets[0]).unwrap();
    packets.extend(receiver.flush(TICK));
    for _ in 0..1500 {
        let mut channel = Channel::new(1000);
        channel.send(&ToHost::Ready);
        channel.flush(TICK);
        for _ in 0..4 {
            let packet = random.choose(&packets).unwrap();
            _ = channel.accept(&mutate(&mut random, packet));
            while let Ok(Some(_)) = channel.receive::<ToHost>() {}
            channel.flush(TICK);
        }
    }
}

fn framed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

#[test]
fn a_host_survives_any_messages() {
    let (mut peers, mut random) = (playing(&open_stage(), 1), Random::new(8));
    for round in 0..40 {
        let mut rogue =
            if round % 4 == 0 { Rogue::connect(&mut peers) } else { Rogue::join(&mut peers, round % 4 == 1) };
        for _ in 0..3 {
            let bytes = encode(random.choose(&to_host_samples()).unwrap());
            rogue.client.channel.send_raw(&framed(&if random.chance(0.5) {
                mutate(&mut random, &bytes)
            } else {
                bytes
            }));
        }
        rogue.client.channel.send(&ToHost::Goodbye);
        rogue.wait(&mut peers, 8);
    }
    assert_unharmed(&mut peers);
}

#[test]
fn a_guest_survives_any_messages() {
    let (mut random, mut ended) = (Random::new(9), 0);
    for _ in 0..25 {
        let mut peers = playing(&open_stage(), 1);
        let bytes = encode(random.choose(&to_guest_samples(info(&peers[0]).tick + 2)).unwrap());
        let bytes = if random.chance(0.7) { mutate(&mut random, &bytes) } else { bytes };
        let open = peers[0].session.host_io.network.open.as_mut().unwrap();
        let Link::Host(host) = &mut open.link else { unreachable!() };
        host.server.remotes.values_mut().for_each(|remote| remote.channel.send_raw(&framed(&bytes)));
        ended += u32::from(matches!(info(&peers.wait(15)[1]).status, MatchStatus::Ended(_)));
        assert_eq!(info(&peers[0]).status, MatchStatus::Playing);
    }
    assert!(ended > 15);
}
