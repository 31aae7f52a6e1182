:- module(ilp_load,
          [ consult_background/4,       % +Files, +Program, +Claimed, -Notices
            consult_text/2,             % +Module, +Text
            directive/2,                % ?Module, ?Goal
            loaded_file/1               % ?File
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_aleph).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_flags).
:- use_module(ilp_merge).
:- use_module(ilp_problems).

/** <module> Consulting the user's files

Files are loaded by load_files/2, so they mean what they mean in plain swipl. A term
expansion hook sets Aleph's declarations aside, and stores runs of ground facts without the
expansion steps that cannot change them and take most of the time.
*/

:- dynamic directive/2, loaded_file/1.

%!  directive(?Module, ?Goal) is nondet.
%
%   The background ran Goal in Module, as a directive or part of one.

%!  loaded_file(?File) is nondet.
%
%   File is part of the background, in order of loading.

%!  consult_background(+Files, +Program, +Claimed, -Notices) is det.
%
%   Consult Files and then the text Program into `user`. They may define the built-ins
%   that Claimed lists as Name/Arity. Each of Notices is [Message, File, Line].

consult_background(Files, Program, Claimed, Notices) :-
    forall(member(Name/Arity, Claimed), ( functor(Head, Name, Arity), claim(user:Head) )),
    multifile([ user:pos/1, user:neg/1, user:modeh/2, user:modeb/2, user:determination/2 ]),
    watching(background,
             (   forall(member(File, Files), consult_file(File)),
                 load_text(user, program, Program),
                 with_our_flags(join_imports)
             )),
    notices(Notices).

consult_file(File) :-
    end_section,
    (   absolute_file_name(File, Found, [file_type(prolog), access(read), file_errors(fail)]),
        same_file(Found, File)
    ->  load_files(user:File, [if(not_loaded)])
    ;   load_stream(open(File, read, In), In, user:File)   % By name, `kin` would mean `kin.pl`.
    ).

%!  consult_text(+Module, +Text) is det.
%
%   Consult Text into Module, as the source file of that name.

consult_text(Module, Text) :-
    watching(program, load_text(Module, Module, Text)).

load_text(_, _, "") :-
    !.
load_text(Module, Id, Text) :-
    load_stream(open_string(Text, In), In, Module:Id).

load_stream(Open, In, Source) :-
    setup_call_cleanup(Open, load_files(Source, [stream(In)]), close(In)).

watching(What, Goal) :-
    Hook = (user:term_expansion(Term, Clauses) :- ilp_load:with_our_flags(expand(What, Term, Clauses))),
    setup_call_cleanup(
        asserta(Hook, Reference),
        (   expansion_rules(user, Count),
            nb_setval(ilp_expansion_rules, Count),
            checking(keeping_flags(Goal))
        ),
        erase(Reference)).

expand(_, Term, []) :-
    subsumes_term((:- encoding(_)), Term),      % Text from Python is decoded already.
    prolog_load_context(stream, In),
    \+ stream_property(In, file_no(_)),
    !.
expand(_, Term, []) :-
    subsumes_term((:- set_prolog_flag(_, _)), Term),
    Term = (:- set_prolog_flag(Flag, _)),
    atom(Flag),
    memberchk(Flag, [protect_static_code, autoload, sandboxed_load, xref]),   % They would lock us out.
    source_location(File, _),
    \+ library_file(File),
    !.
expand(What, Term, Clauses) :-
    nonvar(Term),
    prolog_load_context(module, Module),
    \+ module_property(Module, class(library)),
    \+ module_property(Module, class(system)),
    prolog_load_context(term, Read),
    Read == Term,
    source_location(File, Line),
    \+ library_file(File),
    reached(Term, File:Line),
    style_check(-singleton),
    style_check(-discontiguous),
    (   What == background
    ->  forall(( defines_in(Term, Module, Home), add_user_module(Home) ), guard_module(Home)),
        (   loaded_file(File) -> true ; assertz(loaded_file(File)) ),
        check_clause(Term, File:Line),
        (   Term == end_of_file -> keep_definitions ; true ),
        expand_background(Term, Module, File:Line, Clauses)
    ;   Term = (:- Directive),
        aleph_directive(Directive, _),
        Clauses = []
    ).

defines_in(_, Module, Module).
defines_in(Term, _, Module) :-
    (   Term = (Head :- _) -> true ; Head = Term ),
    nonvar(Head),
    Head = Module:_,
    atom(Module),
    \+ current_module(Module).

% A library's first terms are read in the module that asked for it.
library_file(File) :-
    current_prolog_flag(home, Home),
    sub_atom(File, 0, _, _, Home).

expand_background((:- Directive), Module, File:Line, []) :-
    !,
    (   aleph_directive(Directive, Declarations)
    ->  forall(member(Term, Declarations), declare(Term, File, Line))
    ;   step(Directive, Step),
        assertz(directive(Module, Step)),
        (   Step = multifile(Specs) -> declared_multifile(Specs) ; true ),
        loads_files(Step),
        keep_definitions,
        mode_operators(_),
        fail
    ).
expand_background(Term, _, _, Stored) :-
    constraint(Term, Stored),
    !.
expand_background(Term, _, _, Example) :-
    section(Sign),
    !,
    Term \== end_of_file,
    Example =.. [Sign, Term].
expand_background(Fact, Module, _, []) :-
    plain_fact(Fact),
    expansion_rules(Module, Count),
    nb_getval(ilp_expansion_rules, Count),
    prolog_load_context(stream, In),
    stream_property(In, reposition(true)),
    prolog_load_context(source, Owner),
    store(Module:Fact, Owner),
    store_run(In, Module, Owner).

% Python has not looked for modes in those.
loads_files(Directive) :-
    compound(Directive),
    functor(Directive, Name, _),
    memberchk(Name, [include, consult, ensure_loaded, load_files, '[|]']),
    \+ arg(1, Directive, library(_)).

step(Goals, Step) :-
    nonvar(Goals),
    (   Goals = (First, Second) -> ( step(First, Step) ; step(Second, Step) ) ; Step = Goals ).

expansion_rules(Module, Count) :-
    findall(Rules,
            (   sort([Module, user, system], Modules),
                member(In, Modules),
                member(Head, [term_expansion(_, _), term_expansion(_, _, _, _)]),
                '$get_predicate_attribute'(In:Head, number_of_clauses, Rules),
                Rules > 0
            ),
            Count).

plain_fact(Term) :-
    compound(Term),
    \+ special(Term),
    ground(Term).

special((_ :- _)).
special((:- _)).
special((?- _)).
special((_ --> _)).
special((_ => _)).
special(==>(_, _)).
special(_-_).                           % So that check_clause/2 sees it.
special((_ : _)).
special((_ , _)).
special([_|_]).

store(Fact, Owner) :-
    '$record_clause'(Fact, Owner, -).

% Store facts up to the first term that is not one, and leave that for load_files/2 to read.
% Asking for the position costs as much as reading a fact, so it is done once a block.
store_run(In, Module, Owner) :-
    repeat,
    stream_property(In, position(Start)),
    source_location(File, Line),
    watch(File:Line),
    Stored = stored(0),
    \+ catch(store_block(In, Module, Owner, Stored), error(_, _), fail),
    !,
    set_stream_position(In, Start),
    arg(1, Stored, Count),
    forall(between(1, Count, _), read(In, _)).

store_block(In, Module, Owner, Stored) :-
    \+ (   between(1, 256, Count),
           \+ (   read(In, Fact),
                  plain_fact(Fact),
                  store(Module:Fact, Owner),
                  nb_setarg(1, Stored, Count)
              )
       ).
