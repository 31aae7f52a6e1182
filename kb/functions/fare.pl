% A formula for each case.

pos(fare(day,8,29)).
pos(fare(night,16,76)).
pos(fare(night,30,132)).
pos(fare(night,21,96)).
pos(fare(day,34,107)).
pos(fare(day,35,110)).
pos(fare(night,4,28)).
pos(fare(day,28,89)).
pos(fare(day,32,101)).
pos(fare(day,9,32)).
pos(fare(night,23,104)).
pos(fare(day,19,62)).
pos(fare(night,40,172)).
pos(fare(night,25,112)).
pos(fare(night,9,48)).
pos(fare(night,19,88)).
pos(fare(night,24,108)).
