% A threshold and a negated literal: light parcels that are not fragile go by post.

pos(by_post(p2)). pos(by_post(p5)). pos(by_post(p7)). pos(by_post(p10)). pos(by_post(p14)).
pos(by_post(p15)). pos(by_post(p18)). pos(by_post(p22)). pos(by_post(p24)). pos(by_post(p25)).
pos(by_post(p26)). pos(by_post(p27)). pos(by_post(p29)). pos(by_post(p32)). pos(by_post(p33)).
pos(by_post(p38)). pos(by_post(p41)). pos(by_post(p44)). pos(by_post(p48)). pos(by_post(p50)).
pos(by_post(p55)). pos(by_post(p60)). pos(by_post(p61)). pos(by_post(p62)). pos(by_post(p63)).
pos(by_post(p66)). pos(by_post(p68)). pos(by_post(p77)). pos(by_post(p78)). pos(by_post(p81)).
pos(by_post(p82)). pos(by_post(p87)). pos(by_post(p89)). pos(by_post(p98)). pos(by_post(p100)).
pos(by_post(p103)). pos(by_post(p105)). pos(by_post(p108)). pos(by_post(p110)). pos(by_post(p111)).
pos(by_post(p113)). pos(by_post(p114)). pos(by_post(p119)).

neg(by_post(p1)). neg(by_post(p3)). neg(by_post(p4)). neg(by_post(p6)). neg(by_post(p8)).
neg(by_post(p9)). neg(by_post(p11)). neg(by_post(p12)). neg(by_post(p13)). neg(by_post(p16)).
neg(by_post(p17)). neg(by_post(p19)). neg(by_post(p20)). neg(by_post(p21)). neg(by_post(p23)).
neg(by_post(p28)). neg(by_post(p30)). neg(by_post(p31)). neg(by_post(p34)). neg(by_post(p35)).
neg(by_post(p36)). neg(by_post(p37)). neg(by_post(p39)). neg(by_post(p40)). neg(by_post(p42)).
neg(by_post(p43)). neg(by_post(p45)). neg(by_post(p46)). neg(by_post(p47)). neg(by_post(p49)).
neg(by_post(p51)). neg(by_post(p52)). neg(by_post(p53)). neg(by_post(p54)). neg(by_post(p56)).
neg(by_post(p57)). neg(by_post(p58)). neg(by_post(p59)). neg(by_post(p64)). neg(by_post(p65)).
neg(by_post(p67)). neg(by_post(p69)). neg(by_post(p70)). neg(by_post(p71)). neg(by_post(p72)).
neg(by_post(p73)). neg(by_post(p74)). neg(by_post(p75)). neg(by_post(p76)). neg(by_post(p79)).
neg(by_post(p80)). neg(by_post(p83)). neg(by_post(p84)). neg(by_post(p85)). neg(by_post(p86)).
neg(by_post(p88)). neg(by_post(p90)). neg(by_post(p91)). neg(by_post(p92)). neg(by_post(p93)).
neg(by_post(p94)). neg(by_post(p95)). neg(by_post(p96)). neg(by_post(p97)). neg(by_post(p99)).
neg(by_post(p101)). neg(by_post(p102)). neg(by_post(p104)). neg(by_post(p106)). neg(by_post(p107)).
neg(by_post(p109)). neg(by_post(p112)). neg(by_post(p115)). neg(by_post(p116)). neg(by_post(p117)).
neg(by_post(p118)). neg(by_post(p120)).
