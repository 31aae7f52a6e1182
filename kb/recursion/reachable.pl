% Reachability on a map with one-way loops, from a dozen of the pairs. The rules must be tabled.

road(a,b).
road(b,c).
road(c,d).
road(d,b).
road(d,e).
road(e,f).
road(f,g).
road(g,h).
road(i,j).
road(j,k).
road(k,l).
road(l,i).
road(l,m).
road(m,n).
road(o,p).
road(p,q).
road(q,r).
road(r,s).
road(s,t).

pos(reachable(a,b)).
pos(reachable(a,h)).
pos(reachable(b,f)).
pos(reachable(c,b)).
pos(reachable(d,g)).
pos(reachable(e,h)).
pos(reachable(i,m)).
pos(reachable(j,n)).
pos(reachable(k,i)).
pos(reachable(o,t)).
pos(reachable(p,s)).
pos(reachable(q,r)).

neg(reachable(b,a)).
neg(reachable(h,a)).
neg(reachable(g,e)).
neg(reachable(a,i)).
neg(reachable(n,i)).
neg(reachable(m,k)).
neg(reachable(t,o)).
neg(reachable(s,q)).
neg(reachable(p,c)).
neg(reachable(k,d)).
neg(reachable(a,a)).
neg(reachable(f,f)).
