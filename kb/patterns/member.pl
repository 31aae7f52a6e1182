% Membership from examples alone, with no background.

pos(member(a,[a,b])).
pos(member(c,[b,c])).
pos(member(d,[a,d,e])).
pos(member(b,[b,f,c])).
pos(member(e,[c,f,e])).
pos(member(f,[d,a,b,f])).
pos(member(a,[e,c,a,d,b])).
pos(member(c,[f,e,d,b,c,a])).

neg(member(a,[b])).
neg(member(d,[a,c])).
neg(member(e,[f,b,d])).
neg(member(b,[])).
neg(member(c,[a,e,d,f])).
