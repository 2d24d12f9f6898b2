"""Whether ss and ß spell one German word or two."""

from compoundlab.words.german.lexicon import embedded_lexicon
from compoundlab.words.german.splitting import noun_lemma


def is_same_word(typed: str, other: str) -> bool:
    """The two are in lower case, and differ only in ss and ß.

    >>> is_same_word("strasse", "straße"), is_same_word("busse", "buße"), is_same_word("körpermaße", "körpermasse")
    (True, False, False)
    """
    typed, other = (word.rpartition("_")[2] for word in (typed, other))  # a phrase follows its head
    lexicon = embedded_lexicon()
    if (row := lexicon.nouns.get(typed)) is not None and lexicon[row].pos == "noun":
        return row == lexicon.nouns.get(other)
    if any(typed in forms and forms[typed] == forms.get(other) for forms in lexicon.forms.values()):
        return True
    return noun_lemma(typed).casefold() == noun_lemma(other).casefold()  # a compound follows its head
