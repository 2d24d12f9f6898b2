"""The sets of labels that compounds can be given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from compoundlab.errors import InputError

MAX_LABELS = 500
# The hybrid scheme of Dima 2019 §2.2. M is the modifier and H the head. A star turns a property round.
_PROPERTIES = {
    "COMPONENT": "M is in H, too small to see",
    "INGREDIENT": "the food H is made with M",
    "INGREDIENT*": "H goes into the food M",
    "MEMBER": "the group H consists of Ms",
    "MEMBER*": "H belongs to the group M",
    "PART": "H has M as a part",
    "PART*": "H is a part of M",
    "APPEARANCE": "H looks like M",
    "APPEARANCE*": "M has the shape of H",
    "ATTRIBUTE": "M names a trait of H",
    "CONSTRUCTION METHOD": "M says how H is built",
    "CONSISTENCY": "H has the texture of M",
    "MATERIAL": "H is made of M",
    "MEASURE": "M gives the size of H",
    "MEASURE*": "H is a quantity that M has",
    "HABITAT": "H lives or grows in M",
    "LOCATION": "H is in, on or at M",
    "LOCATION*": "M is in, on or at H",
    "PROTOTYPICAL PLACE OF USE": "H is usually used in M",
    "EPONYM": "H is named after M",
    "ORIGIN": "H comes from M",
    "OCCASION": "H is for the occasion M",
    "TIME": "H belongs to the time M",
    "ACTIVE USE": "H is used in the activity M",
    "CONTAINER": "H is kept in M",
    "CONTAINER*": "H holds M",
    "CONTENT": "the text or picture H contains M",
    "FUNCTION": "H serves as M",
    "FUNCTION*": "M serves as H",
    "MANNER OF FUNCTIONING": "H works by M",
    "PRODUCTION METHOD": "H is produced by means of M",
    "PROTOTYPICAL HOLDER": "H is worn on or fixed to M",
    "PROTOTYPICAL HOLDER*": "M is worn on or fixed to H",
    "PURPOSE OF USE": "H is applied to or against M",
    "RESULT OF USE": "using H yields M",
    "STORAGE*": "M is stored in H",
    "USER": "H is used by M",
    "USAGE": "H is there for M",
    "ACCESS*": "H leads to M",
    "CAUSE": "M brings H about",
    "CAUSE*": "H brings M about",
    "COMPARISON": "H is likened to M",
    "COMPARISON*": "M is likened to H",
    "DIET": "H feeds on M",
    "DIET*": "M feeds on H",
    "GOODS": "H trades in M",
    "HYPONYM": "M is a kind of H",
    "OWNER": "H belongs to M",
    "OWNER*": "M belongs to H",
    "PRODUCT": "H produces M",
    "PRODUCT*": "M produces H",
    "RAW PRODUCT": "H is obtained from M",
    "RELATION*": "H has a role towards M",
    "SPECIALIZATION": "H works in the field of M",
    "TOPIC": "H is about M",
    "NO PROPERTY": "no relation can be made out",
    "OTHER PROPERTY": "a relation that isn't listed",
}
# The thesis's are German. The English ones are our nearest equivalents.
_PREPOSITIONS = {
    "de": "als an auf aus bei durch für gegen in mit nach über um unter von wie zu zwischen none",
    "en": "about after against around as at between by for from in like near of on to under with none",
}
_MARKS = {
    "lex_M": "the modifier isn't meant literally",
    "lex_H": "the head isn't meant literally",
    "lex_R": "the relation isn't meant literally",
    "lex_MS": "the modifier is meant by resemblance",
    "lex_HS": "the head is meant by resemblance",
}


@dataclass(frozen=True)
class Inventory:
    """The labels that an annotator can choose from.

    Parameters
    ----------
    relations : dict
        Each name with its description. A compound gets one.
    prepositions : list of str
        If there are any, a compound gets one of these too.
    marks : dict
        Each name with its description. A compound gets any number.

    Examples
    --------
    >>> import compoundlab as cl
    >>> list(cl.Inventory({"from": "made from", "for": "meant for"}).relations)
    ['from', 'for']
    """

    relations: dict[str, str]  # each with its description
    prepositions: list[str] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        labels = [*self.relations, *self.prepositions, *self.marks]
        if not 2 <= len(self.relations) <= MAX_LABELS or not all(
            isinstance(own, str) and own.strip() for own in labels
        ):
            raise InputError(f"An inventory has between 2 and {MAX_LABELS} relations, and its labels are text.")

    @staticmethod
    def hybrid(language: str = "de", collapsed: bool = False) -> Inventory:
        """The scheme of Dima 2019: 57 properties, or 43 without their direction; 19 prepositions; five marks."""
        relations = dict(_PROPERTIES)
        if collapsed:
            names = dict.fromkeys(name.rstrip("*") for name in relations)
            relations = {name: "; or ".join(filter(None, map(relations.get, (name, f"{name}*")))) for name in names}
        return Inventory(relations, _PREPOSITIONS.get(language, "").split(), dict(_MARKS))

    @staticmethod
    def of(source: Inventory | Mapping[str, str] | Sequence[str] | str, language: str) -> Inventory:
        if isinstance(source, str):
            if source not in ("hybrid", "collapsed"):
                raise InputError(
                    'An inventory is "hybrid", "collapsed", a list of relations, or a dict with descriptions.'
                )
            return Inventory.hybrid(language, source == "collapsed")
        if isinstance(source, Inventory):
            return source
        return Inventory(dict(source) if isinstance(source, Mapping) else dict.fromkeys(source, ""))
