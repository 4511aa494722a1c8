//! The ports and settings that every use case is given.

use std::{any::type_name, ops::Deref, sync::Arc};

use outcry_rules::{Currency, Time, order::Policy};

use crate::platform::{
    limits::{LONG_PAGE, MORE_RETRIES},
    memory::Memory,
    origins::Origins,
    ports::{
        Bucket, Bus, Clock, CommandQueue, Entropy, Http, Mailer, Push, Queue, Receivers, Scheduler,
        Secret, Tables, UserPool, Workers,
    },
    store::Store,
};

/// It is cheap to clone, and clones share their memory.
#[derive(Clone)]
pub struct Context {
    pub settings: Arc<Settings>,
    pub store: Store,
    pub clock: Arc<dyn Clock>,
    pub entropy: Arc<dyn Entropy>,
    pub memory: Arc<Memory>,
    pub queues: Port<Queues>,
    pub scheduler: Port<dyn Scheduler>,
    pub push: Port<dyn Push>,
    pub push_function: Port<dyn Workers>,
    pub join_function: Port<dyn Workers>,
    pub sequencer_function: Port<dyn Workers>,
    pub bucket: Port<dyn Bucket>,
    pub mailer: Port<dyn Mailer>,
    pub bus: Port<dyn Bus>,
    /// For addresses that the stack's own parameters name.
    pub web: Port<dyn Http>,
    pub receivers: Port<dyn Receivers>,
    pub stripe_secret: Port<dyn Secret>,
    pub turnstile_secret: Port<dyn Secret>,
    /// A stack that has its own issuer has none.
    pub user_pool: Option<Arc<dyn UserPool>>,
}

pub struct Queues {
    pub auction_commands: Arc<dyn CommandQueue>,
    /// A batch mixes groups and ends with its slowest, so in one queue a sale would hold up bids.
    pub sale_commands: Arc<dyn CommandQueue>,
    pub invoice_jobs: Arc<dyn CommandQueue>,
    pub timers: Arc<dyn Queue>,
    pub payment_jobs: Arc<dyn Queue>,
    pub catalogue_jobs: Arc<dyn Queue>,
    pub notification_jobs: Arc<dyn Queue>,
    pub mails: Arc<dyn Queue>,
    /// Apart from mail, so that a receiver which hangs holds up nothing but webhooks.
    pub webhooks: Arc<dyn Queue>,
}

/// What the stack's parameters say. `template.yaml` describes them.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The address of the site, under which clients reach `/v1`.
    pub public_url: String,
    /// The socket address, with `{id}` for the auction.
    pub live_url: String,
    pub allowed_origins: Origins,
    pub issuer: Issuer,
    /// Whether anyone who has signed in may list.
    pub open_listing: bool,
    /// Whether only people with a saved card may bid.
    pub requires_card: bool,
    /// How many requests a second one caller may send about one listing or order.
    pub caller_rate_limit: u64,
    pub soft_close_seconds: u32,
    /// How long before the end bidders are reminded. A shorter auction has no reminder.
    pub reminder_seconds: u32,
    pub premium_basis_points: u64,
    /// One number would be worth something else in each currency.
    pub fixed_premiums: Vec<(Currency, u64)>,
    pub policy: Policy,
    pub stripe_url: String,
    /// Stripe may then know of payments that the ledger does not.
    pub has_restored_ledger: bool,
    /// With one, joining a sale needs a Turnstile token.
    pub turnstile_site_key: Option<String>,
    pub turnstile_url: String,
    pub sends_mail: bool,
    pub pushes_per_second: u64,
    /// How many environments of the join function are started ahead of a sale.
    pub join_warmers: usize,
}

/// Whose tokens to trust, and how to read them.
#[derive(Clone, Debug, Default)]
pub struct Issuer {
    /// What `iss` must be.
    pub name: String,
    pub discovery_url: String,
    /// The site's own client.
    pub client_id: String,
    /// The scopes that the site asks for, if not the usual ones.
    pub site_scopes: Option<String>,
    /// A token must be for one of these. The first is the site's.
    pub audiences: Vec<String>,
    /// A token with this scope has the service role. Client-credentials tokens have no roles.
    pub service_scope: Option<String>,
    /// Whether a service may be given the scope to act for customers.
    pub admits_agents: bool,
    /// The claim that holds a person's id, if the operator has named one.
    pub subject_claim: Option<String>,
    pub role_claim: String,
    pub email_claim: String,
}

impl Context {
    /// With only the ports that every function has.
    pub fn new(
        settings: Settings,
        tables: Arc<dyn Tables>,
        clock: Arc<dyn Clock>,
        entropy: Arc<dyn Entropy>,
    ) -> Self {
        Self {
            settings: Arc::new(settings),
            store: Store::new(tables),
            clock,
            entropy,
            memory: Arc::default(),
            queues: Port::NONE,
            scheduler: Port::NONE,
            push: Port::NONE,
            push_function: Port::NONE,
            join_function: Port::NONE,
            sequencer_function: Port::NONE,
            bucket: Port::NONE,
            mailer: Port::NONE,
            bus: Port::NONE,
            web: Port::NONE,
            receivers: Port::NONE,
            stripe_secret: Port::NONE,
            turnstile_secret: Port::NONE,
            user_pool: None,
        }
    }

    pub fn now(&self) -> Time {
        self.clock.now()
    }

    /// A name that nobody can guess or repeat.
    pub fn random_name(&self) -> String {
        format!("{:032x}", self.entropy.draw())
    }

    /// For work that reads enough to be throttled, or whose failure would hold up a queue.
    pub fn with_more_retries(&self) -> Self {
        Self { store: self.store.with_retries(MORE_RETRIES), ..self.clone() }
    }

    /// For a call that is only worth making at once.
    pub(crate) fn without_retries(&self) -> Self {
        Self { store: self.store.with_retries(0), ..self.clone() }
    }

    pub fn with_pages_of(&self, size: usize) -> Self {
        Self { store: self.store.with_pages_of(size), ..self.clone() }
    }

    /// For an export or a report, which reads whole lists.
    pub fn with_long_pages(&self) -> Self {
        self.with_more_retries().with_pages_of(LONG_PAGE)
    }
}

/// A port that only some functions have. Each client that a binary links in slows its cold start,
/// so a binary gives only those that its use cases call.
pub struct Port<T: ?Sized>(Option<Arc<T>>);

impl<T: ?Sized> Port<T> {
    const NONE: Self = Self(None);

    pub fn new(port: Arc<T>) -> Self {
        Self(Some(port))
    }
}

impl<T: ?Sized> Clone for Port<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> Deref for Port<T> {
    type Target = Arc<T>;

    fn deref(&self) -> &Arc<T> {
        self.0.as_ref().unwrap_or_else(|| panic!("this function was given no {}", type_name::<T>()))
    }
}
