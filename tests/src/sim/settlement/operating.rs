//! Stories of abuse, outages, repairs and erasure.

use std::time::Duration;

use anyhow::Result;
use futures::future::{join, join_all, try_join_all};
use outcry_app::{
    account::watchlist,
    auction,
    notify::{inbox, notification::Kind},
    platform::{
        ids::OrderId,
        ports::{Read, Table},
    },
    stream::{
        health::{self, Unhealthy},
        repair::Repair,
    },
};
use serde_json::json;

use super::{house::Person, script::Lot, tests::story};
use crate::{
    doubles::stripe::Card,
    scenarios::auction::history::Reply,
    sim::{
        cloud::pause,
        faults::Service,
        venue::user,
        views::{repair, repair_since},
    },
};

#[test]
fn a_burst_of_long_corrections_fits_the_log() -> Result<()> {
    story(async |house| {
        let lot = Lot { length: Duration::from_hours(1), ..Lot::plain("USD", 1000) };
        let id = house.list(&lot).await?;
        // The simulator refuses an item of over 400 KB, and each of these is 40.
        let correct = async |number: usize| {
            let changes = &json!({ "description": "\u{1f3fa}".repeat(10_000 - number) });
            house.venue.insist(async |it, key| it.amend(&id, key, changes).await).await
        };
        try_join_all((0..20).map(correct)).await?;
        assert_eq!(house.bid(&id, 0, 1000).await?.seq, 21);
        Ok(())
    })
}

#[test]
fn a_repair_does_what_a_lost_stream_should_have() -> Result<()> {
    story(async |house| {
        let (since, lot) = (house.cloud.now(), Lot::plain("USD", 1000));
        house.admit(&Person::ordinary(0)).await?;
        let auction = house.list(&lot).await?;
        house.bid(&auction, 0, 1000).await?;
        pause(Duration::from_secs(2)).await;
        let for_good = house.cloud.now()..since + Duration::from_hours(24);
        house.cloud.state().faults.outage = Some((Service::Streams, for_good));
        house.until("it ended", || house.has_ended(&auction)).await?;
        let wins = async || {
            pause(Duration::from_secs(5)).await;
            let inbox = inbox::list(&house.context(), &user(0), None).await.unwrap().items;
            inbox.iter().filter(|it| it.kind == Kind::Won).count()
        };
        let order = OrderId::new(&auction, 1);
        let has_intent =
            || house.order(&order).and_then(|it| it.order.bill.attempt?.instrument).is_some();
        assert_eq!((wins().await, has_intent()), (0, false));

        repair(&house.cloud, Repair::default()).await?;
        assert_eq!((wins().await, has_intent()), (0, true));
        for _ in 0..2 {
            repair_since(&house.cloud, since).await?;
            assert_eq!(wins().await, 1);
        }
        assert_eq!(house.cloud.state().stripe().ledger().len(), 1);
        Ok(())
    })
}

#[test]
fn the_stack_is_unhealthy_while_a_deadline_is_long_overdue() -> Result<()> {
    story(async |house| {
        let check = async || health::check(&house.context(), house.cloud.now()).await;
        house.list(&Lot::plain("USD", 1000)).await?;
        let (now, minutes) = (house.cloud.now(), Duration::from_mins);
        house.cloud.state().faults.outage = Some((Service::Queues, now..now + minutes(5)));
        for (after, health) in [(2, Ok(())), (4, Err(Unhealthy::Stuck)), (8, Ok(()))] {
            house.cloud.sleep_until(now + minutes(after)).await;
            assert_eq!(check().await, health, "after {after} minutes");
        }
        house.cloud.state().faults.outage = Some((Service::Tables, now..now + minutes(9)));
        assert_eq!(check().await, Err(Unhealthy::Ledger));
        Ok(())
    })
}

#[test]
fn one_account_cannot_crowd_out_another() -> Result<()> {
    story(async |house| {
        let lot = Lot { length: Duration::from_hours(1), ..Lot::plain("USD", 1000) };
        let (id, client) = (&house.list(&lot).await?, &house.venue.client);
        let bid = async |bidder, number: u64| {
            pause(Duration::from_micros(500 * number)).await;
            let began_at = house.cloud.now();
            let reply = client.bid(id, bidder, &number.to_string(), 1000 + 100 * number).await;
            (reply, house.cloud.now().since(began_at))
        };
        // 2,000 a second for five seconds, which is twice what its counter could take.
        let flood = join_all((0..10_000).map(|number| bid(0, number)));
        let (flood, (reply, waited)) = join(flood, bid(1, 8000)).await;
        let taken = flood.iter().filter(|(reply, _)| !matches!(reply, Reply::Shed)).count();
        assert!((50..=70).contains(&taken), "{taken} were taken");
        assert!(matches!(reply, Reply::Decided(_)) && waited < Duration::from_millis(500));
        // Nor can it pass for an outage, which would extend the auction.
        assert_eq!(auction::store::shed_spells(&house.context(), id).await?, []);
        Ok(())
    })
}

#[test]
fn after_an_erasure_no_item_has_the_persons_address_card_or_watchlist() -> Result<()> {
    story(async |house| {
        let id = house.sell(&Lot::plain("USD", 1000), &[Card::Ok]).await?;
        let record =
            auction::store::auction(&house.context(), id.listing.auction().unwrap(), Read::Strong)
                .await?
                .unwrap();
        watchlist::watch(&house.context(), &user(0), (&record.id, record.created_at)).await?;
        house.drain().await;
        let traces = || {
            let stored = [Table::Ledger, Table::Working]
                .map(|it| house.cloud.state().items.scan(it, None, usize::MAX));
            let (stored, id) = (format!("{stored:?}"), user(0));
            let lists =
                ["notifications", "mailed", "mailing", "watchlist"].map(|it| format!("{it}#{id}"));
            let all = ["0@example.com", "cus_", r#"\"4242\""#, "watchlisted#"]
                .map(String::from)
                .into_iter()
                .chain(lists);
            Vec::from_iter(all.filter(|trace| stored.contains(trace)))
        };
        assert_eq!(traces().len(), 8);
        house.venue.insist(async |it, key| it.erase(&user(0), key).await).await?;
        assert_eq!(traces(), [""; 0]);
        Ok(())
    })
}
