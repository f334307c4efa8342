% Recognises a chronicle in the facts on standard input, as soon as they come.
%
% A delivery: a vehicle parks, someone is beside it within 10 s and at the door
% within 30 s of that, and the vehicle leaves within 60 s of parking.

:- initialization(main, main).
:- dynamic partial/2.

sure(Thousandths) :- Thousandths >= 900.

% step(Stage, Event, Time, NextStage, NextDeadline)
step(parked(V, T0), certainty(beside, P, V, C), T, met(V, P, T0), Deadline) :-
    sure(C), Deadline is T + 30000.
step(met(V, P, T0), certainty(at_door, P, C), _, reached(V, P, T0), Deadline) :-
    sure(C), Deadline is T0 + 60000.

take(happensAt(Event, T)) :-
    forall((partial(Stage, Deadline), Deadline < T), retract(partial(Stage, Deadline))),
    forall((partial(Stage, _), step(Stage, Event, T, Next, Deadline)), expect(Next, Deadline)),
    react(Event, T).

expect(Stage, _) :- partial(Stage, _), !.
expect(Stage, Deadline) :- assertz(partial(Stage, Deadline)).

react(alert_start(parked, V), T) :- !,
    Deadline is T + 10000,
    expect(parked(V, T), Deadline).
react(alert_end(parked, V), T) :- !,
    forall(partial(reached(V, P, T0), _), format("~q.~n", [delivery(V, P, T0, T)])),
    flush_output,
    forall((partial(Stage, _), arg(1, Stage, V)), retractall(partial(Stage, _))).
react(_, _).

main :-
    prompt(_, ''),
    set_stream(user_input, encoding(utf8)),
    repeat,
    read(Fact),
    (   Fact == end_of_file
    ->  !
    ;   take(Fact), fail
    ).
