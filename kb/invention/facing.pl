% A small table: how two turns combine, along a walk of any length. The last two walks have no label.

turn(w0_0,w0_1,straight). turn(w0_1,w0_2,straight). turn(w1_0,w1_1,straight). turn(w1_1,w1_2,left).
turn(w2_0,w2_1,straight). turn(w2_1,w2_2,back). turn(w3_0,w3_1,straight). turn(w3_1,w3_2,right).
turn(w4_0,w4_1,left). turn(w4_1,w4_2,straight). turn(w5_0,w5_1,left). turn(w5_1,w5_2,left).
turn(w6_0,w6_1,left). turn(w6_1,w6_2,back). turn(w7_0,w7_1,left). turn(w7_1,w7_2,right). turn(w8_0,w8_1,back).
turn(w8_1,w8_2,straight). turn(w9_0,w9_1,back). turn(w9_1,w9_2,left). turn(w10_0,w10_1,back).
turn(w10_1,w10_2,back). turn(w11_0,w11_1,back). turn(w11_1,w11_2,right). turn(w12_0,w12_1,right).
turn(w12_1,w12_2,straight). turn(w13_0,w13_1,right). turn(w13_1,w13_2,left). turn(w14_0,w14_1,right).
turn(w14_1,w14_2,back). turn(w15_0,w15_1,right). turn(w15_1,w15_2,right). turn(w16_0,w16_1,straight).
turn(w16_1,w16_2,left). turn(w17_0,w17_1,back). turn(w17_1,w17_2,right). turn(w18_0,w18_1,right).
turn(w18_1,w18_2,back). turn(w19_0,w19_1,back). turn(w19_1,w19_2,straight). turn(w20_0,w20_1,left).
turn(w20_1,w20_2,right). turn(w21_0,w21_1,right). turn(w21_1,w21_2,back). turn(w22_0,w22_1,back).
turn(w22_1,w22_2,left). turn(w23_0,w23_1,straight). turn(w23_1,w23_2,straight). turn(w24_0,w24_1,back).
turn(w24_1,w24_2,right). turn(w24_2,w24_3,back). turn(w25_0,w25_1,back). turn(w25_1,w25_2,back).
turn(w25_2,w25_3,straight). turn(w25_3,w25_4,left). turn(w26_0,w26_1,straight). turn(w26_1,w26_2,right).
turn(w26_2,w26_3,right). turn(w26_3,w26_4,back). turn(w27_0,w27_1,straight). turn(w27_1,w27_2,right).
turn(w27_2,w27_3,straight). turn(w28_0,w28_1,left). turn(w28_1,w28_2,left). turn(w28_2,w28_3,left).
turn(w29_0,w29_1,straight). turn(w29_1,w29_2,right). turn(w29_2,w29_3,right). turn(w29_3,w29_4,left).
turn(w30_0,w30_1,straight). turn(w30_1,w30_2,left). turn(w30_2,w30_3,left). turn(w30_3,w30_4,straight).
turn(w31_0,w31_1,right). turn(w31_1,w31_2,back). turn(w31_2,w31_3,left). turn(w31_3,w31_4,straight).
turn(w32_0,w32_1,straight). turn(w32_1,w32_2,back). turn(w32_2,w32_3,straight). turn(w32_3,w32_4,left).
turn(w33_0,w33_1,right). turn(w33_1,w33_2,straight). turn(w33_2,w33_3,left). turn(w34_0,w34_1,left).
turn(w34_1,w34_2,right). turn(w34_2,w34_3,right). turn(w35_0,w35_1,back). turn(w35_1,w35_2,straight).
turn(w35_2,w35_3,straight). turn(w35_3,w35_4,right). turn(w36_0,w36_1,straight). turn(w36_1,w36_2,right).
turn(w36_2,w36_3,left). turn(w37_0,w37_1,left). turn(w37_1,w37_2,straight). turn(w37_2,w37_3,back).
turn(w37_3,w37_4,straight). turn(w38_0,w38_1,right). turn(w38_1,w38_2,straight). turn(w38_2,w38_3,straight).
turn(w39_0,w39_1,back). turn(w39_1,w39_2,left). turn(w39_2,w39_3,right). turn(w40_0,w40_1,straight).
turn(w40_1,w40_2,right). turn(w40_2,w40_3,left). turn(w41_0,w41_1,right). turn(w41_1,w41_2,right).
turn(w41_2,w41_3,left). turn(w42_0,w42_1,back). turn(w42_1,w42_2,right). turn(w42_2,w42_3,left).
turn(w43_0,w43_1,straight). turn(w43_1,w43_2,left). turn(w43_2,w43_3,right). turn(w43_3,w43_4,right).
turn(w44_0,w44_1,right). turn(w44_1,w44_2,left). turn(w44_2,w44_3,left). turn(w44_3,w44_4,back).
turn(w44_4,w44_5,back). turn(w44_5,w44_6,straight). turn(w44_6,w44_7,left). turn(w45_0,w45_1,left).
turn(w45_1,w45_2,back). turn(w45_2,w45_3,straight). turn(w45_3,w45_4,right). turn(w45_4,w45_5,back).
turn(w45_5,w45_6,left). turn(w45_6,w45_7,back).

pos(facing(w0_0,w0_2,straight)). pos(facing(w1_0,w1_2,left)). pos(facing(w2_0,w2_2,back)).
pos(facing(w3_0,w3_2,right)). pos(facing(w4_0,w4_2,left)). pos(facing(w5_0,w5_2,back)).
pos(facing(w6_0,w6_2,right)). pos(facing(w7_0,w7_2,straight)). pos(facing(w8_0,w8_2,back)).
pos(facing(w9_0,w9_2,right)). pos(facing(w10_0,w10_2,straight)). pos(facing(w11_0,w11_2,left)).
pos(facing(w12_0,w12_2,right)). pos(facing(w13_0,w13_2,straight)). pos(facing(w14_0,w14_2,left)).
pos(facing(w15_0,w15_2,back)). pos(facing(w16_0,w16_2,left)). pos(facing(w17_0,w17_2,left)).
pos(facing(w18_0,w18_2,left)). pos(facing(w19_0,w19_2,back)). pos(facing(w20_0,w20_2,straight)).
pos(facing(w21_0,w21_2,left)). pos(facing(w22_0,w22_2,right)). pos(facing(w23_0,w23_2,straight)).
pos(facing(w24_0,w24_3,right)). pos(facing(w25_0,w25_4,left)). pos(facing(w26_0,w26_4,straight)).
pos(facing(w27_0,w27_3,right)). pos(facing(w28_0,w28_3,right)). pos(facing(w29_0,w29_4,right)).
pos(facing(w30_0,w30_4,back)). pos(facing(w31_0,w31_4,back)). pos(facing(w32_0,w32_4,right)).
pos(facing(w33_0,w33_3,straight)). pos(facing(w34_0,w34_3,right)). pos(facing(w35_0,w35_4,left)).
pos(facing(w36_0,w36_3,straight)). pos(facing(w37_0,w37_4,right)). pos(facing(w38_0,w38_3,right)).
pos(facing(w39_0,w39_3,back)). pos(facing(w40_0,w40_3,straight)). pos(facing(w41_0,w41_3,right)).
pos(facing(w42_0,w42_3,back)). pos(facing(w43_0,w43_4,right)).

neg(facing(w0_0,w0_2,back)). neg(facing(w1_0,w1_2,straight)). neg(facing(w2_0,w2_2,straight)).
neg(facing(w3_0,w3_2,back)). neg(facing(w4_0,w4_2,back)). neg(facing(w5_0,w5_2,left)).
neg(facing(w6_0,w6_2,left)). neg(facing(w7_0,w7_2,left)). neg(facing(w8_0,w8_2,straight)).
neg(facing(w9_0,w9_2,back)). neg(facing(w10_0,w10_2,back)). neg(facing(w11_0,w11_2,straight)).
neg(facing(w12_0,w12_2,left)). neg(facing(w13_0,w13_2,right)). neg(facing(w14_0,w14_2,back)).
neg(facing(w15_0,w15_2,left)). neg(facing(w16_0,w16_2,back)). neg(facing(w17_0,w17_2,straight)).
neg(facing(w18_0,w18_2,straight)). neg(facing(w19_0,w19_2,straight)). neg(facing(w20_0,w20_2,back)).
neg(facing(w21_0,w21_2,back)). neg(facing(w22_0,w22_2,back)). neg(facing(w23_0,w23_2,back)).
neg(facing(w24_0,w24_3,left)). neg(facing(w25_0,w25_4,straight)). neg(facing(w26_0,w26_4,left)).
neg(facing(w27_0,w27_3,back)). neg(facing(w28_0,w28_3,back)). neg(facing(w29_0,w29_4,back)).
neg(facing(w30_0,w30_4,left)). neg(facing(w31_0,w31_4,straight)). neg(facing(w32_0,w32_4,left)).
neg(facing(w33_0,w33_3,left)). neg(facing(w34_0,w34_3,left)). neg(facing(w35_0,w35_4,straight)).
neg(facing(w36_0,w36_3,left)). neg(facing(w37_0,w37_4,straight)). neg(facing(w38_0,w38_3,left)).
neg(facing(w39_0,w39_3,straight)). neg(facing(w40_0,w40_3,left)). neg(facing(w41_0,w41_3,left)).
neg(facing(w42_0,w42_3,left)). neg(facing(w43_0,w43_4,back)).
