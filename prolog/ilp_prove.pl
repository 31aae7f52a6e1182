:- module(ilp_prove,
          [ answers/7,                  % +Predicate, +Bound, +Wanted, +Inferences, +Patience, +Blocks, -Failures
            prove/4,                    % +Predicate, +Inferences, +Blocks, -Done
            keep_blocks/3,              % +Key, +Blocks, -Done
            open_program/3,             % +Module, +Program, -Done
            close_program/2             % +Module, -Done
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_load).
:- use_module(ilp_server).

/** <module> Running a predicate on many rows

A predicate is [Module, Name, Arity]. Rows come in blocks. A whole block is first tried within the limit of a single goal, which
spares each row the cost of setting a limit. Only a block that loops or throws is run again
a row at a time.
*/

:- dynamic kept/2.

%!  open_program(+Module, +Program, -Done) is det.
%
%   Load text(Text) or clauses(Clauses) into the new Module, which sees the background.

open_program(Module, Program, true) :-
    set_module(Module:class(temporary)),
    catch(load_program(Program, Module), Ball, ( close_program(Module, _), throw(Ball) )).

load_program(text(Text), Module) :-
    guard_module(Module),
    consult_text(Module, Text).
load_program(clauses(Clauses), Module) :-
    forall(member([Head|_], Clauses), own(Module:Head)),
    forall(member([Head|Goals], Clauses), ( conjunction(Goals, Body), assertz(Module:(Head :- Body)) )).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == [] -> Body = Goal ; Body = (Goal, Rest), conjunction(Goals, Rest) ).

% The background's or a library's predicate of the same name must not answer for the program.
own(Module:Goal) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   ( Module == user ; '$c_current_predicate'(_, Module:Head), '$get_predicate_attribute'(Module:Head, defined, 1) )
    ->  true
    ;   claim(Module:Head),
        dynamic(Module:Name/Arity)
    ).

%!  close_program(+Module, -Done) is det.

close_program(Module, true) :-
    \+ current_module(Module),
    !.
close_program(Module, true) :-
    abolish_module_tables(Module),
    (   source_file(Module) -> unload_file(Module) ; true ),
    retractall(system:'$load_context_module'(_, Module, _)),
    '$destroy_module'(Module).

%!  keep_blocks(+Key, +Blocks, -Done) is det.
%
%   Store rows of ids, as terms, for a later prove/4 of kept(Key).

keep_blocks(Key, Blocks, true) :-
    forall(member(Block, Blocks), ( decoded(Block, Rows), assertz(kept(Key, Rows)) )).

decoded([First|Block], Rows) :-
    length(First, Arity),
    length(Ids, Arity),
    relate_all(id_term, Ids, Args, Decode),
    findall(Args, ( member(Ids, [First|Block]), Decode ), Rows).

block(kept(Key), Rows) :-
    !,
    kept(Key, Rows).
block(Blocks, Rows) :-
    member(Block, Blocks),
    decoded(Block, Rows).

%!  prove(+Predicate, +Inferences, +Blocks, -Done) is det.
%
%   Send a digit for each row: 0 if it fails, 1 if it is proved, 2 if it is stuck.

prove([Module, Name, Arity], Inferences, Blocks, true) :-
    length(Args, Arity),
    Goal =.. [Name|Args],
    own(Module:Goal),
    Budget = budget(Inferences, 0),
    forall(block(Blocks, Rows),
           (   prove_block(Rows, Args, Module:Goal, Budget, Digits),
               format(ilp_replies, '~s', [Digits])
           )).

prove_block(Rows, Args, Goal, budget(Inferences, _), Digits) :-
    bounded(findall(Digit, ( member(Args, Rows), ( Goal -> Digit = 0'1 ; Digit = 0'0 ) ), Digits), Inferences, true),
    !.
prove_block(Rows, Args, Goal, Budget, Digits) :-
    findall(Digit, ( member(Args, Rows), within(Budget, Goal, Outcome), digit(Outcome, Digit) ), Digits).

digit(Outcome, Digit) :-
    (   Outcome == true -> Digit = 0'1 ; Outcome == false -> Digit = 0'0 ; Digit = 0'2 ).

% Goals that keep reaching the limit get a fiftieth of it, so that a looping program ends soon.
within(Budget, Goal, Outcome) :-
    Budget = budget(Inferences, Limits),
    bounded(Goal, Inferences, Outcome),
    (   Outcome == limit
    ->  More is Limits+1,
        nb_setarg(2, Budget, More),
        (   More =:= 16 -> Less is max(min(Inferences, 20_000), Inferences//50), nb_setarg(1, Budget, Less) ; true )
    ;   true
    ).

%!  answers(+Predicate, +Bound, +Wanted, +Inferences, +Patience, +Blocks, -Failures) is det.
%
%   Call Predicate with each row at the places Bound, counted from 0. Send [Row|Ids] for `all`
%   distinct answers or the `first`, as Wanted says.
%   Failures has [Row, Status] for the rows that have no list of answers. After Patience rows
%   have reached the limit, the rest are given up.

answers([Module, Name, Arity], Bound, Wanted, Inferences, Patience, Blocks, Failures) :-
    length(Args, Arity),
    Goal =.. [Name|Args],
    own(Module:Goal),
    inputs(Bound, Args, Inputs),
    outputs(Args, 0, Bound, Outputs),
    (   ( Wanted == first ; Outputs == [] ) -> Call = (Module:Goal -> true) ; Call = Module:Goal ),
    relate_all(id_term, Ids, Inputs, Decode),
    Query = query([Row|Ids], Row, (Decode, Call), Outputs, Module:Name/Arity),
    Budget = budget(Inferences, Patience),
    character_count(ilp_printed, Before),
    findall(Failure, ( member(Block, Blocks), answer_block(Block, Query, Budget, Failure) ), Failures),
    (   character_count(ilp_printed, Before) -> true ; accuse(Module:Name/Arity, printed) ).

inputs([], _, []).
inputs([Place|Places], Args, [Input|Inputs]) :-
    lists:nth0(Place, Args, Input),
    inputs(Places, Args, Inputs).

outputs([], _, _, []).
outputs([Arg|Args], Place, Bound, Outputs) :-
    (   memberchk(Place, Bound) -> Outputs = Rest ; Outputs = [Arg|Rest] ),
    Next is Place+1,
    outputs(Args, Next, Bound, Rest).

answer_block(Block, Query, budget(Inferences, Patience), _) :-
    Block = [_, _|_],
    Patience > 0,
    send_answers(Block, Query, Inferences, true),
    !,
    fail.
answer_block(Block, Query, Budget, [Row, Status]) :-
    member([Row|Ids], Block),
    Budget = budget(Inferences, Patience),
    (   Patience > 0 -> send_answers([[Row|Ids]], Query, Inferences, Outcome) ; Outcome = limit ),
    status(Outcome, Status),
    (   Status == nonground -> true ; arg(5, Query, Predicate), accuse(Predicate, Outcome) ),
    (   Status == limit -> Less is Patience-1, nb_setarg(2, Budget, Less) ; true ).

accuse(Module:Indicator, Outcome) :-
    (   Module == user -> blame(Indicator, Outcome) ; true ).

status(limit, limit).
status(error(Ball), Status) :-
    (   Ball == ilp(nonground) -> Status = nonground ; Status = error ).

send_answers(Block, query(Input, Row, Goal, Outputs, _), Inferences, Outcome) :-
    Cells is 4*Inferences,
    Room = room(Cells),
    bounded(findall([Row|Outputs], ( member(Input, Block), Goal, fits(Outputs, Room) ), Found),
            Inferences, Outcome),
    (   Outcome == true
    ->  relate_all(term_id, Outputs, Ids, Encode),
        findall([Row|Ids], ( member([Row|Outputs], Found), Encode ), Answers),
        distinct(Answers, Distinct),
        send_ids(Distinct)
    ;   true
    ).

% Endless answers that grow would fill the memory long before the inferences run out.
fits(Outputs, Room) :-
    (   ground(Outputs), acyclic_term(Outputs) -> true ; throw(ilp(nonground)) ),
    arg(1, Room, Cells),
    (   '$term_size'(Outputs, Cells, Size) -> true ; throw(inference_limit_exceeded) ),
    Left is Cells-Size,
    nb_setarg(1, Room, Left).

distinct(Answers, Distinct) :-
    sort(Answers, Set),
    length(Set, Length),
    (   length(Answers, Length)
    ->  Distinct = Answers
    ;   trie_new(Seen),
        findall(Answer, ( member(Answer, Answers), trie_insert(Seen, Answer) ), Distinct),
        trie_destroy(Seen)
    ).
