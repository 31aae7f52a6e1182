:- module(ilp,
          [ learn/1,                    % +Name/Arity
            learn/2,                    % +Name/Arity, +Options
            unlearn/1                   % +Name/Arity
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2, type_error/2, domain_error/2]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(process), [process_create/3, process_wait/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(ilp_aleph, [aleph_directive/2, mode_operators/1]).
:- use_module(ilp_flags, [with_our_flags/1]).
:- use_module(ilp_state).

/** <module> Learn rules at the swipl prompt

    $ ilp swipl family.pl uncle.pl
    ?- learn(uncle/2).
    ?- uncle(Who, bob).

The learner runs as a separate process on a copy of what module `user` holds now, whether that was
consulted or asserted. It is the Python named by `ILP_PYTHON`, or else `ilp` on the `PATH`.
*/

% replaced(Name/Arity, Clauses): the definition that learned rules now stand in for.
:- dynamic replaced/2.

% declared(Declaration): one of Aleph's, from a file that was consulted.
:- multifile declared/1.
:- dynamic declared/1, section/2.

%!  learn(+Indicator) is semidet.
%!  learn(+Indicator, +Options:list) is semidet.
%
%   Learn rules for Name/Arity, print them, and define them in `user`. The examples are the pos/1
%   and neg/1 facts, or else the predicate's own answers, whose clauses unlearn/1 brings back.
%   Fails, saying why, if nothing is learned or the input is bad.
%   Options are those of `ilp learn`, as in
%   `[max_body(3), negation(false), exclude([married/2]), search(greedy), trace(true)]`.

learn(Indicator) :-
    learn(Indicator, []).

learn(Indicator, Options) :-
    must_be_indicator(Indicator),
    must_be(list, Options),
    maplist(flags, Options, Flags),
    append(Flags, Arguments),
    findall(set_prolog_flag(Flag, Value), ( lasting_flag(Flag), current_prolog_flag(user:Flag, Value) ), Settings),
    setup_call_cleanup(
        ( scratch_file(Task), scratch_file(Scratch) ),
        with_our_flags(( write_task(Task, Indicator, Settings), learned(Indicator, Arguments, Task, Scratch, Text) )),
        ( delete_file(Task), delete_file(Scratch) )),
    with_our_flags(define(Indicator, Text)),
    without_bookkeeping(Text, Shown),
    format("~s~n", [Shown]).

%!  unlearn(+Indicator) is det.
%
%   Remove the rules learned for Name/Arity, if any, and restore the clauses that they replaced.

unlearn(Indicator) :-
    must_be_indicator(Indicator),
    (   is_learned(Indicator)
    ->  retract(replaced(Indicator, Clauses)),
        source_name(Indicator, Source),
        unload_file(Source),
        with_our_flags(undefine(Indicator)),
        forall(member(Clause, Clauses), assertz(user:Clause))
    ;   true
    ).

must_be_indicator(Indicator) :-
    must_be(ground, Indicator),
    (   Indicator = Name/Arity, atom(Name), integer(Arity)
    ->  true
    ;   type_error(predicate_indicator, Indicator)
    ).

% The command takes --name and --no-name for each option that is on or off.
flags(Option, Flags) :-
    (   ground(Option), option_value(Option, Name, Value) -> true ; domain_error(learn_option, Option) ),
    atomic_list_concat(Words, '_', Name),
    atomic_list_concat(Words, -, Flag),
    (   Value == false -> atom_concat('--no-', Flag, Off), Flags = [Off]
    ;   Value == true -> atom_concat(--, Flag, On), Flags = [On]
    ;   ( is_list(Value) -> Items = Value ; Items = [Value] ),
        findall(Given, ( member(Item, Items), flag_text(Flag, Item, Given) ), Flags)
    ).

option_value(Name, Name, true) :-
    atom(Name).
option_value(Name = Value, Name, Value) :-
    atom(Name).
option_value(Option, Name, Value) :-
    Option =.. [Name, Value].

% The user's operators must not change how it is spelt.
flag_text(Flag, Name/Arity, Text) :-
    integer(Arity),
    !,
    format(atom(Text), '--~w=~w/~d', [Flag, Name, Arity]).
flag_text(Flag, Item, Text) :-
    format(atom(Text), '--~w=~W', [Flag, Item, [ignore_ops(true)]]).

scratch_file(File) :-
    tmp_file_stream(File, Stream, [extension(pl)]),
    close(Stream).

learned(Indicator, Arguments, Task, Scratch, Text) :-
    flag_text(target, Indicator, Target),
    (   member(Given, Arguments), atom_concat('--output=', Rules, Given) -> true ; Rules = Scratch ),
    run_ilp([learn, '--at-prompt', Task, Target, '-o', Rules|Arguments], Status, Said),
    atomic_list_concat(Pieces, Task, Said),
    atomic_list_concat(Pieces, 'the loaded program', Message),
    (   Status == exit(0)
    ->  read_file_to_string(Rules, Whole, [encoding(utf8)]),
        without_copy(Whole, Text),
        forall(remark(Message, Text, Line), print_message(informational, ilp(Line)))
    ;   Said \== "",
        ( Status == exit(1) -> Kind = warning ; Kind = error ),
        print_message(Kind, ilp(Message)),
        fail
    ).

% What the summary adds to the rules' comments.
remark(Summary, Rules, Line) :-
    split_string(Summary, "\n", "", Lines),
    member(Line, Lines),
    \+ sub_string(Rules, _, _, _, Line).

% The background is loaded already.
without_copy(Whole, Text) :-
    (   sub_string(Whole, Start, _, _, ":- _ = copy_of_background(begins)."),
        sub_string(Whole, _, _, After, ":- _ = copy_of_background(ends).")
    ->  sub_string(Whole, 0, Start, _, Front),
        sub_string(Whole, _, After, 0, Back),
        string_concat(Front, Back, Text)
    ;   Text = Whole
    ).

without_bookkeeping(Text, Rules) :-
    (   sub_string(Text, Length, _, _, "\n% What ilp needs to know") -> sub_string(Text, 0, Length, _, Rules)
    ;   Rules = Text
    ).

% Questions need the terminal. Otherwise, what the command says is held back for Prolog to print.
run_ilp(Arguments, Status, Said) :-
    (   getenv('ILP_PYTHON', Python)
    ->  Program = Python, All = ['-m', ilp|Arguments]
    ;   Program = path(ilp), All = Arguments
    ),
    Settings = [process(Pid), environment(['PYTHONIOENCODING'='utf-8'])],
    (   memberchk('--ask', Arguments)
    ->  process_create(Program, All, Settings),
        process_wait(Pid, Status),
        Said = ""
    ;   setup_call_cleanup(
            process_create(Program, All, [stdin(null), stderr(pipe(Errors))|Settings]),
            ( set_stream(Errors, encoding(utf8)), read_string(Errors, _, Output) ),
            ( close(Errors), process_wait(Pid, Status) )),
        split_string(Output, "", "\n", [Said])
    ).

% The flags come last, so that they do not change how the clauses are read.
write_task(File, Target, Settings) :-
    findall(Directive, ( declared(Directive) ; stored(Directive), is_writable(Directive) ), State),
    append(State, Settings, Directives),
    setup_call_cleanup(
        open(File, write, Out, [encoding(utf8)]),
        ( write_database(Out, Target), forall(member(Each, Directives), write_clause(Out, (:- Each))) ),
        close(Out)).

write_database(Out, Target) :-
    forall(imported_file(File), write_clause(Out, (:- use_module(File)))),
    forall(( current_predicate(Name, user:Head), \+ foreign_to_user(Name, Head), functor(Head, _, Arity) ),
           write_predicate(Out, Name/Arity, Target)).

imported_file(File) :-
    source_file_property(File, module(Module)),
    Module \== ilp,
    once(( predicate_property(user:_, imported_from(Module)), source_file_property(File, load_context(user, _, _)) )).

% Imports, and what tabling, the toplevel and the system's hooks keep in `user`.
foreign_to_user(Name, _) :-
    ( sub_atom(Name, 0, _, _, $) ; sub_atom(Name, _, _, 0, ' tabled') ).
foreign_to_user(_, Head) :-
    member(Property, [imported_from(_), foreign]),
    predicate_property(user:Head, Property).
foreign_to_user(thread_message_hook, _).
foreign_to_user(_, Head) :-
    predicate_property(user:Head, multifile),
    current_prolog_flag(home, Home),
    \+ ( source_file(user:Head, File), \+ sub_atom(File, 0, _, _, Home) ).

write_predicate(Out, Target, Target) :-
    is_learned(Target),
    !,
    forall(( replaced(Target, Clauses), member(Clause, Clauses) ), write_clause(Out, Clause)).
write_predicate(Out, Name/Arity, _) :-
    functor(Head, Name, Arity),
    forall(declaration_for(user:Head, Directive), write_clause(Out, (:- Directive))),
    forall(user_clause(Name/Arity, Clause), write_clause(Out, Clause)).

user_clause(Name/Arity, Clause) :-
    functor(Head, Name, Arity),
    current_predicate(Name, user:Head),
    \+ predicate_property(user:Head, imported_from(_)),
    rule(user:Head, Qualified),
    strip_module(Qualified, _, Clause).

write_clause(Out, Clause) :-
    write_term(Out, Clause, [quoted(true), ignore_ops(true), dotlists(false), fullstop(true), nl(true)]).

define(Indicator, Text) :-
    unlearn(Indicator),
    findall(Clause, user_clause(Indicator, Clause), Clauses),
    retractall(replaced(Indicator, _)),
    assertz(replaced(Indicator, Clauses)),
    undefine(Indicator),
    source_name(Indicator, Source),
    % The text is decoded already.
    ( string_concat(":- encoding(utf8).", Plain, Text) -> true ; Plain = Text ),
    setup_call_cleanup(open_string(Plain, In), load_files(user:Source, [stream(In), silent(true)]), close(In)).

undefine(Name/Arity) :-
    functor(Head, Name, Arity),
    (   current_predicate(Name, user:Head), \+ predicate_property(user:Head, imported_from(_))
    ->  ( predicate_property(user:Head, tabled) -> untable(user:Name/Arity) ; true ),
        abolish(user:Name/Arity)
    ;   true
    ).

% It is not, if the user has since consulted another definition.
is_learned(Name/Arity) :-
    replaced(Name/Arity, _),
    functor(Head, Name, Arity),
    source_name(Name/Arity, Source),
    nth_clause(user:Head, 1, Ref),
    clause_property(Ref, source(Source)).

source_name(Indicator, Source) :-
    format(atom(Source), 'learned ~q', [Indicator]).

% Aleph's directives are kept for learn/2, and the facts in its sections become examples.
aleph_term(begin_of_file, Source, _) :-
    retractall(section(Source, _)),
    exists_file(Source),
    read_file_to_string(Source, Text, [encoding(octet)]),
    once(( member(Mode, ["modeh(", "modeb("]), sub_string(Text, _, _, _, Mode) )),
    mode_operators(_),
    fail.
aleph_term((:- Directive), Source, Clauses) :-
    \+ current_module(aleph),
    aleph_directive(Directive, Declarations),
    findall(ilp:declared(Each), ( member(Each, Declarations), \+ marks_section(Each, Source) ), Clauses).
aleph_term(Fact, Source, [(:- multifile(user:Sign/1)), Example]) :-
    section(Source, Sign),
    Fact \= (:- _),
    Fact \== end_of_file,
    Example =.. [Sign, Fact].

marks_section(begin_in_pos, Source) :- assertz(section(Source, pos)).
marks_section(begin_in_neg, Source) :- assertz(section(Source, neg)).
marks_section(end_in_pos, Source) :- retractall(section(Source, _)).
marks_section(end_in_neg, Source) :- retractall(section(Source, _)).

:- multifile prolog:message//1.

prolog:message(ilp(Text)) --> ['~w'-[Text]].

:- multifile system:term_expansion/2.

system:term_expansion(Term, Clauses) :-
    nonvar(Term),
    prolog_load_context(module, user),
    prolog_load_context(source, Source),
    ilp:aleph_term(Term, Source, Clauses).
