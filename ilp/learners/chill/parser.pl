target(Words, Tree) :-
    is_list(Words),
    append(Words, [[],[],[]], Ahead),
    target_step([[],[]], [], Ahead, 0, Found),
    Tree = Found.

target_step(Items, Trees, Ahead, Chain, Tree) :-
    target_arity(Arity, Chain, Longer),
    target_take(Arity, Trees, [], Subtrees, Rest),
    target_take(Arity, Items, [[]], Children, Below),
    Items = [Last|_],
    target_reduces(Functor, Arity, Below, Children, Last, Ahead),
    target_operator(Functor, Arity),
    !,
    ( Functor == [] -> Phrase = Subtrees ; compound_name_arguments(Phrase, Functor, Subtrees) ),
    ( Children = [phrase(_,Word)|_] -> First = Word ; Children = [First|_] ),
    target_step([phrase(Functor,First)|Below], [Phrase|Rest], Ahead, Longer, Tree).
target_step(Items, Trees, [Word|Ahead], _, Tree) :-
    Word \== [],
    !,
    target_step([Word|Items], [Word|Trees], Ahead, 0, Tree).
target_step(_, [Tree], _, _, Tree).

target_take(0, Rest, Taken, Taken, Rest) :-
    !.
target_take(Count, [Top|Stack], Later, Taken, Rest) :-
    Fewer is Count - 1,
    target_take(Fewer, Stack, [Top|Later], Taken, Rest).
