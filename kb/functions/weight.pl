% Two predicates that call each other: the sum of a tree with lists of children.

pos(weight(node(4,[node(7,[node(7,[]),node(7,[])])]),25)).
pos(weight(node(5,[node(7,[node(8,[]),node(7,[])]),node(5,[node(5,[])]),node(6,[node(5,[]),node(7,[]),node(1,[])])]),56)).
pos(weight(node(3,[node(1,[node(3,[]),node(8,[])]),node(8,[]),node(1,[node(5,[])])]),29)).
pos(weight(node(3,[node(8,[]),node(1,[node(4,[]),node(8,[])]),node(5,[node(8,[])])]),37)).
pos(weight(node(3,[node(9,[node(8,[]),node(8,[])]),node(1,[])]),29)).
pos(weight(node(6,[node(5,[node(9,[]),node(6,[])]),node(8,[])]),34)).
pos(weight(node(9,[node(1,[node(1,[])]),node(2,[node(9,[]),node(8,[])])]),30)).
pos(weight(node(7,[node(7,[])]),14)).
pos(weight(node(3,[node(5,[node(8,[]),node(7,[]),node(4,[])]),node(7,[node(2,[]),node(5,[]),node(1,[])]),node(3,[node(8,[]),node(5,[])])]),58)).
pos(weight(node(2,[node(7,[node(6,[]),node(9,[]),node(3,[])]),node(2,[]),node(2,[node(5,[])])]),36)).
pos(weight(node(6,[]),6)).
pos(weight(node(5,[node(7,[]),node(4,[node(1,[]),node(2,[]),node(2,[])]),node(3,[])]),24)).
pos(weight(node(2,[node(3,[node(3,[])]),node(1,[node(3,[]),node(2,[]),node(4,[])]),node(7,[])]),25)).
pos(weight(node(6,[node(2,[]),node(2,[node(3,[]),node(1,[]),node(7,[])])]),21)).
