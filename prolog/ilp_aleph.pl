:- module(ilp_aleph,
          [ mode_operators/1,           % -Done
            aleph_directive/2,          % +Directive, -Declarations
            declare/3,                  % +Declaration, +File, +Line
            declaration/3,              % ?Declaration, ?File, ?Line
            section/1,                  % -Sign
            end_section/0,
            set_aside/1,                % +Head
            declarations/1,             % -Declarations
            constraint/2,               % +Clause, -Stored
            has_constraints/1,          % -Boolean
            refusal/3,                  % +Head, +Goals, -Verdict
            recalled/2                  % +Recall, +Goal
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- autoload(library(prolog_code), [comma_list/2]).
:- autoload(library(readutil), [read_file_to_string/3]).
:- autoload(library(solution_sequences), [limit/2]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).

/** <module> The parts of a task file that are not background: examples, and Aleph's declarations
*/

:- dynamic declaration/3, section/1, violated/0.

%!  mode_operators(-Done) is det.
%
%   Let `#type` and `?type` be read. At Aleph's own priority, 500, the pair `# - wall` would
%   silently become #(-wall); at this one it is a syntax error.

mode_operators(true) :-
    op(199, fx, user:[#, ?]).

%!  aleph_directive(+Directive, -Declarations) is semidet.
%
%   Directive is a conjunction of Aleph's Declarations, and no call of the user's own predicates.

aleph_directive(Directive, _) :-
    var(Directive),
    !,
    fail.
aleph_directive((First, Second), [First|Rest]) :-
    !,
    aleph_directive(First, [_]),
    aleph_directive(Second, Rest).
aleph_directive(Directive, []) :-
    loads(Directive, File),
    !,
    is_aleph(File).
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

loads([File], File).
loads(Directive, File) :-
    compound(Directive),
    compound_name_arguments(Directive, Name, [Given|_]),
    memberchk(Name, [use_module, ensure_loaded, consult, load_files, reexport]),
    (   subsumes_term([_], Given) -> Given = [File] ; File = Given ).

% A file that is called so and is absent, or that is a copy of Aleph and not the user's own.
is_aleph(File) :-
    ground(File),
    last_name(File, Name),
    file_name_extension(Stem, _, Name),
    downcase_atom(Stem, Lower),
    memberchk(Lower, [aleph, aleph5, aleph6, aleph_orig, aleph_swi]),
    (   File \= library(_),
        absolute_file_name(File, Path, [file_type(prolog), access(read), file_errors(fail)])
    ->  read_file_to_string(Path, Text, [encoding(octet)]),
        once(( member(Sign, ["module(aleph", "\ninduce", "\nread_all("]), sub_string(Text, _, _, _, Sign) ))
    ;   true
    ).

last_name(File, Name) :-
    (   atomic(File)
    ->  file_base_name(File, Name)
    ;   functor(File, _, Arity),
        arg(Arity, File, Last),
        last_name(Last, Name)
    ).

%!  declare(+Declaration, +File, +Line) is det.
%!  declaration(?Declaration, ?File, ?Line) is nondet.
%
%   Record a directive of Aleph's, and list those recorded.

declare(begin_in_pos, _, _) :- !, assertz(section(pos)).
declare(begin_in_neg, _, _) :- !, assertz(section(neg)).
declare(end_in_pos, _, _) :- !, end_section.
declare(end_in_neg, _, _) :- !, end_section.
declare(Term, File, Line) :- assertz(declaration(Term, File, Line)).

%!  section(-Sign) is semidet.
%!  end_section is det.
%
%   Loading is between begin_in_pos and end_in_pos, or those for `neg`, where clauses are examples.

end_section :-
    retractall(section(_)).

%!  set_aside(+Head) is semidet.
%
%   The predicate in `user` holds examples or declarations. Its name alone does not decide:
%   pos(3), mode(car, fast) and set(a, b) are background.

set_aside(pos(_)) :- holds_examples(pos(_)).
set_aside(neg(_)) :- holds_examples(neg(_)).
set_aside(hypothesis(_, _, _)) :- clause(user:hypothesis(_, _, _), ilp_aleph:_).
set_aside(prune(_)) :- declares_modes, once(( clause(user:prune(Clause), _), \+ atomic(Clause) )).
set_aside(modeh(_, _)).
set_aside(modeb(_, _)).
set_aside(determination(_, _)).
set_aside(mode(_, _)) :-
    forall(clause(user:mode(Recall, Goal), _), ( ( Recall == (*) ; integer(Recall) ), compound(Goal) )).
set_aside(set(_, _)) :-
    once(( clause(user:set(Key, Value), true), atom(Key), setting(Key, Value) )).

holds_examples(Head) :-
    arg(1, Head, Goal),
    (   clause(user:Head, _)
    ->  (   var(Goal) -> bounded(user:Head, 100_000, _) ; true ),
        \+ atomic(Goal)
    ;   true
    ).

setting(Key, Value) :-
    (   numeric_setting(Key)
    ->  worked_out(set(Key, Value), set(_, Number)),
        number(Number)
    ;   memberchk(Key, [constants, numeric, keys, orders, partial])
    ->  is_list(Value)
    ;   memberchk(Key, [evalfn, search, strict, negation, tree_type, classes, dependent])
    ).

numeric_setting(Key) :-
    memberchk(Key, [clauselength, i, noise, minpos, minacc, nodes, depth, verbosity, max_vars, max_clauses]).

%!  declarations(-Declarations) is det.
%
%   [Term, File, Line] for each of Aleph's declarations, be it a directive or a clause.

declarations(Declarations) :-
    findall([Term, File, Line], ( declared(Given, File, Line), worked_out(Given, Term) ), Declarations).

% Aleph does arithmetic with its numbers, so one may be written as 2+1.
worked_out(Given, Term) :-
    (   Given =.. [Set, Key, Sum],
        memberchk(Set, [set, aleph_set]),
        compound(Sum),
        atom(Key),
        numeric_setting(Key),
        catch(Value is Sum, error(_, _), fail)
    ->  Term =.. [Set, Key, Value]
    ;   Term = Given
    ).

declared(Term, File, Line) :-
    declaration(Term, File, Line).
declared(Term, File, Line) :-
    member(Term, [modeh(_, _), modeb(_, _), mode(_, _), determination(_, _), set(_, _)]),
    user_predicate(user:Term),
    set_aside(Term),
    clause(user:Term, Body, Clause),
    (   clause_property(Clause, file(File)), clause_property(Clause, line_count(Line))
    ->  true
    ;   File-Line = none-0
    ),
    bounded(findall(Term, user:Body, Terms), 1_000_000, true),
    member(Term, Terms).

declares_modes :-
    (   declaration(_, _, _) -> true ; catch(clause(user:modeh(_, _), _), _, fail) -> true ).

%!  constraint(+Clause, -Stored) is semidet.
%
%   Clause is one of Aleph's constraints, `false :- Body`, and Stored is what to load in its place.

constraint((False :- Body), [(:- multifile(ilp_aleph:violated/0)), (ilp_aleph:violated :- user:Body)]) :-
    ( False == false ; False == aleph_false ),
    !.

%!  has_constraints(-Boolean) is det.
%
%   Whether the background has constraints or prune/1.

has_constraints(Boolean) :-
    (   ( clause(violated, _) ; prunes ) -> Boolean = true ; Boolean = false ).

prunes :-
    user_predicate(user:prune(_)),
    set_aside(prune(_)).

%!  refusal(+Head, +Goals, -Verdict) is det.
%
%   Verdict is `prune` or `constraint` if one of those refuses the clause, `error` if one throws or
%   loops, and otherwise `none`. As in Aleph, they may read the clause with hypothesis/3 or call it.

refusal(Head, Goals, Verdict) :-
    (   Goals == [] -> Body = true ; comma_list(Body, Goals) ),
    (   user_predicate(user:hypothesis(_, _, _))
    ->  true
    ;   assertz((user:hypothesis(H, B, _) :- ilp_aleph:b_getval(ilp_hypothesis, (H :- B))))
    ),
    b_setval(ilp_hypothesis, (Head :- Body)),
    (   user_predicate(user:Head)
    ->  first_refusal((Head :- Body), Verdict)
    ;   functor(Head, Name, Arity),
        setup_call_cleanup(assertz(user:(Head :- Body)),
                           first_refusal((Head :- Body), Verdict),
                           abolish(user:Name/Arity))
    ).

first_refusal(Clause, Verdict) :-
    (   member(Name-Goal, [prune-( prunes, user:prune(Clause) ), constraint-violated]),
        bounded(Goal, 1_000_000, Outcome),
        Outcome \== false
    ->  (   Outcome == true -> Verdict = Name ; Verdict = error )
    ;   Verdict = none
    ).

%!  recalled(+Recall, +Goal) is nondet.
%
%   Goal is among the first Recall answers of the background.

recalled(Recall, Goal) :-
    limit(Recall, user:Goal).
