:- module(ilp_solutions,
          [ solutions/6                 % +Module, +Template, +Goal, +Most, +Inferences, -Result
          ]).
:- set_module(base(system)).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(ilp_bounded).
:- use_module(ilp_server).

/** <module> The answers to a user's own query
*/

%!  solutions(+Module, +Template, +Goal, +Most, +Inferences, -Result) is det.
%
%   Result is found(Instances) for the first Most distinct instances of Template, where Most may be
%   `infinite`; or else `limit`, or error(Text).

solutions(Module, Template, Goal, Most, Inferences, Result) :-
    bounded(findall(Template, limit(Most, distinct(Template, Module:Goal)), Instances), Inferences, Outcome),
    (   Outcome == true -> Result = found(Instances)
    ;   Outcome = error(Ball) -> describe(Ball, Text), Result = error(Text)
    ;   Result = limit
    ).
