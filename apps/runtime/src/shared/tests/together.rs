//! Several peers on a simulated network.

use super::*;

/// Invariant 8.
#[test]
fn peers_have_the_same_hash_at_every_tick_whatever_is_local_and_whatever_the_network_does() {
    for seed in 0..2 {
        let (mut peers, mut random) = (Peers::new(seed), Random::new(seed));
        peers.set_loss(0.1).set_delay(Duration::from_millis(200), Duration::from_millis(80));
        let game = scene(stage().players(3));
        for (arguments, size) in
            [(HOST, "640x360"), (JOIN, "1920x1080"), (JOIN, "300x900"), (SPECTATE, "64x64")]
        {
            let seed = random.bits().to_string();
            peers.add(app(), &[arguments, &["--size", size, "--seed", &seed]].concat(), game.clone());
        }
        let (mut hashes, mut compared, mut sent) = (BTreeMap::new(), [0; 4], [0; 3]);
        let mut was_reconnecting = false;
        for tick in 0..1500 {
            peers.set_online(1, !(300..700).contains(&tick));
            if tick == 900 {
                peers.restart(2, app(), JOIN, game.clone());
            }
            // The spectator has a third of the others' frame rate.
            peers.step(|peer| peer < 3);
            (0..3 * u32::from(tick % 3 == 0)).for_each(|_| peers[3].session.run_ticks(1));
            for peer in 0..4 {
                let app = &mut peers[peer];
                if random.chance(0.2) {
                    let node = app.world_mut().spawn(()).name("local").id();
                    app.world_mut()
                        .after(random.range(1..30_u32) as f32 / 60.0, move |cx| {
                            cx.despawn(node);
                            Ok(())
                        })
                        .unwrap();
                }
                if app.world().shared().is_err() {
                    continue;
                }
                if peer < 3 && tick < 1400 && random.chance(0.05) {
                    let order = random_order(app, &mut random);
                    send(app, order);
                    send(app, Order::Note(sent[peer]));
                    sent[peer] += 1;
                }
                let (now, hash) = (info(app).tick, hash(app));
                assert_eq!(
                    *hashes.entry(now).or_insert_with(|| hash.clone()),
                    hash,
                    "peer {peer}, tick {now}"
                );
                compared[peer] = now;
            }
            was_reconnecting |= info(&peers[1]).status == MatchStatus::Reconnecting;
        }
        peers.wait(60).assert_in_sync();
        assert!(was_reconnecting && compared.iter().all(|&tick| tick > 1100), "{compared:?}");
        assert!((0..4).all(|peer| info(&peers[peer]).status == MatchStatus::Playing));
        assert!(*info(&peers[2]).known_ticks.start() > 600, "it came back from a saved game");
        for peer in [0, 1] {
            let player = info(&peers[peer]).player.unwrap();
            let numbers = notes(&peers[3]).into_iter().filter(|note| note.0 == player).map(|note| note.1);
            assert_eq!(numbers.collect::<Vec<_>>(), Vec::from_iter(0..sent[peer]), "each once, and in order");
            assert!(heard(&peers[0]).contains(&format!("{player} joined")));
        }
        assert_eq!(heard(&peers[0]).iter().filter(|line| line.ends_with(" left")).count(), 2);
    }
}

#[test]
fn eight_play_and_a_ninth_is_told_that_it_is_full() {
    let stage = stage().players(8);
    let mut peers = playing(&stage, 7);
    (0..8).for_each(|peer| send(&mut peers[peer], Order::Note(peer as u32)));
    let ninth = peers.add(app(), JOIN, scene(stage));
    assert_eq!(end_of(&mut peers, ninth), MatchEnd::Full);
    let notes = notes(&peers.assert_in_sync()[7]);
    assert!(notes.len() == 8 && notes.iter().all(|note| u32::from(note.0.0) == note.1), "{notes:?}");
}

#[test]
fn it_starts_when_all_are_there_with_the_hosts_settings_and_a_code_of_its_own_making() {
    let mut peers = Peers::new(0);
    peers.add(app(), &HOST[..2], scene(stage().settings(&("hills", 3))));
    send(&mut peers[0], Order::Note(7));
    let waiting = info(&peers.wait(100)[0]);
    assert_eq!((waiting.tick, waiting.status), (0, MatchStatus::Waiting { present: 1, needed: 2 }));
    let code = waiting.code.unwrap();
    assert_eq!(code.replace('-', "").len(), 20);
    peers.add(app(), &[&JOIN[..3], &[&code]].concat(), scene(stage()));
    peers.wait(60).assert_in_sync();
    assert_eq!(peers[1].world().match_settings::<(String, u8)>().unwrap(), ("hills".to_owned(), 3));
    assert_eq!(notes(&peers[1]), [(Player(0), 7, 0)]);
    assert!(peers[1].world().is_player_present(Player(1)) && !peers[1].world().is_player_present(Player(9)));
    let dump: serde_json::Value = serde_json::from_str(&peers[1].dump()).unwrap();
    assert_eq!(
        (&dump["shared"]["tick"], &dump["shared"]["players"]),
        (&info(&peers[0]).tick.into(), &2.into())
    );
}

#[test]
fn the_input_delay_follows_the_connection_and_is_the_same_for_all() {
    let mut peers = playing(&stage(), 1);
    let mut delay_at = |milliseconds| {
        peers
            .set_delay(Duration::from_millis(milliseconds), Duration::ZERO)
            .wait(480)
            .assert_in_sync()
            .wait(300);
        let seen = [0, 1].map(|peer| info(&peers[peer]).tick);
        (0..2).for_each(|peer| send(&mut peers[peer], Order::Note(0)));
        let notes = notes(&peers.wait(90)[0]);
        let taken =
            |peer: usize| notes.iter().rfind(|note| note.0.index() == peer).unwrap().2 + 1 - seen[peer];
        assert!(taken(0).abs_diff(taken(1)) <= 2, "{} and {}", taken(0), taken(1));
        taken(1)
    };
    let (near, far, near_again) = (delay_at(0), delay_at(200), delay_at(0));
    assert!(near <= 7 && (24..=32).contains(&far) && near_again <= 7, "{near}, {far}, {near_again}");
}

#[test]
fn a_difference_is_found_within_a_second_with_its_tick_and_type_and_the_others_play_on() {
    let mut peers = playing(&stage().players(3), 2);
    peers.set_loss(0.1).set_delay(Duration::from_millis(200), Duration::from_millis(50)).wait(240);
    let tick = info(&peers[1]).tick;
    let game =
        peers[1].world_mut().resource_mut::<crate::shared::running::Matches>().current.as_mut().unwrap();
    let shared = &mut game.played.as_mut().unwrap().1.world;
    let book = shared.find("book").unwrap();
    shared.get_mut::<Book>(book).unwrap().0.push((Player(1), 0, 0));

    peers.wait(60);
    let MatchStatus::Ended(MatchEnd::Desync(desync)) = info(&peers[1]).status else {
        panic!("it was not found")
    };
    assert_eq!((desync.tick, &*desync.types), ((tick + 1).next_multiple_of(10), "Book"));
    let line = format!("Some(Player(1)): {desync}");
    assert!(heard(&peers[0]).contains(&line) && heard(&peers[1]).contains(&line), "{:?}", heard(&peers[0]));
    peers.restart(1, app(), JOIN, scene(stage())).wait(300).assert_in_sync();
    assert_eq!(info(&peers[1]).status, MatchStatus::Playing);
}

#[test]
fn a_stage_that_cannot_be_saved_is_replayed_for_a_late_guest() {
    let with_closure = |cx: &mut Context| {
        let mut count = 0.0;
        cx.spawn(()).name("clock").update(move |cx| {
            count += 1.0;
            cx.set_position(cx.node(), vec2(count, 0.0))
        });
        field(cx)
    };
    let stage = SharedStage::new::<Order>(with_closure).version("1").starts_with(1);
    let mut peers = playing(&stage, 0);
    send(&mut peers[0], Order::Train(vec2(90.0, 90.0)));
    assert!(peers.wait(400)[0].world().save_match().is_err());
    peers.add(app(), JOIN, scene(stage));
    peers.wait(120).assert_in_sync();
    assert_eq!(
        (*info(&peers[1]).known_ticks.start(), peers[1].position("clock")),
        (0, peers[0].position("clock"))
    );
    assert!(!heard(&peers[1]).contains(&"trained".to_owned()), "old news is not announced");
}

#[derive(Deserialize)]
struct Map(#[allow(dead_code)] u32);

impl Asset for Map {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        file.ron()
    }
}

#[test]
fn a_wrong_code_another_build_and_other_assets_are_refused_with_the_reason_and_the_host_waits_on() {
    let with_map = |cx: &mut Context| {
        let map = cx.load_now::<Map>("map.ron");
        cx.spawn(map).try_id()?;
        field(cx)
    };
    let stage = SharedStage::new::<Order>(with_map).version("1");
    let app = |map: &'static [u8]| {
        app().setup(move |cx| {
            cx.embed_asset("map.ron", map);
            Ok(())
        })
    };
    let mut peers = Peers::new(0);
    peers.add(app(b"Map(1)"), HOST, scene(stage.clone()));
    let mut refusal = |map, arguments: &[&str], stage| {
        let guest = peers.add(app(map), arguments, scene(stage));
        end_of(&mut peers, guest).to_string()
    };
    assert_eq!(refusal(b"Map(2)", JOIN, stage.clone()), "the host has other assets: map.ron differs");
    assert_eq!(
        refusal(b"Map(1)", JOIN, stage.clone().version("2")),
        "the host has another build: it is version 1, and this is version 2"
    );
    assert!(refusal(b"Map(1)", JOIN, self::stage()).contains("starts with other"));
    assert!(refusal(b"Map(1)", HOST, stage.clone()).starts_with("cannot host on 127.0.0.1:7777"));
    assert_eq!(
        refusal(b"Map(1)", &[&JOIN[..3], &["guess"]].concat(), stage.clone()),
        MatchEnd::NoAnswer.to_string()
    );
    assert_eq!((info(&peers[0]).tick, heard(&peers[0]).len()), (0, 0));
    let guest = peers.add(app(b"Map(1)"), JOIN, scene(stage));
    assert_eq!(info(&peers.wait(60).assert_in_sync()[guest]).player, Some(Player(1)));
}

#[test]
fn a_lost_place_is_kept_from_strangers_for_a_while() {
    let mut peers = playing(&stage(), 1);
    peers.set_online(1, false).wait(360);
    let stranger = peers.add(app(), JOIN, scene(stage()));
    assert_eq!(end_of(&mut peers, stranger), MatchEnd::Full);
    assert_eq!(end_of(&mut peers, 1), MatchEnd::ConnectionLost);
    peers.wait(60).restart(stranger, app(), JOIN, scene(stage())).wait(60).assert_in_sync();
    assert_eq!(info(&peers[stranger]).player, Some(Player(1)));
}

#[test]
fn leaving_and_quitting_reach_everybody_and_nothing_listens_afterwards() {
    let mut peers = playing(&stage().players(3), 2);
    peers[2].world_mut().leave_match();
    assert_eq!(heard(&peers.wait(20)[1]).last().unwrap(), "player 3 left");
    assert!(peers[2].world().find("book").is_err());
    peers[0].world_mut().change_scene(|_: &mut Context| Ok(()));
    assert_eq!(end_of(&mut peers, 1), MatchEnd::HostLeft);
    assert!(
        peers.wait(200).wire.borrow().ports.is_empty() && (0..3).all(|peer| peers[peer].world().is_idle())
    );

    let mut peers = playing(&stage(), 1);
    send(&mut peers[1], Order::Resign);
    assert_eq!([0, 1].map(|peer| end_of(&mut peers, peer)), [MatchEnd::Finished, MatchEnd::Finished]);
    peers.assert_in_sync();

    let mut peers = Peers::new(0);
    peers.add(app(), &[], scene(stage()));
    assert!(peers.wait(10).wire.borrow().ports.is_empty());
}

#[test]
fn a_proxy_is_clicked_and_a_run_with_a_network_replays_without_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.vfrec");
    let mut peers = Peers::new(0);
    peers.add(app(), HOST, scene(stage()));
    peers.add(app(), &[JOIN, &["--record", path.to_str().unwrap()]].concat(), scene(stage()));
    send(&mut peers[0], Order::Train(vec2(90.0, 90.0)));
    peers.wait(90)[1].click("unit");
    assert_eq!(heard(&peers.wait(30)[1]).last().unwrap(), "not yours");
    assert_eq!(heard(&peers[0]).last().unwrap(), "trained");
    peers[1].assert_replays();
    peers[0].click("unit");
    assert!(peers.wait(30).assert_in_sync()[1].world().find("unit").is_err());
    let played = (hash(&peers[1]), info(&peers[1]));
    assert_eq!(played.1.status, MatchStatus::Playing);
    drop(peers);

    assert!(!std::fs::read_to_string(&path).unwrap().contains(CODE));
    let mut replayed = Harness::replay(app(), &path, scene(stage()));
    assert_eq!((hash(&replayed), info(&replayed)), played);
    assert_eq!(info(replayed.wait(5)).status, MatchStatus::Ended(MatchEnd::Rewound));
}

#[cfg(feature = "3d")]
#[test]
fn a_late_guest_gets_bodies_in_mid_flight() {
    let yard = |cx: &mut Context| {
        cx.spawn((Transform3d::at(0.0, -0.5, 0.0), Collider3d::cuboid(40.0, 1.0, 40.0))).try_id()?;
        for index in 0..12 {
            let place =
                Transform3d::at(0.3 * index as f32, 1.0 + 3.0 * index as f32, 0.1 * (index % 3) as f32);
            let ball =
                cx.spawn((place, Collider3d::sphere(0.5), BodySettings::moving())).name("ball").try_id()?;
            cx.set_velocity(ball, vec3(-0.2 * index as f32, 0.0, 0.0))?;
        }
        Ok(())
    };
    let stage = SharedStage::new::<Order>(yard).version("1").starts_with(1).check_every(1);
    let mut peers = playing(&stage, 0);
    peers.wait(70).add(app(), JOIN, scene(stage));
    peers.wait(200).assert_in_sync();
    assert!(*info(&peers[1]).known_ticks.start() > 60, "it came from a saved game");
    let places = |app: &Harness| {
        let balls = app.world().find_all("ball").into_iter();
        balls.map(|ball| app.world().position_3d(ball).unwrap()).collect::<Vec<_>>()
    };
    assert!(places(&peers[1]) == places(&peers[0]) && places(&peers[0])[11].x < 3.0);
}
