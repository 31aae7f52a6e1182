% The negation of the target: a position is won if some move leads to one that is not.

move(p3,p2). move(p3,p0). move(p4,p3). move(p5,p2). move(p6,p0). move(p6,p3). move(p7,p0). move(p7,p2).
move(p8,p4). move(p9,p6). move(p9,p8). move(p10,p1). move(p11,p1). move(p11,p2). move(p12,p1). move(p13,p1).
move(p13,p7). move(p14,p1). move(p14,p3). move(p15,p0). move(p15,p9). move(p16,p3). move(p16,p10).
move(p17,p11). move(p17,p2). move(p18,p12). move(p18,p3). move(p19,p7). move(p20,p19). move(p21,p2).
move(p22,p13). move(p22,p3). move(p23,p9). move(p23,p17). move(p24,p13). move(p24,p1). move(p25,p16).
move(p26,p12). move(p27,p6). move(p28,p25). move(p28,p22). move(p29,p4). move(p30,p1). move(p30,p27).
move(p31,p9). move(p31,p14). move(p32,p18). move(p32,p10). move(p33,p29). move(p33,p30). move(p34,p6).
move(p34,p8). move(p35,p29). move(p36,p28). move(p37,p8). move(p38,p10). move(p39,p28).

pos(win(p3)). pos(win(p5)). pos(win(p6)). pos(win(p7)). pos(win(p8)). pos(win(p10)). pos(win(p11)).
pos(win(p12)). pos(win(p13)). pos(win(p14)). pos(win(p15)). pos(win(p17)). pos(win(p20)). pos(win(p21)).
pos(win(p23)). pos(win(p24)). pos(win(p25)). pos(win(p28)). pos(win(p29)). pos(win(p30)). pos(win(p31)).

neg(win(p0)). neg(win(p1)). neg(win(p2)). neg(win(p4)). neg(win(p9)). neg(win(p16)). neg(win(p18)).
neg(win(p19)). neg(win(p22)). neg(win(p26)). neg(win(p27)).
