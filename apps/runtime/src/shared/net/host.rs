//! Hosting a match: letting guests in, taking their commands, and telling them the ticks.

use std::collections::BTreeMap;
use std::time::Duration;

use super::build::Build;
use super::channel::Channel;
use super::message::{Hello, Pass, Standing, TIMEOUT, Ticket, ToGuest, ToHost, new_ticket};
use super::seats::{self, Seat};
use super::sequencer::{Lag, Sequencer};
use super::server::Server;
use crate::limits::TICKS;
use crate::limits::shared::{COMMAND_BURST, SPECTATORS};
use crate::recording::header::STATE_VERSION;
use crate::shared::check::Digests;
use crate::shared::codec::printable;
use crate::shared::command::Player;
use crate::shared::delivery::{News, Opening};
use crate::shared::record::MatchRecord;
use crate::shared::running::Match;
use crate::shared::simulation::Simulation;
use crate::shared::status::{Desync, MatchEnd, MatchStatus};

/// How long a guest may take to say who it is, and to get a seat.
const GREETING_TIME: Duration = Duration::from_secs(10);
/// How long a guest may take to build its stage.
const LOADING_TIME: Duration = Duration::from_secs(120);
/// How long last words are repeated.
const CLOSING_TIME: Duration = Duration::from_secs(2);
/// A guest that is silent for this long is not waited for, and may be about to lose its seat.
const SUSPECT: Duration = Duration::from_millis(500);
/// In simulated time the host runs as fast as it can while no player is more ticks behind than this.
const LEAD: u64 = 8;

#[derive(Default, PartialEq)]
enum Phase {
    #[default]
    Greeting,
    /// It waits for a seat.
    Queued(Hello),
    Loading {
        may_ask_again: bool,
    },
    Playing,
    Closing,
}

#[derive(Default)]
struct Peer {
    phase: Phase,
    /// When it is dropped, unless it is playing.
    deadline: Duration,
    player: Option<Player>,
    /// The last tick that it was sent, that it was sent a check for, and that it has run.
    sent: u64,
    checked: u64,
    reached: u64,
    lag: Lag,
    told: Option<Standing>,
}

pub(super) struct Host {
    pub server: Server,
    build: Build,
    id: Ticket,
    peers: BTreeMap<u64, Peer>,
    seats: Vec<Seat>,
    sequencer: Sequencer,
    tick_rate: u32,
    needed: u8,
    has_started: bool,
    is_closing: bool,
    /// The latest saved game, which serves all who come soon after it.
    saved: Option<(Duration, Option<Opening>)>,
    told: Option<Standing>,
    advanced_at: Duration,
    now: Duration,
}

impl Host {
    pub fn new(server: Server, build: Build, record: &MatchRecord, starts_with: Option<u8>) -> Self {
        let players = record.origin.players;
        Self {
            server,
            build,
            id: new_ticket(),
            peers: BTreeMap::new(),
            seats: vec![Seat::default(); players.into()],
            sequencer: Sequencer::new(record.turns.clone(), players),
            tick_rate: record.origin.tick_rate,
            needed: starts_with.map_or(players, |needed| needed.min(players)),
            has_started: false,
            is_closing: false,
            saved: None,
            told: None,
            advanced_at: Duration::ZERO,
            now: Duration::ZERO,
        }
    }

    /// Without a match it is closing, and only sends what the guests still lack.
    pub fn update(&mut self, elapsed: Duration, game: Option<&Match>, stop: u64, news: &mut Vec<News>) {
        self.now += elapsed;
        self.is_closing |= game.is_none();
        self.server.receive(self.now);
        for &id in self.server.remotes.keys() {
            self.peers
                .entry(id)
                .or_insert_with(|| Peer { deadline: self.now + GREETING_TIME, ..Peer::default() });
        }
        for id in self.peers.keys().copied().collect::<Vec<_>>() {
            let Some(mut peer) = self.peers.remove(&id) else { continue };
            if let Err(end) = self.serve(id, &mut peer, game, news) {
                self.dismiss(id, &mut peer, end);
            }
            if peer.phase != Phase::Playing && self.now > peer.deadline {
                self.server.remotes.remove(&id);
                self.vacate(id, &peer, false);
            }
            if self.server.remotes.contains_key(&id) {
                self.peers.insert(id, peer);
            }
        }
        game.into_iter().for_each(|game| self.advance(game, stop, news));
        self.tell_guests(game);
        self.server.flush(elapsed);
    }

    /// Whether the next tick need not wait for the wall clock.
    pub fn is_ready(&self) -> bool {
        self.has_started && self.players().all(|(_, peer)| self.behind(peer) <= LEAD)
    }

    /// Whether the guests have all ticks.
    pub fn is_drained(&self) -> bool {
        self.peers.iter().filter(|(_, peer)| peer.phase == Phase::Playing).all(|(id, peer)| {
            peer.sent == self.sequencer.history.until
                && self.server.remotes.get(id).is_none_or(|remote| remote.channel.is_drained())
        })
    }

    pub fn is_closed(&self) -> bool {
        self.is_closing && self.peers.is_empty()
    }

    fn players(&self) -> impl Iterator<Item = (&u64, &Peer)> {
        self.peers.iter().filter(|(_, peer)| peer.phase == Phase::Playing && peer.player.is_some())
    }

    fn behind(&self, peer: &Peer) -> u64 {
        self.sequencer.history.until.saturating_sub(peer.reached)
    }

    fn is_silent(&self, id: u64) -> bool {
        self.server.remotes.get(&id).is_none_or(|remote| self.now > remote.heard_at + SUSPECT)
    }

    fn send(&mut self, id: u64, message: &ToGuest) {
        self.server.remotes.get_mut(&id).into_iter().for_each(|remote| remote.channel.send(message));
    }

    fn dismiss(&mut self, id: u64, peer: &mut Peer, end: MatchEnd) {
        if peer.phase == Phase::Closing {
            return;
        }
        if let Some(remote) = self.server.remotes.get(&id).filter(|_| end != MatchEnd::HostLeft) {
            tracing::warn!("{} was sent away, and told: {end}", remote.address);
        }
        self.send(id, &ToGuest::Ended(end));
        self.vacate(id, peer, false);
        (peer.phase, peer.deadline) = (Phase::Closing, self.now + CLOSING_TIME);
    }

    fn vacate(&mut self, id: u64, peer: &Peer, is_kept: bool) {
        let seat = peer.player.map(|player| &mut self.seats[player.index()]);
        if let Some(seat) = seat.filter(|seat| seat.holder == Some(id)) {
            seat.holder = None;
            seat.kept_for = seat.kept_for.filter(|_| is_kept).map(|(address, _)| (address, self.now));
        }
    }

    fn serve(
        &mut self,
        id: u64,
        peer: &mut Peer,
        game: Option<&Match>,
        news: &mut Vec<News>,
    ) -> Result<(), MatchEnd> {
        loop {
            let Some(remote) = self.server.remotes.get_mut(&id) else {
                self.vacate(id, peer, self.has_started);
                return Ok(());
            };
            if let Some(offence) = &remote.offence {
                return Err(MatchEnd::Dropped(offence.clone()));
            }
            match remote.channel.receive() {
                Ok(Some(ToHost::Goodbye)) => {
                    self.vacate(id, peer, false);
                    self.server.remotes.remove(&id);
                }
                Ok(Some(message)) => game.map_or(Ok(()), |game| self.obey(id, peer, message, game, news))?,
                Ok(None) => break,
                Err(_) if peer.phase == Phase::Greeting => {
                    remote.offence = Some(String::new());
                    return Err(MatchEnd::OtherBuild("it speaks another protocol".to_owned()));
                }
                Err(why) => remote.offence = Some(why),
            }
        }
        match (&peer.phase, game) {
            (Phase::Queued(hello), Some(game)) => self.admit(id, hello.clone(), peer, game),
            (Phase::Playing, None) if peer.sent < self.sequencer.history.until => Ok(()),
            (_, None) => Err(MatchEnd::HostLeft),
            _ => Ok(()),
        }
    }

    fn obey(
        &mut self,
        id: u64,
        peer: &mut Peer,
        message: ToHost,
        game: &Match,
        news: &mut Vec<News>,
    ) -> Result<(), MatchEnd> {
        let now = self.sequencer.history.until;
        match (message, &peer.phase) {
            (_, Phase::Closing) => {}
            (ToHost::Hello(hello), Phase::Greeting) => {
                self.build.difference(&hello.build).map_or(Ok(()), |why| Err(MatchEnd::OtherBuild(why)))?;
                peer.phase = Phase::Queued(hello);
            }
            (ToHost::FromTheStart, Phase::Loading { may_ask_again: true }) => {
                self.open(id, peer, game, false)
            }
            (ToHost::Ready, Phase::Loading { .. }) => peer.phase = Phase::Playing,
            (ToHost::Command { seen, bytes }, Phase::Playing) => {
                let player =
                    peer.player.ok_or_else(|| MatchEnd::Dropped("a command from a spectator".to_owned()))?;
                let seat = &mut self.seats[player.index()];
                // More than a guest allows itself, since commands bunch up on their way.
                if !seat.allowance.spend(&bytes, now, self.tick_rate, 4 * COMMAND_BURST) {
                    return Err(MatchEnd::Dropped("a flood of commands".to_owned()));
                }
                let refuse = |why| MatchEnd::Dropped(format!("a malformed command ({why})"));
                (game.stage.command.validate)(&bytes.0).map_err(refuse)?;
                seat.received += 1;
                self.sequencer.plan(player, seen, bytes);
            }
            (ToHost::Reached(tick), Phase::Playing) => {
                peer.reached = tick.min(peer.sent);
                // One who is still catching up does not slow the others' commands down.
                if self.behind(peer) < u64::from(self.tick_rate) {
                    peer.lag.add(self.behind(peer) + 1);
                }
            }
            (ToHost::Desync { tick, types }, Phase::Playing) => {
                let desync = Desync { player: peer.player, tick, types: printable(&types) };
                news.push(News::Desync(desync.clone()));
                return Err(MatchEnd::Desync(desync));
            }
            _ => return Err(MatchEnd::Dropped("a message out of turn".to_owned())),
        }
        Ok(())
    }

    fn admit(&mut self, id: u64, hello: Hello, peer: &mut Peer, game: &Match) -> Result<(), MatchEnd> {
        if hello.pass.is_some_and(|pass| pass.of_match != self.id) {
            return Err(MatchEnd::HostLeft);
        }
        let Some(address) = self.server.remotes.get(&id).map(|remote| remote.address.ip()) else {
            return Ok(());
        };
        let (mut ticket, mut received) = (new_ticket(), 0);
        if hello.is_spectator {
            let is_in = |peer: &&Peer| matches!(peer.phase, Phase::Loading { .. } | Phase::Playing);
            if self.peers.values().filter(is_in).filter(|peer| peer.player.is_none()).count() >= SPECTATORS {
                return Err(MatchEnd::Full);
            }
        } else {
            let given = hello.pass.map(|pass| pass.ticket);
            let Some(player) = seats::choose(&self.seats, given, address, self.now) else {
                // A program that was started again may be here before its old connection has timed out.
                let may_free = self.seats.iter().filter_map(|seat| seat.holder).any(|id| self.is_silent(id));
                let waited = self.now + GREETING_TIME - peer.deadline;
                let can_wait = given.is_none() && waited < if may_free { TIMEOUT + SUSPECT } else { SUSPECT };
                return if can_wait { Ok(()) } else { Err(MatchEnd::Full) };
            };
            let seat = &mut self.seats[player.index()];
            if let Some(old) = seat.holder.replace(id) {
                self.server.remotes.remove(&old);
                self.peers.remove(&old);
            }
            (ticket, received) = given.map_or((ticket, 0), |given| (given, seat.received));
            (seat.ticket, seat.received, seat.kept_for) = (Some(ticket), received, Some((address, self.now)));
            peer.player = Some(player);
        }
        let first = game.played.as_ref().map_or(0, |played| played.0.origin.tick());
        let known =
            hello.pass.and(hello.known).filter(|tick| (first..=self.sequencer.history.until).contains(tick));
        let pass = Pass { of_match: self.id, ticket };
        self.send(id, &ToGuest::Seated { player: peer.player, pass, received, resumes: known.is_some() });
        peer.deadline = self.now + LOADING_TIME;
        match known {
            Some(tick) => {
                (peer.phase, peer.sent, peer.reached) = (Phase::Loading { may_ask_again: false }, tick, tick)
            }
            None => self.open(id, peer, game, true),
        }
        Ok(())
    }

    /// Tells a guest how to begin: from a saved game if that is worth it and possible, or else as the host did.
    fn open(&mut self, id: u64, peer: &mut Peer, game: &Match, may_save: bool) {
        let Some((record, simulation)) = &game.played else { return };
        let is_late = simulation.tick > record.origin.tick() + u64::from(self.tick_rate);
        let saved = (may_save && is_late).then(|| self.saved_game(record, simulation)).flatten();
        let opening = saved.unwrap_or_else(|| Opening {
            origin: record.origin.clone(),
            check: game.first_check.clone(),
            assets: simulation.assets(),
            is_first: true,
            state_version: STATE_VERSION,
        });
        let tick = opening.origin.tick();
        (peer.phase, peer.sent, peer.reached) =
            (Phase::Loading { may_ask_again: !opening.is_first }, tick, tick);
        self.send(id, &ToGuest::Opening(Box::new(opening)));
    }

    fn saved_game(&mut self, record: &MatchRecord, simulation: &Simulation) -> Option<Opening> {
        self.saved.take_if(|saved| self.now > saved.0 + TIMEOUT);
        let save = || {
            let warn = |why: &_| {
                tracing::warn!("a late guest must replay the match, since it cannot be saved: {why}")
            };
            let snapshot = simulation.snapshot().inspect_err(warn).ok()?;
            Some(Opening {
                origin: record.origin.clone().resumed(snapshot),
                check: Digests::of(&simulation.world).to_check(),
                assets: simulation.assets(),
                is_first: false,
                state_version: STATE_VERSION,
            })
        };
        self.saved.get_or_insert_with(|| (self.now, save())).1.clone()
    }

    fn standing(&self, player: Option<Player>) -> Standing {
        let waiting = MatchStatus::Waiting { present: 1 + self.players().count() as u8, needed: self.needed };
        Standing {
            status: if self.has_started { MatchStatus::Playing } else { waiting },
            delay: self.sequencer.delay,
            received: player.map_or(0, |player| self.seats[player.index()].received),
        }
    }

    /// Takes the host's own commands, and gives out a tick if its own stage has run the one before.
    fn advance(&mut self, game: &Match, stop: u64, news: &mut Vec<News>) {
        for (seen, bytes) in game.outbox.after(self.seats[0].received) {
            self.sequencer.plan(Player(0), *seen, bytes.clone());
            self.seats[0].received += 1;
        }
        self.has_started |= 1 + self.players().count() >= self.needed.into();
        // A slow machine is helped, but cannot stop the match.
        let second = u64::from(self.tick_rate);
        let is_slow = |(&id, peer): (&u64, &Peer)| {
            (2 * second..10 * second).contains(&self.behind(peer)) && !self.is_silent(id)
        };
        let is_held = self.players().any(is_slow)
            && self.now < self.advanced_at + Duration::from_millis(1500) / self.tick_rate;
        let now = self.sequencer.history.until;
        if self.has_started && game.tick() == now && now < stop.min(TICKS) && !is_held {
            let present: Vec<_> = self.players().filter_map(|(_, peer)| peer.player).collect();
            let wanted =
                self.players().map(|(_, peer)| peer.lag.bound()).max().unwrap_or(1).min(self.tick_rate);
            news.push(News::Turns(
                self.sequencer.advance(|it| it == Player(0) || present.contains(&it), wanted),
            ));
            self.advanced_at = self.now;
        }
        let standing = self.standing(Some(Player(0)));
        if self.told.as_ref() != Some(&standing) {
            news.extend(self.told.insert(standing).to_news());
        }
    }

    fn tell_guests(&mut self, game: Option<&Match>) {
        let standings: Vec<_> = self.peers.values().map(|peer| self.standing(peer.player)).collect();
        for ((id, peer), standing) in self.peers.iter_mut().zip(standings) {
            let channel = self.server.remotes.get_mut(id).map(|remote| &mut remote.channel);
            let Some(channel) = channel.filter(|it| peer.phase == Phase::Playing && Channel::has_room(it))
            else {
                continue;
            };
            if peer.told.as_ref() != Some(&standing) {
                channel.send(&ToGuest::Standing(peer.told.insert(standing).clone()));
            }
            while peer.sent < self.sequencer.history.until && channel.has_room() {
                let turns = self.sequencer.stretch(peer.sent);
                peer.sent = turns.until;
                channel.send(&ToGuest::Turns(turns));
            }
            if let Some((tick, digests)) = game.and_then(|game| game.own_checks.back())
                && (peer.checked + 1..=peer.sent).contains(tick)
            {
                peer.checked = *tick;
                channel.send(&ToGuest::Check(*tick, digests.to_check()));
            }
        }
    }
}
