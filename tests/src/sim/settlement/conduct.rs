//! What buyers, staff and the operator's billing do about each order, at moments of their own.

mod aftermath;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use anyhow::Result;
use futures::future::{try_join, try_join4};
use outcry_app::{
    billing::store::OrderRecord,
    platform::ids::{AuctionId, OrderId},
};
use outcry_rules::{
    Time,
    order::{Action, Command, Finding, Report, Status},
};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::{house::House, script::seconds};
use crate::{
    client::STAFF,
    doubles::stripe::Card,
    sim::{cloud::pause, venue::number_of},
};

/// A command that an order took, by the order's number. A good card that its buyer saved before the
/// deadline is noted as `CardSaved`.
pub type TicketAction = (u32, Command);

pub struct Conduct<'a> {
    house: &'a House,
    seed: u64,
    deeds: RefCell<Vec<TicketAction>>,
}

fn reported(report: Report) -> Command {
    Command::Report { report, reference: "invoice".to_owned() }
}

impl<'a> Conduct<'a> {
    /// Returns once the auction's last order is at rest.
    pub async fn play(
        house: &'a House,
        auction: &AuctionId,
        seed: u64,
    ) -> Result<Vec<TicketAction>> {
        let conduct = Self { house, seed, deeds: RefCell::default() };
        conduct.play_from(OrderId::new(auction, 1)).await?;
        conduct.aftermath(SmallRng::seed_from_u64(seed)).await?;
        Ok(conduct.deeds.into_inner())
    }

    async fn play_from(&self, id: OrderId) -> Result<()> {
        let Some(record) = self.house.order(&id) else { return Ok(()) };
        // Nobody hears of an order before it can be read.
        let shown_at = self.house.cloud.state().streams.orders_shown_at[&id.to_string()];
        if self.house.cloud.now() < shown_at {
            self.house.cloud.sleep_until(shown_at).await;
        }
        let is_played = Cell::new(false);
        let rng =
            |role: u64| SmallRng::seed_from_u64(self.seed ^ (role << 8 | u64::from(id.number)));
        let playing = async {
            let (buyer, staff) = (self.buyer(&record, rng(1)), self.staff(&id, rng(2)));
            try_join4(buyer, staff, self.billing(&record, rng(3)), self.account(rng(4))).await?;
            self.end_wait(&id, rng(5)).await?;
            is_played.set(true);
            Ok(())
        };
        let passing_on = async {
            let next = OrderId { number: id.number + 1, ..id.clone() };
            let is_over =
                || self.house.order(&next).is_some() || is_played.get() && self.is_at_rest(&id);
            self.house.until("an order came to rest", is_over).await?;
            Box::pin(self.play_from(next)).await
        };
        try_join(playing, passing_on).await.map(drop)
    }

    async fn buyer(&self, record: &OrderRecord, mut rng: SmallRng) -> Result<()> {
        let (id, rng) = (&record.id, &mut rng);
        let buyer = number_of(&record.order.buyer);
        if record.order.status == Status::Offered {
            let answers =
                [Some(Command::Accept), Some(Command::Accept), Some(Command::Decline), None];
            self.await_moment(id, rng).await;
            if let Some(answer) = answers.choose(rng).unwrap() {
                self.ask(buyer, id, answer.clone()).await?;
            }
        }
        if record.order.policy.uses_stripe && rng.random_ratio(1, 4) {
            self.await_moment(id, rng).await;
            self.save_good_card(record).await?;
        }
        // They keep every page open, and may pay on one long after it should have closed.
        let mut pages = Vec::new();
        for _ in 0..rng.random_range(0..3) {
            pause(seconds(0..8, rng)).await;
            pages.extend(self.house.open_checkout(buyer, id).await?);
            self.await_moment(id, rng).await;
            let card =
                *[Card::Ok, Card::AuthenticationRequired, Card::Declined].choose(rng).unwrap();
            for page in &pages {
                // Now and then a transfer arrives too, before Stripe has told of this payment.
                if self.house.enter_card(page, card) && rng.random_ratio(1, 3) {
                    self.ask(STAFF, id, reported(Report::Paid)).await?;
                }
            }
        }
        Ok(())
    }

    async fn save_good_card(&self, OrderRecord { id, order, .. }: &OrderRecord) -> Result<()> {
        self.house.save_card(number_of(&order.buyer), Card::Ok).await?;
        if self.house.order(id).is_some_and(|it| self.house.cloud.now() < it.order.deadline) {
            let saved = Command::Found(Finding::CardSaved(String::new()));
            self.deeds.borrow_mut().push((id.number, saved));
        }
        Ok(())
    }

    /// Now and then Stripe refuses the house for a while, perhaps until after the deadline.
    async fn account(&self, mut rng: SmallRng) -> Result<()> {
        if rng.random_ratio(1, 6) {
            self.house.cloud.state().stripe().refuses_charges = true;
            pause(seconds(1..60, &mut rng)).await;
            self.house.cloud.state().stripe().refuses_charges = false;
        }
        Ok(())
    }

    /// Staff see to an order for as long as it waits for them.
    async fn end_wait(&self, id: &OrderId, mut rng: SmallRng) -> Result<()> {
        let staff = |action| Command::Staff { action, reason: "A reason".to_owned() };
        let remedies =
            [reported(Report::Paid), staff(Action::Cancel), staff(Action::Extend { seconds: 8 })];
        loop {
            self.await_rest(id).await?;
            let waits = |it: OrderRecord| {
                it.order.status == Status::AwaitingPayment && it.order.trouble.is_some()
            };
            if !self.house.order(id).is_some_and(waits) {
                return Ok(());
            }
            self.ask(STAFF, id, remedies.choose(&mut rng).unwrap().clone()).await?;
        }
    }

    fn is_at_rest(&self, id: &OrderId) -> bool {
        self.house.order(id).is_some_and(|it| it.wake_at.is_none())
    }

    async fn await_rest(&self, id: &OrderId) -> Result<()> {
        Ok(self.house.until("an order came to rest", || self.is_at_rest(id)).await?)
    }

    async fn staff(&self, id: &OrderId, mut rng: SmallRng) -> Result<()> {
        let actions =
            [Action::Cancel, Action::Refund, Action::Extend { seconds: 8 }, Action::OfferToNext];
        for _ in 0..rng.random_range(0..3) {
            self.await_moment(id, &mut rng).await;
            let (action, reason) = (*actions.choose(&mut rng).unwrap(), "A reason".to_owned());
            self.ask(STAFF, id, Command::Staff { action, reason }).await?;
        }
        Ok(())
    }

    /// It reports even where Stripe is in use, whatever is under way there.
    async fn billing(&self, record: &OrderRecord, mut rng: SmallRng) -> Result<()> {
        let reports = [Report::Paid, Report::Paid, Report::Failed, Report::Refunded];
        for _ in 0..rng.random_range(0..if record.order.policy.uses_stripe { 2 } else { 4 }) {
            self.await_moment(&record.id, &mut rng).await;
            self.ask(STAFF, &record.id, reported(*reports.choose(&mut rng).unwrap())).await?;
        }
        Ok(())
    }

    /// Either soon, or within a few seconds of the deadline.
    async fn await_moment(&self, id: &OrderId, rng: &mut SmallRng) {
        let from: Time = match self.house.order(id).filter(|_| rng.random_ratio(1, 3)) {
            Some(record) => record.order.deadline - Duration::from_secs(2),
            None => self.house.cloud.now(),
        };
        self.house.cloud.sleep_until(from + seconds(0..6, rng)).await;
    }

    async fn ask(&self, by: usize, id: &OrderId, command: Command) -> Result<()> {
        if self.house.ask(by, id, &command).await? {
            self.deeds.borrow_mut().push((id.number, command));
        }
        Ok(())
    }
}
