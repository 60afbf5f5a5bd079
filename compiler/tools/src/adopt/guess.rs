//! The reasons for each change, and what is left to the author.

use std::fmt;

/// One decision about a label, a line or the whole diagram.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    List,
    Timer,
    Condition,
    BareCondition,
    Output,
    Remark,
    TellsApart,
    Else,
    Unlabelled,
    IntoChoice,
    Ending,
    Respelled,
    Documentation,
    ActionLine,
    MovedMarker,
    OddShape,
    UnreadLine,
    /// An event was given a payload. The text is its declaration.
    Payload(String),
    /// Nothing told two arrows apart. The text is the guard that was made up for one of them.
    Undecided(String),
    NoLength,
    Literal,
}

impl Guess {
    /// Whether the guess leaves open something that only the author knows.
    pub fn needs_author(&self) -> bool {
        matches!(
            self,
            Self::Payload(_) | Self::Undecided(_) | Self::NoLength | Self::Literal
        )
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::List => "a list: any of its triggers takes the arrow",
            Self::Timer => {
                "a timeout with a length is a timer, which starts when the state is entered"
            }
            Self::Condition => "a condition is a guard, which is a method that you implement",
            Self::BareCondition => "with no event, the arrow is taken as soon as its guard holds",
            Self::Output => "an output is an action, which is a method that you implement",
            Self::Remark => "what stands in parentheses is a remark, and no part of the event",
            Self::TellsApart => {
                "these words tell two arrows of one trigger apart, so they are a guard"
            }
            Self::Else => "this arrow is taken when the guards of the others fail",
            Self::Unlabelled => {
                "the arrow keeps its event, since without one it would be taken at once"
            }
            Self::IntoChoice => "the arrow keeps its event; to decide at once, remove the label",
            Self::Ending => "the state has other ways out, so it is not final and ends on an event",
            Self::Respelled => {
                "a name in UML is made of words, so its signs are spelled out or dropped"
            }
            Self::Documentation => "it is prose, and must not be read as a guard or an action",
            Self::ActionLine => "this line gives its state something to do",
            Self::MovedMarker => {
                "Mermaid ignores a marker below the first mention, so it is moved up"
            }
            Self::OddShape => "`allow odd-shape` keeps a shape that UML would refuse",
            Self::UnreadLine => {
                "`allow unread-line` says that the notes and descriptions with a slash are prose"
            }
            Self::Payload(declaration) => {
                return write!(
                    f,
                    "replace each `()` in `event {declaration}` with the field's type"
                );
            }
            Self::Undecided(guard) => {
                return write!(
                    f,
                    "one trigger leads several ways, so say what decides in place of `{guard}`"
                );
            }
            Self::NoLength => {
                "this timeout has no length and stays an event; for a timer, write `after 30s`"
            }
            Self::Literal => {
                "no other reading compiles, so the label stays one name; reword it if it means more"
            }
        })
    }
}
