:- module(ilp_problems,
          [ checking/1,                 % :Goal
            reached/2,                  % +Term, +File:Line
            check_clause/2,             % +Term, +File:Line
            hyphenated/2,               % +Goal, -Message
            notices/1,                  % -Notices
            syntax_message/2            % +What, -Message
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_bounded).
:- use_module(ilp_kb).
:- use_module(ilp_merge).
:- use_module(ilp_server).

/** <module> What goes wrong while a file loads

Plain swipl prints an error, drops the clause and carries on. Here a lost clause refuses the
input, and a directive that fails or throws gives a notice.
*/

:- meta_predicate checking(0).

:- dynamic problem/4.                   % fatal or notice, Message, File, Line

%!  checking(:Goal) is det.
%
%   Run Goal, which loads files, and refuse the input at its first fatal problem.

checking(Goal) :-
    retractall(problem(_, _, _, _)),
    nb_setval(ilp_halted, no),
    nb_setval(ilp_reached, clause-(none:0)),
    setup_call_cleanup(
        asserta((user:message_hook(Message, Kind, _) :- ilp_problems:note(Message, Kind)), Hook),
        catch(Goal, Ball, ( Ball = error(_, _) -> note(Ball, error) ; true )),
        erase(Hook)),
    watch(none),
    (   problem(fatal, Text, File, Line)
    ->  refuse(Text, File, Line)
    ;   nb_getval(ilp_halted, File-Line)
    ->  halt_message(Text),
        refuse(Text, File, Line)
    ;   nonvar(Ball)
    ->  describe(Ball, Text),
        place(Ball, File, Line),
        refuse(Text, File, Line)
    ;   true
    ).

halt_message("halt is called while this loads, which would end Prolog: remove the call").

%!  reached(+Term, +Place) is det.
%
%   The loader has read Term at Place, which is File:Line.

reached(Term, Place) :-
    watch(Place),
    (   ( Term = (:- _) ; Term = (?- _) ; Term == end_of_file ) -> Kind = directive ; Kind = clause ),
    nb_setval(ilp_reached, Kind-Place).

%!  check_clause(+Term, +Place) is det.
%
%   Record a clause of the background that loads, but hardly means what its author did.

check_clause(Term, File:Line) :-
    (   slip(Term, Severity, Text) -> assertz(problem(Severity, Text, File, Line)) ; true ).

slip(halt, fatal, "halt is written here as a fact, and Prolog needs no such ending: remove it").
slip(Clause, notice, Text) :-
    (   subsumes_term((_ :- _), Clause) -> arg(1, Clause, Head) ; Head = Clause ),
    \+ ( problem(notice, Said, _, _), sub_string(Said, _, _, _, " has a hyphen") ),
    hyphenated(Head, Text),
    !.
slip(Fact, notice, Text) :-
    compound(Fact),
    \+ ground(Fact),
    \+ ( problem(notice, Said, _, _), sub_string(Said, _, _, _, " is a variable, ") ),  % Once is enough.
    compound_name_arguments(Fact, Functor, Args),
    \+ memberchk(Functor, [:-, ?-, -->, =>, ==>]),
    forall(member(Arg, Args), ( var(Arg) ; atomic(Arg), Arg \== [] )),
    term_singletons(Fact, Singletons),
    prolog_load_context(variable_names, Names),
    member(Name=Variable, Names),
    member(Singleton, Singletons),
    Singleton == Variable,
    \+ sub_atom(Name, 0, _, _, '_'),
    \+ upcase_atom(Name, Name),
    format(string(Text),
           "~w is a variable, so this fact holds of everything in its place: for a constant, write ~q",
           [Name, Name]).

%!  hyphenated(+Goal, -Message) is semidet.
%
%   Goal was typed as wall-type(1), which Prolog reads as the difference of wall and type(1).

hyphenated(Goal, Message) :-
    subsumes_term(_-_, Goal),
    Goal = Start-Last,
    compound(Last),
    compound_name_arguments(Last, Ending, _),
    (   atom(Start) ; subsumes_term(_-_, Start), ground(Start) ),
    !,
    format(string(Message),
           "the name ~w-~w has a hyphen, which Prolog reads as a minus: write an underscore, or quote the name",
           [Start, Ending]).

%!  notices(-Notices) is det.
%
%   [Message, File, Line] for each problem of the last load that was not fatal.

notices(Notices) :-
    findall([Message, File, Line], problem(notice, Message, File, Line), Notices).

note(Message, _) :-
    (   Message = ignored_weak_import(user, Module:Indicator)
    ;   Message = error(permission_error(import_into(user), procedure, Module:Indicator), _)
    ),
    user_module(Module),
    !,
    clashing_import(Module, Indicator).
note(Message, Kind) :-
    memberchk(Kind, [error, warning]),
    (   \+ problem(fatal, _, _, _),
        classify(Message, Kind, Severity, Text)
    ->  place(Message, File, Line),
        (   problem(Severity, Text, File, Line) -> true ; assertz(problem(Severity, Text, File, Line)) )
    ;   true
    ).

place(error(_, Context), File, Line) :-
    nonvar(Context),
    Context = file(File, Line, _, _),
    !.
place(error(_, Context), File, Line) :-
    nonvar(Context),
    Context = stream(_, Line, _, _),
    !,
    (   source_location(File, _) -> true ; File = none ).
place(io_warning(Stream, _), File, Line) :-
    stream_property(Stream, file_name(File)),
    source_location(_, Line),
    !.
place(initialization_error(_, _, File:Line), File, Line) :-
    !.
place(initialization_failure(_, File:Line), File, Line) :-
    !.
place(_, File, Line) :-
    (   source_location(File, Line) -> true ; nb_getval(ilp_reached, _-(File:Line)) ).

classify(error(syntax_error(What), _), _, fatal, Text) :-
    !,
    syntax_message(What, Text).
classify(io_warning(_, _), _, fatal,
         "this is not UTF-8 text: save the file as UTF-8, or start it with :- encoding(iso_latin_1).") :-
    !.
classify(initialization_error(_, ilp(halt), _), _, fatal, Text) :-
    !,
    halt_message(Text).
classify(initialization_error(_, Ball, _), Kind, Severity, Text) :-
    !,
    classify(Ball, Kind, Severity, Text).
classify(error(existence_error(source_sink, Spec), _), _, fatal, Text) :-
    !,
    format(string(Text), "cannot find ~q", [Spec]).
classify(error(permission_error(modify, static_procedure, Indicator), _), _, fatal, Text) :-
    \+ in_directive,
    !,
    strip_module(Indicator, _, Plain),
    format(string(Text), "~q is built into Prolog, and swipl refuses clauses for it: rename it", [Plain]).
classify(cannot_redefine_comma, _, fatal, "a clause ends with a comma where a full stop belongs") :-
    !.
classify(Message, _, notice, "this directive failed") :-
    ( Message = goal_failed(directive, _) ; Message = initialization_failure(_, _) ),
    !,
    \+ ( place(Message, File, Line), problem(_, _, File, Line) ).
classify(Ball, Kind, Severity, Text) :-
    ( Kind == error ; Ball = error(_, _) ),
    !,
    (   Kind == error, \+ in_directive -> Severity = fatal ; Severity = notice ),
    describe(Ball, Text).

in_directive :-
    nb_getval(ilp_reached, directive-_).

%!  syntax_message(+What, -Message) is det.

syntax_message(What, Message) :-
    describe(error(syntax_error(What), _), Text),
    string_concat("S", Rest, Text),
    string_concat("s", Rest, Message).
