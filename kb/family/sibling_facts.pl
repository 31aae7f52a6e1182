% brother(Man, Sibling) and sister(Woman, Sibling), as tuples.

brother(bruno,clara).
brother(carl,diana).
brother(carl,edith).
brother(carl,frank).
brother(frank,carl).
brother(frank,diana).
brother(frank,edith).
brother(ian,julia).
brother(ian,kevin).
brother(kevin,ian).
brother(kevin,julia).
brother(martin,laura).
brother(martin,nora).
brother(peter,quentin).
brother(quentin,peter).
brother(xavier,wendy).

sister(clara,bruno).
sister(diana,carl).
sister(diana,edith).
sister(diana,frank).
sister(edith,carl).
sister(edith,diana).
sister(edith,frank).
sister(julia,ian).
sister(julia,kevin).
sister(laura,martin).
sister(laura,nora).
sister(nora,laura).
sister(nora,martin).
sister(wendy,xavier).
