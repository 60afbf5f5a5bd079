//! What can be told of a guard without running the machine.

use crate::model::Expr;

/// Returns the conditions that have a fixed value whenever the guard holds, each with that value.
pub(super) fn implications(guard: Option<&Expr>) -> Vec<(&Expr, bool)> {
    let mut implied = Vec::new();
    implied.extend(guard.map(|guard| (guard, true)));
    let mut taken_apart = 0;
    while let Some(&condition) = implied.get(taken_apart) {
        taken_apart += 1;
        match condition {
            (Expr::Not(inner), value) => implied.push((inner, !value)),
            (Expr::All(parts), value @ true) | (Expr::Any(parts), value @ false) => {
                for part in parts {
                    implied.push((part, value));
                }
            }
            _ => {}
        }
    }
    implied
}

/// Whether the guard uses `in`.
pub(super) fn asks_about_states(guard: &Expr) -> bool {
    let mut asks = false;
    guard.walk(&mut |part| asks |= matches!(part, Expr::In(_)));
    asks
}
