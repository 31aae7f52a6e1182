:- module(ilp_listing,
          [ list_answers/5              % +Name, +Arity, +Inferences, +Remember, -Count
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [list_to_set/2, member/2]).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(ilp_bounded).
:- use_module(ilp_facts).
:- use_module(ilp_prove).

/** <module> All the answers of a predicate with rules, as a table
*/

% Below this, scanning all the answers costs little, so the rules themselves are always run.
many_answers(1000).

%!  list_answers(+Name, +Arity, +Inferences, +Remember, -Count) is det.
%
%   Send the ids of the Count distinct answers that the predicate gives with nothing bound. Count is
%   `none` if it throws, reaches the limit or leaves a variable. If Remember is `true` and they are
%   many, later calls are answered from an indexed copy, since the rules may scan on every call.

list_answers(Name, Arity, Inferences, Remember, Count) :-
    length(Args, Arity),
    Head =.. [Name|Args],
    room(Inferences, Room),
    character_count(ilp_printed, Printed),
    (   bounded(findall(Args, ( user:Head, fits(Args, Room) ), Found), Inferences, true),
        character_count(ilp_printed, Printed)
    ->  list_to_set(Found, Rows),
        send_rows(member(Args, Rows), Args, Count),
        many_answers(Many),
        (   Remember == true, Count >= Many -> remember(Head, Args, Rows) ; true )
    ;   Count = none
    ).

% A wrapper leaves the clauses in place, for explanations and for --standalone.
remember(Head, Args, Rows) :-
    functor(Head, Name, Arity),
    atom_concat('answer of ', Name, Stored),
    Answer =.. [Stored|Args],
    dynamic(Stored/Arity),
    retractall(Answer),
    forall(member(Args, Rows), assertz(Answer)),
    predicate_property(user:Head, implementation_module(Home)),
    wrap_predicate(Home:Head, ilp_listing, _, ilp_listing:Answer).
