//! Taking part in a host's match, and getting back into it when the connection breaks.

use std::net::SocketAddr;
use std::time::Duration;

use super::build::Build;
use super::client::Client;
use super::code::Code;
use super::message::{Hello, Pass, RETURN_TIME, ToGuest, ToHost};
use super::simulated::Machine;
use crate::limits::shared::{PLAYERS, RECORD_BYTES};
use crate::shared::codec::printable;
use crate::shared::delivery::News;
use crate::shared::record::Turns;
use crate::shared::running::Match;
use crate::shared::status::{Desync, MatchEnd, MatchStatus};

/// How long it tries to reach a host for the first time.
const JOIN_TIME: Duration = Duration::from_secs(10);
/// How long its goodbye is repeated.
const CLOSING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// It has yet to say hello on this connection.
    Connecting,
    /// It waits for a seat, or for an opening.
    Waiting,
    /// Its stage is being built from an opening.
    Loading,
    Playing,
    Closing,
}

pub(super) struct Guest {
    pub client: Client,
    host: SocketAddr,
    code: Code,
    machine: Option<Machine>,
    hello: Hello,
    phase: Phase,
    /// Whether the host has given it a place on this connection.
    is_seated: bool,
    /// When it gives up connecting, or closing.
    deadline: Duration,
    /// What has come and the match has not been given yet, because it is to stop short of it.
    held: Turns,
    /// The last tick that the match was given.
    given: u64,
    /// The room that all commands so far take.
    size: usize,
    /// Why it ended, which the match learns after all ticks.
    end: Option<MatchEnd>,
    sent_commands: u64,
    reported: Option<u64>,
    now: Duration,
}

impl Guest {
    pub fn new(
        host: SocketAddr,
        code: Code,
        machine: Option<Machine>,
        build: Build,
        is_spectator: bool,
    ) -> Result<Self, String> {
        Ok(Self {
            client: Client::connect(host, &code, machine.as_ref())?,
            host,
            code,
            machine,
            hello: Hello { build, is_spectator, pass: None, known: None },
            phase: Phase::Connecting,
            is_seated: false,
            deadline: JOIN_TIME,
            held: Turns::default(),
            given: 0,
            size: 0,
            end: None,
            sent_commands: 0,
            reported: None,
            now: Duration::ZERO,
        })
    }

    pub fn update(&mut self, elapsed: Duration, game: Option<&Match>, stop: u64, news: &mut Vec<News>) {
        self.now += elapsed;
        match game.filter(|_| self.phase != Phase::Closing) {
            Some(game) => {
                if let Err(end) = self.talk(game, news) {
                    self.end = Some(end);
                    self.close(None);
                }
            }
            None => {
                self.close(None);
                _ = self.client.receive();
            }
        }
        let until = self.held.until.min(stop);
        if until > self.given {
            let count = self.held.inputs.partition_point(|input| input.0 <= until);
            news.push(News::Turns(Turns { until, inputs: self.held.inputs.drain(..count).collect() }));
            self.given = until;
        }
        news.extend(
            self.end
                .take_if(|_| self.given == self.held.until)
                .map(|end| News::Status(MatchStatus::Ended(end))),
        );
        self.client.flush(elapsed);
    }

    pub fn close(&mut self, desync: Option<&Desync>) {
        if self.phase == Phase::Closing {
            return;
        }
        if let Some(desync) = desync {
            self.client.channel.send(&ToHost::Desync { tick: desync.tick, types: printable(&desync.types) });
        }
        self.client.channel.send(&ToHost::Goodbye);
        (self.phase, self.deadline) = (Phase::Closing, self.now + CLOSING_TIME);
    }

    pub fn is_closed(&self) -> bool {
        self.phase == Phase::Closing && (!self.client.is_connected() || self.now > self.deadline)
    }

    fn talk(&mut self, game: &Match, news: &mut Vec<News>) -> Result<(), MatchEnd> {
        // The match has had the opening once there is no news left.
        if self.phase == Phase::Loading && news.is_empty() {
            let (message, phase) = if game.played.is_some() {
                (ToHost::Ready, Phase::Playing)
            } else {
                (ToHost::FromTheStart, Phase::Waiting)
            };
            self.client.channel.send(&message);
            self.phase = phase;
        }
        self.client.receive().map_err(MatchEnd::Dropped)?;
        while let Some(message) = self.client.channel.receive().map_err(MatchEnd::Dropped)? {
            self.obey(message, news)?;
        }
        if self.client.is_lost() {
            if std::mem::take(&mut self.is_seated) {
                self.deadline = self.now + RETURN_TIME;
                news.push(News::Status(MatchStatus::Reconnecting));
            }
            // While the machine is off its network there may be no route, and the next update tries again.
            if let Ok(client) = Client::connect(self.host, &self.code, self.machine.as_ref()) {
                self.client = client;
            }
            self.phase = Phase::Connecting;
        }
        match self.phase {
            Phase::Connecting if self.client.is_connected() && !self.client.is_lost() => {
                self.hello.known = game.played.as_ref().map(|_| self.held.until);
                self.client.channel.send(&ToHost::Hello(self.hello.clone()));
                self.phase = Phase::Waiting;
            }
            Phase::Connecting if self.now > self.deadline => {
                return Err(if self.hello.pass.is_some() {
                    MatchEnd::ConnectionLost
                } else {
                    MatchEnd::NoAnswer
                });
            }
            Phase::Playing => self.report(game),
            _ => {}
        }
        Ok(())
    }

    fn report(&mut self, game: &Match) {
        let channel = &mut self.client.channel;
        for (seen, bytes) in game.outbox.after(self.sent_commands) {
            channel.send(&ToHost::Command { seen: *seen, bytes: bytes.clone() });
            self.sent_commands += 1;
        }
        if channel.has_room() && self.reported.replace(game.tick()) != Some(game.tick()) {
            channel.send(&ToHost::Reached(game.tick()));
        }
    }

    fn obey(&mut self, message: ToGuest, news: &mut Vec<News>) -> Result<(), MatchEnd> {
        match (message, self.phase) {
            (ToGuest::Ended(end), _) => return Err(end.printable()),
            (ToGuest::Seated { player, pass, received, resumes }, Phase::Waiting) => {
                self.seat(pass, received, resumes);
                news.extend([News::Seated(player), News::Received(received)]);
            }
            (ToGuest::Opening(opening), Phase::Waiting) => {
                (self.given, self.size, self.phase) = (opening.origin.tick(), 0, Phase::Loading);
                self.held = Turns { until: self.given, inputs: Vec::new() };
                news.push(News::Opening(opening));
            }
            (ToGuest::Standing(standing), Phase::Playing)
                if !matches!(standing.status, MatchStatus::Ended(_)) =>
            {
                news.extend(standing.to_news());
            }
            (ToGuest::Turns(turns), Phase::Playing) => {
                turns
                    .validate(self.held.until, PLAYERS)
                    .map_err(|_| MatchEnd::Dropped("ticks out of order".to_owned()))?;
                self.size += turns.inputs.iter().map(|input| input.1.size()).sum::<usize>();
                if self.size > RECORD_BYTES {
                    return Err(MatchEnd::Dropped("a flood of commands".to_owned()));
                }
                self.held.append(turns);
            }
            (ToGuest::Check(tick, check), Phase::Playing) if check.is_plausible() => {
                news.push(News::Check(tick, check))
            }
            _ => return Err(MatchEnd::Dropped("a message out of turn".to_owned())),
        }
        Ok(())
    }

    fn seat(&mut self, pass: Pass, received: u64, resumes: bool) {
        // No honest host has more commands than were sent.
        (self.hello.pass, self.sent_commands, self.reported) =
            (Some(pass), received.min(self.sent_commands), None);
        self.is_seated = true;
        if resumes {
            self.client.channel.send(&ToHost::Ready);
            self.phase = Phase::Playing;
        }
    }
}
