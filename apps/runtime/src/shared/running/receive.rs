//! What a match does with the news from the network.

use viewfinder_core::extend::{keep_awake, report_fault};
use viewfinder_core::{Context, Error, Result};

use super::{Match, Outbox, WAITING_CHECKS, with_match};
use crate::recording::header::STATE_VERSION;
use crate::shared::check::Digests;
use crate::shared::codec::printable;
use crate::shared::delivery::{News, Opening, from_payload};
use crate::shared::record::MatchRecord;
use crate::shared::simulation::Simulation;
use crate::shared::status::{MatchEnd, MatchStatus};

/// Gives the match what the network brought.
pub(crate) fn deliver(cx: &mut Context, payload: &str) {
    let result = with_match(cx, |cx, it| {
        it.deliveries += 1;
        for news in from_payload(payload).map_err(Error::other)? {
            if let Err(end) = it.receive(cx, news) {
                it.set_status(cx, MatchStatus::Ended(end));
                break;
            }
        }
        it.update_status(cx);
        keep_awake(cx, cx.stage());
        if it.proxies.is_empty() { it.show(cx) } else { Ok(()) }
    });
    result.unwrap_or_else(|error| report_fault(cx, cx.node(), "SharedStage", "receive", error));
}

impl Match {
    /// If a snapshot does not lead to the host's state, the match is left unopened, and the link asks for its start.
    fn open(&mut self, cx: &mut Context, opening: Opening) -> Result<(), MatchEnd> {
        let Opening { origin, check, assets, is_first, state_version } = opening;
        (self.played, self.own_checks, self.host_checks) = Default::default();
        self.proxies.clear(cx);
        origin.validate().map_err(MatchEnd::Dropped)?;
        let simulation = match Simulation::start(cx, &self.stage, &origin) {
            Err(why) if is_first => return Err(MatchEnd::Failed(why.to_string())),
            Err(why) => {
                tracing::warn!("the host's saved game did not load, so the match is replayed: {why}");
                return Ok(());
            }
            Ok(simulation) => simulation,
        };
        let own = simulation.assets();
        if let Some((path, _)) = assets.iter().find(|it| own.iter().any(|own| own.0 == it.0 && own.1 != it.1))
        {
            return Err(MatchEnd::OtherAssets(printable(path)));
        }
        self.can_compare = state_version == STATE_VERSION;
        match Digests::of(&simulation.world).differences(&check).filter(|_| self.can_compare) {
            Some(types) if is_first => {
                return Err(MatchEnd::OtherBuild(format!(
                    "its shared stage starts with other {types}; check the assets and the flags"
                )));
            }
            Some(types) => {
                tracing::warn!("the host's saved game lacks state of {types}, so the match is replayed")
            }
            None => self.played = Some((MatchRecord::new(origin), simulation)),
        }
        Ok(())
    }

    fn receive(&mut self, cx: &mut Context, news: News) -> Result<(), MatchEnd> {
        match news {
            News::Listening { address, code } => self.listening = Some((address, code)),
            News::Seated(player) => self.player = player,
            News::Opening(opening) => self.open(cx, *opening)?,
            News::Turns(turns) => {
                let Some((record, _)) = &mut self.played else { return Ok(()) };
                turns.validate(record.turns.until, record.origin.players).map_err(MatchEnd::Dropped)?;
                record.turns.append(turns);
            }
            News::Check(tick, check) if self.can_compare && self.host_checks.len() < WAITING_CHECKS => {
                self.host_checks.push_back((tick, check));
                self.compare_checks(cx);
            }
            News::Check(..) => {}
            News::Status(status) => self.link_status = status,
            News::Delay(ticks) => self.input_delay = ticks,
            News::Received(count) => {
                let Outbox { received, commands, .. } = &mut self.outbox;
                let done = count.saturating_sub(*received).min(commands.len() as u64);
                commands.drain(..done as usize);
                *received += done;
            }
            News::Desync(desync) => cx.send(desync),
        }
        Ok(())
    }
}
