//! Records of matches, and saved matches.

use super::*;

/// A match of 600 ticks, and its hash after each.
fn played_alone() -> (Harness, Vec<String>) {
    let (mut app, mut random) = (Harness::new(scene(stage())), Random::new(5));
    let mut hashes = vec![hash(&app)];
    for _ in 0..600 {
        if random.chance(0.05) {
            let (player, order) = (Player(random.range(0..2_u32) as u8), random_order(&app, &mut random));
            app.world_mut().send_command_as(player, &order).unwrap();
        }
        app.session.run_ticks(1);
        hashes.push(hash(&app));
    }
    (app, hashes)
}

fn watching(stage: SharedStage, record: &MatchRecord) -> Harness {
    let record = MatchRecord::from_bytes(&record.to_bytes()).unwrap();
    Harness::new(scene_with(stage, Some(Connection::Watch(Box::new(record)))))
}

#[test]
fn a_record_is_small_and_is_watched_at_any_speed_from_any_tick() {
    let (app, hashes) = played_alone();
    let record = app.world().match_record().unwrap();
    assert!(record.to_bytes().len() < 2000, "{}", record.to_bytes().len());
    let mut watcher = watching(stage(), &record);
    assert!(watcher.world_mut().send_command(&Order::Resign).is_err());
    watcher.world_mut().set_match_speed(2.5).unwrap();
    assert_eq!(hash(watcher.wait(10)), hashes[25]);
    watcher.world_mut().set_match_speed(0.0).unwrap();
    for tick in [600, 250, 0, 481, 480, 9999] {
        watcher.world_mut().seek_match(tick).unwrap();
        assert_eq!(hash(watcher.wait(8)), hashes[tick.min(600) as usize], "tick {tick}");
        let (world, shared) = (watcher.world(), watcher.world().shared().unwrap());
        let places = |cx: &Context| {
            let units = cx.find_all("unit").into_iter();
            units
                .map(|node| (cx.shared_id(node).unwrap(), cx.position(node).unwrap()))
                .collect::<BTreeMap<_, _>>()
        };
        assert!(places(world) == places(shared) && world.is_idle(), "tick {tick}");
    }
    assert!(heard(&watcher).iter().all(|line| !line.contains("differs")));

    let changed_rules = |cx: &mut Context| field(cx).map(|()| _ = cx.random().bits());
    let mut watcher = watching(SharedStage::new::<Order>(changed_rules), &record);
    assert!(heard(watcher.wait(600)).last().unwrap().contains("differs at tick 600"));
}

#[test]
fn a_watcher_reads_ahead_unheard_and_then_any_tick_is_one_local_tick_away() {
    let (app, hashes) = played_alone();
    let mut watcher = watching(stage(), &app.world().match_record().unwrap());
    watcher.world_mut().set_match_speed(0.0).unwrap();
    assert_eq!((info(watcher.wait(6)).read_until, hash(&watcher)), (600, hashes[0].clone()));
    assert!(heard(&watcher).is_empty() && watcher.world().is_idle());
    for tick in [599, 1, 479] {
        watcher.world_mut().seek_match(tick).unwrap();
        assert_eq!(hash(watcher.wait(1)), hashes[tick as usize], "tick {tick}");
    }
}

#[test]
fn a_stage_that_checkpoints_cannot_copy_is_still_watched_and_sought() {
    let with_closure = |cx: &mut Context| {
        let mut count = 0.0;
        let count_up = move |cx: &mut Context| {
            count += 1.0;
            cx.set_position(cx.node(), vec2(count, 0.0))
        };
        cx.spawn(()).name("clock").update(count_up).finish()
    };
    let stage = SharedStage::new::<Order>(with_closure);
    let mut app = Harness::new(scene(stage.clone()));
    let mut watcher = watching(stage, &app.wait(500).world().match_record().unwrap());
    assert_eq!(watcher.wait(10).position("clock").x, 10.0);
    watcher.world_mut().set_match_speed(0.0).unwrap();
    for tick in [490, 250] {
        watcher.world_mut().seek_match(tick).unwrap();
        assert_eq!(watcher.wait(4).position("clock").x, tick as f32);
    }
}

#[test]
fn a_guest_whose_host_has_left_plays_on_alone_and_its_record_has_both_parts() {
    let mut peers = playing(&stage(), 1);
    send(&mut peers[1], Order::Train(vec2(90.0, 90.0)));
    let unit = peers.wait(30)[1].find("unit");
    peers[0].world_mut().leave_match();
    assert_eq!(end_of(&mut peers, 1), MatchEnd::HostLeft);
    let left_at = info(&peers[1]).tick;
    peers[1].world_mut().continue_match_alone().unwrap();
    send(&mut peers[1], Order::Note(4));
    let guest = &peers.wait(20)[1];
    let MatchInfo { status, tick, is_networked, .. } = info(guest);
    assert_eq!((status, tick, is_networked), (MatchStatus::Playing, left_at + 20, false));
    assert!(guest.world().is_alive(unit) && notes(guest) == [(Player(1), 4, left_at)]);
    let mut watcher = watching(stage(), &guest.world().match_record().unwrap());
    assert_eq!(hash(watcher.wait(tick)), hash(guest));
    assert!(World::default().continue_match_alone().is_err());
}

#[test]
fn a_saved_match_and_a_record_are_played_on_alone_and_together() {
    let (mut app, hashes) = played_alone();
    let records = [app.world().save_match().unwrap(), app.world().match_record().unwrap()];
    assert_eq!(records.clone().map(|record| record.ticks()), [600..=600, 0..=600]);
    app.wait(50);
    for record in records {
        let resumed = stage().resuming(MatchRecord::from_bytes(&record.to_bytes()).unwrap());
        let mut alone = Harness::new(scene(resumed.clone()));
        assert_eq!(hash(&alone), hashes[600]);
        assert_eq!(hash(alone.wait(50)), hash(&app));
        let mut peers = Peers::new(0);
        peers.add(self::app(), HOST, scene(resumed));
        peers.add(self::app(), JOIN, scene(stage()));
        assert!(info(&peers.wait(90).assert_in_sync()[1]).tick > 650);
    }
}

#[test]
fn a_saved_game_of_the_local_stage_holds_its_match() {
    let mut app = Harness::new(|cx: &mut Context| cx.start_match(stage(), Connection::Alone).map(drop));
    send(&mut app, Order::Train(vec2(300.0, 0.0)));
    send(app.wait(30), Order::Train(vec2(0.0, 300.0)));
    let bytes = SavedGame::of(app.world(), app.world().stage()).unwrap().to_bytes();
    let mut loaded = Harness::new(|cx: &mut Context| {
        cx.register_shared_stage(&stage());
        Ok(())
    });
    for _ in 0..2 {
        loaded.world_mut().load_game(&SavedGame::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!((info(loaded.wait(40)).tick, loaded.world().find_all("unit").len()), (70, 2));
    }
    assert_eq!(loaded.world().state_hash(), app.wait(40).world().state_hash());
}

#[test]
fn a_damaged_or_newer_record_is_an_error_and_one_that_is_forged_harms_nothing() {
    let app = played_alone().0;
    let mut random = Random::new(3);
    for record in [app.world().match_record().unwrap(), app.world().save_match().unwrap()] {
        let bytes = record.to_bytes();
        let newer = [b"viewfinder-match 2", &bytes[18..]].concat();
        assert!(MatchRecord::from_bytes(&newer).unwrap_err().to_string().contains("version 2"));
        for _ in 0..150 {
            let (mut damaged, at) = (bytes.clone(), random.range(23..bytes.len()));
            damaged[at] ^= random.range(1..256_u32) as u8;
            assert!(
                MatchRecord::from_bytes(&damaged).is_err() && MatchRecord::from_bytes(&bytes[..at]).is_err()
            );
            let sum = crc32fast::hash(&damaged[23..]);
            damaged[19..23].copy_from_slice(&sum.to_le_bytes());
            if let Ok(forged) = MatchRecord::from_bytes(&damaged) {
                let mut world = World::default();
                _ = world.start_match(stage(), Connection::Watch(Box::new(forged)));
                world.run_ticks(20);
                assert!(world.take_faults().is_empty());
            }
        }
    }
}
