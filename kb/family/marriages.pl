% husband(Man, Wife).

husband(albert,beatrice).
husband(george,helen).
husband(carl,julia).
husband(oscar,diana).
husband(robert,edith).
husband(ian,sarah).
husband(victor,laura).
husband(martin,yvonne).
husband(ugo,nora).
husband(peter,alice).
