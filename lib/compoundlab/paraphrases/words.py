"""The small words of English paraphrases."""

DETERMINERS = frozenset({"a", "an", "the"})
RELATIVES = frozenset({"that", "which", "who", "where"})
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before behind below between by during for from in "
    "inside into like near of off on onto outside over per through to toward towards under upon via with within "
    "without".split()
)
