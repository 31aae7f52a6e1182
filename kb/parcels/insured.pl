% Noise: fragile parcels and those for an island are insured, but six labels are wrong: p42, p43, p76,
% p81, p95, p99.

pos(insured(p3)). pos(insured(p7)). pos(insured(p9)). pos(insured(p11)). pos(insured(p12)).
pos(insured(p15)). pos(insured(p17)). pos(insured(p20)). pos(insured(p22)). pos(insured(p23)).
pos(insured(p27)). pos(insured(p30)). pos(insured(p33)). pos(insured(p35)). pos(insured(p38)).
pos(insured(p41)). pos(insured(p42)). pos(insured(p44)). pos(insured(p45)). pos(insured(p46)).
pos(insured(p47)). pos(insured(p49)). pos(insured(p53)). pos(insured(p54)). pos(insured(p56)).
pos(insured(p58)). pos(insured(p59)). pos(insured(p60)). pos(insured(p62)). pos(insured(p64)).
pos(insured(p65)). pos(insured(p66)). pos(insured(p67)). pos(insured(p68)). pos(insured(p69)).
pos(insured(p71)). pos(insured(p73)). pos(insured(p74)). pos(insured(p75)). pos(insured(p79)).
pos(insured(p83)). pos(insured(p84)). pos(insured(p85)). pos(insured(p86)). pos(insured(p88)).
pos(insured(p89)). pos(insured(p90)). pos(insured(p91)). pos(insured(p92)). pos(insured(p93)).
pos(insured(p96)). pos(insured(p97)). pos(insured(p105)). pos(insured(p106)). pos(insured(p107)).
pos(insured(p109)). pos(insured(p113)). pos(insured(p115)). pos(insured(p116)). pos(insured(p118)).
pos(insured(p120)).

neg(insured(p1)). neg(insured(p2)). neg(insured(p4)). neg(insured(p5)). neg(insured(p6)).
neg(insured(p8)). neg(insured(p10)). neg(insured(p13)). neg(insured(p14)). neg(insured(p16)).
neg(insured(p18)). neg(insured(p19)). neg(insured(p21)). neg(insured(p24)). neg(insured(p25)).
neg(insured(p26)). neg(insured(p28)). neg(insured(p29)). neg(insured(p31)). neg(insured(p32)).
neg(insured(p34)). neg(insured(p36)). neg(insured(p37)). neg(insured(p39)). neg(insured(p40)).
neg(insured(p43)). neg(insured(p48)). neg(insured(p50)). neg(insured(p51)). neg(insured(p52)).
neg(insured(p55)). neg(insured(p57)). neg(insured(p61)). neg(insured(p63)). neg(insured(p70)).
neg(insured(p72)). neg(insured(p76)). neg(insured(p77)). neg(insured(p78)). neg(insured(p80)).
neg(insured(p81)). neg(insured(p82)). neg(insured(p87)). neg(insured(p94)). neg(insured(p95)).
neg(insured(p98)). neg(insured(p99)). neg(insured(p100)). neg(insured(p101)). neg(insured(p102)).
neg(insured(p103)). neg(insured(p104)). neg(insured(p108)). neg(insured(p110)). neg(insured(p111)).
neg(insured(p112)). neg(insured(p114)). neg(insured(p117)). neg(insured(p119)).
