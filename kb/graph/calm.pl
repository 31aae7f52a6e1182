% Negation of a conjunction: a calm node has no red neighbour.

pos(calm(n1)). pos(calm(n2)). pos(calm(n3)). pos(calm(n7)). pos(calm(n9)). pos(calm(n15)).
pos(calm(n18)). pos(calm(n19)). pos(calm(n27)). pos(calm(n29)). pos(calm(n30)). pos(calm(n37)).
pos(calm(n38)).

neg(calm(n4)). neg(calm(n5)). neg(calm(n6)). neg(calm(n8)). neg(calm(n10)). neg(calm(n11)).
neg(calm(n12)). neg(calm(n13)). neg(calm(n14)). neg(calm(n16)). neg(calm(n17)). neg(calm(n20)).
neg(calm(n21)). neg(calm(n22)). neg(calm(n23)). neg(calm(n24)). neg(calm(n25)). neg(calm(n26)).
neg(calm(n28)). neg(calm(n31)). neg(calm(n32)). neg(calm(n33)). neg(calm(n34)). neg(calm(n35)).
neg(calm(n36)). neg(calm(n39)). neg(calm(n40)).
