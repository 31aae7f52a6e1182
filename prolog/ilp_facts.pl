:- module(ilp_facts,
          [ declare_facts/3,            % +Name, +Arity, -Done
            add_facts/4,                % +Name, +Arity, +Blocks, -Done
            index_facts/3,              % +Name, +Arity, -Done
            send_table/3,               % +Name, +Arity, -Count
            send_rows/3,                % :Goal, ?Args, -Count
            send_examples/4,            % +Sign, +Name, +Arity, -Count
            example_predicates/2,       % +Sign, -Predicates
            example_place/2             % +Goal, -Place
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_problems).
:- use_module(ilp_bounded).
:- use_module(ilp_rows).
:- use_module(ilp_server).

/** <module> Tables of facts and examples, to and from Python in bulk
*/

%!  declare_facts(+Name, +Arity, -Done) is det.
%
%   Make room for facts from Python. A consulted file may add clauses to them.

declare_facts(Name, Arity, true) :-
    functor(Head, Name, Arity),
    claim(user:Head),
    dynamic(user:Name/Arity),
    multifile(user:Name/Arity).

%!  add_facts(+Name, +Arity, +Blocks, -Done) is det.
%
%   Assert a fact for each row.

add_facts(Name, Arity, Blocks, true) :-
    length(Args, Arity),
    Head =.. [Name|Args],
    forall(( block(Blocks, Rows), member(Args, Rows) ), assertz(user:Head)).

%!  index_facts(+Name, +Arity, -Done) is det.
%
%   Build now the index on each argument that the first proof would otherwise wait for.

index_facts(Name, Arity, true) :-
    functor(Fact, Name, Arity),
    functor(Probe, Name, Arity),
    ignore(user:Fact),
    forall(( between(1, Arity, Place), arg(Place, Fact, Value), arg(Place, Probe, Value) ),
           ignore(user:Probe)).

%!  send_table(+Name, +Arity, -Count) is det.
%
%   Send the ids of the Count ground facts of a predicate.

send_table(Name, Arity, Count) :-
    length(Args, Arity),
    Head =.. [Name|Args],
    send_rows(user:Head, Args, Count).

%!  send_rows(:Goal, ?Args, -Count) is det.
%
%   Send the ids of Args for each of Goal's Count solutions.

:- meta_predicate send_rows(0, ?, -).

send_rows(Goal, Args, Count) :-
    encoder(Args, Ids, Encode),
    Total = total(0),
    forall(findnsols(20_000, Ids, (Goal, Encode), Rows),
           (   send_ids(Rows),
               length(Rows, Length),
               arg(1, Total, Before),
               After is Before+Length,
               nb_setarg(1, Total, After)
           )),
    arg(1, Total, Count).

%!  send_examples(+Sign, +Name, +Arity, -Count) is det.
%
%   Send the arguments of the Count examples of a predicate. Sign is `pos` or `neg`.

send_examples(Sign, Name, Arity, Count) :-
    length(Args, Arity),
    Goal =.. [Name|Args],
    example(Sign, Any, Example),
    send_rows((Example, Any = Goal), Args, Count).

:- dynamic derived/2.

example(Sign, Goal, ilp_facts:derived(Sign, Goal)) :-
    derived(Sign, _),
    !.
example(Sign, Goal, user:Example) :-
    Example =.. [Sign, Goal].

%!  example_predicates(+Sign, -Predicates) is det.
%
%   Predicates has [Name, Arity, File, Line] for the first example of each predicate.
%   Examples that rules define are worked out here. Refuses one that is not ground.

example_predicates(Sign, Predicates) :-
    functor(Head, Sign, 1),
    (   predicate_property(user:Head, number_of_rules(Rules)),
        Rules > 0
    ->  derive(Sign)
    ;   true
    ),
    example(Sign, Goal, Example),
    (   \+ predicate_property(Example, number_of_clauses(_))
    ->  Predicates = []
    ;   one_predicate(Sign, Example, Goal)
    ->  functor(Goal, Name, Arity),
        place(Sign, Goal, File, Line),
        Predicates = [[Name, Arity, File, Line]]
    ;   trie_new(Seen),
        findall([Name, Arity, File, Line],
                (   Example,
                    check_example(Sign, Goal),
                    functor(Goal, Name, Arity),
                    trie_insert(Seen, Name/Arity),
                    place(Sign, Goal, File, Line)
                ),
                Predicates)
    ).

%!  example_place(+Goal, -Place) is det.
%
%   Place is [File, Line] of the positive example Goal.

example_place(Goal, [File, Line]) :-
    place(pos, Goal, File, Line).

% The usual case, checked quickly. Goal is the first example.
one_predicate(Sign, Example, Goal) :-
    copy_term(Example-Goal, Any-Other),
    once(Example),
    check_example(Sign, Goal),
    functor(Goal, Name, Arity),
    functor(Template, Name, Arity),
    \+ ( Any, \+ ( ground(Other), Other = Template ) ).

derive(Sign) :-
    Example =.. [Sign, Goal],
    retractall(derived(Sign, _)),
    bounded(forall(user:Example, assertz(derived(Sign, Goal))), 20_000_000, Outcome),
    (   Outcome == true
    ->  true
    ;   (   Outcome = error(Ball) -> describe(Ball, Why) ; Why = "they loop or have endless answers" ),
        format(string(Message), "the rules for ~w/1 give no list of examples: ~w", [Sign, Why]),
        place(Sign, _, File, Line),
        refuse(Message, File, Line)
    ).

check_example(Sign, Goal) :-
    hyphenated(Goal, Message),
    !,
    place(Sign, Goal, File, Line),
    refuse(Message, File, Line).
check_example(_, Goal) :-
    ground(Goal),
    compound(Goal),
    \+ is_list(Goal),
    !.
check_example(Sign, Goal) :-
    place(Sign, Goal, File, Line),
    (   ground(Goal)
    ->  Fault = "is not a goal with arguments, such as uncle(tom,bob)"
    ;   Fault = "has a variable, but an example must be one case: put a constant in place of _ or of a \c
                 name with a capital. A constant starts with a small letter or is in quotes"
    ),
    numbervars(Goal, 0, _, [singletons(true)]),
    format(string(Message), "the example ~w(~W) ~w",
           [Sign, Goal, [quoted(true), numbervars(true), max_depth(12)], Fault]),
    refuse(Message, File, Line).

%!  place(+Sign, +Goal, -File, -Line) is det.
%
%   Where the example is written, or else the first clause that could give it.

place(Sign, Goal, File, Line) :-
    copy_term(Goal, Copy),
    Example =.. [Sign, Copy],
    (   (   functor(Any, Sign, 1),          % Leaving the goal open spares an index.
            clause(user:Any, true, Clause),
            Any =@= Example
        ;   clause(user:Example, _, Clause)
        ),
        clause_property(Clause, file(File)),
        clause_property(Clause, line_count(Line))
    ->  true
    ;   File-Line = none-0
    ).
