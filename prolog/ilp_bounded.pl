:- module(ilp_bounded,
          [ bounded/3,                  % :Goal, +Inferences, -Outcome
            bounded_block/2,            % :Goal, +Inferences
            hurried/0,
            guard_module/1,             % +Module
            begin_request/3,            % +Number, +Skipped, +Cutoff
            watch/1,                    % +Place
            watchdog/3                  % +Control, +Patience, :Report
          ]).
:- set_module(base(system)).
:- use_module(ilp_flags).

/** <module> Running goals that may loop, throw or hang

An inference limit stops most. A goal that hangs without inferring, as in sleep/1, is
reported by the watchdog thread; Python then starts a new worker and repeats the request,
naming the goals to skip by their serial numbers.
*/

:- meta_predicate
    bounded(0, +, -),
    bounded_block(0, +),
    watchdog(+, +, 1).

:- dynamic skipped/1, hurried/1, autoloaded/2.

%!  bounded(:Goal, +Inferences, -Outcome) is det.
%
%   Run Goal once. Outcome is `true`, keeping its bindings, `false`, `limit` or error(Ball).
%   Calls may nest.

bounded(Goal, Inferences, Outcome) :-
    get_flag(ilp_serial, Last),
    Serial is Last+1,
    set_flag(ilp_serial, Serial),
    (   skipped(Serial)
    ->  Outcome = limit
    ;   get_flag(ilp_watched, Outer),
        set_flag(ilp_watched, Serial),
        set_flag(ilp_allowed, Inferences),
        with_users_flags(limited(in_progress(Serial, Goal), Inferences, Found)),
        set_flag(ilp_watched, Outer),
        Outcome = Found
    ).

% This frame marks where give_up/1 may throw. Just outside it, a throw would leave the limit set.
in_progress(Serial, Goal) :-
    call(Goal),
    nonvar(Serial).

% Counting as well shows up a goal that caught the limit and carried on.
limited(Goal, Inferences, Outcome) :-
    statistics(inferences, Before),
    (   catch(call_with_inference_limit(Goal, Inferences, Result), Ball, true)
    ->  Found = true
    ;   Found = false
    ),
    statistics(inferences, After),
    (   ( Result == inference_limit_exceeded ; After-Before >= Inferences, overspent(Before, After, Inferences) )
    ->  Outcome = limit
    ;   var(Ball)
    ->  Outcome = Found
    ;   is_limit(Ball)
    ->  Outcome = limit
    ;   Outcome = error(Ball)
    ).

overspent(Before, After, Inferences) :-
    findall(Cost, ( autoloaded(When, Cost), When >= Before ), Costs),
    sum(Costs, Free),
    After-Before-Free >= Inferences.

sum([], 0).
sum([Cost|Costs], Cost+Rest) :-
    sum(Costs, Rest).

% A limit reached while a library autoloads would leave it half loaded for good, so loading is free.
:- multifile user:exception/3.

user:exception(undefined_predicate, Indicator, retry) :-
    Large is 1<<56,
    '$inference_limit'(Large, Limit),
    statistics(inferences, Before),
    set_limit(0x7fffffffffffffff),
    strip_module(user:Indicator, Module, Plain),
    (   integer(Limit),                         % From SWI-Prolog 10.1.10, no limit is `infinite`.
        Limit < Large,
        \+ current_prolog_flag(autoload, false),
        catch('$autoload'(Module:Plain), _, fail)
    ->  statistics(inferences, After),
        Cost is After-Before,
        assertz(autoloaded(Before, Cost)),
        Later is Limit+Cost,
        set_limit(Later)
    ;   set_limit(Limit),
        fail
    ).

set_limit(Count) :-
    \+ '$inference_limit_false'(Count).

is_limit(inference_limit_exceeded).
is_limit(error(resource_error(_), _)).

%!  bounded_block(:Goal, +Inferences) is semidet.
%
%   Goal, which works through many rows, succeeds within the limit. If it is merely slow it is
%   given up, so that its rows are timed one by one and none is taken for a hang.

bounded_block(Goal, Inferences) :-
    get_flag(ilp_serial, Last),
    Serial is Last+1,
    set_flag(ilp_block, Serial),
    bounded(Goal, Inferences, true),
    get_flag(ilp_block, Serial).

give_up(Serial) :-
    (   get_flag(ilp_watched, Serial),
        prolog_current_frame(Frame),
        prolog_frame_attribute(Frame, parent_goal, ilp_bounded:in_progress(Serial, _))
    ->  set_flag(ilp_block, 0),
        throw(inference_limit_exceeded)
    ;   true
    ).

%!  hurried is semidet.
%
%   Python has run out of time for the present request.

hurried :-
    get_flag(ilp_request, Request),
    hurried(Request).

%!  guard_module(+Module) is det.
%
%   In Module, halt/0,1 throws ilp(halt), and catch/3 lets that and the limits through.

guard_module(Module) :-
    override(Module, halt, ilp_bounded:halted),
    override(Module, halt(_), ilp_bounded:halted),
    override(Module, catch(Goal, Catcher, Recovery),
             system:catch(Module:Goal, Catcher, ilp_bounded:recover(Catcher, Module:Recovery))).

override(Module, Head, Body) :-
    redefine_system_predicate(Module:Head),
    assertz(Module:(Head :- Body)).

halted :-
    get_flag(ilp_request, 0),                   % No worker, so halting harms no one.
    !,
    halt.
halted :-
    (   source_location(File, Line) -> true ; File-Line = none-0 ),
    nb_setval(ilp_halted, File-Line),
    throw(ilp(halt)).

recover(Ball, Recovery) :-
    (   ( is_limit(Ball) ; Ball == ilp(halt) )
    ->  throw(Ball)
    ;   call(Recovery)
    ).

%!  begin_request(+Number, +Skipped, +Cutoff) is det.
%
%   Number bounded goals from 1 again. Those in Skipped, and all from Cutoff on unless
%   it is `none`, are not run and count as `limit`.

begin_request(Number, Skipped, Cutoff) :-
    set_flag(ilp_serial, 0),
    set_flag(ilp_watched, 0),
    set_flag(ilp_block, 0),
    set_flag(ilp_request, Number),
    retractall(skipped(_)),
    (   Skipped == [] -> true ; assertz((skipped(Serial) :- memberchk(Serial, Skipped))) ),
    (   Cutoff == none -> true ; assertz((skipped(Serial) :- Serial >= Cutoff)) ).

%!  watch(+Place) is det.
%
%   Loading has reached Place, which is File:Line, or is over if Place is `none`.

watch(none) :-
    set_flag(ilp_watched, 0).
watch(File:Line) :-
    set_flag(ilp_line, Line),
    set_flag(ilp_watched, File).

%!  watchdog(+Control, +Patience, :Report) is det.
%
%   Patience is GoalSeconds-DirectiveSeconds. Wait until one goal or directive has run longer,
%   then call Report with goal(Serial) or directive(File, Line). Time is counted in naps, so that
%   suspending the computer is no stall. Meanwhile, a request whose number arrives on the stream
%   Control is hurried: its running goal is given up, and the remaining ones are skipped.

watchdog(Control, Patience, Report) :-
    watchdog(idle, 0, Control, Patience, Report).

watchdog(Before, Waited, Control, Patience, Report) :-
    Nap = 0.25,
    (   wait_for_input([Control], [_], Nap) -> hurry(Control) ; true ),
    running(Now),
    (   Now \== Before
    ->  watchdog(Now, 0, Control, Patience, Report)
    ;   Now = _-Running,
        overdue(Running, Waited, Patience)
    ->  call(Report, Running)
    ;   (   Now = _-goal(Serial), ( Waited >= 0.5, get_flag(ilp_block, Serial) ; hurried )
        ->  thread_signal(main, give_up(Serial))
        ;   true
        ),
        Longer is Waited+Nap,
        watchdog(Now, Longer, Control, Patience, Report)
    ).

hurry(Control) :-
    read_string(Control, "\n", "", _, Line),
    number_string(Request, Line),
    assertz(hurried(Request)),
    assertz((skipped(_) :- hurried)).

running((Request-Serial)-Running) :-
    get_flag(ilp_request, Request),
    get_flag(ilp_serial, Serial),
    get_flag(ilp_watched, Watched),
    get_flag(ilp_line, Line),
    (   Watched == 0 -> Running = idle
    ;   integer(Watched) -> Running = goal(Watched)
    ;   Running = directive(Watched, Line)
    ).

% A goal that may make many inferences, or must index a large background, gets more time.
overdue(goal(_), Waited, Seconds-_) :-
    statistics(codes, Codes),
    get_flag(ilp_allowed, Inferences),
    Waited >= Seconds + Inferences/1_000_000 + Codes/1_000_000.
overdue(directive(_, _), Waited, _-Seconds) :-
    Waited >= Seconds.
