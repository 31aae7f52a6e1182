% Determinate literals and a comparison: the parcel weighs more than its van lifts.

pos(too_heavy(p1)). pos(too_heavy(p4)). pos(too_heavy(p5)). pos(too_heavy(p6)). pos(too_heavy(p8)).
pos(too_heavy(p9)). pos(too_heavy(p10)). pos(too_heavy(p11)). pos(too_heavy(p12)).
pos(too_heavy(p13)). pos(too_heavy(p15)). pos(too_heavy(p16)). pos(too_heavy(p17)).
pos(too_heavy(p19)). pos(too_heavy(p21)). pos(too_heavy(p25)). pos(too_heavy(p27)).
pos(too_heavy(p28)). pos(too_heavy(p30)). pos(too_heavy(p31)). pos(too_heavy(p32)).
pos(too_heavy(p34)). pos(too_heavy(p36)). pos(too_heavy(p37)). pos(too_heavy(p39)).
pos(too_heavy(p40)). pos(too_heavy(p42)). pos(too_heavy(p43)). pos(too_heavy(p45)).
pos(too_heavy(p47)). pos(too_heavy(p50)). pos(too_heavy(p52)). pos(too_heavy(p53)).
pos(too_heavy(p54)). pos(too_heavy(p56)). pos(too_heavy(p57)). pos(too_heavy(p58)).
pos(too_heavy(p59)). pos(too_heavy(p64)). pos(too_heavy(p65)). pos(too_heavy(p67)).
pos(too_heavy(p70)). pos(too_heavy(p71)). pos(too_heavy(p80)). pos(too_heavy(p81)).
pos(too_heavy(p83)). pos(too_heavy(p84)). pos(too_heavy(p86)). pos(too_heavy(p89)).
pos(too_heavy(p90)). pos(too_heavy(p91)). pos(too_heavy(p92)). pos(too_heavy(p93)).
pos(too_heavy(p94)). pos(too_heavy(p95)). pos(too_heavy(p99)). pos(too_heavy(p101)).
pos(too_heavy(p102)). pos(too_heavy(p104)). pos(too_heavy(p107)). pos(too_heavy(p109)).
pos(too_heavy(p111)). pos(too_heavy(p112)). pos(too_heavy(p115)). pos(too_heavy(p116)).
pos(too_heavy(p117)). pos(too_heavy(p120)).

neg(too_heavy(p2)). neg(too_heavy(p3)). neg(too_heavy(p7)). neg(too_heavy(p14)).
neg(too_heavy(p18)). neg(too_heavy(p20)). neg(too_heavy(p22)). neg(too_heavy(p23)).
neg(too_heavy(p24)). neg(too_heavy(p26)). neg(too_heavy(p29)). neg(too_heavy(p33)).
neg(too_heavy(p35)). neg(too_heavy(p38)). neg(too_heavy(p41)). neg(too_heavy(p44)).
neg(too_heavy(p46)). neg(too_heavy(p48)). neg(too_heavy(p49)). neg(too_heavy(p51)).
neg(too_heavy(p55)). neg(too_heavy(p60)). neg(too_heavy(p61)). neg(too_heavy(p62)).
neg(too_heavy(p63)). neg(too_heavy(p66)). neg(too_heavy(p68)). neg(too_heavy(p69)).
neg(too_heavy(p72)). neg(too_heavy(p73)). neg(too_heavy(p74)). neg(too_heavy(p75)).
neg(too_heavy(p76)). neg(too_heavy(p77)). neg(too_heavy(p78)). neg(too_heavy(p79)).
neg(too_heavy(p82)). neg(too_heavy(p85)). neg(too_heavy(p87)). neg(too_heavy(p88)).
neg(too_heavy(p96)). neg(too_heavy(p97)). neg(too_heavy(p98)). neg(too_heavy(p100)).
neg(too_heavy(p103)). neg(too_heavy(p105)). neg(too_heavy(p106)). neg(too_heavy(p108)).
neg(too_heavy(p110)). neg(too_heavy(p113)). neg(too_heavy(p114)). neg(too_heavy(p118)).
neg(too_heavy(p119)).
