"""The counting rules. Standard library only, and Python 3.9, since Hadoop's tasks import them."""

# Their version, which goes up whenever some text gets another answer.
RULES = 3
