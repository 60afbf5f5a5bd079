//! Reads the settings `with`, `allow` and `capacity`.

use super::{Declared, first_word, invalid, repeated};
use crate::diagnostic::{Check, Severity, meaning, picture, quoted};
use crate::drawing::Drawing;
use crate::feature::Feature;
use crate::label::{self, Read};
use crate::limits;
use crate::model::Asyncness;
use crate::report::Report;
use crate::span::Text;

impl Declared {
    pub(super) fn with(&mut self, option: &Text, report: &mut Report) {
        let known = Feature::NAMED
            .into_iter()
            .find(|(name, _)| *name == option.value);
        let Some((_, feature)) = known else {
            let names = Feature::NAMED.map(|(name, _)| name);
            let message = format!(
                "unknown option {}; the options are {}",
                quoted(&option.value),
                names.join(", ")
            );
            let mistake = meaning::UNKNOWN_SETTING.at(option.span, message);
            return report.unknown(mistake, &option.value, names);
        };
        match (feature, self.settings.with.asyncness) {
            (Feature::Async, Asyncness::Local) | (Feature::AsyncLocal, Asyncness::Send) => report
                .add(
                    invalid(option.span, "`async` and `async_local` cannot be combined")
                        .help("keep `async` if the futures must be `Send`, else `async_local`"),
                ),
            _ => self.settings.with.enable(feature),
        }
        if feature == Feature::Serde {
            self.settings.serde_at = Some(option.span);
        }
        if matches!(feature, Feature::Lean | Feature::Behaviors) {
            self.lean_or_behaviors = Some(option.span);
        }
    }

    /// Refuses `lean` together with `behaviors`. This runs after all lines are read, since either
    /// option may come from the build script or the command line.
    pub(super) fn check_lean(&self, drawing: &Drawing, report: &mut Report) {
        if self.settings.with.lean && self.settings.with.behaviors {
            let span = self.lean_or_behaviors.unwrap_or(drawing.header);
            let help = "a state's object is called by the hooks that `lean` leaves out; keep one of the two";
            report.add(invalid(span, "`lean` and `behaviors` cannot be combined").help(help));
        }
    }

    pub(super) fn allow(&mut self, name: &Text, report: &mut Report) {
        let warnings = || {
            Check::all()
                .filter(|check| check.severity == Severity::Warning)
                .map(|check| check.name)
        };
        let written = quoted(&name.value);
        if warnings().any(|known| known == name.value) {
            match self.is_inner(name.span) {
                true => self.allowed_within.push((name.value.clone(), name.span)),
                false => self.allowed.push(name.value.clone()),
            }
        } else if Check::all().any(|check| check.name == name.value) {
            report.add(invalid(
                name.span,
                format!("{written} is an error, and only a warning can be allowed"),
            ));
        } else {
            let mistake =
                meaning::UNKNOWN_SETTING.at(name.span, format!("no check is called {written}"));
            report.unknown(mistake, &name.value, warnings());
        }
    }

    pub(super) fn capacity(&mut self, item: &Text, report: &mut Report) -> Read<()> {
        let (name, size) = first_word(item);
        let is_inner = self.is_inner(item.span);
        let capacity = &mut self.settings.capacity;
        let slot = match name.value.as_str() {
            "stack" => &mut capacity.stack,
            "deferred" => &mut capacity.deferred,
            "raised" => &mut capacity.raised,
            other => {
                let mistake = meaning::UNKNOWN_SETTING
                    .at(name.span, format!("unknown capacity {}", quoted(other)));
                let mistake = mistake.help("the capacities are stack, deferred and raised");
                report.unknown(mistake, other, ["stack", "deferred", "raised"]);
                return Ok(());
            }
        };
        match label::integer(&size.value) {
            Some(number) if number > limits::CAPACITY as i128 => {
                let message = format!("this capacity is above the limit of {}", limits::CAPACITY);
                return Err(picture::LIMIT_EXCEEDED.at(size.span, message).into());
            }
            // A sub-machine can only raise a capacity, and only one that the outermost diagram does
            // not set.
            Some(number @ 1..) if is_inner => {
                if !self.capacities.contains_key(&name.value) {
                    *slot = (*slot).max(number as usize);
                }
                return Ok(());
            }
            Some(number @ 1..) => *slot = number as usize,
            _ => return Err(invalid(item.span, "a capacity is a whole number, at least 1").into()),
        }
        match self.capacities.insert(name.value.clone(), item.span) {
            Some(first) => Err(repeated(
                item.span,
                first,
                &format!("the capacity `{}`", name.value),
            )),
            None => Ok(()),
        }
    }
}
