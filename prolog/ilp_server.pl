:- module(ilp_server,
          [ serve/3,                    % +RequestFile, +ReplyFile, +ControlFile
            send_ids/1,                 % +Ids
            blame/2,                    % +Name/Arity, +Outcome
            refuse/3,                   % +Message, +File, +Line
            describe/2                  % +Ball, -Text
          ]).
:- set_module(base(system)).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).

/** <module> The worker's side of the pipe

A request is the term request(Number, Agreed, NewTerms, Skipped, Cutoff, Module:Goal), and Goal
is called with one more argument. A reply has three parts, separated by character 1 and
ended by character 0: lists of ids, the newly numbered terms one a line, and the outcome.
Terms are written canonically, which escapes those characters.
*/

:- dynamic served/1, trouble/2.

%!  serve(+RequestFile, +ReplyFile, +ControlFile) is det.
%
%   Answer requests until there are no more.

serve(RequestFile, ReplyFile, ControlFile) :-
    open(RequestFile, read, In, [encoding(utf8), bom(false)]),
    open(ReplyFile, append, Out, [encoding(utf8), alias(ilp_replies)]),
    set_stream(In, record_position(false)),
    set_stream(Out, record_position(false)),
    isolate,
    open(ControlFile, read, Control, [bom(false)]),
    thread_create(watchdog(Control, 2-20, stalled), _, [detached(true)]),
    preload(In),
    repeat,
    (   read_term(In, Request, [module(ilp_server), syntax_errors(quiet)])
    ->  (   Request == end_of_file -> ! ; answer(Request), fail )
    ;   put_code(ilp_replies, 1),
        finish(error("a term in the request cannot be read")),
        fail
    ).

% Python is usually still importing NumPy, so this costs no time.
preload(In) :-
    forall(( Module = ilp_inspect ; Module = ilp_facts ; Module = ilp_prove ),
           ( wait_for_input([In], [], 0) -> serve_module(Module) ; true )).

% What the background prints goes nowhere, but is counted.
isolate :-
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(agc_margin, 1_000_000),   % Frequent atom collection makes large loads quadratic.
    set_prolog_flag(debug_on_error, false),
    set_stream(user_output, encoding(utf8)),
    set_stream(user_output, buffer(full)),
    set_stream(user_output, alias(ilp_printed)),
    set_stream(user_output, alias(user_error)),
    prompt(_, ''),
    add_user_module(user),
    guard_module(user).

answer(request(Number, Agreed, NewTerms, Skipped, Cutoff, Goal)) :-
    agree_symbols(Agreed, NewTerms),
    symbol_count(First),
    begin_request(Number, Skipped, Cutoff),
    catch(outcome(Goal, Outcome), Ball, failure(Ball, Outcome)),
    watch(none),
    symbol_count(Count),
    Last is Count-1,
    put_code(ilp_replies, 1),
    forall(( between(First, Last, Id), id_term(Id, Term) ), send_line(Term)),
    finish(Outcome).

outcome(Module:Goal, Outcome) :-
    serve_module(Module),
    (   call(Module:Goal, Result)
    ->  copy_term(Result, Plain, _),
        findall([Name, Arity, Text], retract(trouble(Name/Arity, Text)), Troubles),
        Outcome = ok(Plain, Troubles)
    ;   functor(Goal, Name, _),
        format(string(Text), "~w:~w failed", [Module, Name]),
        Outcome = error(Text)
    ).

serve_module(Module) :-
    served(Module),
    !.
serve_module(Module) :-
    module_property(ilp_server, file(Server)),
    file_directory_name(Server, Directory),
    atomic_list_concat([Directory, /, Module, '.pl'], File),
    load_files(ilp_server:File, [if(not_loaded), imports([])]),
    set_module(Module:base(system)),
    assertz(served(Module)).

failure(ilp(refused(Message, File, Line)), refused(Message, File, Line)) :-
    !.
failure(Ball, error(Text)) :-
    describe(Ball, Text).

stalled(Running) :-
    put_code(ilp_replies, 1),
    finish(stalled(Running)).

finish(Outcome) :-
    put_code(ilp_replies, 1),
    send(Outcome),
    put_code(ilp_replies, 0),
    flush_output(ilp_replies).

send_line(Term) :-
    (   atom(Term) -> writeq(ilp_replies, Term) ; send(Term) ),
    nl(ilp_replies).

send(Term) :-
    write_term(ilp_replies, Term,
               [ quoted(true), ignore_ops(true), module(ilp_server), character_escapes(true),
                 character_escapes_unicode(false), cycles(true)
               ]).

%!  send_ids(+Ids) is det.
%
%   Add integers, in a list, in lists of them or in a text, to the reply's flat array.

send_ids(Ids) :-
    write(ilp_replies, Ids).

%!  blame(+Indicator, +Outcome) is det.
%
%   Report with the reply that a background predicate gave the Outcome `limit`, `printed` or error(Ball).

blame(Indicator, _) :-
    trouble(Indicator, _),
    !.
blame(Indicator, Outcome) :-
    (   Outcome = error(Ball)
    ->  describe(Ball, Why),
        format(string(Text), "throws an error (~w)", [Why])
    ;   Outcome == printed
    ->  Text = "prints"
    ;   Text = "loops or has endless answers"
    ),
    assertz(trouble(Indicator, Text)).

%!  refuse(+Message, +File, +Line)
%
%   End the request with an error in the user's input. File is `none` and Line 0 if unknown.

refuse(Message, File, Line) :-
    throw(ilp(refused(Message, File, Line))).

%!  describe(+Ball, -Text) is det.
%
%   Text is the first line of what swipl says of an exception, without its context.

describe(ilp(halt), "it called halt") :-
    !.
describe(error(existence_error(procedure, Module:Indicator), _), Text) :-
    atom(Module),
    sub_atom(Module, 0, _, _, ilp_program_),    % The scratch module means nothing to the user.
    !,
    describe(error(existence_error(procedure, Indicator), _), Text).
describe(error(Formal, _), Text) :-
    catch(message_text(error(Formal, _), Full), _, fail),
    !,
    split_string(Full, "\n", " ", [Line|_]),
    shortened(Line, Text).
describe(Ball, Text) :-
    format(string(Full), "~W", [Ball, [quoted(true), max_depth(8)]]),
    shortened(Full, Text).

message_text(Message, Text) :-
    '$messages':translate_message(Message, Lines, []),
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)).

shortened(Full, Text) :-
    (   sub_string(Full, 0, 200, _, Start)
    ->  string_concat(Start, "...", Text)
    ;   Text = Full
    ).
