//! The trait by which a machine gives the [schedule](super::schedule) its steps.

/// Declares `Steps` for one way of calling.
macro_rules! steps {
    ($($async:ident)?; $($await:tt)*) => {
        /// The steps of one diagram, for the events `E` and the actions `A`.
        ///
        /// Each `on_` method takes at most one step, and replies `Transitioned` or `Handled` if it
        /// took one. It is given a copy of the control state, so it need not undo anything.
        #[allow(async_fn_in_trait, unused_variables, clippy::unused_async)]
        pub trait Steps<E, A: ?Sized>: ControlState {
            type Reply: Reply;
            /// An event without its payload.
            type EventKind: Copy;

            /// Enters the initial states.
            $($async)? fn on_start(
                &mut self,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply;

            /// Takes or defers the event.
            $($async)? fn on_event(
                &mut self,
                event: E,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply;

            /// Reacts to a timer, which has been stopped.
            $($async)? fn on_timer(
                &mut self,
                timer: Self::Timer,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply {
                Reply::from_result(Ok(Outcome::Ignored))
            }

            /// Starts a timer again if it repeats, after its step has failed and an arrow has taken the error.
            $($async)? fn on_failed_timer(
                &mut self,
                timer: Self::Timer,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply {
                Reply::from_result(Ok(Outcome::Ignored))
            }

            /// Reacts to a completion, which has left the queue.
            $($async)? fn on_completion(
                &mut self,
                completion: Self::Queued,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply {
                Reply::from_result(Ok(Outcome::Ignored))
            }

            /// Tries the arrows without a trigger.
            $($async)? fn on_triggerless(
                &mut self,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply {
                Reply::from_result(Ok(Outcome::Ignored))
            }

            /// Runs the update hooks and actions of the active states.
            $($async)? fn on_update(
                &mut self,
                dt: Duration,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply;

            /// Runs the fixed update hooks and actions of the active states.
            $($async)? fn on_fixed_update(
                &mut self,
                dt: Duration,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Self::Reply;

            fn next_event(actions: &mut A) -> Option<Self::Event>;

            fn on_fault(fault: Fault, actions: &mut A);

            fn kind_of(event: &E) -> Self::EventKind;

            /// Tells a recorder of an event whose outcome was `Guarded` or `Ignored`.
            #[inline]
            fn on_refused(event: Self::EventKind, outcome: Outcome, actions: &mut A) {}

            /// Offers the actions an event for which `run` has no room, and gives it back if they decline.
            #[inline]
            fn on_deferred_full(event: Self::Event, actions: &mut A) -> Result<(), Self::Event> {
                Err(event)
            }

            /// Makes the event of `on error` from an error, or gives the error back if nothing would take it.
            #[inline]
            fn error_event(
                &self,
                error: <Self::Reply as Reply>::Error,
                owned: &Self::Owned,
                actions: &mut A,
            ) -> Result<Self::Event, <Self::Reply as Reply>::Error> {
                Err(error)
            }

            /// Gives the copy that a step works on. A tool that throws a stopped machine away can
            /// move the original out instead.
            #[inline]
            #[must_use]
            fn working_copy(&mut self, actions: &A) -> Self {
                self.clone()
            }

            /// Gives a tool the number by which it knows a new run of a loop.
            #[inline]
            fn begin_loop(actions: &mut A) -> usize {
                0
            }

            /// Lets a tool look at the machine within a call, and stop it there.
            #[inline]
            fn checkpoint(
                &mut self,
                moment: Checkpoint,
                call: &mut Call<'_, Self>,
                actions: &mut A,
            ) -> Result<(), <Self::Reply as Reply>::Error> {
                Ok(())
            }
        }

        /// A machine that takes the events which it keeps or raises itself.
        pub trait Machine<A: ?Sized>: Steps<<Self as ControlState>::Event, A> {}

        impl<A: ?Sized, C: ControlState + Steps<<C as ControlState>::Event, A>> Machine<A>
            for C
        {
        }

        type ReplyOf<C, A> = <C as Steps<<C as ControlState>::Event, A>>::Reply;
        type ErrorOf<C, A> = <ReplyOf<C, A> as Reply>::Error;
    };
}

pub(crate) use steps;
