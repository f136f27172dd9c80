//! What there is in the game, and its figures.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Worker,
    Knight,
    Archer,
    House,
    Barracks,
    Tower,
    Hall,
    Mine,
}

#[derive(Clone, Copy)]
pub struct Stats {
    pub name: &'static str,
    pub about: &'static str,
    pub cost: u32,
    /// To train it, or for one worker to build it.
    pub seconds: f32,
    /// A mine's health is the gold that is left in it.
    pub health: f32,
    pub radius: f32,
    pub speed: f32,
    pub damage: f32,
    /// Between its edge and its target's.
    pub reach: f32,
    pub seconds_a_blow: f32,
    /// How many units it gives room to.
    pub room: u32,
    pub trains: &'static [Kind],
}

const UNIT: Stats = Stats {
    name: "",
    about: "",
    cost: 0,
    seconds: 0.0,
    health: 0.0,
    radius: 0.5,
    speed: 4.2,
    damage: 0.0,
    reach: 0.9,
    seconds_a_blow: 1.0,
    room: 0,
    trains: &[],
};
const BUILDING: Stats = Stats { speed: 0.0, ..UNIT };

/// In the order of [`Kind`].
#[rustfmt::skip]
static STATS: [Stats; 8] = [
    Stats { name: "Worker", about: "Digs gold and builds",
        cost: 50, seconds: 12.0, health: 45.0, damage: 4.0, ..UNIT },
    Stats { name: "Knight", about: "Holds the line, sword in hand",
        cost: 90, seconds: 16.0, health: 150.0, damage: 12.0, ..UNIT },
    Stats { name: "Archer", about: "Shoots from behind the knights",
        cost: 100, seconds: 16.0, health: 60.0, damage: 11.0, reach: 11.0, seconds_a_blow: 1.5, ..UNIT },
    Stats { name: "House", about: "Gives room to 10 more units",
        cost: 100, seconds: 20.0, health: 500.0, radius: 2.8, room: 10, ..BUILDING },
    Stats { name: "Barracks", about: "Trains knights and archers", trains: &[Kind::Knight, Kind::Archer],
        cost: 200, seconds: 40.0, health: 1200.0, radius: 4.4, ..BUILDING },
    Stats { name: "Tower", about: "Shoots at enemies nearby",
        cost: 175, seconds: 35.0, health: 700.0, radius: 2.0, damage: 18.0, reach: 13.0, ..BUILDING },
    Stats { name: "Hall", about: "Takes in gold and trains workers. Keep one standing", trains: &[Kind::Worker],
        cost: 400, seconds: 60.0, health: 2800.0, radius: 5.6, room: 15, ..BUILDING },
    Stats { name: "Gold mine", about: "Send workers here", health: 5000.0, radius: 3.6, ..BUILDING },
];

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Worker,
        Self::Knight,
        Self::Archer,
        Self::House,
        Self::Barracks,
        Self::Tower,
        Self::Hall,
        Self::Mine,
    ];
    pub const BUILDINGS: [Self; 4] = [Self::House, Self::Barracks, Self::Tower, Self::Hall];

    pub fn stats(self) -> &'static Stats {
        &STATS[self as usize]
    }

    pub fn is_unit(self) -> bool {
        self <= Self::Archer
    }

    pub fn is_soldier(self) -> bool {
        matches!(self, Self::Knight | Self::Archer)
    }
}
