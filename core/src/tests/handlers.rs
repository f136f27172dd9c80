//! What stays after a handler has failed, and what outlives the node whose handler started it.

use super::*;

struct Widget;

impl Component for Widget {
    const IS_UI: bool = true;
}

/// Fails when it is first called, and notes the later calls.
fn failing_once(log: &Log, name: &'static str) -> impl FnMut() -> Result + use<> {
    let (log, mut has_failed) = (log.clone(), false);
    move || {
        if std::mem::replace(&mut has_failed, true) { log.note(name) } else { Err(Error::other("disk full")) }
    }
}

#[test]
fn a_timer_a_subscription_a_sleeping_behaviour_and_a_service_run_again_after_an_error() -> Result {
    struct Subscriber(Box<dyn FnMut() -> Result>);
    impl Behaviour for Subscriber {
        fn start(&mut self, cx: &mut Context) -> Result {
            cx.subscribe(|this: &mut Self, _, _: &Ping| this.0()).map(drop)
        }
    }
    struct Saver(Box<dyn FnMut() -> Result>);
    impl Service for Saver {
        fn update(&mut self, cx: &mut Context) -> Result {
            self.0().map(|()| cx.sleep())
        }
    }
    let (mut world, log) = (World::default(), Log::default());
    let [mut timer, mut sleeper] = ["timer", "sleeper"].map(|name| failing_once(&log, name));
    world.every(Delay::Ticks(10), move |_| timer())?;
    world.spawn(()).behaviour(Subscriber(Box::new(failing_once(&log, "subscription")))).update(move |cx| {
        cx.sleep_for(Delay::Ticks(15));
        sleeper()
    });
    world.add_service(Saver(Box::new(failing_once(&log, "service"))))?;
    world.run_ticks(20);
    world.send(Ping);
    world.send(Ping);
    world.service_mut::<Saver>()?;
    world.tick();
    assert_eq!(
        (log.take().as_str(), world.take_faults().len()),
        ("sleeper, timer, subscription, service", 4)
    );
    Ok(())
}

/// Sends a `Ping` to a new node, whose listener is `handler`.
fn ping(
    world: &mut World,
    bundle: impl Bundle,
    handler: impl Fn(&mut Context) -> Result + 'static,
) -> NodeId {
    let node = world.spawn(bundle).listen(move |cx, _: &Ping| handler(cx)).id();
    world.send_to(node, Ping);
    world.settle();
    node
}

fn start_work(log: &Log) -> impl Fn(&mut Context) -> Result + use<> {
    let log = log.clone();
    move |cx| {
        let (task_log, timer_log) = (log.clone(), log.clone());
        cx.start_task(|task| async move {
            task.with(|cx| cx.after(0.1, move |_| task_log.note("task"))).await.map(drop)
        })?;
        cx.after(0.5, move |_| timer_log.note("timer")).map(drop)
    }
}

#[test]
fn work_outlives_the_widget_whose_listener_started_it_but_not_a_game_object() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let start = start_work(&log);
    ping(&mut world, Widget, move |cx| {
        cx.despawn(cx.node());
        start(cx)
    });
    world.run_ticks(60);
    assert_eq!(log.take(), "task, timer");

    let behind_a_tab = ping(&mut world, Widget, start_work(&log));
    world.set_active(behind_a_tab, false)?;
    world.run_ticks(60);
    assert_eq!(log.take(), "task, timer");

    let enemy = ping(&mut world, Health(1), start_work(&log));
    let start = start_work(&log);
    let tied = ping(&mut world, Widget, move |cx| cx.as_node(cx.node(), &start));
    assert!(world.despawn(enemy) && world.despawn(tied));
    world.run_ticks(60);
    assert_eq!((log.take().as_str(), world.counts().behaviours), ("", 0));
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn work_on_the_widget_itself_still_finds_it_and_ends_quietly_when_it_is_gone() -> Result {
    let mut world = World::default();
    let step = |cx: &mut Context| cx.every(Delay::Ticks(1), |cx| cx.translate(cx.node(), Vec2::X)).map(drop);
    let widget = ping(&mut world, Widget, step);
    world.run_ticks(3);
    assert_eq!(world.position(widget)?.x, 3.0);
    world.despawn(widget);
    world.run_ticks(3);
    assert_eq!(world.counts().behaviours, 0);
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn a_widgets_task_hears_its_widget_and_the_stage_and_sees_the_widget_go() {
    let (mut world, log) = (World::default(), Log::default());
    let heard = log.clone();
    let widget = ping(&mut world, Widget, move |cx| {
        let log = heard.clone();
        let body = |task: Task| async move {
            log.note(task.event::<u8>().await?)?;
            task.despawned(task.node()).await;
            log.note(task.event::<u8>().await?)
        };
        cx.start_task(body).map(drop)
    });
    let other = world.spawn(()).id();
    world.tick();
    world.bubble(other, 1_u8);
    world.send_to(widget, 2_u8);
    world.run_ticks(2);
    world.despawn(widget);
    world.run_ticks(2);
    world.send(3_u8);
    world.run_ticks(2);
    assert_eq!((log.take().as_str(), world.counts().listeners), ("2, 3", 0));
}
