% Every sister in family.pl. All other pairs are negative.

pos(sister(clara,bruno)).
pos(sister(diana,carl)).
pos(sister(diana,edith)).
pos(sister(diana,frank)).
pos(sister(edith,carl)).
pos(sister(edith,diana)).
pos(sister(edith,frank)).
pos(sister(julia,ian)).
pos(sister(julia,kevin)).
pos(sister(laura,martin)).
pos(sister(laura,nora)).
pos(sister(nora,laura)).
pos(sister(nora,martin)).
pos(sister(wendy,xavier)).
