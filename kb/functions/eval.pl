% An evaluator, with a clause for each constructor.

pos(eval(mul(num(6),num(6)),36)).
pos(eval(num(6),6)).
pos(eval(num(7),7)).
pos(eval(mul(mul(num(2),num(8)),mul(num(5),num(7))),560)).
pos(eval(add(add(num(1),num(6)),add(num(7),num(5))),19)).
pos(eval(add(mul(num(8),num(8)),num(5)),69)).
pos(eval(add(mul(num(4),num(7)),add(num(4),num(5))),37)).
pos(eval(mul(mul(num(5),num(4)),num(8)),160)).
pos(eval(add(add(num(6),num(5)),mul(num(7),num(5))),46)).
pos(eval(mul(num(5),add(num(7),num(4))),55)).
pos(eval(num(9),9)).
pos(eval(mul(mul(num(4),num(9)),add(num(0),num(3))),108)).
pos(eval(add(num(2),add(num(0),num(7))),9)).
pos(eval(num(2),2)).
pos(eval(add(mul(num(6),num(7)),add(num(9),num(1))),52)).
pos(eval(add(mul(num(5),num(6)),mul(num(1),num(8))),38)).
pos(eval(mul(mul(num(4),num(8)),add(num(4),num(5))),288)).
pos(eval(mul(mul(num(8),num(5)),num(9)),360)).
pos(eval(mul(add(num(2),num(9)),add(num(0),num(6))),66)).
