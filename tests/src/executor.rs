//! Just enough of an executor to run a call, or to cancel it.

use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use mmd2rs_runtime::Clock;

use crate::Failed;

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Fails as soon as the future waits with no one to wake it.
pub fn finish<T>(mut future: Pin<&mut dyn Future<Output = T>>) -> Result<T, Failed> {
    let woken = Arc::new(Woken(AtomicBool::new(true)));
    let waker = Waker::from(woken.clone());
    while woken.0.swap(false, Ordering::Relaxed) {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Ok(value);
        }
    }
    Err(Failed)
}

pub async fn yield_once() {
    let mut has_waited = false;
    let wait = poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    });
    wait.await;
}

/// A clock on which no time passes.
pub struct StoppedClock;

impl Clock for StoppedClock {
    type Instant = Duration;

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    async fn sleep(&self, duration: Duration) {
        if !duration.is_zero() {
            pending().await
        }
    }
}
