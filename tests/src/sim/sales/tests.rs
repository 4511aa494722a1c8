//! Single stories of sales, without faults.

use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use outcry_app::{
    Timestamp,
    platform::{
        limits::LIST_BLOCK,
        ports::{Item, Key, Table},
    },
    sale::ticket::TicketStatus,
};
use outcry_rules::{
    order::Report,
    sale::{Action, Basket, Ending},
};
use serde_json::{Value, json};

use crate::sim::{
    cloud::{BEGINNING, Cloud, pause},
    deployment::{Deployment, Function},
    faults::{Door, Faults, Service},
    in_virtual_time,
    model::Charge,
    venue::SimVenue,
};

/// Stores an item again without some of the fields of its objects, each named by a JSON pointer.
fn strip(cloud: &Cloud, partition: String, sort: &str, fields: &[(&str, &str)]) {
    let (key, now) = (Key { partition, sort: sort.to_owned() }, cloud.now());
    let mut state = cloud.state();
    let item = state.items.get(Table::Ledger, &key).unwrap().clone();
    let mut body: Value = serde_json::from_str(&item.body).unwrap();
    for (object, field) in fields {
        body.pointer_mut(object).and_then(|it| it.as_object_mut()?.remove(*field)).unwrap();
    }
    state.items.put(Table::Ledger, Item { body: body.to_string(), ..item }, now);
}

#[test]
fn a_line_that_was_stored_without_a_waiting_list_goes_on_in_order() -> Result<()> {
    in_virtual_time(async {
        let cloud = Cloud::new(1, Deployment::for_storms(), Faults::default());
        let (client, wait) = (SimVenue::new(&cloud).client, |it| pause(Duration::from_secs(it)));
        let listing = json!({
            "itemId": "poster", "price": 1000, "quantity": 2, "claimSeconds": 300,
            "startsAt": Timestamp(cloud.now()), "endsAt": Timestamp(cloud.now() + Duration::from_hours(1)),
        });
        let (id, one) = (&client.list_sale("sale", listing).await?, &Basket::of_units(1));
        // At the front and the back, a buyer's number is their position.
        let last = LIST_BLOCK as usize + 6;
        let join = |buyer| client.join(id, buyer, "join", one);
        for buyer in 1..8 {
            join(buyer).await?;
        }
        stream::iter(8..last - 2).map(join).buffered(20).try_collect::<Vec<_>>().await?;
        for buyer in last - 2..=last {
            join(buyer).await?;
        }
        wait(10).await;
        for buyer in [4, last - 1] {
            client.leave(id, buyer).await?;
        }
        wait(10).await;

        let new = [
            ("/sale", "options"),
            ("/sale", "offers"),
            ("/sale/line", "listed"),
            ("/sale/line", "span"),
            ("", "block_versions"),
        ];
        strip(&cloud, format!("sale#{id}"), "state", &new);
        for position in [1, 2] {
            strip(&cloud, format!("ticket#{id}#{position}"), "ticket", &[("/ticket", "offer")]);
        }
        let ticket = async |buyer| client.ticket(id, buyer).await?.context("no ticket");
        assert_eq!(ticket(3).await?.ahead, Some(0));
        assert_eq!(client.sale(id).await?.frame.options[0].front[..2], [3, 4]);

        client.leave(id, last - 2).await?;
        assert!(client.manage(id, "more", &Action::AddStock { units: 2, option: None }).await?);
        assert_eq!(client.claim(id, 2).await?.map(|it| it.status), Some(TicketStatus::Holding));
        assert_eq!(ticket(5).await?.status, TicketStatus::Offered);
        // Four have had offers, and three have left.
        assert_eq!(ticket(last).await?.ahead, Some(last as u32 - 8));

        cloud.sleep_until(ticket(1).await?.expires_at.context("no offer")?.0).await;
        wait(8).await;
        assert_eq!(ticket(1).await?.reason, Some(Ending::Unclaimed));
        for (buyer, status) in
            [(3, TicketStatus::Offered), (6, TicketStatus::Offered), (7, TicketStatus::Waiting)]
        {
            assert_eq!(ticket(buyer).await?.status, status);
        }
        wait(30).await;
        assert_eq!(ticket(5).await?.reason, Some(Ending::Unclaimed));
        Ok(())
    })
}

#[test]
fn reading_a_ticket_costs_little_however_many_joins_await_their_places() -> Result<()> {
    const BUYERS: usize = 5000;
    in_virtual_time(async {
        let sequencer = Service::Throttling(Door::Function(Function::SaleSequencer));
        let recovery = BEGINNING + Duration::from_secs(60);
        let faults = Faults { outage: Some((sequencer, BEGINNING..recovery)), ..Faults::default() };
        let cloud = Cloud::new(1, Deployment::for_storms(), faults);
        let client = SimVenue::new(&cloud).client;
        let listing = json!({
            "itemId": "poster", "price": 1000, "quantity": 2,
            "startsAt": Timestamp(cloud.now()), "endsAt": Timestamp(cloud.now() + Duration::from_hours(1)),
        });
        let (id, one) = (&client.list_sale("sale", listing).await?, &Basket::of_units(1));
        let join = |buyer| client.join(id, buyer, "join", one);
        stream::iter(1..=BUYERS).map(join).buffered(10).try_collect::<Vec<_>>().await?;

        let units = || cloud.state().capacity.used[&(Function::Api, Charge::ReadUnit)];
        let cost_of_reading = async || {
            let before = units();
            let first = client.ticket(id, 1).await?.context("no ticket")?;
            assert_eq!((first.status, first.position), (TicketStatus::Waiting, None));
            anyhow::Ok(units() - before)
        };
        cloud.sleep_until(cloud.now() + Duration::from_secs(2)).await;
        let (with_record, without) = (cost_of_reading().await?, cost_of_reading().await?);
        assert!(without < with_record, "the sale's record was read again");

        let before = units();
        // To say that they have no ticket would be false.
        assert!(client.ticket(id, BUYERS).await.is_err());
        assert!(units() - before <= 8.0, "it read {} units", units() - before);

        cloud.sleep_until(recovery + Duration::from_secs(20)).await;
        assert!(client.ticket(id, BUYERS).await?.context("no ticket")?.position.is_some());
        assert!(client.ticket(id, BUYERS + 1).await?.is_none());
        Ok(())
    })
}

/// In this seed a ticket's read freezes while the price is corrected and the offer is made.
#[test]
fn a_slow_read_of_an_offer_shows_the_corrected_price() -> Result<()> {
    super::seeds::run_with(710_326_777, None).map(drop)
}

#[test]
fn a_paid_holds_deadline_takes_no_turn_from_the_sale() -> Result<()> {
    in_virtual_time(async {
        let cloud = Cloud::new(1, Deployment::for_storms(), Faults::default());
        let (client, wait) = (SimVenue::new(&cloud).client, |it| pause(Duration::from_secs(it)));
        let listing = json!({
            "itemId": "poster", "price": 1000, "quantity": 2, "claimSeconds": 300, "holdSeconds": 60,
            "startsAt": Timestamp(cloud.now()), "endsAt": Timestamp(cloud.now() + Duration::from_hours(1)),
        });
        let id = &client.list_sale("sale", listing).await?;
        let hold = async |buyer| {
            client.join(id, buyer, "join", &Basket::of_units(1)).await?;
            wait(10).await;
            client.claim(id, buyer).await?.and_then(|it| it.expires_at).context("no hold")
        };
        let Timestamp(first_deadline) = hold(1).await?;
        wait(10).await;
        let Timestamp(second_deadline) = hold(2).await?;
        assert!(client.report_payment(&format!("{id}-1"), Report::Paid).await?);

        let requests = || cloud.state().usage[&Function::SaleSequencer].requests;
        cloud.sleep_until(first_deadline - Duration::from_secs(2)).await;
        let before = requests();
        cloud.sleep_until(second_deadline).await;
        assert_eq!(requests(), before);
        wait(5).await;
        assert_eq!(client.ticket(id, 2).await?.and_then(|it| it.reason), Some(Ending::Unpaid));
        Ok(())
    })
}
