:- module(ilp_read,
          [ file_clauses/2,             % +File, -Clauses
            text_clauses/2,             % +Text, -Clauses
            text_directives/2,          % +Text, -Directives
            text_term/2,                % +Text, -Found
            send_facts/2                % +File, -Predicates
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_problems).
:- use_module(ilp_server).

/** <module> Reading Prolog text without running it

The background's operators and flags apply, and so do the text's own op/3 directives and its libraries' operators.
*/

%!  file_clauses(+File, -Clauses) is det.
%!  text_clauses(+Text, -Clauses) is det.
%
%   Clauses has [VariableNames, Head|Goals] for each clause. Directives are left out.

file_clauses(File, Clauses) :-
    reading(open(File, read, In), In, File, clauses(In, File, Clauses)).

text_clauses(Text, Clauses) :-
    reading(open_string(Text, In), In, none, clauses(In, none, Clauses)).

reading(Open, In, File, Goal) :-
    setup_call_cleanup(
        (   Open,
            asserta((user:message_hook(io_warning(In, _), _, _) :- flag(ilp_garbled, _, 1)), Hook),
            set_flag(ilp_garbled, 0)
        ),
        catch(Goal, error(syntax_error(What), Place), bad_syntax(What, Place, File)),
        ( erase(Hook), close(In) )),
    (   get_flag(ilp_garbled, 0) -> true ; refuse("this is not UTF-8 text: save the file as UTF-8", File, 0) ).

bad_syntax(What, Place, File) :-
    syntax_message(What, Message),
    (   compound(Place), arg(2, Place, Line), integer(Line) -> true ; Line = 0 ),
    refuse(Message, File, Line).

term(In, Options, Term) :-
    repeat,
    read_term(In, Read, [module(user)|Options]),
    (   Read == end_of_file
    ->  !,
        fail
    ;   nonvar(Read), ( Read = (:- Directive) ; Read = (?- Directive) )
    ->  obey(Directive, In),
        fail
    ;   Term = Read
    ).

obey(Directive, In) :-
    (   subsumes_term(op(_, _, _), Directive) -> call(user:Directive)
    ;   subsumes_term(use_module(library(_)), Directive)
    ->  Directive = use_module(Library),
        catch(use_module(user:Library, [op(_, _, _)]), _, true) % Loading the text reports a fault.
    ;   subsumes_term(encoding(_), Directive), stream_property(In, file_no(_)) -> set_stream(In, Directive)
    ;   true
    ).

refuse_term(Format, Term, In, File) :-
    numbervars(Term, 0, _, [singletons(true)]),
    format(string(Message), Format, [Term, [quoted(true), numbervars(true), max_depth(12)]]),
    line_count(In, Line),
    refuse(Message, File, Line).

clauses(In, File, Clauses) :-
    findall([Names|Clause],
            (   term(In, [variable_names(Names)], Term),
                (   clause_parts(Term, Clause) -> true ; refuse_term("~W is not a clause", Term, In, File) )
            ),
            Clauses).

clause_parts(Term, [Head|Goals]) :-
    callable(Term),
    (   Term = (_ --> _) -> dcg_translate_rule(Term, Clause) ; Clause = Term ),
    (   Clause = (Head :- Body) -> goals(Body, Goals, []) ; Head = Clause, Goals = [] ),
    callable(Head).

goals(Goal, [call(Goal)|Goals], Goals) :-
    var(Goal),
    !.
goals((First, Second), Goals, Rest) :-
    !,
    goals(First, Goals, Middle),
    goals(Second, Middle, Rest).
goals(Goal, [Goal|Goals], Goals) :-
    callable(Goal).

%!  text_directives(+Text, -Directives) is det.
%
%   Directives has [Start, End, Goal] for each, where Start and End count characters.

text_directives(Text, Directives) :-
    reading(open_string(Text, In), In, none, findall(Directive, directive(In, Directive), Directives)).

directive(In, [Start, End, Goal]) :-
    repeat,
    read_term(In, Read, [module(user), term_position(Position)]),
    (   Read == end_of_file
    ->  !,
        fail
    ;   subsumes_term((:- _), Read),
        Read = (:- Goal),
        obey(Goal, In),
        stream_position_data(char_count, Position, Start),
        character_count(In, End)
    ).

%!  text_term(+Text, -Found) is det.
%
%   Found is [Term, VariableNames] for the one term in Text, which needs no full stop.

text_term(Text, [Term, Names]) :-
    split_string(Text, "", " \t\r\n", [Trimmed]),
    (   has_full_stop(Trimmed) -> Stopped = Trimmed ; string_concat(Trimmed, "\n.", Stopped) ),
    reading(open_string(Stopped, In), In, none,
            ( read_term(In, Term, [module(user), variable_names(Names)]), read_term(In, Rest, [module(user)]) )),
    (   Rest == end_of_file -> true ; refuse("one term is expected, and there are several", none, 0) ).

% A comment may follow it.
has_full_stop(Text) :-
    (   string_concat(_, ".", Text)
    ->  true
    ;   setup_call_cleanup(open_string(Text, In), read_term(In, Term, [module(user), syntax_errors(quiet)]), close(In)),
        Term \== end_of_file
    ).

%!  send_facts(+File, -Predicates) is det.
%
%   Send [Number|Ids] for each ground fact of File, which is not loaded. Number counts down from
%   -1 in Predicates, a list of [Name, Arity, Line].

send_facts(File, Predicates) :-
    trie_new(Numbers),
    reading(open(File, read, In), In, File,
            forall(findnsols(20_000, Row, fact_row(In, File, Numbers, Row), Rows), send_ids(Rows))),
    findall(Number-[Name, Arity, Line], trie_gen(Numbers, Name/Arity, Number-Line), Pairs),
    sort(1, @>=, Pairs, Sorted),
    findall(Predicate, member(_-Predicate, Sorted), Predicates).

fact_row(In, File, Numbers, [Number|Ids]) :-
    term(In, [], Fact),
    (   callable(Fact), ground(Fact), Fact \= (_ :- _)
    ->  Fact =.. [Name|Args]
    ;   refuse_term("~W is not a fact without variables", Fact, In, File)
    ),
    functor(Fact, _, Arity),
    (   trie_lookup(Numbers, Name/Arity, Number-_)
    ->  true
    ;   trie_property(Numbers, value_count(Count)),
        Number is -1-Count,
        line_count(In, Line),
        trie_insert(Numbers, Name/Arity, Number-Line)
    ),
    ids(Args, Ids).

ids([], []).
ids([Term|Terms], [Id|Ids]) :-
    term_id(Term, Id),
    ids(Terms, Ids).
