% Recursion from a complete table: every value of Ackermann's function up to 29, for M up to 3.

next(0,1). next(1,2). next(2,3). next(3,4). next(4,5). next(5,6). next(6,7). next(7,8). next(8,9).
next(9,10). next(10,11). next(11,12). next(12,13). next(13,14). next(14,15). next(15,16).
next(16,17). next(17,18). next(18,19). next(19,20). next(20,21). next(21,22). next(22,23).
next(23,24). next(24,25). next(25,26). next(26,27). next(27,28). next(28,29).

pos(ackermann(0,0,1)). pos(ackermann(0,1,2)). pos(ackermann(0,2,3)). pos(ackermann(0,3,4)).
pos(ackermann(0,4,5)). pos(ackermann(0,5,6)). pos(ackermann(0,6,7)). pos(ackermann(0,7,8)).
pos(ackermann(0,8,9)). pos(ackermann(0,9,10)). pos(ackermann(0,10,11)). pos(ackermann(0,11,12)).
pos(ackermann(0,12,13)). pos(ackermann(0,13,14)). pos(ackermann(0,14,15)). pos(ackermann(0,15,16)).
pos(ackermann(0,16,17)). pos(ackermann(0,17,18)). pos(ackermann(0,18,19)). pos(ackermann(0,19,20)).
pos(ackermann(0,20,21)). pos(ackermann(0,21,22)). pos(ackermann(0,22,23)). pos(ackermann(0,23,24)).
pos(ackermann(0,24,25)). pos(ackermann(0,25,26)). pos(ackermann(0,26,27)). pos(ackermann(0,27,28)).
pos(ackermann(0,28,29)). pos(ackermann(1,0,2)). pos(ackermann(1,1,3)). pos(ackermann(1,2,4)).
pos(ackermann(1,3,5)). pos(ackermann(1,4,6)). pos(ackermann(1,5,7)). pos(ackermann(1,6,8)).
pos(ackermann(1,7,9)). pos(ackermann(1,8,10)). pos(ackermann(1,9,11)). pos(ackermann(1,10,12)).
pos(ackermann(1,11,13)). pos(ackermann(1,12,14)). pos(ackermann(1,13,15)). pos(ackermann(1,14,16)).
pos(ackermann(1,15,17)). pos(ackermann(1,16,18)). pos(ackermann(1,17,19)). pos(ackermann(1,18,20)).
pos(ackermann(1,19,21)). pos(ackermann(1,20,22)). pos(ackermann(1,21,23)). pos(ackermann(1,22,24)).
pos(ackermann(1,23,25)). pos(ackermann(1,24,26)). pos(ackermann(1,25,27)). pos(ackermann(1,26,28)).
pos(ackermann(1,27,29)). pos(ackermann(2,0,3)). pos(ackermann(2,1,5)). pos(ackermann(2,2,7)).
pos(ackermann(2,3,9)). pos(ackermann(2,4,11)). pos(ackermann(2,5,13)). pos(ackermann(2,6,15)).
pos(ackermann(2,7,17)). pos(ackermann(2,8,19)). pos(ackermann(2,9,21)). pos(ackermann(2,10,23)).
pos(ackermann(2,11,25)). pos(ackermann(2,12,27)). pos(ackermann(2,13,29)). pos(ackermann(3,0,5)).
pos(ackermann(3,1,13)). pos(ackermann(3,2,29)).
