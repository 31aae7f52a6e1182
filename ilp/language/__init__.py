"""What a clause may say, what that costs, and the ways to extend one."""
