//! Doing again, from the ledger itself, what its stream should have led to. It is for after a restore,
//! a lost working table or a batch that was given up on, and is safe at any time.

use std::collections::BTreeMap;

use outcry_rules::Time;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{batch::StreamBatch, dispatch, views};
use crate::{
    Context, Timestamp,
    billing::payment::stripe,
    platform::{
        change::Change,
        limits::REPAIR_TIME,
        ports::{Fault, Item, Key, Table},
    },
};

/// How far a repair has come. An operator sends `{}`, and then each reply until it is `done`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Repair {
    /// What has happened to auctions, orders and invoices from this time on is also told again.
    pub since: Option<Timestamp>,
    pub done: bool,
    /// How many items have been read, and how many views removed as false.
    pub read: usize,
    pub removed: usize,
    /// After a restore: Stripe's payments from `since` on that the ledger lacks, each with the id of
    /// its order or invoice.
    pub unrecorded: BTreeMap<String, String>,
    /// Whether all of those have been found. That is before any charge is taken up again.
    compared: bool,
    after_payment: Option<String>,
    /// Whether the working table has been read. That comes first, so that a view which is removed
    /// is written again.
    pruned: bool,
    after: Option<(String, String)>,
}

impl Repair {
    /// Goes on until it is done, or [`REPAIR_TIME`] is up.
    pub async fn advance(mut self, context: &Context) -> Result<Self, Fault> {
        let began_at = Instant::now();
        let settings = &context.settings;
        let may_lack_payments = settings.has_restored_ledger && settings.policy.uses_stripe;
        while !self.done && began_at.elapsed() < REPAIR_TIME {
            match self.since.filter(|_| may_lack_payments && !self.compared) {
                Some(Timestamp(since)) => self.compare_payments(context, since).await?,
                None => self.read_page(context).await?,
            }
        }
        Ok(self)
    }

    async fn compare_payments(&mut self, context: &Context, since: Time) -> Result<(), Fault> {
        let (found, next) =
            stripe::unrecorded(context, since, self.after_payment.as_deref()).await?;
        self.unrecorded.extend(found);
        (self.compared, self.after_payment) = (next.is_none(), next);
        Ok(())
    }

    async fn read_page(&mut self, context: &Context) -> Result<(), Fault> {
        let table = if self.pruned { Table::Ledger } else { Table::Working };
        let after = self.after.take().map(|(partition, sort)| Key { partition, sort });
        let (items, last) = context.store.scan(table, after.as_ref()).await?;
        self.read += items.len();
        if self.pruned {
            views::rebuild_views(context, &items).await?;
            dispatch::dispatch(context, &self.unfinished(&items)?).await?;
            self.done = last.is_none();
        } else {
            self.removed += views::prune_views(context, items).await?;
            self.pruned = last.is_none();
        }
        self.after = last.map(|key| (key.partition, key.sort));
        Ok(())
    }

    /// The batch that makes dispatch queue every unfinished job again. The sweep sets the timers.
    fn unfinished(&self, items: &[Item]) -> Result<StreamBatch, Fault> {
        let mut batch = StreamBatch::default();
        items.iter().try_for_each(|item| batch.push(None, item))?;
        let StreamBatch { mut pages, mut orders, mut invoices, catalogues, .. } = batch;
        let is_to_retell = |at| self.since.is_some_and(|Timestamp(since)| since <= at);
        pages.retain(|page| is_to_retell(page.decided_at()));
        for Change { old, new } in &mut orders {
            *old = (!is_to_retell(new.changed_at)).then(|| new.clone());
        }
        for Change { old, new } in &mut invoices {
            *old = (!is_to_retell(new.changed_at)).then(|| new.clone());
        }
        Ok(StreamBatch { pages, orders, invoices, catalogues, ..StreamBatch::default() })
    }
}
