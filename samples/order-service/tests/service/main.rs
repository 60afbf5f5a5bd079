//! Talks to the service as a client does.

mod server;

use std::thread;

use serde_json::{Value, json};
use server::{Database, Server};

const CARD: &str = r#"{"card": "4242"}"#;
const HOUR_MS: &str = "3600000";

/// A new order of 1200 cents.
fn fill(server: &Server) -> Value {
    let (status, order) = server.post("", "");
    assert_eq!(status, 201);
    let (status, order) = server.post(&format!("/{}/items", order["id"]), r#"{"cents": 1200}"#);
    assert_eq!(status, 200);
    order
}

/// Changes the stored times as if the service had been down that long.
fn pass_time(database: &Database, millis: i64) {
    let nanos = millis * 1_000_000;
    database.execute(&format!(
        "UPDATE orders SET saved_at = saved_at - {nanos}, wake_at = wake_at - {nanos}"
    ));
}

#[test]
fn orders_and_their_timers_go_on_after_the_process_is_killed() {
    let database = Database::new("killed");
    let server = database.serve(&[("ORDERS_PAY_WITHIN_MS", HOUR_MS)]);
    let (first, _second) = (fill(&server), fill(&server));
    drop(server);

    // An order keeps the deadline that it was given, whatever new ones get.
    let server = database.serve(&[("ORDERS_PAY_WITHIN_MS", "1")]);
    let (_, order) = server.post("/1/items", r#"{"cents": 34}"#);
    assert_eq!(
        (&order["state"], &order["total"]),
        (&json!("Unpaid"), &json!(1234))
    );
    assert_eq!(order["wake_at_ms"], first["wake_at_ms"]);
    assert_eq!(server.post("/1/pay", CARD).1["state"], "Shipped");
    drop(server);

    pass_time(&database, 3_599_000);
    let server = database.serve(&[]);
    server.wait_for("/2", "Expired");
    let (_, order) = server.post("/1/deliver", "");
    assert_eq!(
        (&order["state"], &order["ledger"]),
        (&json!("Delivered"), &json!(["charged 1234"]))
    );
}

#[test]
fn a_long_outage_uses_up_only_one_retry() {
    let database = Database::new("outage");
    let settings = [("ORDERS_COURIER_BUSY", "9"), ("ORDERS_RETRY_MS", HOUR_MS)];
    let server = database.serve(&settings);
    fill(&server);
    assert_eq!(server.post("/1/pay", CARD).1["attempts"], 1);
    drop(server);

    pass_time(&database, 86_400_000);
    let (status, order) = database.serve(&settings).post("/1/deliver", "");
    assert_eq!(
        (status, &order["state"], &order["attempts"]),
        (409, &json!("AwaitingCourier"), &json!(2))
    );
}

#[test]
fn an_illegal_event_is_a_conflict_that_names_the_state() {
    let database = Database::new("illegal");
    let server = database.serve(&[]);
    server.post("", "");
    let (status, order) = server.post("/1/deliver", "");
    assert_eq!(
        (status, &order["error"]),
        (409, &json!("event Deliver is not allowed in state Unpaid"))
    );
    let (status, order) = server.post("/1/pay", CARD);
    assert_eq!(
        (status, &order["error"]),
        (409, &json!("a guard refused event Pay in state Unpaid"))
    );
    assert_eq!(server.post("/2/cancel", "").0, 404);
    assert_eq!(server.post("/1/items", r#"{"cents": -1}"#).0, 422);
}

#[test]
fn a_failed_payment_leaves_the_order_where_it_was() {
    let database = Database::new("declined");
    let server = database.serve(&[]);
    let before = fill(&server);
    let (status, order) = server.post("/1/pay", r#"{"card": "declined"}"#);
    assert_eq!(
        (status, &order["error"]),
        (402, &json!("the card was declined"))
    );
    assert_eq!(server.get("/1"), (200, before));
    assert_eq!(
        server.post("/1/pay", CARD).1["ledger"],
        json!(["charged 1200"])
    );
}

#[test]
fn the_courier_is_tried_three_times() {
    let refunded = json!(["charged 1200", "refunded 1200"]);
    for (busy, state, ledger) in [
        ("2", "Shipped", json!(["charged 1200"])),
        ("3", "Refunded", refunded),
    ] {
        let database = Database::new("courier");
        let server = database.serve(&[("ORDERS_COURIER_BUSY", busy), ("ORDERS_RETRY_MS", "10")]);
        fill(&server);
        assert_eq!(server.post("/1/pay", CARD).1["state"], "AwaitingCourier");
        let order = server.wait_for("/1", state);
        assert_eq!((&order["attempts"], &order["ledger"]), (&json!(3), &ledger));
    }
}

#[test]
fn an_unpaid_order_expires() {
    let database = Database::new("expiry");
    let server = database.serve(&[("ORDERS_PAY_WITHIN_MS", "50")]);
    server.post("", "");
    assert_eq!(server.wait_for("/1", "Expired")["wake_at_ms"], Value::Null);
    assert_eq!(server.post("/1/pay", CARD).0, 409);
}

#[test]
fn concurrent_requests_lose_no_update_and_charge_once() {
    let database = Database::new("concurrent");
    let server = database.serve(&[]);
    let together = |path: &str, body: &str| {
        let mut statuses: Vec<_> = thread::scope(|scope| {
            let clients: Vec<_> = (0..24)
                .map(|_| scope.spawn(|| server.post(path, body).0))
                .collect();
            clients
                .into_iter()
                .map(|client| client.join().unwrap())
                .collect()
        });
        statuses.sort_unstable();
        statuses
    };
    assert_eq!(together("", ""), [201; 24]);
    assert_eq!(server.get("/24").0, 200);
    assert_eq!(together("/1/items", r#"{"cents": 10}"#), [200; 24]);
    assert_eq!(together("/1/pay", CARD), [&[200][..], &[409; 23]].concat());
    assert_eq!(server.get("/1").1["ledger"], json!(["charged 240"]));
}

#[test]
fn an_order_that_no_longer_fits_is_reported_and_holds_up_no_other() {
    let database = Database::new("misfit");
    let server = database.serve(&[]);
    let _ = (fill(&server), fill(&server));
    drop(server);

    database
        .execute("UPDATE orders SET machine = replace(machine, 'Unpaid', 'Draft') WHERE id = 1");
    pass_time(&database, 86_400_000);
    let server = database.serve(&[]);
    server.wait_for("/2", "Expired");
    let (status, reply) = server.post("/1/cancel", "");
    assert_eq!(status, 500);
    assert!(
        reply["error"]
            .as_str()
            .unwrap()
            .contains("no state `Draft`"),
        "{reply}"
    );
}
