% A made-up directed graph with coloured nodes.

link(n1,n12). link(n1,n16). link(n2,n16). link(n2,n31). link(n3,n6). link(n3,n18). link(n4,n20).
link(n4,n36). link(n5,n1). link(n5,n19). link(n6,n20). link(n6,n37). link(n7,n13). link(n7,n33).
link(n8,n27). link(n8,n28). link(n9,n19). link(n9,n39). link(n10,n28). link(n10,n29). link(n11,n15).
link(n12,n17). link(n12,n20). link(n13,n3). link(n13,n6). link(n14,n3). link(n14,n30).
link(n15,n18). link(n15,n34). link(n16,n31). link(n16,n35). link(n17,n10). link(n17,n22).
link(n18,n5). link(n18,n13). link(n19,n13). link(n19,n27). link(n20,n18). link(n20,n29).
link(n21,n12). link(n21,n23). link(n22,n28). link(n22,n38). link(n23,n21). link(n23,n36).
link(n24,n13). link(n24,n21). link(n25,n4). link(n25,n7). link(n26,n15). link(n26,n18).
link(n27,n38). link(n27,n40). link(n28,n8). link(n28,n16). link(n29,n12). link(n29,n22).
link(n30,n19). link(n31,n2). link(n31,n3). link(n32,n6). link(n32,n23). link(n33,n19).
link(n33,n21). link(n34,n2). link(n34,n21). link(n35,n19). link(n35,n21). link(n36,n10).
link(n36,n27). link(n37,n5). link(n37,n40). link(n38,n19). link(n38,n40). link(n39,n13).
link(n39,n29). link(n40,n9). link(n40,n19).

colour(n1,red). colour(n2,green). colour(n3,red). colour(n4,blue). colour(n5,green).
colour(n6,green). colour(n7,red). colour(n8,red). colour(n9,red). colour(n10,red).
colour(n11,green). colour(n12,blue). colour(n13,green). colour(n14,red). colour(n15,red).
colour(n16,blue). colour(n17,blue). colour(n18,green). colour(n19,green). colour(n20,red).
colour(n21,red). colour(n22,green). colour(n23,red). colour(n24,red). colour(n25,blue).
colour(n26,green). colour(n27,green). colour(n28,red). colour(n29,red). colour(n30,green).
colour(n31,green). colour(n32,blue). colour(n33,blue). colour(n34,green). colour(n35,red).
colour(n36,blue). colour(n37,green). colour(n38,blue). colour(n39,green). colour(n40,blue).
