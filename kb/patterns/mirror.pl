% The mirror image of a binary tree.

pos(mirror(t(nil,a,nil),t(nil,a,nil))).
pos(mirror(t(t(nil,b,nil),c,nil),t(nil,c,t(nil,b,nil)))).
pos(mirror(t(nil,d,t(nil,e,nil)),t(t(nil,e,nil),d,nil))).
pos(mirror(t(t(nil,f,nil),a,t(nil,c,nil)),t(t(nil,c,nil),a,t(nil,f,nil)))).
pos(mirror(t(t(t(nil,d,nil),b,nil),e,nil),t(nil,e,t(nil,b,t(nil,d,nil))))).
pos(mirror(t(nil,f,t(t(nil,a,nil),d,t(nil,b,nil))),t(t(t(nil,b,nil),d,t(nil,a,nil)),f,nil))).
