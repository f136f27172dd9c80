//! The network behind a match: a host's or a guest's link, which the session keeps outside the world.
//!
//! From the bottom up: a `socket` carries packets; the `server` and the `client` encrypt them with a `cipher`, for those
//! who have the `code`; a `channel` makes them reliable; and the `host` and its `guest`s exchange `message`s over that.

mod build;
mod channel;
mod cipher;
mod client;
mod code;
mod guest;
mod host;
mod message;
mod seats;
mod sequencer;
mod server;
pub(super) mod simulated;
mod socket;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use viewfinder_core::{Context, World};
use viewfinder_input::InputEvent;

use self::build::Build;
use self::cipher::Identity;
use self::code::Code;
use self::guest::Guest;
use self::host::Host;
use self::message::TIMEOUT;
use self::server::Server;
use self::simulated::Machine;
use self::socket::{Socket, resolve};
use super::delivery::{News, to_event};
use super::running::{Match, Role, current};
use super::status::{MatchEnd, MatchStatus};
use crate::app::cli::Options;

/// A longer pause of this program counts as this long, so that it does not take its own sleep for the others' silence.
const LONGEST_STEP: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(1);

#[derive(Clone, Debug, Default)]
pub(crate) struct NetworkOptions {
    /// That of `--code`.
    pub(super) code: Option<String>,
    pub(super) simulated: Option<Machine>,
}

enum Link {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Link {
    fn update(&mut self, elapsed: Duration, game: Option<&Match>, stop: u64, news: &mut Vec<News>) {
        match self {
            Self::Host(host) => host.update(elapsed, game, stop, news),
            Self::Guest(guest) => guest.update(elapsed, game, stop, news),
        }
    }

    fn is_closed(&self) -> bool {
        match self {
            Self::Host(host) => host.is_closed(),
            Self::Guest(guest) => guest.is_closed(),
        }
    }
}

/// A link, and the match that it serves.
struct Open {
    link: Link,
    serial: u64,
    /// How many events that match has had from it. If it has had another number, it was rewound.
    deliveries: u64,
}

pub(crate) struct Network {
    options: NetworkOptions,
    /// The shared tick at which matches halt.
    pub(super) stop: Option<u64>,
    is_read_only: bool,
    open: Option<Open>,
    /// One that still has last words to say, and for how long it may.
    closing: Option<(Link, Duration)>,
    news: Vec<News>,
    /// The local tick at which a match was found to have no link.
    stranded_at: Option<u64>,
    started: Instant,
    updated: Duration,
}

fn networked(cx: &Context) -> Option<&Match> {
    current(cx).filter(|game| game.is_networked() && cx.is_alive(game.proxies.root))
}

impl Network {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.network.clone(),
            stop: options.ticks,
            is_read_only: options.replay.is_some(),
            open: None,
            closing: None,
            news: Vec::new(),
            stranded_at: None,
            started: Instant::now(),
            updated: Duration::ZERO,
        }
    }

    /// Sends and receives, and gives what the match must learn. Dispatch that before the next call.
    pub fn exchange(&mut self, world: &World) -> Option<InputEvent> {
        self.update(world);
        match networked(world).filter(|game| self.open.is_none() && game.end().is_none()) {
            Some(game) if game.deliveries == 0 && !self.is_read_only => {
                self.closing = None;
                match self.connect(game) {
                    Ok(link) => self.open = Some(Open { link, serial: game.serial, deliveries: 0 }),
                    Err(why) => self.news.push(News::Status(MatchStatus::Ended(MatchEnd::Failed(why)))),
                }
                self.update(world);
            }
            // Only once the run goes on, so that a replay ends as its run did.
            Some(_) => {
                if *self.stranded_at.get_or_insert(world.elapsed_ticks()) != world.elapsed_ticks() {
                    self.news.push(News::Status(MatchStatus::Ended(MatchEnd::Rewound)));
                }
            }
            None => self.stranded_at = None,
        }
        if self.news.is_empty() {
            return None;
        }
        self.open.iter_mut().for_each(|open| open.deliveries += 1);
        Some(to_event(&std::mem::take(&mut self.news)))
    }

    fn connect(&mut self, game: &Match) -> Result<Link, String> {
        let (machine, given) = (self.options.simulated.as_ref(), self.options.code.as_deref());
        let build = Build::of(game.stage.version.as_deref())?;
        let link = match (&game.role, &game.played) {
            (Role::Host { address, code }, Some((record, _))) => {
                let (identity, made) = Identity::new(code.as_deref().or(given))?;
                let refuse = |why| format!("cannot host on {address}: {why}; try another address or port");
                let socket = Socket::bind(resolve(address, machine)?, machine).map_err(refuse)?;
                let address = socket.address().map_err(refuse)?.to_string();
                if machine.is_none() {
                    let code = made.as_ref().map_or(String::new(), |code| format!(", with the code {code}"));
                    eprintln!("hosting on {address}{code}");
                }
                self.news.push(News::Listening { address, code: made });
                Link::Host(Box::new(Host::new(
                    Server::new(socket, identity),
                    build,
                    record,
                    game.stage.starts_with,
                )))
            }
            (Role::Guest { address, code, is_spectator }, _) => {
                let code = Code::new(given.filter(|_| code.is_empty()).unwrap_or(code))?;
                let guest =
                    Guest::new(resolve(address, machine)?, code, machine.cloned(), build, *is_spectator)?;
                self.news.push(News::Status(MatchStatus::Connecting));
                Link::Guest(Box::new(guest))
            }
            _ => return Err("this match has no network".to_owned()),
        };
        Ok(link)
    }

    fn update(&mut self, world: &World) {
        let game = networked(world);
        if let Some(Open { mut link, .. }) = self.open.take_if(|open| {
            game.is_none_or(|game| {
                (game.serial, game.deliveries) != (open.serial, open.deliveries) || game.end().is_some()
            })
        }) {
            if let (Link::Guest(guest), Some(MatchEnd::Desync(desync))) =
                (&mut link, game.and_then(Match::end))
            {
                guest.close(Some(desync));
            }
            self.closing = Some((link, TIMEOUT));
            self.news.clear();
        }
        let elapsed = self.elapsed();
        if let Some(open) = &mut self.open {
            open.link.update(elapsed, game, self.stop.unwrap_or(u64::MAX), &mut self.news);
        }
        self.go_on_closing(elapsed);
    }

    fn elapsed(&mut self) -> Duration {
        let now =
            self.options.simulated.as_ref().map_or_else(|| self.started.elapsed(), |it| it.wire.borrow().now);
        (now - std::mem::replace(&mut self.updated, now)).min(LONGEST_STEP)
    }

    fn go_on_closing(&mut self, elapsed: Duration) {
        self.closing.take_if(|(link, left)| {
            link.update(elapsed, None, u64::MAX, &mut Vec::new());
            *left = left.saturating_sub(elapsed);
            link.is_closed() || left.is_zero()
        });
    }

    /// Whether it must be asked in every tick.
    pub fn is_active(&self) -> bool {
        self.open.is_some() || self.closing.is_some()
    }

    /// Keeps listening until `is_done`, or for this long. A simulated network has no wall clock to wait for.
    fn wait(&mut self, world: &World, longest: Duration, is_done: impl Fn(&Link, &[News]) -> bool) {
        let start = Instant::now();
        while self.options.simulated.is_none()
            && self.open.as_ref().is_some_and(|open| !is_done(&open.link, &self.news))
            && start.elapsed() < longest
        {
            std::thread::sleep(POLL);
            self.update(world);
        }
    }

    /// In simulated time: waits until the match can go on, but no longer than a tick lasts.
    pub fn await_tick(&mut self, world: &World) {
        let has_ticks = networked(world).is_some_and(|game| game.in_hand() > 0);
        self.wait(world, Duration::from_secs(1) / world.tick_rate(), |link, news| match link {
            Link::Host(host) => host.is_ready(),
            Link::Guest(_) => has_ticks || !news.is_empty(),
        });
    }

    /// Waits until the guests have all ticks, before this program turns to something long.
    pub fn drain(&mut self, world: &World) {
        self.wait(world, TIMEOUT, |link, _| !matches!(link, Link::Host(host) if !host.is_drained()));
    }

    /// Says goodbye, at the end of the run.
    pub fn close(&mut self) {
        self.closing = self.open.take().map(|open| (open.link, TIMEOUT)).or(self.closing.take());
        while self.closing.is_some() && self.options.simulated.is_none() {
            let elapsed = self.elapsed();
            self.go_on_closing(elapsed);
            std::thread::sleep(POLL);
        }
    }

    /// For a match over a network: whether it has come as far as `--ticks` says, or has ended. An end that nobody chose
    /// is an error.
    pub fn outcome(&self, cx: &Context) -> Option<Result<bool, String>> {
        let game = networked(cx)?;
        let is_there = game.tick() >= self.stop.unwrap_or(0) && game.status != MatchStatus::Connecting;
        Some(match game.end() {
            Some(MatchEnd::Finished) => Ok(true),
            Some(MatchEnd::HostLeft) if is_there && game.played.is_some() => Ok(true),
            Some(end) => Err(end.to_string()),
            None => Ok(is_there),
        })
    }
}
