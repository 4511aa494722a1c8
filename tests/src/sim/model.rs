//! What the simulator takes AWS to be. `docs/internals/simulator.md` gives the source of each figure.
//!
//! These are never changed to meet a target.

use std::{collections::BTreeMap, time::Duration};

use outcry_rules::Time;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde_json::{Value, json};

use self::Latency::{LogNormal, Quantiles};

// The normal scores of the quantiles that sources give.
const LEAST: f64 = -MOST;
const P10: f64 = -P90;
const P50: f64 = 0.0;
const P90: f64 = 1.281_552;
const P95: f64 = 1.644_854;
const P99: f64 = 2.326_348;
const MOST: f64 = 3.0;

/// In milliseconds.
#[derive(Clone, Copy, Debug)]
pub enum Latency {
    /// By its median and 99th percentile.
    LogNormal(f64, f64),
    /// Measured times, each after its normal score, in rising order.
    Quantiles(&'static [(f64, f64)]),
}

impl Latency {
    pub fn sample(self, rng: &mut impl Rng) -> Duration {
        Duration::from_millis(self.at(rng.sample(StandardNormal)).round() as u64)
    }

    /// The logarithm of the time runs straight from one quantile to the next, and on past the ends.
    fn at(self, score: f64) -> f64 {
        let (score, (from, low), (to, high)) = match self {
            Self::LogNormal(p50, p99) => (score, (P50, p50), (P99, p99)),
            Self::Quantiles(known) => {
                let next = known.partition_point(|(it, _)| *it < score).clamp(1, known.len() - 1);
                (score.clamp(LEAST, MOST), known[next - 1], known[next])
            }
        };
        low * (high / low).powf((score - from) / (to - from))
    }
}

/// Through the gateway to a warm function, and back.
pub const GATEWAY: Latency = LogNormal(15.0, 45.0);
pub const GET: Latency = LogNormal(4.0, 12.0);
pub const QUERY: Latency = LogNormal(5.0, 15.0);
pub const QUERY_MILLIS_PER_MB: f64 = 10.0;
pub const PUT: Latency = LogNormal(8.0, 16.0);
pub const BATCH_WRITE: Latency = LogNormal(10.0, 28.0);
pub const TRANSACTION_MILLIS_PER_ITEM_ABOVE_5: f64 = 0.35;
/// How long before its call returns a transaction begins to show, in a run without faults.
pub const TRANSACTION_SHOWING: Duration = Duration::from_millis(2);
/// An SQS send or delete, or a direct invocation both ways. Also taken for Scheduler's API.
pub const SEND: Latency = LogNormal(12.0, 35.0);
/// From an asynchronous invocation, or a standard message in the smooth profile, to its handler.
pub const STANDARD_DELIVERY: Latency = LogNormal(16.0, 105.0);
pub const PUSH: Latency = LogNormal(15.0, 60.0);
pub const COLD_START: Latency = LogNormal(123.0, 146.0);
/// The two requests with which a new function fetches the issuer's keys.
pub const KEY_FETCH: Latency = LogNormal(40.0, 120.0);
pub const CDN: Latency = LogNormal(20.0, 80.0);
/// What CloudFront adds to a request that it passes on, both ways.
pub const CDN_HOP: Latency = LogNormal(3.0, 12.0);
/// A call to Stripe, and the way of a webhook from it.
pub const STRIPE: Latency = LogNormal(300.0, 1200.0);
pub const RECEIVER: Latency = LogNormal(80.0, 400.0);
pub const SCHEDULER_LATENESS: Duration = Duration::from_secs(59);
pub const DELAY_LATENESS: Duration = Duration::from_millis(500);
/// How far an eventual read, and an index, lag behind a write.
pub const REPLICA_LAG: Duration = Duration::from_millis(10);
pub const INDEX_LAG: Duration = Duration::from_millis(100);
/// How long Lambda waits to try a throttled or failed event again.
pub const INVOKE_RETRY: Duration = Duration::from_secs(1);

/// The parts of the model that are least certain. A target has to hold in both the published
/// profile and the smooth one.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub transaction: Latency,
    pub fifo_delivery: Latency,
    pub standard_delivery: Latency,
    pub stream: Latency,
    /// Whether a message's time runs from the start of its send, and not from when it is stored.
    pub delivery_includes_send: bool,
    /// AWS documents Lambda's limit on requests a second for the account, and for a function with
    /// reserved concurrency. This applies it to what the other functions share, too.
    pub limits_unreserved_rate: bool,
}

impl Profile {
    pub const PUBLISHED: Self = Self {
        transaction: Quantiles(&[
            (LEAST, 19.4),
            (P50, 25.3),
            (P90, 30.7),
            (P95, 36.4),
            (P99, 92.5),
            (MOST, 218.0),
        ]),
        fifo_delivery: Quantiles(&[(P10, 21.9), (P50, 28.1), (P90, 61.2), (P99, 645.0)]),
        standard_delivery: Quantiles(&[(P10, 13.7), (P50, 16.2), (P90, 33.8), (P99, 105.0)]),
        stream: Quantiles(&[(P10, 118.0), (P50, 213.0), (P90, 341.0), (P99, 552.0)]),
        delivery_includes_send: true,
        limits_unreserved_rate: false,
    };
    pub const SMOOTH: Self = Self {
        transaction: LogNormal(25.0, 93.0),
        fifo_delivery: LogNormal(28.0, 130.0),
        standard_delivery: STANDARD_DELIVERY,
        stream: LogNormal(213.0, 552.0),
        delivery_includes_send: false,
        limits_unreserved_rate: false,
    };
    pub const STRICT_LAMBDA: Self = Self { limits_unreserved_rate: true, ..Self::PUBLISHED };

    /// When a message's time begins.
    pub fn delivery_start(&self, sent_at: Time, stored_at: Time) -> Time {
        if self.delivery_includes_send { sent_at } else { stored_at }
    }
}

/// Many draws of each of a sequencer's calls in the published profile, in milliseconds.
pub fn draws() -> Value {
    let Profile { transaction, fifo_delivery, .. } = Profile::PUBLISHED;
    let latencies = [
        ("GetItem", GET),
        ("BatchGetItem", GET),
        ("Query", QUERY),
        ("PutItem", PUT),
        ("UpdateItem", PUT),
        ("BatchWriteItem", BATCH_WRITE),
        ("TransactWriteItems", transaction),
        ("SendMessage", SEND),
        ("DeleteMessage", SEND),
        ("Delivery", fifo_delivery),
    ];
    let samples = latencies.map(|(name, latency)| {
        let draws = (0..100_000).map(|_| latency.sample(&mut rand::rng()).as_millis() as u64);
        (name, Vec::from_iter(draws))
    });
    json!({ "samples": BTreeMap::from(samples), "perItemAbove5": TRANSACTION_MILLIS_PER_ITEM_ABOVE_5 })
}

// CPU time on a whole core. These are above what `docs/internals/benchmarks.md` gives, since one
// binary's times on a shared machine can differ twofold.

/// A function with less memory has that share of a core.
pub const WHOLE_CORE_MEGABYTES: u32 = 1769;
/// A call among others in flight: the sequencer's write of a refusal.
pub const CPU_PER_CALL: Duration = Duration::from_micros(220);
/// A call with no other in flight, for which the process has to wake: each further poll of a bid.
pub const CPU_PER_LONE_CALL: Duration = Duration::from_micros(490);
/// The two calls with which a function fetches its event and posts its reply.
pub const CPU_PER_INVOCATION: Duration = CPU_PER_CALL.saturating_mul(2);
/// The sequencer's time for an accepted bid.
pub const CPU_PER_DECISION: Duration = Duration::from_micros(50);
/// A client's side of a TLS 1.3 handshake, measured with rustls on loopback.
pub const CPU_PER_CONNECTION: Duration = Duration::from_micros(240);

// Limits, each per second where it is a rate.

pub const FIFO_GROUP_SENDS: f64 = 300.0;
pub const FIFO_DEDUPLICATION: Duration = Duration::from_secs(300);
pub const LONGEST_DELAY_SECONDS: u16 = 900;
pub const LARGEST_MESSAGE: usize = 1 << 20;
pub const BILLED_MESSAGE: usize = 64 * 1024;
pub const PARTITION_WRITE_UNITS: f64 = 1000.0;
pub const PARTITION_READ_UNITS: f64 = 3000.0;
/// The write and read units of a new on-demand table.
pub const NEW_TABLE_UNITS: (f64, f64) = (4000.0, 12_000.0);
/// One for each partition of the ledger.
pub const STREAM_SHARDS: usize = (NEW_TABLE_UNITS.0 / PARTITION_WRITE_UNITS) as usize;
pub const TRANSACTION_ITEMS: usize = 100;
pub const LARGEST_ITEM: usize = 400 * 1024;
pub const LARGEST_PAGE: usize = 1 << 20;
pub const GATEWAY_REQUESTS: f64 = 10_000.0;
pub const GATEWAY_BURST: f64 = 5000.0;
pub const NEW_SOCKETS: f64 = 500.0;
pub const LARGEST_FRAME: usize = 32 * 1024;
pub const CDN_REQUESTS: f64 = 250_000.0;
pub const REGIONAL_CACHES: usize = 13;
pub const LAMBDA_CONCURRENCY: usize = 1000;
pub const INVOKES_PER_CONCURRENCY: f64 = 10.0;
/// One function gains at most this many environments in ten seconds.
pub const NEW_ENVIRONMENTS: f64 = 1000.0;
/// How many invocations a queue's mapping can have at first.
pub const FIRST_INVOCATIONS: usize = 5;
/// While all are busy it gains one in this time, which is 300 a minute.
pub const INVOCATION_GAIN: Duration = Duration::from_millis(200);
/// It loses what it gained once it has had no use for it for this long. AWS gives no figure.
pub const GAIN_KEPT: Duration = Duration::from_secs(60);
pub const INVOCATIONS_PER_PROVISIONED_POLLER: usize = 10;
pub const SCHEDULE_CREATES: f64 = 250.0;
/// Lambda's idle long polls of one queue: five pollers, each once in 20 s.
pub const IDLE_POLLS: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Charge {
    RestRequest,
    SocketMessage,
    SocketMinute,
    CdnRequest,
    CdnFunction,
    Invocation,
    GigabyteSecond,
    FifoRequest,
    StandardRequest,
    WriteUnit,
    ReadUnit,
    Schedule,
    Event,
}

impl Charge {
    /// US dollars for a million, in us-east-1.
    pub fn price(self) -> f64 {
        match self {
            Self::RestRequest => 3.50,
            Self::SocketMessage | Self::CdnRequest | Self::Schedule | Self::Event => 1.00,
            Self::CdnFunction => 0.10,
            Self::SocketMinute => 0.25,
            Self::Invocation => 0.20,
            Self::GigabyteSecond => 16.67,
            Self::FifoRequest => 0.50,
            Self::StandardRequest => 0.40,
            Self::WriteUnit => 0.625,
            Self::ReadUnit => 0.125,
        }
    }
}

#[test]
fn a_published_latency_meets_its_quantiles_and_stops_at_three_deviations() {
    let Profile { fifo_delivery, transaction, .. } = Profile::PUBLISHED;
    for (latency, score, millis) in [
        (fifo_delivery, P10, 21.9),
        (fifo_delivery, P99, 645.0),
        (fifo_delivery, (P90 + P99) / 2.0, (61.2_f64 * 645.0).sqrt()),
        (fifo_delivery, 5.0, 2945.0),
        (transaction, -5.0, 19.4),
        (transaction, 5.0, 218.0),
        (Profile::SMOOTH.fifo_delivery, P99, 130.0),
    ] {
        assert!((latency.at(score) / millis - 1.0).abs() < 0.001, "{latency:?} at {score}");
    }
}
