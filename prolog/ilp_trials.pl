:- module(ilp_trials,
          [ marks/8,                    % +Program, +Edits, +Outputs, +Checks, +Allowed, +Loops, +Blocks, -Inferences
            effort/5,                   % +Program, +Outputs, +Checks, +Blocks, -Inferences
            answers/6,                  % +Program, +Edits, +Open, +Most, +Blocks, -Inferences
            notes/6,                    % +Program, +Edit, +Open, +Most, +Blocks, -Inferences
            note/1,                     % +Values
            clause_spans/2              % +Text, -Spans
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_program).
:- use_module(ilp_rows).
:- use_module(ilp_server).

/** <module> Running many edits of one program

Program is program(Module, Name/Arity, Clauses, Tables, Limit). Module is a scratch module, each clause is
[Head|Goals], Tables has the arguments of table/1, and Limit is the inferences that one goal may make.
An edit is edit(Place, Removed, Added): the clauses Added replace so many from Place on, counted from 0.
Each request says how many Inferences it made in all.
*/

:- meta_predicate
    each_edit(+, +, ?, 0, -).

:- dynamic noted/1.

%!  marks(+Program, +Edits, +Outputs, +Checks, +Allowed, +Loops, +Blocks, -Inferences) is det.
%
%   For each edit, send how many rows were run and then a mark for each: 0 if it fails, 1 if it is proved,
%   2 if it is stuck. Each row has a check: 0 if it should fail, 1 if it should be proved, and 2 if it should
%   be the first answer when the places Outputs are unbound. An edit is given up once it fails more than
%   Allowed checks, or has reached the limit Loops times.

marks(Program, Edits, Outputs, Checks, Allowed, Loops, Blocks, Inferences) :-
    Program = program(Module, Name/_, _, _, Limit),
    rows(Blocks, Rows),
    trials(Rows, Checks, Module:Name, Outputs, Trials),
    each_edit(Program, Edits, _,
              ( run(Trials, Limit, Allowed, Loops, Marks), length(Marks, Count), send_ids([Count|Marks]) ),
              Inferences).

rows(Blocks, Rows) :-
    findall(Row, ( block(Blocks, Block), member(Row, Block) ), Rows).

trials([], [], _, _, []).
trials([Row|Rows], [Check|Checks], Target, Outputs, [Wanted-Trial|Trials]) :-
    (   Check == 2
    ->  opened(Row, 0, Outputs, Args),
        goal(Target, Args, Goal),
        Trial = ( Goal -> Args == Row )
    ;   goal(Target, Row, Trial)
    ),
    Wanted is min(Check, 1),
    trials(Rows, Checks, Target, Outputs, Trials).

goal(Module:Name, Args, Module:Goal) :-
    Goal =.. [Name|Args].

opened([], _, _, []).
opened([Value|Values], Place, Open, [Arg|Args]) :-
    (   memberchk(Place, Open) -> true ; Arg = Value ),
    Next is Place+1,
    opened(Values, Next, Open, Args).

run([Wanted-Trial|Trials], Limit, Allowed, Loops, [Mark|Marks]) :-
    Allowed >= 0,
    Loops > 0,
    !,
    bounded(\+ Trial, Limit, Outcome),
    (   Outcome == true -> Mark = 0 ; Outcome == false -> Mark = 1 ; Mark = 2 ),
    (   Mark == Wanted -> Left = Allowed ; Left is Allowed-1 ),
    (   Outcome == limit -> LoopsLeft is Loops-1 ; LoopsLeft = Loops ),
    run(Trials, Limit, Left, LoopsLeft, Marks).
run(_, _, _, _, []).

%!  effort(+Program, +Outputs, +Checks, +Blocks, -Inferences) is det.
%
%   Send the inferences that each row takes, as in marks/8, unless it reaches the limit.

effort(Program, Outputs, Checks, Blocks, Inferences) :-
    Program = program(Module, Name/_, _, _, Limit),
    rows(Blocks, Rows),
    trials(Rows, Checks, Module:Name, Outputs, Trials),
    each_edit(Program, [edit(0, 0, [])], _, time_trials(Trials, Limit, 3), Inferences).

time_trials([_-Trial|Trials], Limit, Loops) :-
    Loops > 0,
    !,
    statistics(inferences, Before),
    bounded(\+ Trial, Limit, Outcome),
    statistics(inferences, After),
    (   Outcome == limit -> LoopsLeft is Loops-1 ; Taken is After-Before, send_ids([Taken]), LoopsLeft = Loops ),
    time_trials(Trials, Limit, LoopsLeft).
time_trials(_, _, _).

%!  answers(+Program, +Edits, +Open, +Most, +Blocks, -Inferences) is det.
%
%   With the places Open of each row unbound, send [Edit, Row|Ids] for each of the first Most answers
%   that is ground and of a size to be read. Edits and rows are numbered from 0.

answers(Program, Edits, Open, Most, Blocks, Inferences) :-
    Program = program(Module, Name/_, _, _, Limit),
    rows(Blocks, Rows),
    each_edit(Program, Edits, Edit, answer_rows(Rows, 0, 3, job(Module:Name, Open, Most, Limit, Edit)), Inferences).

answer_rows([Row|Rows], Number, Loops, Job) :-
    Loops > 0,
    !,
    Job = job(Target, Open, Most, Limit, Edit),
    opened(Row, 0, Open, Args),
    goal(Target, Args, Goal),
    bounded(findnsols(Most, Args, Goal, Found), Limit, Outcome),
    forall(( Outcome == true, member(Answer, Found), is_plain(Answer) ),
           ( ids(Answer, Ids), send_ids([Edit, Number|Ids]) )),
    (   Outcome == limit -> LoopsLeft is Loops-1 ; LoopsLeft = Loops ),
    Next is Number+1,
    answer_rows(Rows, Next, LoopsLeft, Job).
answer_rows(_, _, _, _).

is_plain(Term) :-
    '$term_size'(Term, 2000, _),
    ground(Term),
    acyclic_term(Term).

ids([], []).
ids([Term|Terms], [Id|Ids]) :-
    (   is_plain(Term) -> term_id(Term, Id) ; Id = -1 ),
    ids(Terms, Ids).

%!  notes(+Program, +Edit, +Open, +Most, +Blocks, -Inferences) is det.
%!  note(+Values) is det.
%
%   Edit has a call of note/1. Seek every proof of each row, and send [Row|Ids] for up to Most distinct lists
%   of Values: as they are at the call, and as a whole proof leaves them. One that is not ground has the id -1.

notes(Program, Edit, Open, Most, Blocks, Inferences) :-
    Program = program(Module, Name/_, _, _, Limit),
    rows(Blocks, Rows),
    each_edit(Program, [Edit], _, note_rows(Rows, 0, 8, job(Module:Name, Open, Most, Limit)), Inferences).

note_rows([Row|Rows], Number, Loops, Job) :-
    Loops > 0,
    !,
    Job = job(Module:Name, Open, Most, Limit),
    opened(Row, 0, Open, Args),
    goal(Module:Name, Args, Goal),
    abolish_module_tables(Module),
    set_flag(ilp_notes_left, Most),
    Longer is 4*Limit,
    bounded(every_proof(Goal), Longer, Outcome),
    forall(retract(noted(Ids)), send_ids([Number|Ids])),
    (   Outcome == limit -> LoopsLeft is Loops-1 ; LoopsLeft = Loops ),
    Next is Number+1,
    note_rows(Rows, Next, LoopsLeft, Job).
note_rows(_, _, _, _).

every_proof(Goal) :-
    b_setval(ilp_unfinished, []),
    call(Goal),
    b_getval(ilp_unfinished, Unfinished),
    forall(member(Values, Unfinished), record(Values)),
    fail.

note(Values) :-
    record(Values),
    (   ground(Values)
    ->  true
    ;   b_getval(ilp_unfinished, Others),
        b_setval(ilp_unfinished, [Values|Others])
    ).

record(Values) :-
    sig_atomic(ids(Values, Ids)),
    (   noted(Ids)
    ->  true
    ;   assertz(noted(Ids)),
        flag(ilp_notes_left, Left, Left-1),
        (   Left > 1 -> true ; throw(ilp(enough)) )
    ).

% Run Goal with each edit in place, and with Number as its number.
each_edit(program(Module, Name/Arity, Clauses, Tables, _), Edits, Number, Goal, Inferences) :-
    statistics(inferences, Before),
    functor(Target, Name, Arity),
    predicates([[Target]|Clauses], Predicates),
    install(Predicates, Clauses, Module),
    forall(member(Spec, Tables), table_once(Module, Spec)),
    forall(numbered(Edits, 0, Number, Edit),
           (   edited(Edit, Clauses, Edited, Changed),
               setup_call_cleanup(install(Changed, Edited, Module), once(Goal), install(Changed, Clauses, Module))
           )),
    statistics(inferences, After),
    Inferences is After-Before.

numbered([First|Rest], Start, Number, Element) :-
    (   Number = Start, Element = First
    ;   Next is Start+1,
        numbered(Rest, Next, Number, Element)
    ).

table_once(Module, Spec) :-
    (   Spec = Name/Arity -> functor(Head, Name, Arity) ; functor(Spec, Name, Arity), functor(Head, Name, Arity) ),
    own(Module:Head),
    (   predicate_property(Module:Head, tabled) -> true ; table(Module:Spec) ).

edited(edit(Place, Removed, Added), Clauses, Edited, Changed) :-
    length(Front, Place),
    append(Front, Rest, Clauses),
    length(Old, Removed),
    append(Old, Back, Rest),
    append(Added, Back, NewRest),
    append(Front, NewRest, Edited),
    append(Old, Added, Touched),
    predicates(Touched, Changed).

predicates(Clauses, Predicates) :-
    findall(Name/Arity, ( member([Head|_], Clauses), functor(Head, Name, Arity) ), All),
    sort(All, Predicates).

% A clause that Prolog will not compile is left out.
install(Predicates, Clauses, Module) :-
    abolish_module_tables(Module),
    forall(( member(Name/Arity, Predicates), functor(Head, Name, Arity) ),
           (   own(Module:Head),
               retractall(Module:Head),
               forall(member([Head|Goals], Clauses),
                      ( body(Goals, Body), catch(assertz(Module:(Head :- Body)), error(_, _), true) ))
           )).

body([], true).
body([Goal|Goals], Body) :-
    (   Goals == [] -> Body = Goal ; Body = (Goal, Rest), body(Goals, Rest) ).

%!  clause_spans(+Text, -Spans) is det.
%
%   Spans has [Start, End, Parts] for each clause of Text, in characters. End is the one after its full stop.
%   Parts has [From, To] for its head and for each of its goals, unless it is a grammar rule.

clause_spans(Text, Spans) :-
    setup_call_cleanup(open_string(Text, In), findall(Span, clause_span(In, Span), Spans), close(In)).

clause_span(In, [Start, End, Parts]) :-
    repeat,
    read_term(In, Term, [module(user), subterm_positions(Position)]),
    (   Term == end_of_file
    ->  !,
        fail
    ;   \+ subsumes_term((:- _), Term),
        \+ subsumes_term((?- _), Term),
        arg(1, Position, Start),
        character_count(In, End),
        findall([From, To], ( part(Term, Position, Part), arg(1, Part, From), arg(2, Part, To) ), Parts)
    ).

part(Term, Position, Part) :-
    (   Term = (_ :- Body)
    ->  Position = term_position(_, _, _, _, [Head, Goals]),
        ( Part = Head ; goal_part(Body, Goals, Part) )
    ;   Term \= (_ --> _),
        Part = Position
    ).

goal_part(Goal, Position, Part) :-
    (   nonvar(Goal), Goal = (First, Second), Position = term_position(_, _, _, _, [Left, Right])
    ->  ( goal_part(First, Left, Part) ; goal_part(Second, Right, Part) )
    ;   Part = Position
    ).
