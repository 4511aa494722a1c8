//! What travels in the two command queues. Each listing has a FIFO group of its own.

use std::collections::BTreeMap;

use outcry_rules::{Time, UserId, auction::Command, order, sale};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Context,
    platform::{
        format::{decode, encode},
        ids::{ListingId, RequestId},
        limits::MORE_RETRIES,
        ports::Fault,
        queue::QueueMessage,
        retry::{retry, retry_up_to},
        waiting::await_decision,
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    #[serde(rename = "auction")]
    pub listing: ListingId,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    #[serde(rename = "request")]
    Auction(AuctionRequest),
    Order(OrderRequest),
    Sale(SaleRequest),
    /// Empty the buffer, then do what was due at `stamp`. The queue's order puts every request that
    /// was queued by then ahead of this.
    Check {
        stamp: Time,
    },
    /// Something is in a sale's buffers, and more may follow.
    #[serde(rename = "summons")]
    Wake,
}

/// Something that a person asked of an auction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuctionRequest {
    pub id: RequestId,
    pub caller: UserId,
    /// The service that sent it for the caller.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<UserId>,
    pub command: Command,
    /// When our function held the whole request. SQS's own timestamp changes on a redrive.
    pub stamp: Time,
    /// A random number of the server's, to order equal stamps and to pick a shard.
    #[serde(rename = "draw")]
    pub tiebreak: u32,
    /// What its bidder has yet to be checked for. If screening cannot check, the sequencer does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<Admission>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    pub requires_card: bool,
}

/// Something asked of one of a listing's orders, or found out about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderRequest {
    pub number: u32,
    pub command: order::Command,
    pub stamp: Time,
    /// Only what a person asks gets a receipt. The rest changes nothing when it is repeated.
    pub asked_by: Option<(RequestId, UserId)>,
}

/// Something that its seller, or an operator, asked of a sale.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaleRequest {
    pub id: RequestId,
    pub caller: UserId,
    pub action: sale::Action,
    /// With one, the action goes in the audit trail.
    pub reason: Option<String>,
    pub stamp: Time,
}

impl AuctionRequest {
    /// Whether it came in by the route for bids. What staff enter for a bidder does not.
    pub(crate) fn came_as_bid(&self) -> bool {
        matches!(self.command, Command::Bid { .. } | Command::BuyNow { .. })
    }

    /// The stamp, if this is a bid. Only a bid that waits is evidence of an outage: other requests,
    /// such as a void, can be slow by nature.
    pub(crate) fn held_up_since(&self) -> Option<Time> {
        self.command.maximum().map(|_| self.stamp)
    }
}

impl Task {
    pub(crate) fn check_stamp(&self) -> Option<Time> {
        if let Self::Check { stamp } = self { Some(*stamp) } else { None }
    }
}

impl Message {
    /// Of the messages sent under one `name` within five minutes, the queue keeps the first.
    pub(crate) async fn send(&self, context: &Context, name: &str) -> Result<(), Fault> {
        let queue = match self.listing {
            ListingId::Auction(_) => &context.queues.auction_commands,
            ListingId::Sale(_) => &context.queues.sale_commands,
        };
        queue.send(self.listing.as_str(), name, &encode(self)).await
    }

    /// Sends a person's request, and gives its receipt unless that is still to come.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        context: &Context,
        id: &RequestId,
    ) -> Result<Option<T>, Fault> {
        retry(|| self.send(context, id.as_str())).await?;
        Ok(await_decision(|| context.store.receipt(id)).await)
    }
}

/// Gives a listing another turn after this one. It retries for long, since at the start of a storm
/// the group is throttled.
pub(crate) async fn queue_next_turn(context: &Context, listing: ListingId) -> Result<(), Fault> {
    let message = Message { listing, task: Task::Check { stamp: context.now() } };
    let name = context.random_name();
    retry_up_to(MORE_RETRIES, || message.send(context, &name)).await
}

/// One FIFO group's messages in a batch.
pub(crate) struct Group<'a> {
    pub listing: &'a str,
    messages: Vec<&'a QueueMessage>,
}

impl<'a> Group<'a> {
    pub fn all_in(batch: &'a [QueueMessage]) -> Vec<Self> {
        let mut groups = BTreeMap::<&str, Vec<&QueueMessage>>::new();
        for message in batch {
            groups.entry(&message.group).or_default().push(message);
        }
        groups.into_iter().map(|(listing, messages)| Self { listing, messages }).collect()
    }

    pub fn read(&self) -> Result<(ListingId, Vec<Task>), Fault> {
        let tasks = self.decode()?.into_iter().map(|message: Message| message.task);
        Ok((self.listing.to_owned().into(), tasks.collect()))
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<Vec<T>, Fault> {
        self.messages.iter().map(|message| decode(&message.body)).collect()
    }

    /// The ids of the messages to deliver again. A group fails whole, which keeps its order, and
    /// receipts make the repeat harmless.
    pub fn failures(groups: &[Self], results: Vec<Result<(), Fault>>) -> Vec<String> {
        let mut failed = Vec::new();
        for (Self { listing, messages }, result) in groups.iter().zip(results) {
            if let Err(fault) = result {
                tracing::error!(listing, %fault, "turn failed");
                failed.extend(messages.iter().map(|message| message.id.clone()));
            }
        }
        failed
    }
}
