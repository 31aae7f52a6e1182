% Two folds and a subtraction: the largest item less the smallest.

pos(spread([78,76,1,77],77)).
pos(spread([44,9,40,46,40,62,41],53)).
pos(spread([62,61,23],39)).
pos(spread([33,3],30)).
pos(spread([46,52,3,71,54,47,49],68)).
pos(spread([2,58,6,24,80,26],78)).
pos(spread([32,60],28)).
pos(spread([66,46,68,33],35)).
pos(spread([14,76,48,38,5],71)).
pos(spread([12,27,44,66,79],67)).
