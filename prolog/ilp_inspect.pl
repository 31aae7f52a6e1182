:- module(ilp_inspect,
          [ predicates/1,               % -Descriptions
            loaded_files/1,             % -Files
            plain_prolog/1,             % -Boolean
            defined/4,                  % +Module, +Name, +Arity, -Boolean
            caller/3,                   % +Name, +Arity, -Head
            definition/3                % +Name, +Arity, -Clauses
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth1/3]).
:- autoload(library(prolog_code), [comma_list/2]).
:- autoload(library(occurs), [sub_term/2]).
:- use_module(ilp_aleph).
:- use_module(ilp_kb).
:- use_module(ilp_load).
:- use_module(ilp_merge).
:- use_module(ilp_open).
:- use_module(ilp_state, [table_spec/2]).

/** <module> What the background defines and calls
*/

% The user's Module:Head holds neither examples nor declarations.
background_predicate(Module:Head) :-
    user_predicate(Module:Head),
    \+ ( Module == user, set_aside(Head) ).

%!  predicates(-Descriptions) is det.
%
%   In source order, p(Module, Name, Arity, Visible, Kind, Size, Calls) for each background
%   predicate. Visible says whether `user` can call it. Size is [Clauses, Bytes]. Calls is [All, Open],
%   which list [Module, Name, Arity] for the goals of its bodies and for those of open_goal/3. The
%   module is `system` for all that the user did not define.

predicates(Descriptions) :-
    findall(File, loaded_file(File), Files),
    findall(Place-Description,
            (   background_predicate(Predicate),
                source_place(Predicate, Files, Place),
                description(Predicate, Description)
            ),
            Pairs),
    msort(Pairs, Sorted),
    findall(Description, member(_-Description, Sorted), Descriptions).

source_place(Predicate, Files, Number-Line) :-
    (   predicate_property(Predicate, file(File)),
        nth1(Number, Files, File),
        predicate_property(Predicate, line_count(Line))
    ->  true
    ;   Number-Line = last-0
    ).

description(Module:Head, p(Module, Name, Arity, Visible, Kind, [Clauses, Bytes], [Calls, Open])) :-
    functor(Head, Name, Arity),
    (   home(user, Head, Module) -> Visible = true ; Visible = false ),
    predicate_property(Module:Head, number_of_clauses(Clauses)),
    predicate_property(Module:Head, size(Bytes)),
    (   predicate_property(Module:Head, number_of_rules(0))
    ->  Calls = [],
        (   \+ predicate_property(Module:Head, tabled),
            \+ ( Module:Head, \+ ground(Head) )
        ->  Kind = facts
        ;   Kind = rules
        )
    ;   Kind = rules,
        callees(Module:Head, Calls)
    ),
    (   Kind == facts -> Open = [] ; open_callees(Module:Head, Open) ).

% A table that keeps only some answers, such as the least, cannot be asked about a given one.
open_callees(Module:Head, [[system, table, 1]]) :-
    predicate_property(Module:Head, tabled),
    table_spec(Module:Head, Spec),
    Spec \= _/_,
    !.
open_callees(Module:Head, Calls) :-
    findall(Call, ( body(Module:Head, Body), open_goal(Head, Body, Goal), calls(Goal, Module, Call) ), All),
    sort(All, Calls).

callees(Module:Head, Calls) :-
    findall(Call, ( body(Module:Head, Body), calls(Body, Module, Call) ), All),
    sort(All, Calls).

body(Predicate, Body) :-
    (   predicate_property(Predicate, ssu)
    ->  rule(Predicate, (Left => Right)),
        (   Left = (_, Guard) -> Body = (Guard, !, Right) ; Body = (!, Right) )
    ;   clause(Predicate, Body),
        Body \== true
    ).

% The user's module whose definition a call in Context reaches. Nothing is autoloaded to find out.
home(Context, Head, Module) :-
    default_module(Context, Seen),
    '$c_current_predicate'(_, Seen:Head),
    '$get_predicate_attribute'(Seen:Head, defined, 1),
    !,
    (   predicate_property(Seen:Head, imported_from(From)) -> Module = From ; Module = Seen ),
    user_predicate(Module:Head).

calls(Goal, _, [system, call, 1]) :-
    var(Goal),
    !.
calls(Module:Goal, _, Call) :-
    !,
    (   atom(Module) -> calls(Goal, Module, Call) ; Call = [system, call, 1] ).
calls(_^Goal, Context, Call) :-
    !,
    calls(Goal, Context, Call).
calls(Goal, Context, Call) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   (   home(Context, Head, Module) -> Call = [Module, Name, Arity] ; Call = [system, Name, Arity] )
    ;   meta_goal(Goal, Context, Inner),
        calls(Inner, Context, Call)
    ).

% A goal handed to a user's predicate, declared or not, may be called there.
meta_goal(Goal, Context, Inner) :-
    compound(Goal),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   Name/Arity == catch/3
    ->  ( arg(1, Goal, Inner) ; arg(3, Goal, Inner) )
    ;   Name == (>>)
    ->  arg(2, Goal, Inner)
    ;   memberchk(Name, [clause, retract])
    ->  arg(1, Goal, Inner)
    ;   home(Context, Head, Module)
    ->  arg(_, Goal, Closure),
        callable(Closure),
        functor(Closure, Called, _),
        current_predicate(Called, Context:Inner),
        \+ predicate_property(Module:Head, number_of_rules(0)),
        home(Context, Inner, _)
    ;   predicate_property(Context:Head, meta_predicate(Spec)),
        arg(Place, Spec, Extra),
        arg(Place, Goal, Closure),
        extended(Extra, Closure, Inner)
    ).

extended(^, Goal, Goal).
extended(//, Body, Goal) :-
    (   callable(Body) -> catch(dcg_translate_rule((start --> Body), (_ :- Goal)), _, fail) ; true ).
extended(Extra, Closure, Goal) :-
    integer(Extra),
    (   ( Extra =:= 0 ; var(Closure) )
    ->  Goal = Closure
    ;   Closure = Module:Plain
    ->  Goal = Module:Inner,
        extended(Extra, Plain, Inner)
    ;   callable(Closure),
        Closure =.. Parts,
        length(More, Extra),
        '$append'(Parts, More, All),
        Goal =.. All
    ).

%!  caller(+Name, +Arity, -Head) is nondet.
%
%   The background's Head, in `user`, has a rule that calls Name/Arity.

:- dynamic known_caller/3, callers_known/0.

caller(Name, Arity, Head) :-
    (   callers_known
    ->  true
    ;   forall(( background_predicate(user:Caller),
                 \+ predicate_property(user:Caller, number_of_rules(0)),
                 callees(user:Caller, Calls),
                 member([_, Callee, Count], Calls)
               ),
               assertz(known_caller(Callee, Count, Caller))),
        assertz(callers_known)
    ),
    known_caller(Name, Arity, Head).

%!  definition(+Name, +Arity, -Clauses) is det.
%
%   Clauses has [[], Head|Goals] for each clause of the background's predicate: no names are kept.

definition(Name, Arity, Clauses) :-
    functor(Head, Name, Arity),
    findall([[], Head|Goals],
            ( clause(user:Head, Body), ( Body == true -> Goals = [] ; comma_list(Body, Goals) ) ),
            Clauses).

%!  loaded_files(-Files) is det.
%
%   Every file of the background, those that others include or load among them.

loaded_files(Files) :-
    findall(File, ( loaded_file(File), is_absolute_file_name(File) ), Files).

%!  plain_prolog(-Boolean) is det.
%
%   Whether swipl can load the files with no help: they run none of Aleph's directives, do not
%   use the operators `#` and `?`, and do not spread a predicate over several files unannounced.

plain_prolog(Boolean) :-
    (   needs_help -> Boolean = false ; Boolean = true ).

needs_help :-
    declaration(_, _, _).
needs_help :-
    has_constraints(true).
needs_help :-
    spread_over_files.
needs_help :-
    declarations(Declarations),
    member([Term|_], Declarations),
    sub_term(Part, Term),
    compound(Part),
    compound_name_arity(Part, Marker, 1),
    memberchk(Marker, [#, ?]),
    \+ directive(_, op(_, _, Marker)).

%!  defined(+Module, +Name, +Arity, -Boolean) is det.
%
%   Whether a body in Module can call the predicate, be it the user's, a library's or built in.

defined(Module, Name, Arity, Boolean) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, visible) -> Boolean = true ; Boolean = false ).
