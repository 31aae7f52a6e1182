% Made-up parcels and the vans that carry them.

weight(p1,21). weight(p2,3). weight(p3,8). weight(p4,34). weight(p5,19). weight(p6,27).
weight(p7,13). weight(p8,31). weight(p9,13). weight(p10,16). weight(p11,29). weight(p12,27).
weight(p13,32). weight(p14,3). weight(p15,15). weight(p16,27). weight(p17,29). weight(p18,16).
weight(p19,28). weight(p20,14). weight(p21,32). weight(p22,13). weight(p23,3). weight(p24,3).
weight(p25,17). weight(p26,17). weight(p27,16). weight(p28,34). weight(p29,14). weight(p30,15).
weight(p31,27). weight(p32,17). weight(p33,10). weight(p34,21). weight(p35,4). weight(p36,21).
weight(p37,37). weight(p38,8). weight(p39,37). weight(p40,26). weight(p41,3). weight(p42,32).
weight(p43,25). weight(p44,6). weight(p45,28). weight(p46,14). weight(p47,37). weight(p48,11).
weight(p49,22). weight(p50,19). weight(p51,31). weight(p52,21). weight(p53,27). weight(p54,34).
weight(p55,14). weight(p56,18). weight(p57,22). weight(p58,26). weight(p59,32). weight(p60,5).
weight(p61,18). weight(p62,13). weight(p63,3). weight(p64,26). weight(p65,40). weight(p66,9).
weight(p67,18). weight(p68,4). weight(p69,11). weight(p70,30). weight(p71,37). weight(p72,31).
weight(p73,26). weight(p74,25). weight(p75,14). weight(p76,1). weight(p77,14). weight(p78,11).
weight(p79,1). weight(p80,40). weight(p81,17). weight(p82,8). weight(p83,26). weight(p84,25).
weight(p85,15). weight(p86,36). weight(p87,4). weight(p88,13). weight(p89,11). weight(p90,39).
weight(p91,22). weight(p92,36). weight(p93,31). weight(p94,34). weight(p95,29). weight(p96,2).
weight(p97,6). weight(p98,3). weight(p99,39). weight(p100,8). weight(p101,32). weight(p102,36).
weight(p103,17). weight(p104,39). weight(p105,9). weight(p106,3). weight(p107,24). weight(p108,6).
weight(p109,34). weight(p110,1). weight(p111,20). weight(p112,23). weight(p113,5). weight(p114,6).
weight(p115,35). weight(p116,30). weight(p117,25). weight(p118,14). weight(p119,20).
weight(p120,25).

zone(p1,city). zone(p2,country). zone(p3,country). zone(p4,city). zone(p5,city). zone(p6,city).
zone(p7,island). zone(p8,country). zone(p9,island). zone(p10,country). zone(p11,country).
zone(p12,island). zone(p13,country). zone(p14,city). zone(p15,island). zone(p16,city).
zone(p17,island). zone(p18,country). zone(p19,country). zone(p20,country). zone(p21,city).
zone(p22,island). zone(p23,city). zone(p24,country). zone(p25,city). zone(p26,city).
zone(p27,island). zone(p28,city). zone(p29,country). zone(p30,country). zone(p31,country).
zone(p32,country). zone(p33,island). zone(p34,city). zone(p35,island). zone(p36,city).
zone(p37,city). zone(p38,island). zone(p39,country). zone(p40,city). zone(p41,island).
zone(p42,city). zone(p43,country). zone(p44,island). zone(p45,island). zone(p46,country).
zone(p47,island). zone(p48,city). zone(p49,island). zone(p50,city). zone(p51,country).
zone(p52,country). zone(p53,country). zone(p54,city). zone(p55,city). zone(p56,island).
zone(p57,city). zone(p58,island). zone(p59,city). zone(p60,island). zone(p61,country).
zone(p62,island). zone(p63,country). zone(p64,island). zone(p65,country). zone(p66,island).
zone(p67,country). zone(p68,island). zone(p69,island). zone(p70,country). zone(p71,country).
zone(p72,city). zone(p73,country). zone(p74,island). zone(p75,country). zone(p76,island).
zone(p77,country). zone(p78,city). zone(p79,country). zone(p80,city). zone(p81,island).
zone(p82,city). zone(p83,island). zone(p84,island). zone(p85,city). zone(p86,country).
zone(p87,country). zone(p88,city). zone(p89,island). zone(p90,country). zone(p91,island).
zone(p92,island). zone(p93,city). zone(p94,city). zone(p95,country). zone(p96,island).
zone(p97,city). zone(p98,country). zone(p99,island). zone(p100,country). zone(p101,country).
zone(p102,city). zone(p103,country). zone(p104,city). zone(p105,island). zone(p106,city).
zone(p107,island). zone(p108,city). zone(p109,country). zone(p110,city). zone(p111,city).
zone(p112,city). zone(p113,island). zone(p114,country). zone(p115,island). zone(p116,island).
zone(p117,city). zone(p118,city). zone(p119,city). zone(p120,island).

fragile(p3). fragile(p9). fragile(p11). fragile(p20). fragile(p23). fragile(p30). fragile(p35).
fragile(p43). fragile(p45). fragile(p46). fragile(p47). fragile(p53). fragile(p54). fragile(p56).
fragile(p58). fragile(p59). fragile(p64). fragile(p65). fragile(p67). fragile(p69). fragile(p71).
fragile(p73). fragile(p75). fragile(p76). fragile(p79). fragile(p83). fragile(p85). fragile(p86).
fragile(p88). fragile(p90). fragile(p92). fragile(p93). fragile(p95). fragile(p96). fragile(p97).
fragile(p106). fragile(p107). fragile(p109). fragile(p118).

van(p1,v5). van(p2,v3). van(p3,v4). van(p4,v3). van(p5,v1). van(p6,v2). van(p7,v3). van(p8,v1).
van(p9,v1). van(p10,v5). van(p11,v3). van(p12,v5). van(p13,v4). van(p14,v3). van(p15,v1).
van(p16,v2). van(p17,v1). van(p18,v4). van(p19,v5). van(p20,v5). van(p21,v5). van(p22,v2).
van(p23,v1). van(p24,v2). van(p25,v1). van(p26,v3). van(p27,v5). van(p28,v2). van(p29,v3).
van(p30,v1). van(p31,v5). van(p32,v5). van(p33,v1). van(p34,v1). van(p35,v2). van(p36,v5).
van(p37,v3). van(p38,v5). van(p39,v1). van(p40,v1). van(p41,v1). van(p42,v4). van(p43,v2).
van(p44,v2). van(p45,v3). van(p46,v2). van(p47,v3). van(p48,v3). van(p49,v4). van(p50,v5).
van(p51,v4). van(p52,v1). van(p53,v2). van(p54,v4). van(p55,v4). van(p56,v1). van(p57,v5).
van(p58,v5). van(p59,v3). van(p60,v5). van(p61,v3). van(p62,v2). van(p63,v4). van(p64,v3).
van(p65,v2). van(p66,v2). van(p67,v1). van(p68,v4). van(p69,v4). van(p70,v3). van(p71,v3).
van(p72,v4). van(p73,v4). van(p74,v3). van(p75,v5). van(p76,v2). van(p77,v3). van(p78,v3).
van(p79,v5). van(p80,v1). van(p81,v1). van(p82,v4). van(p83,v3). van(p84,v5). van(p85,v3).
van(p86,v2). van(p87,v5). van(p88,v3). van(p89,v1). van(p90,v2). van(p91,v5). van(p92,v1).
van(p93,v2). van(p94,v3). van(p95,v2). van(p96,v4). van(p97,v1). van(p98,v3). van(p99,v1).
van(p100,v4). van(p101,v5). van(p102,v2). van(p103,v2). van(p104,v1). van(p105,v2). van(p106,v5).
van(p107,v1). van(p108,v1). van(p109,v3). van(p110,v3). van(p111,v5). van(p112,v5). van(p113,v2).
van(p114,v1). van(p115,v2). van(p116,v1). van(p117,v2). van(p118,v2). van(p119,v3). van(p120,v1).

lifts(v1,10). lifts(v2,18). lifts(v3,25). lifts(v4,31). lifts(v5,14).
