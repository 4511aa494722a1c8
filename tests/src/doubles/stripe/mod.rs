//! A double of Stripe: the calls that Outcry makes, the hosted pages, and webhooks.
//!
//! It is synchronous and takes the time as an argument, so the simulator and the `stripe-double`
//! server share it. It uses none of the product's code.

mod amounts;
mod customers;
mod disputes;
mod errors;
mod events;
mod intents;
mod parameters;
mod refunds;
mod sessions;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

pub use self::{amounts::LARGEST as LARGEST_CHARGE, customers::Card, events::Event};
use self::{
    customers::Customer, errors::Error, intents::Intent, parameters::Parameters, sessions::Session,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub authorization: String,
    pub idempotency_key: Option<String>,
    pub body: String,
}

pub struct Stripe {
    api_key: String,
    /// Where its pages are.
    public_url: String,
    /// Whether the account is barred from charging saved cards.
    pub refuses_charges: bool,
    pub refuses_refunds: bool,
    /// As it does for an account in India.
    pub refuses_searches: bool,
    now_seconds: i64,
    ids_made: u64,
    customers: BTreeMap<String, Customer>,
    intents: BTreeMap<String, Intent>,
    sessions: BTreeMap<String, Session>,
    unsent: Vec<Event>,
    /// By idempotency key.
    remembered: BTreeMap<String, Remembered>,
}

struct Remembered {
    at_seconds: i64,
    body: String,
    answer: (u16, Value),
}

const KEY_SECONDS: i64 = 24 * 3600;

/// Money that was taken.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Charge {
    /// The id of the order, or of the shared invoice, that it is for.
    pub order: String,
    pub payment_intent: String,
    pub amount: u64,
    pub currency: String,
    pub amount_refunded: u64,
    /// In full.
    pub refunded: bool,
    pub has_failed_refund: bool,
    /// A dispute is open or lost, so the buyer's bank has the money.
    pub is_charged_back: bool,
}

impl Stripe {
    pub fn new(api_key: &str, public_url: &str) -> Self {
        Self {
            api_key: api_key.to_owned(),
            public_url: public_url.to_owned(),
            refuses_charges: false,
            refuses_refunds: false,
            refuses_searches: false,
            now_seconds: 0,
            ids_made: 0,
            customers: BTreeMap::new(),
            intents: BTreeMap::new(),
            sessions: BTreeMap::new(),
            unsent: Vec::new(),
            remembered: BTreeMap::new(),
        }
    }

    /// Moves the clock on, which expires old sessions.
    pub fn at(&mut self, now_seconds: i64) -> &mut Self {
        self.now_seconds = now_seconds;
        self.expire_old_sessions();
        self
    }

    /// As if the keys were now those of another account, which has none of these objects.
    pub fn change_account(&mut self) {
        self.customers.clear();
        self.intents.clear();
        self.sessions.clear();
    }

    /// The status and the JSON.
    pub fn answer(&mut self, request: &Request) -> (u16, Value) {
        let first = request.idempotency_key.as_ref().and_then(|key| self.remembered.get(key));
        match first.filter(|first| self.now_seconds < first.at_seconds + KEY_SECONDS) {
            Some(first) if first.body == request.body => return first.answer.clone(),
            Some(_) => return Error::key_reused().into_response(),
            None => {}
        }
        let answer = self.route(request).map_or_else(Error::into_response, |object| (200, object));
        if let Some(key) = request.idempotency_key.clone() {
            let (at_seconds, body, answer) =
                (self.now_seconds, request.body.clone(), answer.clone());
            self.remembered.insert(key, Remembered { at_seconds, body, answer });
        }
        answer
    }

    fn route(&mut self, request: &Request) -> Result<Value, Error> {
        if request.authorization.strip_prefix("Bearer ") != Some(&self.api_key) {
            return Err(Error::without_code(401, "Invalid API Key provided."));
        }
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let given = Parameters::parse(&format!("{query}&{}", request.body));
        let segments: Vec<_> = path.strip_prefix("/v1/").unwrap_or("").split('/').collect();
        match (request.method.as_str(), segments.as_slice()) {
            ("POST", ["customers"]) => self.create_customer(&given),
            ("DELETE", ["customers", id]) => self.delete_customer(id),
            ("GET", ["customers", id, "payment_methods"]) => self.list_cards(id, &given),
            ("POST", ["payment_intents"]) => self.create_intent(&given),
            ("GET", ["payment_intents"]) => self.list_intents(&given),
            ("GET", ["payment_intents", "search"]) => self.search_intents(&given),
            ("GET", ["payment_intents", id]) => self.read_intent(id, &given),
            ("POST", ["payment_intents", id, "confirm"]) => self.confirm_intent(id, &given),
            ("POST", ["payment_intents", id, "cancel"]) => self.cancel_intent(id, &given),
            ("POST", ["checkout", "sessions"]) => self.create_session(&given),
            ("GET", ["checkout", "sessions", id]) => self.read_session(id, &given),
            ("POST", ["checkout", "sessions", id, "expire"]) => self.expire_session(id, &given),
            ("POST", ["refunds"]) => self.create_refund(&given),
            ("GET", ["refunds"]) => self.list_refunds(&given),
            ("GET", ["disputes"]) => self.list_disputes(&given),
            _ => Err(Error::without_code(404, format!("Unrecognized request URL ({path})."))),
        }
    }

    pub fn ledger(&self) -> Vec<Charge> {
        self.intents.values().filter_map(Intent::charge).collect()
    }

    /// Ids sort in the order that they were made.
    fn new_id(&mut self, prefix: &str) -> String {
        self.ids_made += 1;
        format!("{prefix}_{:08}", self.ids_made)
    }
}

/// One page of a list, which is newest first.
fn page(
    oldest_first: impl DoubleEndedIterator<Item = Value>,
    given: &Parameters,
) -> Result<Value, Error> {
    let limit = given.get("limit").map_or(Ok(10), |_| given.integer("limit"))?.clamp(1, 100);
    let mut objects = oldest_first.rev();
    if let Some(after) = given.get("starting_after") {
        objects.find(|object| object["id"] == after).ok_or_else(|| Error::no_such(after))?;
    }
    let data: Vec<_> = objects.by_ref().take(limit as usize).collect();
    Ok(json!({ "object": "list", "data": data, "has_more": objects.next().is_some() }))
}
