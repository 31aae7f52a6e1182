:- module(ilp_prove,
          [ prove/4,                    % +Predicate, +Inferences, +Blocks, -Done
            room/2,                     % +Inferences, -Room
            fits/2,                     % +Terms, +Room
            answers/7                   % +Predicate, +Bound, +Wanted, +Inferences, +Patience, +Blocks, -Failures
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_program).
:- use_module(ilp_rows).
:- use_module(ilp_server).

/** <module> Calling one predicate on many rows

A predicate is [Module, Name, Arity], where Module is `user` or holds a program.
*/

goal([Module, Name, Arity], Args, Module:Goal) :-
    length(Args, Arity),
    Goal =.. [Name|Args],
    (   Module == user -> true ; own(Module:Goal) ).

%!  prove(+Predicate, +Inferences, +Blocks, -Done) is det.
%
%   Send for each row 0 if it fails, 1 if it is proved, and 2 if it throws or reaches the limit.

prove(Predicate, Inferences, Blocks, true) :-
    goal(Predicate, Args, Goal),
    Budget = budget(Inferences, 0),
    scan(Blocks, Args, Mark, ( Goal -> Mark = 1 ; Mark = 0 ), careful(Budget, Goal, Mark), Inferences).

careful(Budget, Goal, Mark) :-
    within(Budget, Goal, Outcome),
    (   Outcome == true -> Mark = 1 ; Outcome == false -> Mark = 0 ; Mark = 2 ).

%!  answers(+Predicate, +Bound, +Wanted, +Inferences, +Patience, +Blocks, -Failures) is det.
%
%   Call Predicate with each row at the places Bound, counted from 0. Send [Row|Ids] for `all`
%   distinct answers or the `first`, as Wanted says. For some(Alike), send [Row] if there is an answer
%   in which the places Alike are equal. Failures has [Row, Status] for each row that
%   has no list of answers, with the Status `limit`, `error` or `nonground`. After Patience rows
%   have reached the limit, the rest are given up.

answers(Predicate, Bound, Wanted, Inferences, Patience, Blocks, Failures) :-
    goal(Predicate, Args, Goal),
    inputs(Bound, Args, Inputs),
    (   Wanted = some(Alike) -> Outputs = [], inputs(Alike, Args, Aliased), unify_all(Aliased, _)
    ;   outputs(Args, 0, Bound, Outputs)
    ),
    (   ( Wanted == first ; Outputs == [] ) -> Call = (Goal -> true) ; Call = Goal ),
    Query = query(Inputs, Call, Outputs, Predicate),
    Budget = budget(Inferences, 0),
    character_count(ilp_printed, Before),
    findall(Failure, ( block(Blocks, Start, Rows), answer_block(Start, Rows, Query, Budget, Patience, Failure) ), Failures),
    (   character_count(ilp_printed, Before) -> true ; accuse(Predicate, printed) ).

unify_all([], _).
unify_all([Term|Terms], Term) :-
    unify_all(Terms, Term).

inputs([], _, []).
inputs([Place|Places], Args, [Input|Inputs]) :-
    nth0(Place, Args, Input),
    inputs(Places, Args, Inputs).

outputs([], _, _, []).
outputs([Arg|Args], Place, Bound, Outputs) :-
    (   memberchk(Place, Bound) -> Outputs = Rest ; Outputs = [Arg|Rest] ),
    Next is Place+1,
    outputs(Args, Next, Bound, Rest).

% As in scan/6, a whole block is tried first. The solutions are the rows that have no answers.
answer_block(Start, Rows, Query, budget(Inferences, Limits), Patience, _) :-
    Rows = [_, _|_],
    Limits < Patience,
    bounded_block(find_answers(Start, Rows, Query, Inferences, Found), Inferences),
    !,
    send_answers(Query, Found),
    fail.
answer_block(Start, Rows, Query, Budget, Patience, [Row, Status]) :-
    numbered(Rows, Start, Row, Inputs),
    Budget = budget(Inferences, Limits),
    (   Limits < Patience
    ->  within(Budget, find_answers(Row, [Inputs], Query, Inferences, Found), Outcome)
    ;   Outcome = limit
    ),
    (   Outcome == true -> send_answers(Query, Found), fail ; status(Outcome, Status) ),
    (   Status == nonground -> true ; arg(4, Query, Predicate), accuse(Predicate, Outcome) ).

numbered([First|Rest], Start, Number, Element) :-
    (   Number = Start, Element = First
    ;   Next is Start+1,
        numbered(Rest, Next, Number, Element)
    ).

status(limit, limit).
status(error(Ball), Status) :-
    (   Ball == ilp(nonground) -> Status = nonground ; Status = error ).

accuse([Module, Name, Arity], Outcome) :-
    (   Module == user -> blame(Name/Arity, Outcome) ; true ).

find_answers(Start, Rows, query(Inputs, Goal, Outputs, [Module|_]), Inferences, Found) :-
    room(Inferences, Room),
    Answer = ( numbered(Rows, Start, Row, Inputs), Goal, fits(Outputs, Room) ),
    (   Module == user
    ->  length(Rows, Count),
        most_answers(Inferences, Count, Most),
        once(findnsols(Most, [Row|Outputs], Answer, Found)),
        (   length(Found, Most) -> throw(inference_limit_exceeded) ; true )
    ;   findall([Row|Outputs], Answer, Found)
    ).

% A recursion round a cycle answers from ever deeper. That takes quadratic time but few inferences.
most_answers(Inferences, Rows, Most) :-
    Most is max(10_000, (Inferences-1_000_000)//5) + 100*Rows.

%!  room(+Inferences, -Room) is det.
%!  fits(+Terms, +Room) is det.
%
%   Take the size of an answer's Terms from Room, and throw if they are not ground or it is spent.
%   Endless answers that grow would fill the memory long before the inferences run out.

room(Inferences, room(Cells)) :-
    Cells is min(4*Inferences, 30_000_000).

fits([], _).
fits([Term|Terms], Room) :-
    (   atomic(Term), \+ string(Term)
    ->  true
    ;   ground(Term), acyclic_term(Term)
    ->  arg(1, Room, Cells),
        (   '$term_size'(Term, Cells, Size) -> true ; throw(inference_limit_exceeded) ),
        Left is Cells-Size,
        nb_setarg(1, Room, Left)
    ;   throw(ilp(nonground))
    ),
    fits(Terms, Room).

send_answers(query(_, _, Outputs, _), Found) :-
    encoder(Outputs, Ids, Encode),
    findall([Row|Ids], ( member([Row|Outputs], Found), Encode ), Answers),
    sort(Answers, Set),
    length(Set, Length),
    (   length(Answers, Length)
    ->  send_ids(Answers)
    ;   trie_new(Seen),
        findall(Answer, ( member(Answer, Answers), trie_insert(Seen, Answer) ), Distinct),
        trie_destroy(Seen),
        send_ids(Distinct)
    ).
