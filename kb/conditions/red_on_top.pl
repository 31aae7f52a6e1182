% A comparison inside a negation: the largest piece is red. The last scenes have no label.

piece(s0,p0_0). piece(s0,p0_1). piece(s0,p0_2). piece(s0,p0_3). piece(s1,p1_0). piece(s1,p1_1).
piece(s2,p2_0). piece(s2,p2_1). piece(s3,p3_0). piece(s3,p3_1). piece(s3,p3_2). piece(s4,p4_0).
piece(s4,p4_1). piece(s4,p4_2). piece(s5,p5_0). piece(s5,p5_1). piece(s5,p5_2). piece(s6,p6_0).
piece(s6,p6_1). piece(s7,p7_0). piece(s7,p7_1). piece(s7,p7_2). piece(s8,p8_0). piece(s8,p8_1).
piece(s8,p8_2). piece(s8,p8_3). piece(s9,p9_0). piece(s9,p9_1). piece(s9,p9_2). piece(s9,p9_3).
piece(s10,p10_0). piece(s10,p10_1). piece(s10,p10_2). piece(s10,p10_3). piece(s11,p11_0). piece(s11,p11_1).
piece(s12,p12_0). piece(s12,p12_1). piece(s12,p12_2). piece(s12,p12_3). piece(s13,p13_0). piece(s13,p13_1).
piece(s14,p14_0). piece(s14,p14_1). piece(s14,p14_2). piece(s14,p14_3). piece(s15,p15_0). piece(s15,p15_1).
piece(s15,p15_2). piece(s16,p16_0). piece(s16,p16_1). piece(s16,p16_2). piece(s17,p17_0). piece(s17,p17_1).
piece(s18,p18_0). piece(s18,p18_1). piece(s19,p19_0). piece(s19,p19_1). piece(s19,p19_2). piece(s19,p19_3).
piece(s20,p20_0). piece(s20,p20_1). piece(s20,p20_2). piece(s20,p20_3). piece(s21,p21_0). piece(s21,p21_1).
piece(s21,p21_2). piece(s22,p22_0). piece(s22,p22_1). piece(s23,p23_0). piece(s23,p23_1). piece(s23,p23_2).
piece(s23,p23_3). piece(s24,p24_0). piece(s24,p24_1). piece(s25,p25_0). piece(s25,p25_1). piece(s26,p26_0).
piece(s26,p26_1). piece(s26,p26_2). piece(s26,p26_3). piece(s27,p27_0). piece(s27,p27_1). piece(s27,p27_2).
piece(s27,p27_3). piece(s28,p28_0). piece(s28,p28_1). piece(s29,p29_0). piece(s29,p29_1). piece(s29,p29_2).
piece(s30,p30_0). piece(s30,p30_1). piece(s31,p31_0). piece(s31,p31_1). piece(s31,p31_2). piece(s31,p31_3).
piece(s32,p32_0). piece(s32,p32_1). piece(s32,p32_2). piece(s33,p33_0). piece(s33,p33_1). piece(s33,p33_2).
piece(s33,p33_3). piece(s34,p34_0). piece(s34,p34_1). piece(s34,p34_2). piece(s35,p35_0). piece(s35,p35_1).
piece(s36,p36_0). piece(s36,p36_1). piece(s36,p36_2). piece(s36,p36_3). piece(s37,p37_0). piece(s37,p37_1).
piece(s37,p37_2). piece(s37,p37_3). piece(s38,p38_0). piece(s38,p38_1). piece(s39,p39_0). piece(s39,p39_1).
piece(s39,p39_2). piece(s40,p40_0). piece(s40,p40_1). piece(s41,p41_0). piece(s41,p41_1). piece(s42,p42_0).
piece(s42,p42_1). piece(s42,p42_2). piece(s42,p42_3). piece(s43,p43_0). piece(s43,p43_1). piece(s43,p43_2).
piece(s43,p43_3). piece(s44,p44_0). piece(s44,p44_1). piece(s44,p44_2). piece(s44,p44_3). piece(s45,p45_0).
piece(s45,p45_1). piece(s45,p45_2). piece(s45,p45_3). piece(s46,p46_0). piece(s46,p46_1). piece(s47,p47_0).
piece(s47,p47_1). piece(s48,p48_0). piece(s48,p48_1). piece(s49,p49_0). piece(s49,p49_1). piece(s49,p49_2).
piece(s50,p50_0). piece(s50,p50_1). piece(s50,p50_2). piece(s51,p51_0). piece(s51,p51_1). piece(s51,p51_2).
piece(s51,p51_3). piece(s52,p52_0). piece(s52,p52_1). piece(s53,p53_0). piece(s53,p53_1). piece(s54,p54_0).
piece(s54,p54_1). piece(s55,p55_0). piece(s55,p55_1). piece(s56,p56_0). piece(s56,p56_1). piece(s56,p56_2).
piece(s57,p57_0). piece(s57,p57_1). piece(s58,p58_0). piece(s58,p58_1). piece(s58,p58_2). piece(s59,p59_0).
piece(s59,p59_1). piece(s60,p60_0). piece(s60,p60_1). piece(s61,p61_0). piece(s61,p61_1). piece(s61,p61_2).
piece(s61,p61_3).

red(p0_0). red(p0_2). red(p0_3). red(p1_0). red(p1_1). red(p2_1). red(p4_0). red(p4_1). red(p5_1). red(p6_0).
red(p6_1). red(p7_1). red(p7_2). red(p8_3). red(p9_0). red(p9_1). red(p10_1). red(p10_3). red(p11_0).
red(p11_1). red(p12_1). red(p13_1). red(p14_1). red(p14_2). red(p14_3). red(p16_0). red(p16_1). red(p17_0).
red(p18_0). red(p18_1). red(p20_1). red(p20_2). red(p20_3). red(p21_2). red(p22_1). red(p23_1). red(p23_3).
red(p26_1). red(p26_2). red(p26_3). red(p27_0). red(p27_2). red(p29_0). red(p29_1). red(p29_2). red(p31_0).
red(p31_2). red(p32_0). red(p32_1). red(p33_2). red(p34_1). red(p36_0). red(p36_1). red(p36_2). red(p36_3).
red(p37_1). red(p37_2). red(p38_1). red(p41_1). red(p42_1). red(p42_2). red(p43_1). red(p43_3). red(p44_3).
red(p45_0). red(p45_3). red(p47_0). red(p47_1). red(p48_1). red(p49_0). red(p50_1). red(p50_2). red(p51_0).
red(p51_2). red(p51_3). red(p52_1). red(p53_1). red(p55_0). red(p56_1). red(p57_1). red(p58_0). red(p58_2).
red(p59_0). red(p60_1). red(p61_0). red(p61_1). red(p61_2). red(p61_3).

size(p0_0,1). size(p0_1,10). size(p0_2,11). size(p0_3,4). size(p1_0,1). size(p1_1,3). size(p2_0,8).
size(p2_1,12). size(p3_0,8). size(p3_1,5). size(p3_2,10). size(p4_0,2). size(p4_1,4). size(p4_2,3).
size(p5_0,8). size(p5_1,3). size(p5_2,9). size(p6_0,5). size(p6_1,11). size(p7_0,1). size(p7_1,6).
size(p7_2,11). size(p8_0,8). size(p8_1,12). size(p8_2,3). size(p8_3,2). size(p9_0,3). size(p9_1,1).
size(p9_2,4). size(p9_3,11). size(p10_0,5). size(p10_1,3). size(p10_2,8). size(p10_3,6). size(p11_0,3).
size(p11_1,11). size(p12_0,10). size(p12_1,7). size(p12_2,5). size(p12_3,1). size(p13_0,1). size(p13_1,12).
size(p14_0,2). size(p14_1,4). size(p14_2,8). size(p14_3,12). size(p15_0,7). size(p15_1,1). size(p15_2,11).
size(p16_0,11). size(p16_1,1). size(p16_2,12). size(p17_0,9). size(p17_1,4). size(p18_0,2). size(p18_1,9).
size(p19_0,4). size(p19_1,10). size(p19_2,1). size(p19_3,8). size(p20_0,11). size(p20_1,3). size(p20_2,1).
size(p20_3,5). size(p21_0,8). size(p21_1,2). size(p21_2,5). size(p22_0,9). size(p22_1,2). size(p23_0,2).
size(p23_1,7). size(p23_2,10). size(p23_3,4). size(p24_0,12). size(p24_1,4). size(p25_0,2). size(p25_1,7).
size(p26_0,1). size(p26_1,5). size(p26_2,3). size(p26_3,12). size(p27_0,7). size(p27_1,5). size(p27_2,2).
size(p27_3,12). size(p28_0,3). size(p28_1,5). size(p29_0,1). size(p29_1,2). size(p29_2,9). size(p30_0,3).
size(p30_1,6). size(p31_0,1). size(p31_1,4). size(p31_2,9). size(p31_3,7). size(p32_0,1). size(p32_1,3).
size(p32_2,10). size(p33_0,10). size(p33_1,3). size(p33_2,11). size(p33_3,8). size(p34_0,8). size(p34_1,4).
size(p34_2,12). size(p35_0,11). size(p35_1,3). size(p36_0,1). size(p36_1,2). size(p36_2,3). size(p36_3,7).
size(p37_0,4). size(p37_1,8). size(p37_2,6). size(p37_3,7). size(p38_0,5). size(p38_1,9). size(p39_0,6).
size(p39_1,4). size(p39_2,1). size(p40_0,3). size(p40_1,4). size(p41_0,2). size(p41_1,3). size(p42_0,5).
size(p42_1,4). size(p42_2,6). size(p42_3,8). size(p43_0,1). size(p43_1,2). size(p43_2,9). size(p43_3,3).
size(p44_0,5). size(p44_1,9). size(p44_2,7). size(p44_3,11). size(p45_0,3). size(p45_1,7). size(p45_2,6).
size(p45_3,1). size(p46_0,2). size(p46_1,6). size(p47_0,5). size(p47_1,4). size(p48_0,11). size(p48_1,5).
size(p49_0,9). size(p49_1,2). size(p49_2,11). size(p50_0,1). size(p50_1,11). size(p50_2,7). size(p51_0,10).
size(p51_1,6). size(p51_2,7). size(p51_3,11). size(p52_0,5). size(p52_1,12). size(p53_0,2). size(p53_1,11).
size(p54_0,11). size(p54_1,2). size(p55_0,7). size(p55_1,8). size(p56_0,5). size(p56_1,2). size(p56_2,10).
size(p57_0,3). size(p57_1,2). size(p58_0,4). size(p58_1,6). size(p58_2,10). size(p59_0,8). size(p59_1,3).
size(p60_0,8). size(p60_1,11). size(p61_0,10). size(p61_1,8). size(p61_2,2). size(p61_3,1).

blue(p0_1). blue(p2_0). blue(p3_0). blue(p3_1). blue(p3_2). blue(p4_2). blue(p5_0). blue(p5_2). blue(p7_0).
blue(p8_0). blue(p8_1). blue(p8_2). blue(p9_2). blue(p9_3). blue(p10_0). blue(p10_2). blue(p12_0).
blue(p12_2). blue(p12_3). blue(p13_0). blue(p14_0). blue(p15_0). blue(p15_1). blue(p15_2). blue(p16_2).
blue(p17_1). blue(p19_0). blue(p19_1). blue(p19_2). blue(p19_3). blue(p20_0). blue(p21_0). blue(p21_1).
blue(p22_0). blue(p23_0). blue(p23_2). blue(p24_0). blue(p24_1). blue(p25_0). blue(p25_1). blue(p26_0).
blue(p27_1). blue(p27_3). blue(p28_0). blue(p28_1). blue(p30_0). blue(p30_1). blue(p31_1). blue(p31_3).
blue(p32_2). blue(p33_0). blue(p33_1). blue(p33_3). blue(p34_0). blue(p34_2). blue(p35_0). blue(p35_1).
blue(p37_0). blue(p37_3). blue(p38_0). blue(p39_0). blue(p39_1). blue(p39_2). blue(p40_0). blue(p40_1).
blue(p41_0). blue(p42_0). blue(p42_3). blue(p43_0). blue(p43_2). blue(p44_0). blue(p44_1). blue(p44_2).
blue(p45_1). blue(p45_2). blue(p46_0). blue(p46_1). blue(p48_0). blue(p49_1). blue(p49_2). blue(p50_0).
blue(p51_1). blue(p52_0). blue(p53_0). blue(p54_0). blue(p54_1). blue(p55_1). blue(p56_0). blue(p56_2).
blue(p57_0). blue(p58_1). blue(p59_1). blue(p60_0).

pos(red_on_top(s0)). pos(red_on_top(s1)). pos(red_on_top(s2)). pos(red_on_top(s4)). pos(red_on_top(s6)).
pos(red_on_top(s7)). pos(red_on_top(s11)). pos(red_on_top(s13)). pos(red_on_top(s14)). pos(red_on_top(s17)).
pos(red_on_top(s18)). pos(red_on_top(s26)). pos(red_on_top(s29)). pos(red_on_top(s31)). pos(red_on_top(s33)).
pos(red_on_top(s36)). pos(red_on_top(s37)). pos(red_on_top(s38)). pos(red_on_top(s41)). pos(red_on_top(s44)).
pos(red_on_top(s47)).

neg(red_on_top(s3)). neg(red_on_top(s5)). neg(red_on_top(s8)). neg(red_on_top(s9)). neg(red_on_top(s10)).
neg(red_on_top(s12)). neg(red_on_top(s15)). neg(red_on_top(s16)). neg(red_on_top(s19)). neg(red_on_top(s20)).
neg(red_on_top(s21)). neg(red_on_top(s22)). neg(red_on_top(s23)). neg(red_on_top(s24)). neg(red_on_top(s25)).
neg(red_on_top(s27)). neg(red_on_top(s28)). neg(red_on_top(s30)). neg(red_on_top(s32)). neg(red_on_top(s34)).
neg(red_on_top(s35)). neg(red_on_top(s39)). neg(red_on_top(s40)). neg(red_on_top(s42)). neg(red_on_top(s43)).
neg(red_on_top(s45)). neg(red_on_top(s46)). neg(red_on_top(s48)). neg(red_on_top(s49)).
