//! An order or a shared invoice, as far as collecting its money goes.

use std::fmt;

use outcry_rules::{
    UserId,
    order::{Bill, Command, Finding, Item},
};
use serde_json::Value;

use crate::{
    Context,
    billing::{
        invoices::{
            jobs::InvoiceJob,
            store::{InvoiceRecord, invoice},
        },
        store::{self, OrderRecord},
    },
    listing::commands::{Message, OrderRequest, Task},
    platform::{
        ids::{InvoiceId, OrderId},
        ports::Fault,
        retry::retry,
    },
};

pub(crate) struct Payable<'a> {
    pub id: PayableId,
    /// What the buyer is told that they are paying for.
    pub name: String,
    pub buyer: &'a UserId,
    pub bill: &'a Bill,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PayableId {
    Order(OrderId),
    Invoice(InvoiceId),
}

/// Of a product, at Stripe.
const LONGEST_NAME: usize = 250;

impl<'a> From<&'a OrderRecord> for Payable<'a> {
    fn from(OrderRecord { id, order, .. }: &'a OrderRecord) -> Self {
        let in_full = Item::in_words(&order.items).map(|it| format!("{}: {it}", order.name()));
        let name = match (in_full.filter(|name| name.chars().count() <= LONGEST_NAME), order.units)
        {
            (Some(name), _) => name,
            (None, Some(units @ 2..)) => format!("{units} × {}", order.name()),
            _ => order.name().to_owned(),
        };
        Self { id: PayableId::Order(id.clone()), name, buyer: &order.buyer, bill: &order.bill }
    }
}

impl<'a> From<&'a InvoiceRecord> for Payable<'a> {
    fn from(record @ InvoiceRecord { id, invoice, .. }: &'a InvoiceRecord) -> Self {
        let name = match record.number() {
            Some(number) => format!("Invoice {number}: {}", invoice.title),
            None => invoice.title.clone(),
        };
        Self {
            id: PayableId::Invoice(id.clone()),
            name,
            buyer: &invoice.buyer,
            bill: &invoice.bill,
        }
    }
}

impl PayableId {
    /// As the site's addresses and Stripe's metadata spell it.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Order(_) => "order",
            Self::Invoice(_) => "invoice",
        }
    }

    /// The one that an object of Stripe's was made for.
    pub fn in_metadata(metadata: &Value) -> Option<Self> {
        let order = metadata["outcry_order"].as_str().and_then(|id| id.parse().ok());
        let invoice = metadata["outcry_invoice"].as_str().and_then(|id| id.parse().ok());
        order.map(Self::Order).or(invoice.map(Self::Invoice))
    }

    pub async fn read_bill(&self, context: &Context) -> Result<Option<Bill>, Fault> {
        Ok(match self {
            Self::Order(id) => store::order(context, id).await?.map(|it| it.order.bill),
            Self::Invoice(id) => invoice(context, id).await?.map(|it| it.invoice.bill),
        })
    }

    /// Sends a finding to whatever decides for it.
    pub async fn tell(&self, context: &Context, finding: Finding) -> Result<(), Fault> {
        let (command, stamp) = (Command::Found(finding), context.now());
        match self.clone() {
            Self::Order(OrderId { listing, number }) => {
                let task = Task::Order(OrderRequest { number, command, stamp, asked_by: None });
                let (message, name) = (Message { listing, task }, context.random_name());
                retry(|| message.send(context, &name)).await
            }
            Self::Invoice(invoice) => {
                InvoiceJob::Decide { invoice, command, stamp }.send(context).await
            }
        }
    }
}

impl fmt::Display for PayableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order(id) => id.fmt(f),
            Self::Invoice(id) => id.fmt(f),
        }
    }
}
