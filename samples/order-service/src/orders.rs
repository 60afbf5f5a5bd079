//! Runs the machines: lock, load, catch up with the clock, dispatch, save.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use tokio::sync::{Mutex, MutexGuard, Notify};

use crate::Result;
use crate::order::{Event, EventKind, Machine, State, TryError};
use crate::shop::{Declined, Shop, Terms};
use crate::store::{Moment, Order, Store};

/// How long to wait after a failure. The machine asks for an `update` at once, which would be a
/// tight loop.
const AFTER_FAILURE: Duration = Duration::from_secs(5);

pub type Refusal = TryError<State, EventKind, Declined>;

pub struct Orders {
    pub store: Store,
    terms: Terms,
    /// Each order uses the lock that its id picks. It is held from loading to saving, so that no
    /// update is lost.
    locks: [Mutex<()>; 64],
    numbering: Mutex<()>,
    timers_changed: Notify,
}

fn now() -> Moment {
    later(0, UNIX_EPOCH.elapsed().unwrap_or_default())
}

fn later(moment: Moment, by: Duration) -> Moment {
    moment.saturating_add(by.as_nanos().try_into().unwrap_or(Moment::MAX))
}

fn between(from: Moment, to: Moment) -> Duration {
    Duration::from_nanos(to.saturating_sub(from).try_into().unwrap_or(0))
}

impl Orders {
    pub fn new(store: Store, terms: Terms) -> Self {
        Self {
            store,
            terms,
            locks: std::array::from_fn(|_| Mutex::new(())),
            numbering: Mutex::new(()),
            timers_changed: Notify::new(),
        }
    }

    async fn lock(&self, id: i64) -> MutexGuard<'_, ()> {
        self.locks[id as usize % self.locks.len()].lock().await
    }

    pub async fn create(&self) -> Result<Order> {
        let _numbering = self.numbering.lock().await;
        let id = self.store.last_id().await? + 1;
        let mut shop = Shop::new(id, self.terms);
        let machine = Machine::start(&mut shop).await;
        let order = Order {
            id,
            machine: machine.map_err(|error| error.to_string())?,
            saved_at: now(),
            wake_at: None,
            ledger: Vec::new(),
        };
        self.save(order, shop).await
    }

    /// Fires the order's due timers, then sends it the event, if any. `None` if there is no such order.
    pub async fn drive(
        &self,
        id: i64,
        event: Option<Event>,
    ) -> Result<Option<(Order, Option<Refusal>)>> {
        let _order = self.lock(id).await;
        let Some(mut order) = self.store.load(id).await? else {
            return Ok(None);
        };
        let mut shop = Shop::new(id, self.terms);

        // With `skip`, a retry that fell due during an outage happens once, and the next wait is a
        // real one. The wall clock can go back, but the machine's time must not.
        let now = now().max(order.saved_at);
        order.machine.skip(between(order.saved_at, now));
        order.saved_at = now;
        let caught_up = order.machine.update(Duration::ZERO, &mut shop).await;

        let refusal = match (caught_up, event) {
            (Err(error), _) => Some(TryError::Action(error)),
            (Ok(_), Some(event)) => order.machine.try_dispatch(event, &mut shop).await.err(),
            (Ok(_), None) => None,
        };
        // The order is saved after a refusal too, since the steps before that one stand.
        Ok(Some((self.save(order, shop).await?, refusal)))
    }

    async fn save(&self, mut order: Order, shop: Shop) -> Result<Order> {
        let wait = order.machine.next_timeout();
        let wait = wait.map(|wait| if wait.is_zero() { AFTER_FAILURE } else { wait });
        order.wake_at = wait.map(|wait| later(order.saved_at, wait));
        let order = self.store.save(order, shop.ledger).await?;
        self.timers_changed.notify_one();
        Ok(order)
    }

    /// Sleeps until an order needs an `update`. All it knows is in the database, so a restart is
    /// no special case.
    pub async fn fire_timers(self: Arc<Self>) {
        loop {
            let wait = self.fire_next_timer().await.unwrap_or_else(|error| {
                eprintln!("error: {error}");
                AFTER_FAILURE
            });
            _ = tokio::time::timeout(wait, self.timers_changed.notified()).await;
        }
    }

    /// Fires the timer that is due first, if any, and returns how long to sleep.
    async fn fire_next_timer(&self) -> Result<Duration> {
        let Some((id, wake_at)) = self.store.next_to_wake().await? else {
            return Ok(Duration::MAX);
        };
        let wait = between(now(), wake_at);
        if !wait.is_zero() {
            return Ok(wait);
        }
        // One order that does not open must not hold up the others.
        if let Err(error) = self.drive(id, None).await {
            eprintln!("error: order {id}: {error}");
            let _order = self.lock(id).await;
            self.store.postpone(id, later(now(), AFTER_FAILURE)).await?;
        }
        Ok(Duration::ZERO)
    }
}
