:- module(ilp_load,
          [ consult_background/4,       % +Files, +Program, +Claimed, -Notices
            consult_text/2,             % +Module, +Text
            declaration/3,              % ?Term, ?File, ?Line
            directive/2,                % ?Module, ?Goal
            loaded_file/1,              % ?File
            syntax_message/2            % +What, -Message
          ]).
:- set_module(base(system)).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_server).

/** <module> Consulting the user's files

Files are loaded by load_files/2, so they mean what they mean in plain swipl. Two hooks
watch it. One collects errors, which swipl would only print. The other sets Aleph's
declarations aside, and stores runs of ground facts without the expansion steps that
cannot change them and take most of the time.
*/

:- dynamic
    loading/1,                          % background or program
    problem/4,                          % fatal or notice, Message, File, Line
    section/1,                          % pos or neg, between Aleph's markers
    declaration/3,
    directive/2,
    loaded_file/1.

%!  declaration(?Term, ?File, ?Line) is nondet.
%
%   The background had `:- Term`, a declaration of Aleph's such as modeb/2.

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
    op(500, fy, user:(#)),
    op(500, fy, user:(?)),
    forall(element(Name/Arity, Claimed), ( functor(Head, Name, Arity), claim(user:Head) )),
    multifile([ user:pos/1, user:neg/1, user:modeh/2, user:modeb/2, user:determination/2 ]),
    watching(background,
             (   forall(element(File, Files), consult_file(File)),
                 load_text(user, program, Program)
             )),
    findall([Message, In, Line], retract(problem(notice, Message, In, Line)), Notices).

element(Element, [First|Rest]) :-
    (   Element = First ; element(Element, Rest) ).

consult_file(File) :-
    retractall(section(_)),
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

% From a stream, load_files/2 leaves out the goals of initialization/1.
load_stream(Open, In, Module:Id) :-
    setup_call_cleanup(Open, load_files(Module:Id, [stream(In)]), close(In)),
    '$run_initialization'(Id, []),
    retractall(system:'$init_goal'(Id, _, _)).

watching(What, Goal) :-
    retractall(problem(_, _, _, _)),
    nb_setval(ilp_halted, no),
    setup_call_cleanup(
        hook(What, Hooks),
        catch(Goal, Ball, ( Ball = error(_, _) -> note(Ball, error) ; true )),
        forall(element(Hook, Hooks), erase(Hook))),
    watch(none),
    (   problem(fatal, Message, File, Line)
    ->  refuse(Message, File, Line)
    ;   nb_getval(ilp_halted, File-Line)
    ->  refuse("halt is called while this loads, which would end Prolog: remove the call", File, Line)
    ;   nonvar(Ball)
    ->  describe(Ball, Message),
        place(Ball, File, Line),
        refuse(Message, File, Line)
    ;   true
    ).

hook(What, [Loading, Expansion, Messages]) :-
    nb_setval(ilp_file, none),
    set_flag(ilp_line, 0),
    nb_setval(ilp_reading, clause),
    asserta(loading(What), Loading),
    asserta((user:term_expansion(Term, Clauses) :- ilp_load:expand(Term, Clauses)), Expansion),
    asserta((user:message_hook(Message, Kind, _) :- ilp_load:note(Message, Kind)), Messages),
    expansion_rules(user, Count),
    nb_setval(ilp_expansion_rules, Count).


                 /*******************************
                 *            TERMS             *
                 *******************************/

expand(Term, Clauses) :-
    nonvar(Term),
    prolog_load_context(module, Module),
    \+ module_property(Module, class(library)),
    \+ module_property(Module, class(system)),
    prolog_load_context(term, Read),
    Read == Term,
    source_location(File, Line),
    \+ library_file(File),
    watch(File:Line),
    nb_setval(ilp_file, File),
    (   ( Term = (:- _) ; Term = (?- _) ; Term == end_of_file ) -> Kind = directive ; Kind = clause ),
    nb_setval(ilp_reading, Kind),
    style_check(-singleton),
    style_check(-discontiguous),
    (   loading(background)
    ->  forall(( defines_in(Term, Module, Home), add_user_module(Home) ), guard_module(Home)),
        (   loaded_file(File) -> true ; assertz(loaded_file(File)) ),
        expand(Term, Module, File:Line, Clauses)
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

expand((:- Directive), Module, File:Line, []) :-
    !,
    (   aleph_directive(Directive, Declarations)
    ->  forall(element(Term, Declarations), declare(Term, File, Line))
    ;   step(Directive, Step),
        assertz(directive(Module, Step)),
        fail
    ).
expand(Term, _, _, Example) :-
    section(Sign),
    !,
    Term \== end_of_file,
    Example =.. [Sign, Term].
expand(Fact, Module, _, []) :-
    plain_fact(Fact),
    expansion_rules(Module, Count),
    nb_getval(ilp_expansion_rules, Count),
    prolog_load_context(stream, In),
    stream_property(In, reposition(true)),
    prolog_load_context(source, Owner),
    store(Module:Fact, Owner),
    store_run(In, Module, Owner).

step(Goals, Step) :-
    nonvar(Goals),
    (   Goals = (First, Second) -> ( step(First, Step) ; step(Second, Step) )
    ;   Goals = table(Specs) -> step(Specs, Spec), Step = table(Spec)
    ;   Step = Goals
    ).

expansion_rules(Module, Count) :-
    findall(Rules,
            (   sort([Module, user, system], Modules),
                element(In, Modules),
                element(Head, [term_expansion(_, _), term_expansion(_, _, _, _)]),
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

aleph_directive(Directive, _) :-
    var(Directive),
    !,
    fail.
aleph_directive((First, Second), [First|Rest]) :-
    !,
    aleph_directive(First, [_]),
    aleph_directive(Second, Rest).
aleph_directive(use_module(library(Name)), []) :-
    !,
    Name == aleph.
aleph_directive(Directive, [Directive]) :-
    functor(Directive, Name, Arity),
    (   memberchk(Name/Arity, [modeh/2, modeb/2, determination/2])
    ->  true
    ;   memberchk(Name/Arity,
                  [ mode/2, set/2, aleph_set/2, aleph/0, begin_bg/0, end_bg/0, begin_in_pos/0,
                    end_in_pos/0, begin_in_neg/0, end_in_neg/0, commutative/1, symmetric/1,
                    lazy_evaluate/1, positive_only/1, aleph_read_all/0
                  ]),
        \+ ( user_predicate(user:Directive), \+ predicate_property(user:Directive, number_of_rules(0)) )
    ).

declare(begin_in_pos, _, _) :- !, assertz(section(pos)).
declare(begin_in_neg, _, _) :- !, assertz(section(neg)).
declare(end_in_pos, _, _) :- !, retractall(section(_)).
declare(end_in_neg, _, _) :- !, retractall(section(_)).
declare(Term, File, Line) :- assertz(declaration(Term, File, Line)).


                 /*******************************
                 *           MESSAGES           *
                 *******************************/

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
    (   source_location(File, Line) -> true ; nb_getval(ilp_file, File), get_flag(ilp_line, Line) ).

classify(error(syntax_error(What), _), _, fatal, Text) :-
    !,
    syntax_message(What, Text).
classify(io_warning(_, _), _, fatal,
         "this is not UTF-8 text: save the file as UTF-8, or start it with :- encoding(iso_latin_1).") :-
    !.
classify(initialization_error(_, ilp(halt), _), _, fatal,
         "halt is called while this loads, which would end Prolog: remove the call") :-
    !.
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
classify(redefined_procedure(_, Indicator), _, notice, Text) :-
    !,
    strip_module(user:Indicator, Module, Name/Arity),
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, file(Path)) -> file_base_name(Path, Earlier) ; Earlier = 'another file' ),
    format(string(Text),
           "~q is defined again, so its clauses from ~w are dropped, as in swipl; to keep both, start each file with :- multifile ~q.",
           [Name/Arity, Earlier, Name/Arity]).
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
    nb_getval(ilp_reading, directive).

%!  syntax_message(+What, -Message) is det.

syntax_message(What, Message) :-
    describe(error(syntax_error(What), _), Text),
    string_concat("S", Rest, Text),
    string_concat("s", Rest, Message).
