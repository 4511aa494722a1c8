//! The use cases' bounds and paces, each with its reason. The rules and the API keep their own.

use std::time::Duration;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

// Calls to AWS

/// The SDK has no timeout of its own.
pub const CALL_TIMEOUT: Duration = millis(1500);
/// The pause before a first retry. It doubles each time.
pub const RETRY_PAUSE: Duration = millis(10);
pub const RETRIES: usize = 3;
/// For calls whose failure would freeze an auction for a visibility timeout: 1.3 s of pauses.
pub const MORE_RETRIES: usize = 7;
/// Quotas count by the second, so work that is over one waits longer: up to 8 s in all.
pub const QUOTA_PAUSE: Duration = millis(250);
pub const QUOTA_RETRIES: usize = 4;
/// How many calls one job makes at once.
pub const CONCURRENT_CALLS: usize = 64;

// Taking a request

/// How long a function may use a state that it has read in a storm.
pub const STATE_CACHE: Duration = millis(250);
/// For this long after a change, an auction may be getting busy, and its requests' count is read.
pub const JUST_CHANGED: Duration = millis(1000);
/// After this, a request is queued unscreened, so that it is still stored within 500 ms.
pub const SCREENING_TIMEOUT: Duration = millis(250);
/// Hardly any verdict is ready sooner than this after its request is stored.
pub const FIRST_POLL: Duration = millis(38);
/// The least pause between two looks for a verdict. It grows with the wait.
pub const POLL_PAUSE: Duration = millis(5);
/// The same two for a parked bid. A crowd that looked more often would use up the table's reads,
/// which the sequencer needs too.
pub const STORM_FIRST_POLL: Duration = millis(45);
pub const STORM_POLL_PAUSE: Duration = millis(12);
/// A queued bid asks for a direct turn this long after its send began. The group's own turn has
/// then answered most bids, and is about to answer most of the rest.
pub const DIRECT_WAIT: Duration = millis(62);
/// How often a direct turn decides its bid, if other writers keep coming first.
pub const DIRECT_ATTEMPTS: usize = 3;
/// How long an environment asks for no direct turn after one was throttled.
pub const DIRECT_REST: Duration = millis(2000);
/// With this many requests in a second, a slow bid asks for the storm lane and not a direct turn.
pub const BUSY_REQUESTS: u64 = 24;
/// One queued request in this many is counted.
pub const QUEUED_SAMPLE: u64 = 8;
/// A bid in a storm asks for a standby after this. It can ask only during its first wait.
pub const STANDBY_WAIT: Duration = millis(150);
const _: () = assert!(STANDBY_WAIT.as_millis() < SHORT_WAIT.as_millis());
/// A standby steps in if nothing has been committed for this long. Any sooner, and it would fight a
/// sequencer whose commit is only slow.
pub const STORM_STALL: Duration = millis(220);
/// At most one standby is started for an auction in each slot of this length.
pub const STANDBY_SLOT: Duration = millis(200);
/// After this, a request without a verdict makes sure that it is in the right lane.
pub const SHORT_WAIT: Duration = millis(200);
/// The same for a request that is parked while the storm lane is about to open.
pub const OPENING_WAIT: Duration = millis(600);
/// Once this many requests have gone to a group in one second, the next ones are parked.
pub const RISING_REQUESTS: u64 = 40;
/// After this, the answer is PENDING.
pub const LONG_WAIT: Duration = millis(2000);
/// The same for a bid in a storm. Waiting any longer, 2,000 a second would fill every environment,
/// and the next bids would be shed.
pub const STORM_WAIT: Duration = millis(280);
/// How long a reader who has seen one item of a transaction waits for another. The slowest
/// transactions take about 200 ms in all.
pub const TRANSACTION_WAIT: Duration = millis(500);
pub const RECEIPT_LIFETIME: Duration = Duration::from_hours(90 * 24);
/// One caller's requests on one listing or order are counted in windows of this length.
pub const RATE_WINDOW: Duration = millis(1000);

// Sequencing

/// The most messages that Lambda takes from a FIFO queue at once.
pub const QUEUE_BATCH: usize = 10;
/// A transaction takes 100 items: the state, the log page, the description, the pictures, the
/// order, and receipts.
pub const ACCEPTED_PER_COMMIT: usize = 95;
/// A sealed bid's standing goes with its receipt, since the next raise is held against it.
pub const SEALED_PER_COMMIT: usize = ACCEPTED_PER_COMMIT / 2;
/// A commit of up to this many events writes its bidders' standings too.
pub const SMALL_COMMIT: usize = 10;
/// How many commits in a row may fail their conditions before the batch goes back to the queue.
pub const COMMIT_ATTEMPTS: usize = 8;
/// This many requests for one auction in one batch open its storm lane.
pub const STORM_BATCH: usize = 4;
/// Fewer than this many requests in a whole linger close it.
pub const CALM_REQUESTS: usize = 10;
/// How long one invocation serves a storm.
pub const LINGER: Duration = millis(3000);
/// How long it then has to decide what it has read. The function's timeout is 4 s.
pub const OVERTIME: Duration = millis(400);
/// 6,000 bids/s are 12,000 writes and deletes, and a partition takes 1,000.
pub const STORM_SHARDS: u64 = 16;
/// The most rows of one shard that are being decided at a time.
pub const BUFFER_PAGE: usize = 100;
/// How often a storm's buffer is read. Reading without pause would take half of the processor.
pub const BUFFER_INTERVAL: Duration = millis(20);
/// How many rounds may be writing refusals at once.
pub const CONCURRENT_ROUNDS: usize = 4;
/// A round with up to this many refusals makes a call for each, which is quickest and cheapest.
/// More would keep the next commit waiting for the processor, so they go in transactions.
pub const SINGLE_REFUSALS: usize = 64;
pub const REFUSALS_AT_ONCE: usize = 25;
/// A lingering turn asks for relief this long before it stops reading: enough for a cold start.
pub const RELIEF_LEAD: Duration = millis(150);
/// The relief begins this long after that stop, by when the next turn has usually come.
pub const RELIEF_DELAY: Duration = millis(110);
/// Shed bids this close together belong to one outage. Clients are told to retry each second.
pub const SHED_GAP: Duration = millis(3000);
/// The most seconds of shedding that one extension makes up for.
pub const SHED_SECONDS: usize = 3600;

// Sales

/// 10,000 joins/s are 20,000 writes and deletes, and a partition takes 1,000.
pub const JOIN_SHARDS: u64 = 32;
/// The most rows of one shard that a turn places.
pub const JOIN_PAGE: usize = 128;
/// The most rows of one shard that are read to find a customer's join. They cost about five read
/// units, so all of the gateway's 10,000 requests/s would use half of each shard's 3,000.
pub const JOINS_SEARCHED: usize = 64;
pub const TICKET_REQUEST_SHARDS: u64 = 4;
/// How long a join has to be stored before later ones are placed: enough for a cold start.
pub const JOIN_SETTLING: Duration = millis(750);
pub const LINE_PAGE: u32 = 50;
/// How many entries a block of the waiting list, or of the list of offers, has. That is usually
/// 8 KB, and at most 250.
pub const LIST_BLOCK: u32 = 1024;
/// A transaction takes 4 MB. These two keep its blocks and its pages each under half of that.
pub const BLOCKS_PER_COMMIT: usize = 7;
pub const ITEMS_PER_COMMIT: usize = 8000;
/// How much of the waiting list is read to count those ahead of a basket of several options.
pub const AHEAD_POSITIONS: u32 = 8 * LIST_BLOCK;
/// How many offers one page of a sale's paid orders covers.
pub const PACKING_PAGE: u32 = 500;
/// How many tickets the sequencer reads at a time. They fit one transaction.
pub const TICKETS_AT_ONCE: u32 = 90;
/// A turn begins no further step after this. The function's timeout is 4 s.
pub const SALE_TURN: Duration = millis(1500);
/// While a crowd joins, one invocation begins turn after turn for this long. Each trip through the
/// queue risks its slowest delivery.
pub const SALE_LINGER: Duration = millis(1000);
/// A turn that places this many joins has met a crowd.
pub const CROWD_JOINS: usize = 10;
/// How far ahead the sequencer promises to keep reading a sale's buffers. It renews at half.
pub const POLLING: Duration = millis(3000);
/// How long before the start polling begins, which is also when the join function is warmed.
pub const START_LEAD: Duration = millis(6000);
/// Wakes that are sent within one slot become one message.
pub const WAKE_SLOT: Duration = millis(250);
/// How far apart the clocks of two functions may be.
pub const CLOCK_SKEW: Duration = millis(100);
/// About this many options make a sale's record cost one more read unit. Its key takes 3,000 a
/// second, so a function keeps a larger record for longer, up to [`LONGEST_SALE_CACHE`].
pub const OPTIONS_PER_READ: usize = 8;
pub const LONGEST_SALE_CACHE: Duration = millis(1000);
/// How long a warming call keeps its environment busy, so that the next call starts another.
pub const WARMING: Duration = millis(1500);
/// Sales that start within this time of each other share one warming.
pub const WARMING_INTERVAL: Duration = Duration::from_secs(30);
/// The most tickets that one customer can have in a sale, one after another.
pub const TICKETS_PER_CUSTOMER: usize = 10;
pub const SALE_TICK_SLOT: Duration = millis(1000);
/// CloudFront takes 250,000 requests/s, so a longer line asks less often.
pub const WAITING_PER_SLOT: u32 = 200_000;

// Catalogues

pub const CATALOGUE_LOTS: u32 = 10_000;
/// Batches that one request reads at once. A table takes 12,000 read units a second at first, and
/// bids need most of them.
pub const BULK_READS_AT_ONCE: usize = 2;
/// To one consignor in one catalogue, which are stored as one item.
pub const PAYOUTS: usize = 100;
/// Of all its lots together, which an import may have to read within one request.
pub const CATALOGUE_BYTES: usize = 20_000_000;
/// Lambda takes 6 MB, and the gateway hands a body over in Base64.
pub const LARGEST_SHEET: usize = 4_000_000;
/// Listing a lot takes about 10 write units. Steps of this size leave most of a new table to bids.
pub const LOTS_PER_STEP: usize = 100;
/// An item holds 400 KB.
pub const BYTES_PER_STEP: usize = 250_000;
/// As long as the queue keeps the step that needs them.
pub const STAGING_LIFETIME: Duration = Duration::from_hours(15 * 24);
/// How many of the lots that a job passed over it names.
pub const SKIPPED_LOTS: usize = 100;

// Finding lots

/// A block of a full catalogue's index holds about 20 lots, in 2 or 3 KB.
pub const INDEX_BLOCKS: u64 = 512;
/// A search reads these side by side.
pub const INDEX_PARTITIONS: u64 = 8;
pub const BLOCKS_AT_ONCE: usize = 16;
/// How long an environment goes on using an index that it has read.
pub const INDEX_KEPT_PER_LOT: Duration = millis(1);
/// At most one search begins to fill an index in each slot of this length.
pub const FILLING_SLOT: Duration = Duration::from_secs(15);
/// After each 100 lots, which leaves most of the ledger's reads to bids.
pub const FILLING_PAUSE: Duration = millis(20);
pub const SEARCH_CATEGORIES: usize = 200;

// Pictures

/// A camera of 50 megapixels writes up to about 35 MB.
pub const LARGEST_PICTURE: u64 = 40 * 1024 * 1024;
/// For a whole picture to go to or from the bucket.
pub const TRANSFER_TIMEOUT: Duration = Duration::from_secs(10);
pub const PHOTOS_PER_REQUEST: usize = 1000;
pub const UPLOAD_LIFETIME: Duration = Duration::from_mins(10);
pub const PICTURE_LINK_LIFETIME: Duration = Duration::from_mins(30);

// Timers

/// Scheduler may be a minute late, so it fires this long before a timer is due.
pub const SCHEDULE_LEAD: Duration = Duration::from_secs(120);
/// Nearer timers need only a delayed message. The margin keeps schedules out of the past.
pub const SCHEDULE_BEYOND: Duration = Duration::from_secs(130);
/// Two sweeps can be 119 s apart.
pub const SWEEP_HORIZON: Duration = Duration::from_secs(150);
/// Delays are whole seconds. Being up to this late saves most of the sleeping for the rest.
pub const TIMER_SLACK: Duration = millis(250);

// The heartbeat

pub const BEAT_INTERVAL: Duration = millis(1000);
/// Enough for a cold start. A check waits no longer than this for its beat.
pub const BEAT_TIMEOUT: Duration = millis(1500);
/// A bid may have moved an auction's end by a few seconds, and the new end gets no timer until a
/// check has passed through the queue. So beats go on for this long after the old one.
pub const BEATS_PAST_END: Duration = millis(3000);
/// Longer than a queue keeps the check that may need it.
pub const BEAT_LIFETIME: Duration = Duration::from_hours(15 * 24);
/// One deadline needs at most 12.
pub const BEATS_PER_READ: usize = 24;
/// In a storm one bid in this many counts as a beat. They share a key, which takes 1,000 writes/s.
pub const STORM_BEAT_SAMPLE: u32 = 32;

// Watchers

/// Five frames a second for one auction, at most.
pub const FRAME_INTERVAL: Duration = millis(200);
/// One push worker serves one shard of an audience, all at once.
pub const SEATS_PER_SHARD: usize = 250;
/// The fan-out pushes to an audience this small itself.
pub const INLINE_AUDIENCE: u64 = 50;
/// The share of the push budget that one auction may take.
pub const AUCTION_BUDGET_PERCENT: u64 = 80;
/// Pushes per second that one counter item accounts for.
pub const BUDGET_PER_COUNTER: u64 = 50_000;
/// Sending sockets to the ticks comes on top of the budget, so it goes this many times slower.
pub const DISMISSAL_SLOWDOWN: u64 = 8;
/// The longest that a worker waits for the budget before it sends sockets to the ticks.
pub const DISMISSAL_DELAY: Duration = Duration::from_secs(20);
/// API Gateway waits up to 29 s for `$connect`, and only then does a socket exist.
pub const SOCKET_OPENING: Duration = Duration::from_secs(30);
/// API Gateway closes every socket after two hours.
pub const SOCKET_LIFETIME: Duration = Duration::from_hours(3);
pub const TICK_SLOT: Duration = millis(500);
/// How often followers poll an auction that is quiet and far from its end.
pub const QUIET_TICK_SLOT: Duration = millis(5000);
/// How long without a change, and how far from the start and end, counts as quiet.
pub const QUIET_SPAN: Duration = Duration::from_secs(300);

// Feeds

/// How far back a feed's usual tick looks. A follower may miss 2 s of them.
pub const SHORT_SPAN: Duration = millis(3000);
/// The same for one who has missed more, such as a phone that has slept.
pub const LONG_SPAN: Duration = Duration::from_secs(300);
/// A row is in its feed within this time of its stamp.
pub const FEED_WRITE: Duration = millis(900);
/// A tick reads no more rows, and no more than 1 MB. One key gives 12 MB a second.
pub const FEED_ROWS: usize = 1000;
pub const FEED_ROW_FRAMES: usize = 100;

// Staff

/// A void lowers the minimum bid, so its reply waits out the state cache and a replica that
/// lags by two seconds.
pub const VOID_SETTLING: Duration = millis(2500);
/// The most auctions that one request extends.
pub const RANGE_AUCTIONS: usize = 20_000;
/// How many commits one query of a log reads, unless they come to 1 MB first.
pub const LOG_PAGES: usize = 2000;
/// A ranking's checkpoint is stored in parts of this size, which fit an item even when escaped.
pub const CHECKPOINT_PART_BYTES: usize = 190_000;
/// About as many events as cost the same to read as one part. A shorter log has no checkpoint.
pub const CHECKPOINT_EVENTS: u64 = 1000;
pub const CHECKPOINT_LIFE: Duration = Duration::from_hours(90 * 24);

/// A shill report reads a seller's newest listings, until it has this many or this many events.
pub const SHILL_AUCTIONS: usize = 1000;
pub const SHILL_EVENTS: u64 = 150_000;
/// How many of the highest scores it follows up, and how many bidders it compares them with.
pub const SHILL_CANDIDATES: usize = 50;
/// How many of one bidder's auctions it counts.
pub const SHILL_STANDINGS: usize = 3000;

// Settling

pub const STRIPE_TIMEOUT: Duration = Duration::from_secs(8);
/// The saved card is not tried while a Checkout is open. Stripe allows no less than 30 minutes.
pub const CHECKOUT_LIFETIME: Duration = Duration::from_mins(35);
/// How far from now the time in Stripe's signature may be.
pub const SIGNATURE_TOLERANCE: Duration = Duration::from_secs(300);
pub const SECRET_LIFETIME: Duration = Duration::from_secs(300);

// Invoices

/// A turn has up to ten jobs, and 20 s.
pub const INVOICES_PER_JOB: usize = 100;
/// A transaction takes 4 MB, and one more invoice may follow this many bytes.
pub const BYTES_PER_NUMBERING: usize = 500_000;
/// An item holds 400 KB. This leaves room for every line's ending.
pub const LARGEST_INVOICE: usize = 340_000;
/// As stored. In a reply, invoices take about twice as much, and Lambda returns 6 MB.
pub const INVOICE_PAGE_BYTES: usize = 2_000_000;
/// How many lots a close reads at first, to see whether all have closed.
pub const FIRST_CLOSING_PAGE: usize = 4;

// Notifying

/// A page is at most about 100 KB, and a message 1 MiB.
pub const PAGES_PER_JOB: usize = 8;
pub const PEOPLE_PER_JOB: usize = 100;
/// A bidder gets at most one mail about being outbid on an auction in this time.
pub const MAIL_INTERVAL: Duration = Duration::from_mins(15);
/// One mail reminds a person of a catalogue's lots for this long.
pub const REMINDER_INTERVAL: Duration = Duration::from_hours(4);
/// An outage that leaves less time than this is not told: the news would come too late, and a
/// crowd's notifications would load the tables just as they recover.
pub const TOLD_EXTENSION: Duration = Duration::from_mins(2);
/// An occasion is over for someone once it has brought them nothing for this long. That is enough
/// for a saved card to be charged.
pub const GATHERING_PAUSE: Duration = Duration::from_secs(10);
/// A catalogue's mail waits this much longer for each lot, since all may end at once.
pub const GATHERING_PER_LOT: Duration = millis(30);
pub const LONGEST_GATHERING_PAUSE: Duration = Duration::from_mins(6);
/// Bills with one deadline can run out this far apart, since each has its own last try and evidence.
pub const LAPSES_APART: Duration = Duration::from_mins(1);
/// How long news of an unpaid lot, or of a second chance, may wait for that of other lots.
pub const LAPSES_GATHERING: Duration = Duration::from_hours(1);
/// No mail waits longer, even for a catalogue that is still closing.
pub const LONGEST_GATHERING: Duration = Duration::from_hours(12);
/// For this long only one delivery may send a mail. The queue repeats a failed one after 30 s.
pub const MAIL_LEASE: Duration = Duration::from_secs(20);
/// In one mail. Their ids are stored as one item, which holds 400 KB.
pub const MAIL_NOTIFICATIONS: usize = 15_000;
/// Under one heading of a mail. Some mail programs cut a mail off at about 100 KB.
pub const MAIL_ROWS: usize = 100;
/// How many of an invoice's lots one notification names.
pub const NOTIFICATION_LINES: usize = 20;
pub const WEBHOOKS: usize = 20;
pub const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(15);
/// The pauses between tries. The last, which is the longest delay that SQS has, repeats.
pub const WEBHOOK_PAUSES: [Duration; 4] = [
    Duration::from_secs(5),
    Duration::from_secs(30),
    Duration::from_mins(3),
    Duration::from_mins(15),
];
/// How long after an event it is still retried.
pub const WEBHOOK_RETRY_SPAN: Duration = Duration::from_hours(72);
pub const DELIVERY_LIFETIME: Duration = Duration::from_hours(30 * 24);

// Lists

pub const PAGE: usize = 25;
/// A page of one's own bids. The site reads the open ones before it shows any.
pub const BIDS_PAGE: usize = 100;
/// A page of an export, or of one bidder's attempts.
pub const LONG_PAGE: usize = 1000;
pub const DRAW_PAGE: u32 = 1000;
/// How many events one page of history spans. It exceeds what one commit can log.
pub const HISTORY_SPAN: u64 = 120;
/// Spreads the writes to the indexes of endings and timers.
pub const INDEX_SHARDS: u64 = 4;

// Operating

/// A timer that is this late has been missed by the sweep too, so the stack is stuck.
pub const STUCK_TIMER: Duration = Duration::from_mins(3);
/// One call of a repair begins no further step after this. The AWS CLI waits 60 s for a reply.
pub const REPAIR_TIME: Duration = Duration::from_secs(40);
/// How many items one step scans. A page of a log can hold 95 standings.
pub const REPAIR_PAGE: usize = 200;
/// How many views it checks at once. Few, which leaves the ledger's read capacity to bids.
pub const VIEWS_AT_ONCE: usize = 16;

// Signing keys

/// How long a key that the issuer has withdrawn is still trusted.
pub const KEY_LIFETIME: Duration = Duration::from_secs(600);
/// Tokens that name unknown keys cause at most one fetch in this time.
pub const KEY_FETCH_INTERVAL: Duration = Duration::from_secs(10);
/// How far ahead of ours the issuer's clock may be.
pub const ISSUER_CLOCK_SKEW: Duration = Duration::from_secs(60);
