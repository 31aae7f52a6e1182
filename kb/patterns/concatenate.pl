% Appending lists, from positives alone and with no background.

pos(concatenate([a],[b],[a,b])).
pos(concatenate([c,d],[],[c,d])).
pos(concatenate([e],[a,c],[e,a,c])).
pos(concatenate([b,f],[d,e],[b,f,d,e])).
pos(concatenate([d,a,e],[c],[d,a,e,c])).
pos(concatenate([f,c,b],[a,d],[f,c,b,a,d])).
pos(concatenate([a,e,d,b],[f,c,c],[a,e,d,b,f,c,c])).
