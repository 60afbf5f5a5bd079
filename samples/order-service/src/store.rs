//! The database: a row for each order, with its machine as JSON.

use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, OptionalExtension, params};

use crate::Result;
use crate::order::Machine;

/// Nanoseconds since 1970.
pub type Moment = i64;

// Sets up the database. It locks the file against any second process, since the locks on orders are
// in memory.
const SCHEMA: &str = "
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS orders (
        id INTEGER PRIMARY KEY, machine TEXT NOT NULL, saved_at INTEGER NOT NULL, wake_at INTEGER
    );
    CREATE INDEX IF NOT EXISTS orders_by_wake_at ON orders (wake_at);
    CREATE TABLE IF NOT EXISTS ledger (order_id INTEGER NOT NULL, entry TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS ledger_by_order ON ledger (order_id);
    COMMIT;
";

#[derive(Clone)]
pub struct Order {
    pub id: i64,
    pub machine: Machine,
    /// The time that the machine has caught up with.
    pub saved_at: Moment,
    /// When the machine next needs an `update`.
    pub wake_at: Option<Moment>,
    pub ledger: Vec<String>,
}

pub struct Store(Arc<Mutex<Connection>>);

impl Store {
    pub fn open(path: &str) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// SQLite blocks, so it runs off the async threads.
    async fn run<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = Arc::clone(&self.0);
        let work = move || query(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
        tokio::task::spawn_blocking(work).await?
    }

    pub async fn last_id(&self) -> Result<i64> {
        let sql = "SELECT coalesce(max(id), 0) FROM orders";
        self.run(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))
            .await
    }

    pub async fn load(&self, id: i64) -> Result<Option<Order>> {
        self.run(move |db| {
            let sql = "SELECT machine, saved_at, wake_at FROM orders WHERE id = ?";
            let row = db.query_row(sql, [id], |row| <(String, _, _)>::try_from(row));
            let Some((machine, saved_at, wake_at)) = row.optional()? else {
                return Ok(None);
            };
            let mut entries =
                db.prepare("SELECT entry FROM ledger WHERE order_id = ? ORDER BY rowid")?;
            let entries = entries.query_map([id], |row| row.get(0))?;
            Ok(Some(Order {
                id,
                machine: serde_json::from_str(&machine)?,
                saved_at,
                wake_at,
                ledger: entries.collect::<rusqlite::Result<_>>()?,
            }))
        })
        .await
    }

    /// Stores the order and the new entries of its ledger together, or neither.
    pub async fn save(&self, mut order: Order, entries: Vec<String>) -> Result<Order> {
        self.run(move |db| {
            let (change, machine) = (db.transaction()?, serde_json::to_string(&order.machine)?);
            let row = params![order.id, machine, order.saved_at, order.wake_at];
            change.execute("INSERT OR REPLACE INTO orders VALUES (?, ?, ?, ?)", row)?;
            for entry in &entries {
                change.execute("INSERT INTO ledger VALUES (?, ?)", params![order.id, entry])?;
            }
            change.commit()?;
            order.ledger.extend(entries);
            Ok(order)
        })
        .await
    }

    /// The order whose timer comes first.
    pub async fn next_to_wake(&self) -> Result<Option<(i64, Moment)>> {
        let sql =
            "SELECT id, wake_at FROM orders WHERE wake_at IS NOT NULL ORDER BY wake_at LIMIT 1";
        self.run(|db| Ok(db.query_row(sql, [], |row| row.try_into()).optional()?))
            .await
    }

    pub async fn postpone(&self, id: i64, until: Moment) -> Result<()> {
        let sql = "UPDATE orders SET wake_at = ? WHERE id = ?";
        self.run(move |db| Ok(db.execute(sql, [until, id]).map(drop)?))
            .await
    }
}
