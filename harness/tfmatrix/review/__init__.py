"""The account of a change: what each edit reaches, what is rehearsed for it, and what that answered."""
