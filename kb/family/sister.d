| The family of family.pl, in FOIL6's format. With no `;` and negatives, all other pairs are not sisters.
#Person: albert, alice, beatrice, bruno, carl, clara, diana, edith, frank, george,
         helen, ian, julia, kevin, laura, martin, nora, oscar, peter, quentin,
         robert, sarah, tessa, ugo, victor, wendy, xavier, yvonne, zoe.

sister(Person,Person)
clara,bruno
diana,carl
diana,edith
diana,frank
edith,carl
edith,diana
edith,frank
julia,ian
julia,kevin
laura,martin
laura,nora
nora,laura
nora,martin
wendy,xavier
.
*parent(Person,Person)
albert,carl
beatrice,carl
albert,diana
beatrice,diana
albert,edith
beatrice,edith
albert,frank
beatrice,frank
george,ian
helen,ian
george,julia
helen,julia
george,kevin
helen,kevin
carl,laura
julia,laura
carl,martin
julia,martin
carl,nora
julia,nora
oscar,peter
diana,peter
oscar,quentin
diana,quentin
ian,tessa
sarah,tessa
victor,wendy
laura,wendy
victor,xavier
laura,xavier
martin,zoe
yvonne,zoe
peter,bruno
alice,bruno
peter,clara
alice,clara
.
*male(Person)
albert
bruno
carl
frank
george
ian
kevin
martin
oscar
peter
quentin
robert
ugo
victor
xavier
.
*female(Person)
alice
beatrice
clara
diana
edith
helen
julia
laura
nora
sarah
tessa
wendy
yvonne
zoe
.

sister
edith,diana: +
wendy,xavier: +
xavier,wendy: -
nora,nora: -
tessa,nora: -
.
