//! Stories in which a payment goes wrong, with the default three days to pay.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result};
use outcry_app::platform::{
    ids::OrderId,
    ports::{Item, Key, Table},
};
use outcry_rules::order::{Action, Cause, Command, Order, Report, Status};

use super::{House, Lot, deployment};
use crate::{
    client::STAFF,
    doubles::stripe::{Card, Stripe},
    sim::{
        cloud::pause,
        deployment::{Deployment, StandardQueue},
        faults::{Faults, Mishap, Service},
        in_virtual_time,
        settlement::house::Person,
        views::repair_since,
    },
};

const TIME_TO_PAY: Duration = Duration::from_hours(72);
const MOMENT: Duration = Duration::from_secs(10);

fn story(tell: impl AsyncFnOnce(&House) -> Result<()>) -> Result<()> {
    story_on(deployment(), tell)
}

fn story_on(
    mut deployment: Deployment,
    tell: impl AsyncFnOnce(&House) -> Result<()>,
) -> Result<()> {
    deployment.policy.payment_seconds = TIME_TO_PAY.as_secs() as u32;
    in_virtual_time(async { tell(&House::new(1, deployment, Faults::default())).await })
}

fn staff(action: Action) -> Command {
    Command::Staff { action, reason: "A reason".to_owned() }
}

fn report(report: Report) -> Command {
    Command::Report { report, reference: "transfer".to_owned() }
}

impl House {
    async fn order_after(&self, id: &OrderId, wait: Duration) -> Result<Order> {
        pause(wait).await;
        Ok(self.order(id).context("no order")?.order)
    }

    async fn declined_order(&self, card: Card) -> Result<OrderId> {
        let id = self.sell(&Lot::plain("USD", 1000), &[card]).await?;
        self.await_order(&id, |order| order.decline.is_some()).await?;
        Ok(id)
    }

    async fn payment_of(&self, id: &OrderId) -> Result<String> {
        self.order_after(id, MOMENT).await?.bill.reference.context("no payment")
    }

    /// How many requests to Stripe had a path that ends so.
    fn calls_to(&self, ending: &str) -> usize {
        let exchanges = &self.cloud.state().outside.stripe.exchanges;
        exchanges.iter().filter(|(request, ..)| request.target.ends_with(ending)).count()
    }
}

#[test]
fn what_stripe_can_never_charge_waits_for_staff_and_is_seldom_asked() -> Result<()> {
    let refused = [
        ("USD", 10, Some("amount_too_small"), "at least"),
        ("USD", 100_000_000, Some("amount_too_large"), "no more than"),
        ("IRR", 1000, None, "Invalid currency"),
    ];
    refused.into_iter().try_for_each(|(currency, price, code, words)| {
        story(async |house| {
            let id = house
                .sell(&Lot { step: 1, ..Lot::plain(currency, price) }, &[Card::Ok, Card::Ok])
                .await?;
            let order = house.order_after(&id, TIME_TO_PAY + Duration::from_hours(13)).await?;
            assert_eq!((order.status, order.decline.as_deref()), (Status::AwaitingPayment, code));
            let trouble = order.bill.trouble.context("no trouble")?;
            assert!(trouble.cause == Cause::ChargeRefused && trouble.detail.contains(words));
            assert_eq!(house.calls_to("/payment_intents"), 7);

            assert!(house.ask(STAFF, &id, &report(Report::Paid)).await?);
            let paid = house.order_after(&id, MOMENT).await?;
            assert_eq!((paid.status, paid.bill.trouble), (Status::Paid, None));
            assert_eq!(house.order(&OrderId { number: 2, ..id }), None);
            Ok(())
        })
    })
}

#[test]
fn a_refusal_of_the_house_is_no_decline_and_more_time_tries_again() -> Result<()> {
    story(async |house| {
        house.cloud.state().stripe().refuses_charges = true;
        let id = house.sell(&Lot::plain("USD", 1000), &[Card::Ok]).await?;
        let order = house.order_after(&id, TIME_TO_PAY + MOMENT).await?;
        let trouble = Cause::ChargeRefused.with("Your account cannot currently make live charges.");
        assert_eq!((order.bill.decline, order.bill.trouble), (None, Some(trouble)));

        house.cloud.state().stripe().refuses_charges = false;
        assert!(house.ask(STAFF, &id, &staff(Action::Extend { seconds: 60 })).await?);
        assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::Paid);
        Ok(())
    })
}

#[test]
fn an_outage_at_stripe_piles_up_no_jobs_and_costs_nobody_their_lot() -> Result<()> {
    story(async |house| {
        let id = house.declined_order(Card::Declined).await?;
        pause(TIME_TO_PAY - Duration::from_mins(1)).await;
        house.cloud.state().faults.chances.insert(Mishap::LostWebhook, 1.0);
        house.save_card(0, Card::Ok).await?;
        let (now, outage) = (house.cloud.now(), Duration::from_hours(3));
        house.cloud.state().faults.outage = Some((Service::Stripe, now..now + outage));

        let mut most_jobs = 0;
        while house.cloud.now() + MOMENT < now + outage {
            assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::AwaitingPayment);
            most_jobs = most_jobs.max(house.cloud.state().queues.backlog(StandardQueue::Payment));
        }
        // The job of the order's version, and that of the last until it is next delivered.
        assert_eq!(most_jobs, 2);
        house.await_status(&id, Status::Paid).await.map(drop)
    })
}

#[test]
fn a_card_that_is_saved_late_pays_at_once_and_closes_an_open_checkout() -> Result<()> {
    story(async |house| {
        let id = house.declined_order(Card::Declined).await?;
        pause(Duration::from_hours(61)).await;
        let page = house.open_checkout(0, &id).await?.context("no page")?;
        house.save_card(0, Card::Ok).await?;
        assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::Paid);
        assert!(!house.enter_card(&page, Card::Ok));
        Ok(())
    })
}

#[test]
fn an_abandoned_checkout_expires_and_costs_no_try_of_the_card() -> Result<()> {
    story(async |house| {
        let id = house.declined_order(Card::Declined).await?;
        pause(Duration::from_hours(49)).await;
        house.open_checkout(0, &id).await?.context("no page")?;
        assert_eq!(house.order_after(&id, Duration::from_hours(1)).await?.attempt, None);
        assert_eq!(house.order_after(&id, Duration::from_hours(23)).await?.status, Status::Failed);
        assert_eq!(house.calls_to("/confirm"), 7);
        Ok(())
    })
}

#[test]
fn a_stolen_card_is_tried_once_and_its_holder_is_not_told_why() -> Result<()> {
    story(async |house| {
        let order = house
            .order_after(&house.declined_order(Card::Stolen).await?, TIME_TO_PAY + MOMENT)
            .await?;
        assert_eq!(
            (order.status, order.decline.as_deref()),
            (Status::Failed, Some("card_declined"))
        );
        assert_eq!(house.calls_to("/confirm"), 1);
        Ok(())
    })
}

#[test]
fn a_checkout_from_before_a_change_of_keys_ends_and_staff_decide() -> Result<()> {
    story(async |house| {
        let id = house.declined_order(Card::Declined).await?;
        house.open_checkout(0, &id).await?.context("no page")?;
        house.cloud.state().stripe().change_account();
        house.await_order(&id, |order| order.has(Cause::PaymentUnknown)).await?;

        // The old page may have been paid, so nothing else is, and the order does not fail.
        house.save_card(0, Card::Ok).await?;
        assert_eq!(house.open_checkout(0, &id).await?, None);
        let order = house.order_after(&id, TIME_TO_PAY).await?;
        assert_eq!((order.status, order.attempt_count), (Status::AwaitingPayment, 2));

        assert!(house.ask(STAFF, &id, &staff(Action::Extend { seconds: 60 })).await?);
        house.await_status(&id, Status::Paid).await.map(drop)
    })
}

#[test]
fn a_payment_that_a_restore_forgot_is_not_taken_again_until_it_has_been_refunded() -> Result<()> {
    story_on(Deployment { has_restored_ledger: true, ..deployment() }, async |house| {
        let auction = house.list(&Lot::plain("USD", 1000)).await?;
        let id = OrderId::new(&auction, 1);
        let earlier = house.cloud.state().stripe().pay_unseen(&id.to_string(), 1000, "usd");
        house.admit(&Person::ordinary(0)).await?;
        house.bid(&auction, 0, 1000).await?;
        let order = house.await_order(&id, |order| order.has(Cause::PaymentUnknown)).await?;
        assert!(order.trouble.as_ref().is_some_and(|it| it.detail.contains(&earlier)));

        let more_time = staff(Action::Extend { seconds: 60 });
        assert!(house.ask(STAFF, &id, &more_time).await?);
        let order = house.order_after(&id, 2 * TIME_TO_PAY).await?;
        assert_eq!(
            (order.status, house.calls_to("/payment_intents")),
            (Status::AwaitingPayment, 0)
        );

        assert!(house.cloud.state().stripe().refund_by_hand(&earlier, 1000));
        assert!(house.ask(STAFF, &id, &more_time).await?);
        house.await_status(&id, Status::Paid).await.map(drop)
    })
}

/// The order has been declined, `meanwhile` has happened, and the ledger has forgotten that.
async fn restore_after<T>(
    house: &House,
    meanwhile: impl AsyncFnOnce(&OrderId) -> Result<T>,
) -> Result<(OrderId, T)> {
    house.cloud.state().stripe().refuses_searches = true;
    let id = house.declined_order(Card::Declined).await?;
    pause(MOMENT).await;
    let key = Key { partition: format!("order#{id}"), sort: "order".to_owned() };
    let backup: Item =
        house.cloud.state().items.get(Table::Ledger, &key).context("no order")?.clone();
    let outcome = meanwhile(&id).await?;
    pause(Duration::from_mins(10)).await;
    let now = house.cloud.now();
    house.cloud.state().items.put(Table::Ledger, backup, now);
    Ok((id, outcome))
}

#[test]
fn a_forgotten_payment_is_found_where_stripe_has_no_search() -> Result<()> {
    [true, false].into_iter().try_for_each(|is_by_hand| {
        story_on(Deployment { has_restored_ledger: true, ..deployment() }, async |house| {
            let (id, payment) = restore_after(house, async |id| {
                if is_by_hand {
                    let page = house.open_checkout(0, id).await?.context("no page")?;
                    assert!(house.enter_card(&page, Card::Ok));
                } else {
                    house.save_card(0, Card::Ok).await?;
                }
                house.payment_of(id).await
            })
            .await?;
            assert!(house.ask(0, &id, &Command::PayByHand).await?);
            let trouble =
                house.order_after(&id, MOMENT).await?.bill.trouble.context("no trouble")?;
            assert!(trouble.cause == Cause::PaymentUnknown && trouble.detail.contains(&payment));
            Ok(())
        })
    })
}

#[test]
fn a_repair_names_every_forgotten_payment_and_keeps_it_from_being_taken_again() -> Result<()> {
    story_on(Deployment { has_restored_ledger: true, ..deployment() }, async |house| {
        let since = house.cloud.now();
        house.paid_order().await?;
        let auction = house.list(&Lot::plain("USD", 1000)).await?;
        // They have no notes and cannot be searched for, and they fill more than a page.
        house.cloud.state().stripe().refuses_searches = true;
        let pay = |number| {
            let id = OrderId::new(&auction, number).to_string();
            (house.cloud.state().stripe().pay_unseen(&id, 1000, "usd"), id)
        };
        let forgotten = BTreeMap::from_iter((1..=150).map(pay));
        assert_eq!(repair_since(&house.cloud, since).await?.unrecorded, forgotten);

        house.bid(&auction, 0, 1000).await?;
        let id = OrderId::new(&auction, 1);
        house.await_order(&id, |order| order.has(Cause::PaymentUnknown)).await.map(drop)
    })
}

#[test]
fn a_forgotten_page_is_closed_before_another_opens() -> Result<()> {
    story_on(Deployment { has_restored_ledger: true, ..deployment() }, async |house| {
        let (id, forgotten) =
            restore_after(house, async |id| house.open_checkout(0, id).await?.context("no page"))
                .await?;
        let page = house.open_checkout(0, &id).await?.context("no page")?;
        assert_eq!([forgotten, page].map(|it| house.enter_card(&it, Card::Ok)), [false, true]);
        house.await_status(&id, Status::Paid).await.map(drop)
    })
}

#[test]
fn a_restored_ledger_gives_no_invoice_a_number_that_it_forgot() -> Result<()> {
    story(async |house| {
        house.paid_order().await?;
        pause(MOMENT).await;
        let key = Key { partition: "numbers".to_owned(), sort: "numbers".to_owned() };
        house.cloud.state().items.delete(Table::Ledger, &key).context("nothing was numbered")?;
        house.paid_order().await?;
        pause(MOMENT).await;
        let invoices = house.venue.client.invoices("me/invoices", 0).await?;
        assert_eq!(Vec::from_iter(invoices.iter().map(|it| it.number)), [Some(2), Some(1)]);
        Ok(())
    })
}

#[test]
fn an_outside_payment_closes_the_checkout_and_is_not_refunded_at_stripe() -> Result<()> {
    story(async |house| {
        let id = house.declined_order(Card::Declined).await?;
        let page = house.open_checkout(0, &id).await?.context("no page")?;
        assert!(house.ask(STAFF, &id, &report(Report::Paid)).await?);
        assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::Paid);
        assert!(!house.enter_card(&page, Card::Ok));

        assert!(house.ask(STAFF, &id, &staff(Action::Refund)).await?);
        let order = house.order_after(&id, MOMENT).await?;
        assert_eq!((order.status, house.calls_to("/refunds")), (Status::RefundDue, 0));
        assert!(house.ask(STAFF, &id, &report(Report::Refunded)).await?);
        Ok(())
    })
}

#[test]
fn a_disputed_payment_goes_back_once_however_the_dispute_ends() -> Result<()> {
    [true, false].into_iter().try_for_each(|is_won| {
        story(async |house| {
            let id = house.paid_order().await?;
            let payment = house.payment_of(&id).await?;
            house.cloud.state().stripe().open_dispute(&payment);
            assert!(house.order_after(&id, MOMENT).await?.has(Cause::Disputed));
            assert!(house.ask(STAFF, &id, &staff(Action::Refund)).await?);
            assert!(!house.ask(STAFF, &id, &report(Report::Refunded)).await?);

            house.cloud.state().faults.chances.insert(Mishap::LostWebhook, 1.0);
            house.cloud.state().stripe().close_dispute(&payment, is_won);
            let order = house.order_after(&id, Duration::from_hours(25)).await?;
            assert_eq!((order.status, order.bill.trouble), (Status::Refunded, None));
            assert_eq!(house.calls_to("/refunds"), usize::from(is_won));
            Ok(())
        })
    })
}

#[test]
fn a_refund_that_fails_late_or_is_cancelled_is_due_again_and_is_not_made_again() -> Result<()> {
    [Stripe::fail_refund, Stripe::cancel_refund].into_iter().try_for_each(|undo| {
        story(async |house| {
            let id = house.paid_order().await?;
            let payment = house.payment_of(&id).await?;
            assert!(house.ask(STAFF, &id, &staff(Action::Refund)).await?);
            assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::Refunded);
            undo(house.cloud.state().stripe(), &payment);
            let order = house.order_after(&id, Duration::from_hours(1)).await?;
            assert!(order.status == Status::RefundDue && order.has(Cause::RefundFailed));

            assert!(house.ask(STAFF, &id, &report(Report::Refunded)).await?);
            // Stripe may send the same event again.
            undo(house.cloud.state().stripe(), &payment);
            let order = house.order_after(&id, MOMENT).await?;
            assert_eq!((order.status, house.calls_to("/refunds")), (Status::Refunded, 1));
            Ok(())
        })
    })
}

#[test]
fn a_refund_that_is_refused_after_a_part_refund_needs_staff() -> Result<()> {
    story(async |house| {
        let id = house.paid_order().await?;
        let payment = house.payment_of(&id).await?;
        assert!(house.cloud.state().stripe().refund_by_hand(&payment, 300));
        assert_eq!(house.order_after(&id, MOMENT).await?.status, Status::Paid);
        house.cloud.state().stripe().refuses_refunds = true;
        assert!(house.ask(STAFF, &id, &staff(Action::Refund)).await?);
        let order = house.order_after(&id, Duration::from_hours(1)).await?;
        assert!(order.status == Status::RefundDue && order.has(Cause::RefundFailed));
        assert_eq!(house.calls_to("/refunds"), 1);
        Ok(())
    })
}
