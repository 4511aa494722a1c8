//! What buyers, the operator's billing, staff and Stripe do to a bill.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Bill, Cause, Credit, Finding, Means, Status};
use crate::{Amount, Time, time::seconds};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Accept,
    Decline,
    PayByHand,
    /// The same, from a page of the operator's own, to which Stripe's page leads back.
    PayByHandFrom {
        return_url: String,
    },
    Report {
        report: Report,
        reference: String,
    },
    /// Money has come some other way than through Stripe. It need not be what is due.
    Pay {
        amount: Amount,
        reference: String,
    },
    Staff {
        action: Action,
        reason: String,
    },
    Found(Finding),
    /// A timer is due.
    Check,
}

/// What staff, or the operator's own billing, say of money that moved outside Stripe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Report {
    Paid,
    Failed,
    Refunded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Cancel,
    /// All that was paid. The buyer keeps the goods.
    Refund,
    RefundPart {
        amount: Amount,
    },
    /// Asks for this much less.
    WriteOff {
        amount: Amount,
    },
    Extend {
        seconds: u32,
    },
    OfferToNext,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("its status does not allow this")]
    WrongStatus,
    #[error("its deadline has passed")]
    Expired,
    #[error("a card is being charged, or a page closed; try again in a moment")]
    ChargeInProgress,
    #[error("it is settled through Stripe")]
    UsesStripe,
    #[error("it is settled by the operator's own billing")]
    NoStripe,
    #[error("it has another payment already")]
    OtherPayment,
    #[error("second chances are off, or the item has been passed on already")]
    NoSecondChance,
    #[error("an earlier payment may have gone through, and staff have to look into it first")]
    PaymentUnknown,
    #[error("the payment is disputed, so the buyer's bank has taken the money back already")]
    Disputed,
    #[error("that is more than has been paid and not yet refunded")]
    MoreThanPaid,
    #[error("that is more than is due, or all that is owed: cancel it instead")]
    MoreThanDue,
    #[error("in this currency a card cannot be refunded so fine an amount: round it")]
    NotForACard,
    #[error("the payments would add up to too large an amount")]
    TooLarge,
    #[error("the invoice has as many payments and credit notes as it can hold")]
    TooManyEntries,
    #[error("the invoice is still a draft")]
    NotIssued,
    #[error("a lot that has not been paid for cannot be handed over")]
    NotPaid,
    #[error("that order is not on this invoice")]
    NoSuchLine,
}

pub(crate) fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

/// What a credit note says. Staff's reason for ending an order is for the audit trail alone.
pub(crate) const UNPAID: &str = "Not paid";
pub(crate) const CANCELLED: &str = "Cancelled";
pub(crate) const REFUNDED: &str = "Refunded";

impl Bill {
    /// The bill after a command that was made at `stamp`. Who may make it is the caller's concern.
    pub fn decide(&self, command: &Command, stamp: Time, now: Time) -> Result<Self, Refusal> {
        let mut bill = self.clone();
        match command {
            Command::Accept => {
                require(self.status == Status::Offered, Refusal::WrongStatus)?;
                require(stamp < self.deadline, Refusal::Expired)?;
                bill.await_payment(now);
            }
            Command::Decline => {
                require(self.status == Status::Offered, Refusal::WrongStatus)?;
                bill.lapse(Status::Cancelled, "Declined", now);
            }
            Command::PayByHand => bill.pay_by_hand(None, stamp)?,
            Command::PayByHandFrom { return_url } => bill.pay_by_hand(Some(return_url), stamp)?,
            Command::Report { report, reference } => bill.take_report(*report, reference, now)?,
            Command::Pay { amount, reference } => {
                require(self.status != Status::Offered, Refusal::WrongStatus)?;
                self.require_room()?;
                bill.record(*amount, reference, now)?;
            }
            Command::Staff { action, reason } => bill.take_action(*action, reason, now)?,
            Command::Found(finding) => bill.take_finding(finding, now),
            Command::Check => bill.check(stamp, now),
        }
        Ok(bill)
    }

    /// A page that is open already keeps its return address.
    fn pay_by_hand(&mut self, return_url: Option<&String>, stamp: Time) -> Result<(), Refusal> {
        require(self.policy.uses_stripe, Refusal::NoStripe)?;
        require(self.status == Status::AwaitingPayment, Refusal::WrongStatus)?;
        require(stamp < self.deadline || self.outlasts_deadline(), Refusal::Expired)?;
        require(!self.has(Cause::PaymentUnknown), Refusal::PaymentUnknown)?;
        if let Some(live) = &self.attempt {
            return require(
                live.means == Means::Checkout && !live.must_end,
                Refusal::ChargeInProgress,
            );
        }
        self.begin(Means::Checkout);
        if let Some(attempt) = &mut self.attempt {
            attempt.return_url = return_url.cloned();
        }
        Ok(())
    }

    fn take_report(&mut self, report: Report, reference: &str, now: Time) -> Result<(), Refusal> {
        use Status::*;
        match (report, self.status) {
            // A live attempt is closed. If it turns out to have been paid too, that money goes back.
            (Report::Paid, AwaitingPayment | Failed | Cancelled) => {
                self.record(Amount::new(self.due()).unwrap_or(self.amount), reference, now)?;
            }
            (Report::Paid, Paid | RefundDue | Refunded) => {
                require(self.has_payment(reference), Refusal::OtherPayment)?;
            }
            (Report::Failed, _) if self.policy.uses_stripe => return Err(Refusal::UsesStripe),
            (Report::Failed, AwaitingPayment) => self.lapse(Failed, UNPAID, now),
            (Report::Failed, Failed) => {}
            (Report::Refunded, Paid | RefundDue | Refunded) => self.take_refund(now)?,
            _ => return Err(Refusal::WrongStatus),
        }
        Ok(())
    }

    pub fn has_payment(&self, reference: &str) -> bool {
        self.payments.iter().any(|payment| payment.reference == reference)
    }

    /// The report is of what Stripe failed to refund, if there is any such, or else of everything.
    fn take_refund(&mut self, now: Time) -> Result<(), Refusal> {
        require(!self.has(Cause::Disputed), Refusal::Disputed)?;
        let (was_returned, card) = (self.refunded(), self.card_payment().cloned());
        let is_stuck =
            self.trouble.is_some() && card.as_ref().is_some_and(|it| it.outstanding() > 0);
        if !is_stuck {
            require(card.is_none_or(|it| it.to_return == it.amount.get()), Refusal::UsesStripe)?;
            self.credit(Credit::new(self.owed(), REFUNDED, now));
            self.balance(now);
        }
        self.note_returned(self.refund_due());
        self.balance(now);
        require(self.refunded() > was_returned || self.refund_due() == 0, Refusal::UsesStripe)
    }

    fn take_action(&mut self, action: Action, reason: &str, now: Time) -> Result<(), Refusal> {
        use Status::*;
        match (action, self.status) {
            (Action::Cancel, Offered | AwaitingPayment | Paid) => {
                self.lapse(Cancelled, CANCELLED, now)
            }
            (Action::Refund, Paid) => self.lapse(Cancelled, REFUNDED, now),
            (Action::RefundPart { amount }, _) => self.refund(amount, reason, now)?,
            (Action::WriteOff { amount }, AwaitingPayment) => {
                let amount = amount.get();
                require(amount <= self.due() && amount < self.owed(), Refusal::MoreThanDue)?;
                self.require_room()?;
                self.credit(Credit::new(amount, reason, now));
                self.balance(now);
            }
            (Action::Extend { seconds: more }, Offered | AwaitingPayment) => {
                self.extend(seconds(more), now);
            }
            _ => return Err(Refusal::WrongStatus),
        }
        Ok(())
    }
}

impl Command {
    pub fn pay_by_hand(return_url: Option<String>) -> Self {
        return_url.map_or(Self::PayByHand, |return_url| Self::PayByHandFrom { return_url })
    }

    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Staff { action: Action::Cancel, .. })
    }
}
