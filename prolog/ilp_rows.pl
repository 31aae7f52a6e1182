:- module(ilp_rows,
          [ block/2,                    % +Blocks, -Rows
            block/3,                    % +Blocks, -Start, -Rows
            keep_blocks/3,              % +Key, +Blocks, -Done
            scan/6,                     % +Blocks, ?Args, ?Mark, :Quick, :Careful, +Inferences
            within/3                    % +Budget, :Goal, -Outcome
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_flags).
:- use_module(ilp_server).

/** <module> Many rows from Python, and running a goal on each

Blocks is kept(Key), for rows that were sent ahead, or a list of packed(Start, Count, Arity, Text).
Text holds Count rows, the first of which has the number Start, with two characters for each id:
Prolog reads a string ten times faster than a list of integers.
*/

:- meta_predicate
    scan(+, ?, ?, 0, 0, +),
    within(+, 0, -).

:- dynamic kept/3, scanned/2.

%!  block(+Blocks, -Rows) is nondet.
%!  block(+Blocks, -Start, -Rows) is nondet.
%
%   Rows is a block, as lists of terms, and Start the number of its first row.

block(Blocks, Rows) :-
    block(Blocks, _, Rows).

block(kept(Key), Start, Rows) :-
    !,
    kept(Key, Start, Record),
    instance(Record, Rows).
block(Blocks, Start, Rows) :-
    symbol_array(Terms),
    unpacked(Terms, Blocks, Start, Rows).

unpacked(Terms, Blocks, Start, Rows) :-
    member(packed(Start, Count, Arity, Text), Blocks),
    string_codes(Text, Codes),
    rows(Count, Arity, Terms, Codes, Rows).

rows(0, _, _, _, []) :-
    !.
rows(Count, Arity, Terms, Codes, [Row|Rows]) :-
    row(Arity, Terms, Codes, Rest, Row),
    Fewer is Count-1,
    rows(Fewer, Arity, Terms, Rest, Rows).

row(0, _, Codes, Codes, []) :-
    !.
row(Arity, Terms, [High, Low|Codes], Rest, [Term|Row]) :-
    Place is ((High-0x4e00) << 14) + (Low-0x4e00) + 1,
    arg(Place, Terms, Term),
    Fewer is Arity-1,
    row(Fewer, Terms, Codes, Rest, Row).

%!  keep_blocks(+Key, +Blocks, -Done) is det.
%
%   Add Blocks to kept(Key), in order. A second thread unpacks the later half.

keep_blocks(Key, Blocks, true) :-
    symbol_array(Terms),
    length(Blocks, Count),
    Half is (Count+1)//2,
    length(Front, Half),
    append(Front, Back, Blocks),
    thread_create(( records(Terms, Back, Later), thread_exit(Later) ), Thread, []),
    records(Terms, Front, Earlier),
    thread_join(Thread, Status),
    (   Status = exited(Rest) -> true ; records(Terms, Back, Rest) ),
    forall(( member(Records, [Earlier, Rest]), member(Start-Record, Records) ), assertz(kept(Key, Start, Record))).

records(Terms, Blocks, Records) :-
    findall(Start-Record, ( unpacked(Terms, Blocks, Start, Rows), recordz(ilp_rows, Rows, Record) ), Records).

forget_blocks(Key) :-
    forall(retract(kept(Key, _, Record)), erase(Record)).

%!  scan(+Blocks, ?Args, ?Mark, :Quick, :Careful, +Inferences) is det.
%
%   With Args as each row in turn, send the integer Mark for each solution of Quick. A whole
%   block runs within the limit of one goal, which spares each row the cost of setting a limit.
%   A block in which Quick loops or throws is run by Careful, which must set its own limits.
%   Threads share the blocks if there are many and Quick has no side effects.

scan(Blocks, Args, Mark, Quick, Careful, Inferences) :-
    Job = job(Args, Mark, Quick, Inferences),
    (   \+ many(Blocks)
    ->  send_marks(Blocks, Job, Careful)
    ;   \+ harmless(Quick)
    ->  send_marks(Blocks, Job, Careful)
    ;   Blocks = kept(Key)
    ->  call_cleanup(( share(Key, Job), send_marks(Blocks, Job, Careful) ), retractall(scanned(_, _)))
    ;   setup_call_cleanup(keep_blocks(now, Blocks, _),
                           scan(kept(now), Args, Mark, Quick, Careful, Inferences),
                           forget_blocks(now))
    ).

many(kept(_)).
many(Blocks) :-
    is_list(Blocks),
    length(Blocks, Count),
    Count >= 64.

send_marks(Blocks, job(Args, Mark, Quick, Inferences), Careful) :-
    forall(next_block(Blocks, Start, Block),
           (   scanned(Start, Text)
           ->  send_ids(Text)
           ;   block(Block, Start, Rows),
               trim_tables,
               (   bounded_block(findall(Mark, ( member(Args, Rows), Quick ), Marks), Inferences)
               ->  true
               ;   findall(Mark, ( member(Args, Rows), Careful ), Marks)
               )
           ->  send_ids(Marks)
           )).

next_block(kept(Key), Start, kept(Key)) :-
    !,
    kept(Key, Start, _).
next_block(Blocks, Start, [Block]) :-
    member(Block, Blocks),
    arg(1, Block, Start).

share(Key, Job) :-
    current_prolog_flag(cpu_count, Cores),
    Helpers is min(Cores, 8)-1,
    message_queue_create(Queue),
    forall(kept(Key, Start, Record), thread_send_message(Queue, Start-Record)),
    findall(Thread, ( between(1, Helpers, _), thread_create(with_users_flags(work(Queue, Job)), Thread, []) ), Threads),
    with_users_flags(work(Queue, Job)),
    forall(member(Thread, Threads), thread_join(Thread, _)),
    message_queue_destroy(Queue).

% A thread stops at its first block that loops or throws; what is left is run in turn.
work(Queue, job(Args, Mark, Quick, Inferences)) :-
    repeat,
    \+ (   \+ hurried,
           thread_get_message(Queue, Start-Record, [timeout(0)]),
           instance(Record, Rows),
           catch(call_with_inference_limit(findall(Mark, ( member(Args, Rows), Quick ), Marks), Inferences, Result),
                 _, fail),
           Result \== inference_limit_exceeded,
           atomic_list_concat(['' | Marks], ' ', Spaced),
           string_concat(Spaced, " ", Text),
           assertz(scanned(Start, Text))
       ),
    !.

% Millions of tabled goals would fill the table space, and the next ones would throw.
trim_tables :-
    statistics(table_space_used, Bytes),
    (   Bytes > 200_000_000 -> abolish_private_tables ; true ).

% Goal reaches only clauses and built-ins that neither change anything nor depend on the thread.
% Tabled goals would be safe too, but threads contend so much over tables that they gain nothing.
harmless(Goal) :-
    harmless([Goal], []).

harmless([], _).
harmless([Qualified|Goals], Seen) :-
    strip_module(Qualified, Module, Goal),
    callable(Goal),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   memberchk(Name/Arity, [(',')/2, (;)/2, (->)/2, (\+)/1])
    ->  findall(Module:Part, arg(_, Goal, Part), Next, Goals)
    ;   memberchk(Module:Name/Arity, Seen)
    ->  Next = Goals
    ;   predicate_property(Module:Head, built_in)
    ->  memberchk(Name, [true, !, fail, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=, succ, number]),
        Next = Goals
    ;   \+ predicate_property(Module:Head, thread_local),
        predicate_property(Module:Head, number_of_rules(Rules)),
        predicate_property(Module:Head, implementation_module(Home)),
        \+ predicate_property(Home:Head, tabled),
        findall(Home:Body, ( Rules > 0, clause(Home:Head, Body), Body \== true ), Next, Goals)
    ),
    harmless(Next, [Module:Name/Arity|Seen]).

%!  within(+Budget, :Goal, -Outcome) is det.
%
%   As bounded/3, where Budget starts as budget(Inferences, 0). Once eight goals have reached
%   the limit, the rest get a fiftieth of it, so that a looping program ends soon.

within(Budget, Goal, Outcome) :-
    Budget = budget(Inferences, Limits),
    bounded(Goal, Inferences, Outcome),
    (   Outcome == limit
    ->  More is Limits+1,
        nb_setarg(2, Budget, More),
        (   More =:= 8
        ->  Less is max(min(Inferences, 20_000), Inferences//50),
            nb_setarg(1, Budget, Less)
        ;   true
        )
    ;   true
    ).
