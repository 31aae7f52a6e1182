% An item at a fixed place, behind a fixed prefix.

pos(seventh([17,48,23,51,45,54,48,42,34],[0,0,48])).
pos(seventh([54,30,50,16,42,4,58],[0,0,58])).
pos(seventh([8,24,31,56,16,25,35],[0,0,35])).
pos(seventh([37,16,1,47,14,27,18],[0,0,18])).
pos(seventh([59,56,50,25,11,49,52],[0,0,52])).
pos(seventh([9,40,40,29,9,9,1],[0,0,1])).
