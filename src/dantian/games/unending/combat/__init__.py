"""Fights: the rules of one exchange, the actions built on them, and the solver."""
