//! The invoicer's turns: each group of the invoice queue, with its jobs merged.

use std::collections::BTreeSet;

use futures::future::join_all;
use outcry_rules::invoice::Command;

use crate::{
    Context,
    billing::invoices::{deciding, following, jobs::InvoiceJob, numbering},
    catalogue::invoicing,
    listing::commands::Group,
    platform::{ports::Fault, queue::QueueMessage, retry::wait_for_quota},
};

pub(crate) async fn take_turns(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    let groups = Group::all_in(batch);
    // A catalogue's invoices share the keys of their indexes, so a large turn can be throttled. It
    // then goes on from where it was, which is sooner than the queue would bring it back.
    let turns = groups.iter().map(|it| wait_for_quota(it.listing, || take_turn(context, it)));
    let results = join_all(turns).await;
    Group::failures(&groups, results)
}

async fn take_turn(context: &Context, group: &Group<'_>) -> Result<(), Fault> {
    let (mut numbered, mut followed) = (BTreeSet::new(), None);
    let (mut gathering, mut gathered, mut is_urgent) = (None, BTreeSet::new(), false);
    for job in group.decode()? {
        match job {
            InvoiceJob::Number(ids) => numbered.extend(ids),
            InvoiceJob::Gather { catalogue, orders } => {
                gathering = Some(catalogue);
                gathered.extend(orders);
            }
            InvoiceJob::IssueAll(catalogue) => (gathering, is_urgent) = (Some(catalogue), true),
            InvoiceJob::Decide { invoice, command, stamp } => {
                deciding::apply(context, &invoice, Command::Bill(command), stamp).await?;
            }
            InvoiceJob::Follow(invoice) => followed = Some(invoice),
        }
    }
    if let Some(catalogue) = gathering {
        invoicing::take_turn(context, &catalogue, gathered, is_urgent).await?;
    }
    if let Some(invoice) = followed {
        following::follow(context, &invoice).await?;
    }
    numbering::number(context, numbered).await
}
