% A negation inside a negation: every request has a reply. The last logs have no label.

request(l0,t3). request(l0,t8). request(l1,t3). request(l1,t6). request(l2,t2). request(l2,t7).
request(l3,t2). request(l3,t8). request(l4,t6). request(l5,t7). request(l5,t3). request(l6,t2).
request(l7,t4). request(l7,t3). request(l7,t8). request(l8,t2). request(l8,t3). request(l8,t4).
request(l9,t7). request(l10,t2). request(l10,t8). request(l10,t3). request(l11,t7). request(l11,t8).
request(l11,t2). request(l12,t6). request(l13,t8). request(l13,t4). request(l14,t8). request(l15,t8).
request(l15,t5). request(l15,t1). request(l16,t1). request(l16,t2). request(l16,t8). request(l17,t3).
request(l18,t4). request(l18,t8). request(l19,t7). request(l19,t2). request(l20,t2). request(l20,t7).
request(l20,t8). request(l21,t3). request(l21,t2). request(l22,t8). request(l22,t2). request(l22,t4).
request(l23,t3). request(l24,t3). request(l24,t7). request(l25,t5). request(l26,t2). request(l26,t1).
request(l27,t8). request(l27,t7). request(l27,t2). request(l28,t7). request(l28,t2). request(l28,t8).
request(l29,t4). request(l29,t5). request(l30,t4). request(l30,t1). request(l30,t6). request(l31,t2).
request(l31,t6). request(l32,t7). request(l32,t4). request(l32,t3). request(l33,t4). request(l33,t5).
request(l33,t7). request(l34,t8). request(l35,t4). request(l35,t5). request(l35,t8). request(l36,t6).
request(l36,t3). request(l37,t2). request(l37,t3). request(l37,t7). request(l38,t8). request(l38,t7).
request(l38,t2). request(l39,t1). request(l40,t1). request(l40,t8). request(l41,t4). request(l41,t5).
request(l42,t2). request(l42,t1). request(l42,t7). request(l43,t7). request(l44,t5). request(l44,t1).
request(l45,t3). request(l45,t6). request(l46,t3). request(l47,t7). request(l47,t4). request(l47,t5).
request(l48,t8). request(l48,t5). request(l48,t3). request(l49,t4). request(l49,t5). request(l49,t2).
request(l50,t2). request(l50,t8). request(l50,t3). request(l51,t2).

reply(l0,t3). reply(l0,t8). reply(l0,t7). reply(l1,t6). reply(l1,t8). reply(l1,t1). reply(l2,t2).
reply(l2,t7). reply(l2,t3). reply(l3,t2). reply(l3,t8). reply(l3,t1). reply(l4,t6). reply(l5,t3).
reply(l5,t8). reply(l5,t4). reply(l6,t8). reply(l7,t4). reply(l7,t8). reply(l8,t2). reply(l8,t4).
reply(l9,t6). reply(l10,t8). reply(l10,t3). reply(l11,t7). reply(l11,t8). reply(l13,t4). reply(l14,t8).
reply(l14,t1). reply(l14,t3). reply(l15,t8). reply(l15,t5). reply(l15,t7). reply(l16,t1). reply(l16,t6).
reply(l18,t8). reply(l18,t2). reply(l19,t7). reply(l19,t2). reply(l19,t1). reply(l20,t7). reply(l20,t8).
reply(l21,t3). reply(l21,t5). reply(l22,t8). reply(l24,t3). reply(l24,t7). reply(l25,t5). reply(l25,t6).
reply(l25,t1). reply(l26,t2). reply(l26,t1). reply(l26,t6). reply(l27,t7). reply(l27,t2). reply(l28,t7).
reply(l28,t8). reply(l29,t5). reply(l29,t1). reply(l30,t4). reply(l30,t1). reply(l30,t6). reply(l30,t7).
reply(l31,t2). reply(l31,t7). reply(l31,t4). reply(l32,t4). reply(l32,t3). reply(l32,t6). reply(l32,t1).
reply(l33,t4). reply(l33,t7). reply(l33,t3). reply(l33,t6). reply(l34,t8). reply(l34,t1). reply(l35,t4).
reply(l35,t8). reply(l36,t3). reply(l37,t3). reply(l37,t7). reply(l37,t4). reply(l37,t5). reply(l38,t8).
reply(l38,t7). reply(l38,t6). reply(l39,t1). reply(l39,t8). reply(l39,t6). reply(l40,t1). reply(l40,t8).
reply(l40,t6). reply(l40,t7). reply(l41,t5). reply(l42,t1). reply(l42,t7). reply(l42,t3). reply(l42,t5).
reply(l43,t4). reply(l44,t1). reply(l44,t6). reply(l44,t8). reply(l45,t3). reply(l45,t6). reply(l45,t2).
reply(l45,t5). reply(l46,t3). reply(l47,t7). reply(l47,t4). reply(l47,t5). reply(l47,t2). reply(l48,t5).
reply(l48,t3). reply(l48,t7). reply(l49,t4). reply(l49,t5). reply(l49,t6). reply(l50,t2). reply(l50,t3).
reply(l50,t1). reply(l51,t2).

pos(answered(l0)). pos(answered(l2)). pos(answered(l3)). pos(answered(l4)). pos(answered(l14)).
pos(answered(l19)). pos(answered(l24)). pos(answered(l25)). pos(answered(l26)). pos(answered(l30)).
pos(answered(l34)). pos(answered(l39)).

neg(answered(l1)). neg(answered(l5)). neg(answered(l6)). neg(answered(l7)). neg(answered(l8)).
neg(answered(l9)). neg(answered(l10)). neg(answered(l11)). neg(answered(l12)). neg(answered(l13)).
neg(answered(l15)). neg(answered(l16)). neg(answered(l17)). neg(answered(l18)). neg(answered(l20)).
neg(answered(l21)). neg(answered(l22)). neg(answered(l23)). neg(answered(l27)). neg(answered(l28)).
neg(answered(l29)). neg(answered(l31)). neg(answered(l32)). neg(answered(l33)). neg(answered(l35)).
neg(answered(l36)). neg(answered(l37)). neg(answered(l38)).
