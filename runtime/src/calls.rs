//! What each call of a machine does, in the terms of the [schedule](super::schedule).

/// Declares a function for each call of `Machine`.
macro_rules! calls {
    ($($async:ident)?; $($await:tt)*) => {
        /// Enters the initial states, and runs all that follows.
        #[inline]
        pub $($async)? fn start<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            actions: &mut A,
        ) -> ReplyOf<C, A> {
            let call = &mut Call::new(owned);
            let done = take_first_step(control, call, actions)$($await)*;
            Reply::from_result(done.map(|()| call.progress.outcome))
        }

        /// Offers the event, and runs all that follows.
        #[inline]
        pub $($async)? fn dispatch<C, E, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            event: E,
            actions: &mut A,
        ) -> ReplyOf<C, A>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            let call = &mut Call::new(owned);
            let done = deliver(control, event, call, actions, |_| ())$($await)*;
            Reply::from_result(done.map(|done| done.outcome))
        }

        /// Does what `dispatch` does, and makes an error of an event that is refused. `state_of`
        /// reads the state that the error names.
        #[inline]
        pub $($async)? fn try_dispatch<C, E, A: ?Sized, S, K>(
            control: &mut C,
            owned: &mut C::Owned,
            (kind, event): (K, E),
            actions: &mut A,
            state_of: impl FnOnce(&C) -> S,
        ) -> Result<Outcome, TryError<S, K, ErrorOf<C, A>>>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            let call = &mut Call::new(owned);
            let done = deliver(control, event, call, actions, state_of)$($await)*;
            let done = done.map_err(TryError::Action)?;
            TryError::judge(done.own, done.outcome, done.state, kind)
        }

        /// Does what `dispatch` does, and gives back an event that found no room among the deferred
        /// ones.
        #[inline]
        pub $($async)? fn dispatch_or_return<C, E, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            event: E,
            actions: &mut A,
        ) -> Result<Result<Outcome, C::Event>, ErrorOf<C, A>>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            let call = &mut Call::new(owned);
            let done = deliver(control, event, call, actions, |_| ())$($await)*?;
            Ok(call.take_refused().map_or(Ok(done.outcome), Err))
        }

        /// Lets `dt` pass: does the work that is owed, fires the due timers and runs the update actions.
        #[inline]
        pub $($async)? fn update<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            dt: Duration,
            actions: &mut A,
        ) -> ReplyOf<C, A> {
            let call = &mut Call::new(owned);
            let done = match pass_time(control, dt, call, actions)$($await)* {
                Ok(true) => run_updates(control, Tick::Frame, dt, call, actions)$($await)*,
                stopped => stopped.map(|_| ()),
            };
            Reply::from_result(done.map(|()| call.progress.outcome))
        }

        /// Runs the fixed update actions, and all that follows.
        #[inline]
        pub $($async)? fn fixed_update<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            dt: Duration,
            actions: &mut A,
        ) -> ReplyOf<C, A> {
            let call = &mut Call::new(owned);
            let mut done = Ok(());
            if !reports_poison::<C, A>(call, actions) {
                done = run_updates(control, Tick::Fixed, dt, call, actions)$($await)*;
            }
            Reply::from_result(done.map(|()| call.progress.outcome))
        }

        /// What sets off a move of `with typestate`.
        pub enum TypedMove<E, T> {
            Start,
            Event(E),
            /// The timer fires, whether or not it is due.
            Timer(T),
            Triggerless,
            /// The move goes on from a moment between two of its steps.
            Rest,
        }

        /// Makes a move of `with typestate`, and runs all that follows but for `next_event`.
        #[inline]
        pub $($async)? fn typed_move<C, E, A: ?Sized>(
            control: &mut C,
            owned: &mut C::Owned,
            cause: TypedMove<E, C::Timer>,
            actions: &mut A,
        ) -> ReplyOf<C, A>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            let call = &mut Call::new(owned);
            call.asks_for_events = false;
            let first = match cause {
                TypedMove::Start => {
                    let done = take_first_step(control, call, actions)$($await)*;
                    return Reply::from_result(done.map(|()| call.progress.outcome));
                }
                TypedMove::Event(event) => offer(control, event, call, actions)$($await)*,
                TypedMove::Timer(timer) => fire(control, timer, call, actions)$($await)*,
                TypedMove::Triggerless => {
                    call.does_owed_work = true;
                    set_unsettled(control, true);
                    Ok(())
                }
                TypedMove::Rest => {
                    call.does_owed_work = true;
                    Ok(())
                }
            };
            if let Err(error) = first {
                return Reply::from_result(Err(error));
            }
            let done = settle(control, call, actions)$($await)*;
            Reply::from_result(done.map(|()| call.progress.outcome))
        }

        /// What became of a `dispatch`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Dispatched<S> {
            /// The state in which the event was offered.
            pub state: S,
            /// The outcome of the event itself.
            pub own: Outcome,
            /// The outcome of the whole call.
            pub outcome: Outcome,
        }

        /// Offers the caller's event, after the events that a stopped call left waiting.
        #[inline]
        pub $($async)? fn deliver<C, E, A: ?Sized, S>(
            control: &mut C,
            event: E,
            call: &mut Call<'_, C>,
            actions: &mut A,
            state_of: impl FnOnce(&C) -> S,
        ) -> Result<Dispatched<S>, ErrorOf<C, A>>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            if reports_poison::<C, A>(call, actions) {
                let outcome = call.progress.outcome;
                return Ok(Dispatched {
                    state: state_of(control),
                    own: outcome,
                    outcome,
                });
            }
            let mut earlier = Progress::NONE;
            let mut blocked_by = None;
            if !list::is_empty(control.queue()) || call.owned.has_offer() {
                call.does_owed_work = true;
                match settle(control, call, actions)$($await)* {
                    Ok(()) => {}
                    // A step that stays owed could fail in every call, so the event still gets its
                    // chance to lead the machine away from it.
                    Err(error) if call.failed_step_is_owed => blocked_by = Some(error),
                    Err(error) => return Err(error),
                }
                earlier = mem::replace(&mut call.progress, Progress::NONE);
            }
            let state = state_of(control);
            offer(control, event, call, actions)$($await)*?;
            if let Some(error) = blocked_by {
                return Err(error);
            }
            let own = call.progress.outcome;
            settle(control, call, actions)$($await)*?;
            earlier.note(call.progress.outcome);
            Ok(Dispatched {
                state,
                own,
                outcome: earlier.outcome,
            })
        }

        /// Does the work that is owed and fires the timers that fall due within `dt`. Says whether the call
        /// may go on.
        #[inline]
        $($async)? fn pass_time<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            dt: Duration,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<bool, ErrorOf<C, A>> {
            if reports_poison::<C, A>(call, actions) {
                return Ok(false);
            }
            call.does_owed_work = true;
            call.late = timers::nanos(dt);
            timers::advance(control.timers(), call.late);
            if owes_work(control, call.owned) {
                settle(control, call, actions)$($await)*?;
                if call.progress.is_exhausted() {
                    return Ok(false);
                }
            }
            if timers::is_due(control.timers()) {
                // `fire_due_timers` is not inlined, so it gets a `Call` of its own. The usual path
                // can then keep `call` in registers.
                let mut aside = Call::<C>::new(call.owned);
                aside.does_owed_work = true;
                aside.progress = call.progress;
                aside.entry_times.clone_from(&call.entry_times);
                fire_due_timers(control, &mut aside, actions)$($await)*?;
                call.progress = aside.progress;
                call.entry_times.clone_from(&aside.entry_times);
                call.refused = call.refused.take().or(aside.refused.take());
                if call.progress.is_exhausted() {
                    return Ok(false);
                }
            }
            call.late = 0;
            control.checkpoint(Checkpoint::CaughtUp, call, actions)?;
            Ok(true)
        }

        /// Reports the fault if the machine is poisoned, and says whether it is.
        #[inline]
        fn reports_poison<C: Machine<A>, A: ?Sized>(
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> bool {
            let is_poisoned = call.owned.is_poisoned();
            if is_poisoned {
                C::on_fault(call.fault(Fault::Poisoned), actions);
            }
            is_poisoned
        }
    };
}

pub(crate) use calls;
