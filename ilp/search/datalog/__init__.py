"""Plain Datalog over tables of facts: long joins, any recursion, and invented relations."""
