use serde::Serialize;
use serde_json::{Value, json};

use super::{Card, Charge, Error, Parameters, Stripe, amounts, page, parameters::Metadata};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    RequiresPaymentMethod,
    RequiresConfirmation,
    Succeeded,
    Canceled,
}

/// What is to be paid, and what for.
#[derive(Clone, Serialize)]
pub(super) struct Price {
    pub amount: u64,
    pub currency: String,
    pub metadata: Metadata,
}

#[derive(Serialize)]
#[serde(tag = "object", rename = "payment_intent")]
pub(super) struct Intent {
    id: String,
    status: Status,
    created: i64,
    last_payment_error: Option<Value>,
    #[serde(flatten)]
    pub price: Price,
    /// The saved card, by its payment method.
    #[serde(skip)]
    card: Option<(String, Card)>,
    #[serde(skip)]
    pub refunds: Vec<Value>,
    #[serde(skip)]
    pub dispute: Option<Value>,
}

impl Price {
    pub fn new(amount: u64, currency: &str, metadata: Metadata) -> Result<Self, Error> {
        amounts::check(amount, currency)?;
        Ok(Self { amount, currency: currency.to_owned(), metadata })
    }
}

impl Intent {
    pub fn charge(&self) -> Option<Charge> {
        let metadata = &self.price.metadata;
        let paid_for = metadata.get("outcry_order").or(metadata.get("outcry_invoice"));
        (self.status == Status::Succeeded).then(|| Charge {
            order: paid_for.cloned().unwrap_or_default(),
            payment_intent: self.id.clone(),
            amount: self.price.amount,
            currency: self.price.currency.clone(),
            amount_refunded: self.refunded(),
            refunded: self.refunded() == self.price.amount,
            has_failed_refund: self.refunds.iter().any(|refund| refund["status"] == "failed"),
            is_charged_back: self.is_charged_back(),
        })
    }

    fn require(&self, statuses: &[Status]) -> Result<(), Error> {
        if statuses.contains(&self.status) {
            return Ok(());
        }
        let message = format!("This PaymentIntent has a status of {}.", json!(self.status));
        Err(Error::invalid("payment_intent_unexpected_state", message))
    }
}

impl Stripe {
    pub(super) fn create_intent(&mut self, given: &Parameters) -> Result<Value, Error> {
        given.allow(&[
            "amount",
            "currency",
            "customer",
            "description",
            "metadata[",
            "payment_method",
            "payment_method_types[]",
        ])?;
        let metadata = given.metadata("metadata");
        let price = Price::new(given.integer("amount")?, given.require("currency")?, metadata)?;
        let (customer, method) = (given.require("customer")?, given.require("payment_method")?);
        let cards = &self.customers.get(customer).ok_or_else(|| Error::no_such(customer))?.cards;
        let card =
            cards.iter().find(|(id, _)| id == method).ok_or_else(|| Error::no_such(method))?;
        Ok(json!(self.add_intent(price, Some(card.clone()), Status::RequiresConfirmation)))
    }

    pub(super) fn read_intent(&mut self, id: &str, given: &Parameters) -> Result<Value, Error> {
        given.allow(&[])?;
        Ok(json!(self.intent(id)?))
    }

    pub(super) fn list_intents(&self, given: &Parameters) -> Result<Value, Error> {
        given.allow(&["created[gte]", "limit", "starting_after"])?;
        let from = given.integer("created[gte]")?.cast_signed();
        page(self.intents.values().filter(|it| it.created >= from).map(|it| json!(it)), given)
    }

    /// It knows two kinds of clause: `status:'…'` and `metadata['…']:'…'`.
    pub(super) fn search_intents(&self, given: &Parameters) -> Result<Value, Error> {
        given.allow(&["query"])?;
        if self.refuses_searches {
            return Err(Error::without_code(400, "Search is not available to this account."));
        }
        let mut found = Vec::from_iter(self.intents.values().rev().map(|intent| json!(intent)));
        for clause in given.require("query")?.split(" AND ") {
            match clause.split('\'').collect::<Vec<_>>()[..] {
                ["status:", value, ""] => found.retain(|it| it["status"] == value),
                ["metadata[", key, "]:", value, ""] => {
                    found.retain(|it| it["metadata"][key] == value)
                }
                _ => return Err(Error::without_code(400, format!("Unsupported clause {clause}."))),
            }
        }
        Ok(json!({ "object": "search_result", "data": found, "has_more": false }))
    }

    /// A payment that no ledger knows of. Gives its intent's id.
    pub fn pay_unseen(&mut self, order: &str, amount: u64, currency: &str) -> String {
        let metadata = [("outcry_order".to_owned(), order.to_owned())].into();
        let price = Price { amount, currency: currency.to_owned(), metadata };
        self.add_intent(price, None, Status::Succeeded).id.clone()
    }

    /// A decline detaches the card, so a second confirmation cannot charge it.
    pub(super) fn confirm_intent(&mut self, id: &str, given: &Parameters) -> Result<Value, Error> {
        given.allow(&["off_session"])?;
        given.require("off_session")?;
        let refuses_charges = self.refuses_charges;
        let intent = self.intent(id)?;
        intent.require(&[Status::RequiresConfirmation])?;
        if refuses_charges {
            let message = "Your account cannot currently make live charges.";
            return Err(Error::invalid("testmode_charges_only", message));
        }
        let error = intent.card.take().and_then(|(method, card)| card.off_session_error(&method));
        intent.status =
            if error.is_some() { Status::RequiresPaymentMethod } else { Status::Succeeded };
        intent.last_payment_error = error.clone();
        let intent = json!(intent);
        match error {
            None => Ok(self.announce("payment_intent.succeeded", intent)),
            Some(error) => {
                Err(Error::declined(error, self.announce("payment_intent.payment_failed", intent)))
            }
        }
    }

    pub(super) fn cancel_intent(&mut self, id: &str, given: &Parameters) -> Result<Value, Error> {
        given.allow(&[])?;
        let intent = self.intent(id)?;
        intent.require(&[Status::RequiresConfirmation, Status::RequiresPaymentMethod])?;
        // Stripe clears the last error at any update.
        (intent.status, intent.last_payment_error) = (Status::Canceled, None);
        let intent = json!(intent);
        Ok(self.announce("payment_intent.canceled", intent))
    }

    /// A payment on a page. Gives its intent's id.
    pub(super) fn pay(&mut self, price: Price) -> String {
        let intent = self.add_intent(price, None, Status::Succeeded);
        let (id, intent) = (intent.id.clone(), json!(intent));
        self.announce("payment_intent.succeeded", intent);
        id
    }

    fn add_intent(
        &mut self,
        price: Price,
        card: Option<(String, Card)>,
        status: Status,
    ) -> &Intent {
        let id = self.new_id("pi");
        let intent = Intent {
            id: id.clone(),
            status,
            created: self.now_seconds,
            last_payment_error: None,
            price,
            card,
            refunds: Vec::new(),
            dispute: None,
        };
        self.intents.entry(id).or_insert(intent)
    }

    fn intent(&mut self, id: &str) -> Result<&mut Intent, Error> {
        self.intents.get_mut(id).ok_or_else(|| Error::not_found(id))
    }
}
