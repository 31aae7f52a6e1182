:- module(ilp_python,
          [ connect/3,                  % +CallFile, +ResultFile, -Done
            define_function/4,          % +Name, +Arity, +Inputs, -Done
            call_function/3             % +Name/Arity, +Inputs, ?Outputs
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(ilp_kb).

/** <module> Background predicates that are Python functions

The functions live in the user's own process. A call is the line [Serial, Name, Arity, Inputs], and its
result is the term Serial-answers(Rows) or Serial-raised(Message). Answers are remembered.
*/

:- dynamic known/4.

%!  connect(+CallFile, +ResultFile, -Done) is det.

connect(CallFile, ResultFile, true) :-
    open(CallFile, append, _, [encoding(utf8), alias(ilp_calls)]),
    open(ResultFile, read, _, [encoding(utf8), bom(false), alias(ilp_results)]).

%!  define_function(+Name, +Arity, +Inputs, -Done) is det.
%
%   Define Name/Arity in `user`. Its first so many arguments go to the function.

define_function(Name, Arity, Count, true) :-
    functor(Head, Name, Arity),
    Head =.. [_|Args],
    length(Inputs, Count),
    append(Inputs, Outputs, Args),
    claim(user:Head),
    assertz(user:(Head :- ilp_python:call_function(Name/Arity, Inputs, Outputs))).

%!  call_function(+Indicator, +Inputs, ?Outputs) is nondet.
%
%   Throws if an input is unbound, or if the function raises an exception.

call_function(Indicator, Inputs, Outputs) :-
    (   ground(Inputs) -> true ; throw(error(instantiation_error, context(Indicator, _))) ),
    term_hash(Inputs, Hash),
    (   known(Hash, Indicator, Inputs, Rows)
    ->  true
    ;   result(Indicator, Inputs, Result),
        (   Result = raised(Message) -> throw(error(python_error(Message), _)) ; Result = answers(Rows) ),
        assertz(known(Hash, Indicator, Inputs, Rows))
    ),
    member(Outputs, Rows).

% The watchdog looks away, since a slow function is no hang.
result(Name/Arity, Inputs, Result) :-
    flag(ilp_call, Serial, Serial+1),
    get_flag(ilp_watched, Watched),
    set_flag(ilp_watched, 0),
    format(ilp_calls, "~W~n", [[Serial, Name, Arity, Inputs],
                               [quoted(true), ignore_ops(true), module(ilp_python), character_escapes(true),
                                character_escapes_unicode(false)]]),
    flush_output(ilp_calls),
    repeat,                                     % An inference limit may have left a result unread.
    read_term(ilp_results, Read, [module(ilp_python)]),
    (   Read == end_of_file -> Result = raised("Python has ended") ; Read = Serial-Result ),
    !,
    set_flag(ilp_watched, Watched).

:- multifile prolog:error_message//1.

prolog:error_message(python_error(Message)) --> ['~w'-[Message]].
