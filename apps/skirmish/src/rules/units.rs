//! How a unit carries out its orders.

use viewfinder::prelude::*;

use super::combat::{Targets, strike, wear_down};
use super::kinds::Kind;
use super::state::*;
use crate::map;

/// How near an enemy must be for a soldier to go for it unasked.
const ALERTNESS: f32 = 13.0;
pub const FULL_LOAD: f32 = 10.0;
const GOLD_DUG_A_SECOND: f32 = 2.0;
const WORKING_REACH: f32 = 1.3;

/// One unit, while it decides what to do for the next `seconds`.
pub struct Turn<'a> {
    pub cx: &'a mut Context,
    pub node: NodeId,
    pub piece: Piece,
    pub unit: &'a mut Unit,
    pub targets: &'a Targets,
    pub seconds: f32,
}

impl Turn<'_> {
    pub fn take(&mut self) -> Result {
        let order = self.unit.orders.first().copied();
        let range = match order {
            Some(Order::Hold) => Some(self.piece.kind.stats().reach),
            Some(Order::Charge(_)) => Some(ALERTNESS),
            None if self.piece.kind.is_soldier() => Some(ALERTNESS),
            _ => None,
        };
        self.unit.activity =
            if self.cx.agent(self.node)?.speed() > 0.5 { Activity::Walking } else { Activity::Idle };
        if let Some(enemy) = range.and_then(|range| self.targets.enemy_near(&self.piece, self.here(), range))
        {
            return self.fight(enemy);
        }
        let is_done = match order {
            Some(Order::Move(goal) | Order::Charge(goal)) => self.walk(goal)?,
            Some(Order::Attack(node) | Order::Gather(node) | Order::Build(node))
                if !self.cx.is_alive(node) =>
            {
                true
            }
            Some(Order::Attack(enemy)) => self.fight(enemy).map(|()| false)?,
            Some(Order::Gather(mine)) => self.gather(mine).map(|()| false)?,
            Some(Order::Build(site)) => self.build(site)?,
            Some(Order::Hold) => return self.cx.hold_agent(self.node),
            None => return self.rest(),
        };
        if is_done {
            self.unit.orders.remove(0);
        }
        Ok(())
    }

    fn here(&self) -> Vec2 {
        place(self.cx, self.node)
    }

    fn rest(&mut self) -> Result {
        match self.cx.agent(self.node)?.status() {
            AgentStatus::Idle | AgentStatus::Arrived => Ok(()),
            _ => self.cx.stop_agent(self.node),
        }
    }

    /// Returns whether it has come as near as it will.
    fn walk(&mut self, goal: Vec2) -> Result<bool> {
        let (agent, goal) = (self.cx.agent(self.node)?, map::ground(goal));
        // Those who fight in front keep their places, but not for ever.
        let is_held_up = agent.status() == AgentStatus::Blocked && self.here().distance(goal.xz()) > 6.0;
        if agent.goal() == Some(goal) && !is_held_up {
            return Ok(agent.status() != AgentStatus::Walking);
        }
        self.cx.go_to(self.node, goal).map(|()| false)
    }

    /// Walks toward another piece. Once that is within reach, it stands, faces it and returns true.
    fn approach(&mut self, other: NodeId, reach: f32) -> Result<bool> {
        let (there, kind) = (self.cx.position_3d(other)?, self.cx.get::<Piece>(other)?.kind);
        let (away, touching) =
            (self.here() - there.xz(), kind.stats().radius + self.piece.kind.stats().radius);
        if away.length() <= touching + reach {
            // A row of archers lets the knights through.
            let gives_way = self.piece.kind == Kind::Archer && self.unit.orders.first() != Some(&Order::Hold);
            if gives_way { self.cx.stop_agent(self.node) } else { self.cx.hold_agent(self.node) }?;
            self.cx.set_rotation_3d(self.node, Quat::from_rotation_y(away.x.portable_atan2(away.y)))?;
            return Ok(true);
        }
        // Each makes for another part of a building's wall, so that they do not all queue for one.
        let aside =
            Vec2::from_angle(f32::from(self.piece.phase) / 40.0 - 0.75).rotate(away.normalize_or_zero());
        let goal = if kind.is_unit() { there } else { map::ground(there.xz() + aside * (touching + 0.4)) };
        let agent = self.cx.agent(self.node)?;
        let is_on_course =
            agent.goal::<Vec3>().is_some_and(|old| old.distance(goal) < 0.8 + away.length() / 6.0);
        if !is_on_course || agent.status() != AgentStatus::Walking {
            self.cx.go_near(self.node, goal, 0.3)?;
        }
        Ok(false)
    }

    fn fight(&mut self, enemy: NodeId) -> Result {
        if self.approach(enemy, self.piece.kind.stats().reach)? {
            self.unit.activity = Activity::Fighting;
            strike(self.cx, self.node, enemy)?;
        }
        Ok(())
    }

    fn gather(&mut self, mine: NodeId) -> Result {
        if self.unit.load < FULL_LOAD {
            if self.approach(mine, WORKING_REACH)? {
                self.unit.activity = Activity::Working;
                self.unit.load += GOLD_DUG_A_SECOND * self.seconds;
            }
            return if self.unit.load < FULL_LOAD { Ok(()) } else { wear_down(self.cx, mine, FULL_LOAD) };
        }
        let halls = all_of(self.cx, Kind::Hall, self.piece.owner).filter(|&hall| is_built(self.cx, hall));
        let Some((hall, owner)) = nearest(self.cx, self.here(), halls).zip(self.piece.owner) else {
            return self.rest();
        };
        if self.approach(hall, WORKING_REACH)? {
            self.unit.load = 0.0;
            self.cx.service_mut::<Ledger>()?.sides[owner.index()].gold += FULL_LOAD as u32;
            self.cx.announce(Happening::Paid(self.cx.position_3d(self.node)?))?;
        }
        Ok(())
    }

    /// Builds or mends, and returns whether there is no more to do.
    fn build(&mut self, site: NodeId) -> Result<bool> {
        let (piece, was_built) = (*self.cx.get::<Piece>(site)?, is_built(self.cx, site));
        let stats = piece.kind.stats();
        if was_built && piece.health >= stats.health {
            return Ok(true);
        }
        if self.approach(site, WORKING_REACH)? {
            self.unit.activity = Activity::Working;
            let share = self.seconds / stats.seconds / if was_built { 3.0 } else { 1.0 };
            self.cx.get_mut::<Piece>(site)?.health =
                stats.health.min(piece.health + share * 0.9 * stats.health);
            let built = &mut self.cx.get_mut::<Building>(site)?.built;
            *built = (*built + share).min(1.0);
            if !was_built && is_built(self.cx, site) {
                self.cx.announce(Happening::Finished(piece, self.cx.position_3d(site)?))?;
            }
        }
        Ok(false)
    }
}
