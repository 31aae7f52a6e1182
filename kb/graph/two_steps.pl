% Positives only: a random fifth of the pairs that are two links apart.

pos(two_steps(n1,n31)). pos(two_steps(n2,n3)). pos(two_steps(n3,n37)). pos(two_steps(n4,n27)).
pos(two_steps(n4,n29)). pos(two_steps(n7,n3)). pos(two_steps(n8,n16)). pos(two_steps(n8,n40)).
pos(two_steps(n10,n22)). pos(two_steps(n11,n34)). pos(two_steps(n12,n22)). pos(two_steps(n15,n5)).
pos(two_steps(n17,n38)). pos(two_steps(n18,n3)). pos(two_steps(n19,n38)). pos(two_steps(n20,n22)).
pos(two_steps(n21,n21)). pos(two_steps(n23,n12)). pos(two_steps(n25,n20)). pos(two_steps(n25,n33)).
pos(two_steps(n26,n18)). pos(two_steps(n29,n28)). pos(two_steps(n31,n6)). pos(two_steps(n32,n20)).
pos(two_steps(n35,n27)). pos(two_steps(n36,n40)). pos(two_steps(n37,n19)). pos(two_steps(n38,n19)).
pos(two_steps(n39,n6)). pos(two_steps(n39,n22)).
