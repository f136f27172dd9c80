//! The computer player. It is local, as a person is: it sees only what its side sees, and sends the same commands.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::map::{self, for_player};
use crate::rules::*;

const TICKS_A_THOUGHT: u64 = 60;
/// How near to one of its buildings an enemy must be to count as an attack.
const HOME_RADIUS: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Computer {
    side: Player,
    /// Whether it plays also when its side is this machine's own.
    replaces_person: bool,
    next_thought: u64,
    random: Random,
    /// How many soldiers it wants before it attacks.
    wave: usize,
    is_attacking: bool,
}

impl Computer {
    pub fn new(side: Player, replaces_person: bool, mut random: Random) -> Self {
        Self {
            side,
            replaces_person,
            next_thought: 0,
            wave: random.range(12..18),
            random,
            is_attacking: false,
        }
    }
}

impl Behaviour for Computer {
    fn update(&mut self, cx: &mut Context) -> Result {
        let Some(info) = cx.match_info() else { return Ok(()) };
        let is_own = info.player == Some(self.side);
        let plays = if is_own { self.replaces_person } else { info.player.is_some() && !info.is_networked };
        if !plays || info.status != MatchStatus::Playing || info.tick < self.next_thought {
            return Ok(());
        }
        self.next_thought = info.tick + TICKS_A_THOUGHT;
        let mut plan = Plan::new(cx.shared()?, self.side)?;
        plan.run_economy(&mut self.random);
        plan.lead_army(self);
        for command in plan.commands {
            if is_own { cx.send_command(&command) } else { cx.send_command_as(self.side, &command) }?;
        }
        Ok(())
    }
}

/// One thought.
struct Plan<'a> {
    shared: &'a Context,
    side: Player,
    books: &'a Side,
    gold: u32,
    commands: Vec<Instruction>,
}

impl<'a> Plan<'a> {
    fn new(shared: &'a Context, side: Player) -> Result<Self> {
        let books = &shared.service::<Ledger>()?.sides[side.index()];
        Ok(Self { shared, side, books, gold: books.gold, commands: Vec::new() })
    }

    fn own(&self, kind: Kind) -> Vec<NodeId> {
        all_of(self.shared, kind, Some(self.side)).collect()
    }

    /// Those beside its halls.
    fn mines(&self) -> Vec<NodeId> {
        let (cx, halls) = (self.shared, self.own(Kind::Hall));
        let is_near = |&mine: &NodeId| halls.iter().any(|&it| place(cx, it).distance(place(cx, mine)) < 25.0);
        all_of(cx, Kind::Mine, None).filter(is_near).collect()
    }

    fn id(&self, node: NodeId) -> SharedId {
        self.shared.shared_id(node).unwrap_or_default()
    }

    fn order(&self, unit: NodeId) -> Option<Order> {
        self.shared.get::<Unit>(unit).ok()?.orders.first().copied()
    }

    fn send(&mut self, units: &[NodeId], goal: Goal) {
        let pieces = units.iter().map(|&unit| self.id(unit)).collect();
        self.commands.extend((!units.is_empty()).then_some(Instruction::Send {
            pieces,
            goal,
            is_queued: false,
        }));
    }

    /// Sets the cost aside even if it cannot be paid yet, so that lesser needs wait.
    fn afford(&mut self, kind: Kind) -> bool {
        let can = self.gold >= kind.stats().cost;
        self.gold = self.gold.saturating_sub(kind.stats().cost);
        can
    }

    fn run_economy(&mut self, random: &mut Random) {
        let (cx, workers, halls) = (self.shared, self.own(Kind::Worker), self.own(Kind::Hall));
        let mines = self.mines();
        let diggers =
            |mine| workers.iter().filter(|&&it| self.order(it) == Some(Order::Gather(mine))).count();
        let quietest = mines.iter().copied().min_by_key(|&mine| diggers(mine));
        if let Some((&idle, mine)) = workers.iter().find(|&&it| self.order(it).is_none()).zip(quietest) {
            self.send(&[idle], Goal::Piece(self.id(mine)));
        }
        let ((count, room), barracks) = (population(cx, self.side), self.own(Kind::Barracks));
        let buildings = Kind::BUILDINGS.into_iter().flat_map(|kind| self.own(kind));
        let sites: Vec<_> = buildings.filter(|&node| !is_built(cx, node)).collect();
        let is_rising =
            |kind| sites.iter().any(|&site| cx.get::<Piece>(site).is_ok_and(|it| it.kind == kind));
        let minutes = cx.ticks() as usize / 3600;
        let wishes = [
            (Kind::House, count + 4 >= room && room < 140),
            (Kind::Barracks, workers.len() >= 9 && barracks.len() < (1 + minutes / 3).min(4)),
            (Kind::Hall, minutes >= 3 && mines.len() < 2 && halls.len() < map::MINES.len()),
            (Kind::Tower, minutes >= 3 && self.own(Kind::Tower).len() < 1 + minutes / 6),
        ];
        let wish = wishes.into_iter().find(|&(kind, is_wanted)| is_wanted && !is_rising(kind));
        let forsaken =
            sites.iter().find(|&&site| workers.iter().all(|&it| self.order(it) != Some(Order::Build(site))));
        let free = workers.iter().find(|&&it| matches!(self.order(it), Some(Order::Gather(_))));
        match (free, forsaken, wish) {
            (Some(&worker), Some(&site), _) => self.send(&[worker], Goal::Piece(self.id(site))),
            (Some(&worker), _, Some((kind, _))) if self.afford(kind) => self.found(worker, kind, random),
            _ => {}
        }
        let needs_workers = workers.len() < 11 * mines.len();
        for building in halls.into_iter().filter(|_| needs_workers).chain(barracks) {
            let kinds = cx.get::<Piece>(building).map_or(&[][..], |piece| piece.kind.stats().trains);
            let is_free = cx.get::<Building>(building).is_ok_and(|it| it.built >= 1.0 && it.queue.is_empty());
            if let Some(&kind) =
                random.choose(kinds).filter(|&&kind| is_free && count < room && self.afford(kind))
            {
                self.commands.push(Instruction::Train(self.id(building), kind));
            }
        }
    }

    fn found(&mut self, worker: NodeId, kind: Kind, random: &mut Random) {
        let (cx, side, halls) = (self.shared, self.side, self.own(Kind::Hall));
        let is_taken =
            |point| halls.iter().any(|&hall| place(cx, hall).distance(for_player(side, point)) < 15.0);
        let (center, spread) = match kind {
            Kind::Hall => {
                (map::MINES.iter().map(|it| it.1).find(|&it| !is_taken(it)).unwrap_or_default(), 3.0)
            }
            Kind::Tower => (map::BASE + vec2(15.0, -14.0), 10.0),
            _ => (map::BASE + vec2(7.0, 5.0), 22.0),
        };
        let center = for_player(side, center);
        if !self.books.explored.has(center) {
            let is_explored =
                self.own(Kind::Worker).iter().any(|&it| matches!(self.order(it), Some(Order::Move(_))));
            return self.send(&[worker][usize::from(is_explored)..], Goal::Move(center, Formation::Crowd));
        }
        // Streets keep its own units from being walled in.
        let leaves_street = |point: Vec2| {
            cx.iter::<Building>().all(|(node, _)| place(cx, node).distance(point) > kind.stats().radius + 7.5)
        };
        let mut points = (0..40).map(|_| center + random.direction() * random.unit().sqrt() * spread);
        if let Some(point) = points.find(|&at| leaves_street(at) && check_site(cx, side, kind, at).is_ok()) {
            self.send(&[worker], Goal::Found(kind, point));
        }
    }

    fn lead_army(&mut self, mind: &mut Computer) {
        let (cx, enemy) = (self.shared, Player(1 - self.side.0));
        let mut army = [self.own(Kind::Knight), self.own(Kind::Archer)].concat();
        // With no gold left to dig, all march.
        if self.mines().is_empty() {
            army.extend(self.own(Kind::Worker));
            mind.wave = 0;
        }
        let homes: Vec<_> = self.own(Kind::Hall).into_iter().map(|hall| place(cx, hall)).collect();
        let foes = cx.iter::<Piece>().filter(|(_, piece)| piece.owner == Some(enemy));
        let intruder = foes.map(|(node, _)| place(cx, node)).find(|&point| {
            self.books.seen.has(point) && homes.iter().any(|home| home.distance(point) < HOME_RADIUS)
        });
        if !mind.is_attacking && army.len() >= mind.wave {
            mind.is_attacking = true;
        } else if mind.is_attacking && army.len() < mind.wave / 3 {
            (mind.is_attacking, mind.wave) = (false, (mind.wave + mind.random.range(4..12)).min(60));
        }
        // It knows the map, as a person would: a hall that it has not found stands near a mine.
        let known = all_of(cx, Kind::Hall, Some(enemy))
            .find(|&it| is_known(cx, self.side, it))
            .map(|it| place(cx, it));
        let likely =
            map::MINES.iter().map(|it| for_player(enemy, it.1)).find(|&it| !self.books.explored.has(it));
        let anywhere = mind.random.point_in(map::PLAYABLE);
        let attack = mind.is_attacking.then(|| known.or(likely).unwrap_or(anywhere));
        let goal = intruder.or(attack).unwrap_or(for_player(self.side, map::ROAD[1]));
        let needs_order = |&unit: &NodeId| match self.order(unit) {
            Some(Order::Charge(old)) => old.distance(goal) > 20.0 && goal != anywhere,
            _ => place(cx, unit).distance(goal) > 10.0,
        };
        let units: Vec<_> = army.into_iter().filter(needs_order).collect();
        self.send(&units, Goal::Charge(goal, Formation::Crowd));
    }
}
