//! When a step takes effect: the part of the [schedule](super::schedule) that commits or undoes one.

/// Declares how one step of each kind is taken.
macro_rules! stepping {
    ($($async:ident)?; $($await:tt)*) => {
        /// What sets a step off, as far as it matters after the step.
        #[derive(Clone, Copy)]
        enum Cause<T> {
            Triggerless,
            Completion,
            Timer(T),
            /// An event or an update, which is used up whatever comes of it.
            Other,
        }

        impl<T: Copy + PartialEq> Cause<T> {
            /// Takes the cause out of the work that is owed. A step does that on its copy, so one that fails
            /// leaves the work owed.
            #[inline]
            fn use_up(self, control: &mut impl ControlState<Timer = T>) {
                match self {
                    Self::Triggerless => set_unsettled(control, false),
                    Self::Completion => _ = list::remove(control.queue(), 0),
                    Self::Timer(timer) => timers::stop(control.timers(), timer),
                    Self::Other => {}
                }
            }
        }

        /// A step under way. If it is dropped, the control state is as it was.
        struct Step<C: ControlState> {
            cause: Cause<C::Timer>,
            copy: C,
            earlier_entry_times: C::EntryTimes,
        }

        impl<C: ControlState> Step<C> {
            #[inline]
            fn begin<A: ?Sized>(
                control: &mut C,
                cause: Cause<C::Timer>,
                call: &mut Call<'_, C>,
                actions: &A,
            ) -> Self
            where
                C: Machine<A>,
            {
                let mut copy = control.working_copy(actions);
                cause.use_up(&mut copy);
                call.owned.begin(&mut call.undo);
                Self {
                    cause,
                    copy,
                    earlier_entry_times: call.entry_times.clone(),
                }
            }

            /// Commits the step unless it was abandoned, and says whether it did.
            // This function must be inlined, or it would force the call's carriers from registers
            // into memory.
            #[inline(always)]
            #[allow(clippy::inline_always)]
            fn end<A: ?Sized>(
                self,
                control: &mut C,
                outcome: Outcome,
                call: &mut Call<'_, C>,
                actions: &mut A,
            ) -> Result<bool, ErrorOf<C, A>>
            where
                C: Machine<A>,
            {
                if mem::take(&mut call.is_abandoned) {
                    call.entry_times = self.earlier_entry_times;
                    call.owned.roll_back(&mut call.carriers, &mut call.undo);
                    self.cause.use_up(control);
                    reports_poison::<C, A>(call, actions);
                    return Ok(false);
                }
                if let Outcome::Fault(fault) = outcome {
                    C::on_fault(fault, actions);
                }
                *control = self.copy;
                if matches!(outcome, Outcome::Transitioned | Outcome::Handled) {
                    set_unsettled(control, true);
                    call.does_owed_work = true;
                    call.progress.step(outcome);
                    call.owned.set_offering(true);
                    call.owned.commit(&mut call.carriers, &mut call.undo);
                    control.checkpoint(Checkpoint::Stepped, call, actions)?;
                } else {
                    call.progress.note(outcome);
                    call.owned.commit(&mut call.carriers, &mut call.undo);
                }
                Ok(true)
            }

            /// Ends the step that starts the machine.
            #[inline]
            fn end_first<A: ?Sized>(
                self,
                control: &mut C,
                outcome: Outcome,
                call: &mut Call<'_, C>,
                actions: &mut A,
            ) -> Result<(), ErrorOf<C, A>>
            where
                C: Machine<A>,
            {
                if !self.end(control, outcome, call, actions)? {
                    // The machine rests in states that it has not entered, so they have no data.
                    call.owned.poison();
                }
                Ok(())
            }

            /// Ends the step as its reply says.
            #[inline]
            $($async)? fn conclude<A: ?Sized>(
                self,
                control: &mut C,
                reply: Result<Outcome, ErrorOf<C, A>>,
                call: &mut Call<'_, C>,
                actions: &mut A,
            ) -> Result<(), ErrorOf<C, A>>
            where
                C: Machine<A>,
            {
                match reply {
                    Ok(outcome) => self.end(control, outcome, call, actions).map(|_| ()),
                    Err(error) => {
                        call.entry_times = self.earlier_entry_times;
                        recover(control, self.cause, error, call, actions)$($await)*
                    }
                }
            }
        }

        /// Undoes a step that has failed, and offers its error as an event if the diagram takes one. An error
        /// in that second step is returned.
        #[inline]
        $($async)? fn recover<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            cause: Cause<C::Timer>,
            error: ErrorOf<C, A>,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>> {
            call.owned.roll_back(&mut call.carriers, &mut call.undo);
            call.is_abandoned = false;
            call.end_offer();
            call.failed_step_is_owed = matches!(cause, Cause::Triggerless | Cause::Completion);
            let event = control.error_event(error, call.owned, actions)?;
            // The failed step is not tried again, or an error that leaves no state would repeat without end.
            let mut step = Step::begin(control, cause, call, actions);
            if let Cause::Timer(timer) = cause {
                step.copy
                    .on_failed_timer(timer, call, actions)
                    $($await)*
                    .into_result()?;
            }
            let outcome = step
                .copy
                .on_event(event, call, actions)
                $($await)*
                .into_result()?;
            step.end(control, outcome, call, actions).map(|_| ())
        }

        #[inline]
        $($async)? fn take_first_step<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>> {
            let mut step = Step::begin(control, Cause::Other, call, actions);
            let outcome = step.copy.on_start(call, actions)$($await)*.into_result()?;
            step.end_first(control, outcome, call, actions)?;
            settle(control, call, actions)$($await)*
        }

        #[inline]
        $($async)? fn offer<C, E, A: ?Sized>(
            control: &mut C,
            event: E,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>>
        where
            C: Machine<A> + Steps<E, A, Reply: Reply<Error = ErrorOf<C, A>>>,
        {
            let kind = <C as Steps<E, A>>::kind_of(&event);
            let mut step = Step::begin(control, Cause::Other, call, actions);
            let reply = <C as Steps<E, A>>::on_event(&mut step.copy, event, call, actions)
                $($await)*
                .into_result();
            if let (Ok(outcome @ (Outcome::Guarded | Outcome::Ignored)), false) =
                (&reply, call.is_abandoned)
            {
                <C as Steps<E, A>>::on_refused(kind, *outcome, actions);
            }
            step.conclude(control, reply, call, actions)$($await)*
        }

        #[inline]
        $($async)? fn try_triggerless<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>> {
            let mut step = Step::begin(control, Cause::Triggerless, call, actions);
            let reply = step.copy.on_triggerless(call, actions)$($await)*.into_result();
            step.conclude(control, reply, call, actions)$($await)*
        }

        #[inline]
        $($async)? fn complete<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            completion: C::Queued,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>> {
            let mut step = Step::begin(control, Cause::Completion, call, actions);
            let reply = step
                .copy
                .on_completion(completion, call, actions)
                $($await)*
                .into_result();
            step.conclude(control, reply, call, actions)$($await)*
        }

        #[inline]
        $($async)? fn fire<C: Machine<A>, A: ?Sized>(
            control: &mut C,
            timer: C::Timer,
            call: &mut Call<'_, C>,
            actions: &mut A,
        ) -> Result<(), ErrorOf<C, A>> {
            let mut step = Step::begin(control, Cause::Timer(timer), call, actions);
            let reply = step.copy.on_timer(timer, call, actions)$($await)*.into_result();
            step.conclude(control, reply, call, actions)$($await)*
        }
    };
}

pub(crate) use stepping;
