//! Reading and writing items of any kind, with retries. Each feature lays out its own items, and
//! `docs/internals/storage.md` lists them all.

mod lists;
mod receipts;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use backon::BackoffBuilder;
use futures::future::try_join_all;
use outcry_rules::Time;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    format::{FORMAT, from_json, require_format, to_json},
    limits::{COMMIT_ATTEMPTS, MORE_RETRIES, PAGE, REPAIR_PAGE, RETRIES},
    ports::{
        BATCH_GET_KEYS, BATCH_WRITE_ITEMS, Condition, Fault, Item, Key, Put, Query, Read, Rows,
        Source, Table, Tables,
    },
    retry::{pauses, retry_up_to},
};

pub use self::lists::*;
pub(crate) use self::receipts::*;

pub(crate) const LEDGER: Source = Source::Table(Table::Ledger, Read::Strong);
pub(crate) const WORKING: Source = Source::Table(Table::Working, Read::Strong);

#[derive(Clone)]
pub struct Store {
    tables: Arc<dyn Tables>,
    retries: usize,
    page_size: usize,
}

impl Store {
    pub fn new(tables: Arc<dyn Tables>) -> Self {
        Self { tables, retries: RETRIES, page_size: PAGE }
    }

    pub(crate) fn with_retries(&self, retries: usize) -> Self {
        Self { retries, ..self.clone() }
    }

    pub(crate) fn with_pages_of(&self, page_size: usize) -> Self {
        Self { page_size, ..self.clone() }
    }

    async fn retry<T, F>(&self, call: impl FnMut() -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        retry_up_to(self.retries, call).await
    }

    pub(crate) async fn get_item(
        &self,
        table: Table,
        key: &Key,
        read: Read,
    ) -> Result<Option<Item>, Fault> {
        self.retry(|| self.tables.get(table, key, read)).await
    }

    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        table: Table,
        key: &Key,
    ) -> Result<Option<T>, Fault> {
        self.read(table, key, Read::Strong).await
    }

    pub(crate) async fn read<T: DeserializeOwned>(
        &self,
        table: Table,
        key: &Key,
        read: Read,
    ) -> Result<Option<T>, Fault> {
        self.get_item(table, key, read).await?.as_ref().map(body).transpose()
    }

    /// A value, or its default, and the version with which [`versioned_put`] can replace it.
    pub(crate) async fn get_to_change<T: Default + DeserializeOwned>(
        &self,
        table: Table,
        key: &Key,
    ) -> Result<(T, u64), Fault> {
        let stored = self.get_item(table, key, Read::Strong).await?;
        let value = stored.as_ref().map(body).transpose()?.unwrap_or_default();
        Ok((value, stored.map_or(0, |item| item.version) + 1))
    }

    /// Applies `change` to a value in the ledger, again if someone else got there first, and gives
    /// the value as it then is. `once` is written with it: a receipt, which stops a repeat, and an
    /// entry in the audit trail.
    pub(crate) async fn change<T>(
        &self,
        key: Key,
        once: Option<[Put; 2]>,
        change: impl Fn(&mut T),
    ) -> Result<T, Fault>
    where
        T: Clone + Default + PartialEq + Serialize + DeserializeOwned,
    {
        self.change_with(key, once, change, |_, _| Vec::new()).await
    }

    /// The same, and writes the ledger items that `beside` makes of the old value and the new.
    pub(crate) async fn change_with<T>(
        &self,
        key: Key,
        once: Option<[Put; 2]>,
        change: impl Fn(&mut T),
        beside: impl Fn(&T, &T) -> Vec<Item>,
    ) -> Result<T, Fault>
    where
        T: Clone + Default + PartialEq + Serialize + DeserializeOwned,
    {
        let always = |item| Put { table: Table::Ledger, item, condition: Condition::Always };
        for _ in 0..COMMIT_ATTEMPTS {
            let (old, version) = self.get_to_change::<T>(Table::Ledger, &key).await?;
            let mut new = old.clone();
            change(&mut new);
            if new == old && once.is_none() {
                return Ok(new);
            }
            let put = versioned_put(Table::Ledger, key.clone(), version, &new);
            let mut puts = Vec::from_iter(once.iter().flatten().cloned().chain([put]));
            puts.extend(beside(&old, &new).into_iter().map(always));
            match self.transact(&puts).await?[..] {
                [] => return Ok(new),
                // It has been done before.
                [0, ..] if once.is_some() => {
                    return Ok(self.get(Table::Ledger, &key).await?.unwrap_or_default());
                }
                _ => {}
            }
        }
        Err(Fault::Throttled)
    }

    pub(crate) async fn query(&self, query: &Query) -> Result<Rows, Fault> {
        self.retry(|| self.tables.query(query)).await
    }

    /// The next items of a table, in no useful order, and where to go on if there may be more.
    pub async fn scan(
        &self,
        table: Table,
        after: Option<&Key>,
    ) -> Result<(Vec<Item>, Option<Key>), Fault> {
        self.retry(|| self.tables.scan(table, after, REPAIR_PAGE)).await
    }

    /// Says whether its condition held.
    pub(crate) async fn put(&self, put: &Put) -> Result<bool, Fault> {
        self.retry(|| self.tables.put(put)).await
    }

    /// Writes all or none, and gives the positions of the puts whose conditions failed.
    pub(crate) async fn transact(&self, puts: &[Put]) -> Result<Vec<usize>, Fault> {
        self.retry(|| self.tables.transact(puts)).await
    }

    /// Adds to a counter and gives its total. It is not retried, since that could count twice.
    pub(crate) async fn add(&self, key: &Key, amount: u64, expires_at: Time) -> Result<u64, Fault> {
        self.tables.add(key, amount, expires_at).await
    }

    /// Adds one to a counter that is only a hint, so a failure counts as zero.
    pub(crate) async fn count(&self, key: &Key, now: Time) -> u64 {
        self.add(key, 1, now + Duration::from_hours(1)).await.unwrap_or(0)
    }

    pub(crate) async fn read_count(&self, key: &Key) -> u64 {
        let counter = self.tables.get(Table::Working, key, Read::Eventual).await;
        counter.ok().flatten().map_or(0, |counter| counter.version)
    }

    pub(crate) async fn put_working(&self, item: Item) -> Result<(), Fault> {
        let put = Put { table: Table::Working, item, condition: Condition::Always };
        self.put(&put).await.map(drop)
    }

    /// The items that exist, in the order of their keys.
    pub(crate) async fn get_all(&self, table: Table, keys: &[Key]) -> Result<Vec<Item>, Fault> {
        let get = |keys: Vec<Key>| async move { self.tables.batch_get(table, &keys).await };
        let batches = keys.chunks(BATCH_GET_KEYS).map(|keys| self.finish_batch(keys, get));
        let found = try_join_all(batches).await?.into_iter().flatten();
        let mut found: BTreeMap<_, _> = found.map(|item| (item.key.clone(), item)).collect();
        Ok(keys.iter().filter_map(|key| found.remove(key)).collect())
    }

    pub(crate) async fn put_all_working(&self, items: &[Item]) -> Result<(), Fault> {
        let batches = items.chunks(BATCH_WRITE_ITEMS).map(async |items| {
            let put = |keys: Vec<Key>| async move {
                let left: Vec<_> =
                    items.iter().filter(|it| keys.contains(&it.key)).cloned().collect();
                Ok((vec![], self.tables.batch_put(&left).await?))
            };
            let keys: Vec<_> = items.iter().map(|item| item.key.clone()).collect();
            self.finish_batch(&keys, put).await
        });
        try_join_all(batches).await.map(drop)
    }

    pub(crate) async fn delete_all(&self, keys: &[Key]) -> Result<(), Fault> {
        let delete =
            |keys: Vec<Key>| async move { Ok((vec![], self.tables.batch_delete(&keys).await?)) };
        let batches = keys.chunks(BATCH_WRITE_ITEMS).map(|keys| self.finish_batch(keys, delete));
        try_join_all(batches).await.map(drop)
    }

    /// Repeats a batch call, which may succeed in part, until no key is left.
    async fn finish_batch<F>(
        &self,
        keys: &[Key],
        call: impl Fn(Vec<Key>) -> F,
    ) -> Result<Vec<Item>, Fault>
    where
        F: Future<Output = Result<(Vec<Item>, Vec<Key>), Fault>>,
    {
        let (mut found, mut left) = (Vec::new(), keys.to_vec());
        let mut pauses = pauses(MORE_RETRIES).build();
        loop {
            let (items, unprocessed) = self.retry(|| call(left.clone())).await?;
            found.extend(items);
            if unprocessed.is_empty() {
                return Ok(found);
            }
            left = unprocessed;
            tokio::time::sleep(pauses.next().ok_or(Fault::Throttled)?).await;
        }
    }
}

pub(crate) fn key(partition: String, sort: impl Into<String>) -> Key {
    Key { partition, sort: sort.into() }
}

pub(crate) fn item(key: Key, value: &impl Serialize) -> Item {
    Item { key, format: FORMAT, body: to_json(value), ..Item::default() }
}

/// It holds only if `version` follows the stored one.
pub(crate) fn versioned_put(table: Table, key: Key, version: u64, value: &impl Serialize) -> Put {
    let item = Item { version, ..item(key, value) };
    Put { table, item, condition: Condition::succeeding(version) }
}

pub(crate) fn body<T: DeserializeOwned>(item: &Item) -> Result<T, Fault> {
    require_format(item.format)?;
    from_json(&item.body)
}

pub(crate) fn bodies<T: DeserializeOwned>(items: &[Item]) -> Result<Vec<T>, Fault> {
    items.iter().map(body).collect()
}

/// A time as text that sorts in time order.
pub(crate) fn sortable(time: Time) -> String {
    format!("{:015}", time.millis())
}
