"""The small words of English paraphrases."""

DETERMINERS = frozenset({"a", "an", "the"})
RELATIVES = frozenset({"that", "which", "who", "where"})
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before behind below between by during for from in "
    "inside into like near of off on onto outside over per through to toward towards under upon via with within "
    "without".split()
)
# Patterns that list, name or compare two things, and so say nothing of their compound.
EMPTY = (
    r"^((that|which) )?((is|are|was|were) )?(such as|like|unlike|includ\w+|(known|referred to) as|called|named|termed|"
    r"bec[ao]mes?|(similar|compared|according|relative|opposed) to|rang\w+ from|in (addition|order) to)$"
)
