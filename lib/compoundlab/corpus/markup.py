"""The text of TEI and other XML, streamed through expat, which opens no other file and no address."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from xml.parsers import expat

from compoundlab.corpus.passages import BOM, File, Passage, PassedOver, dated
from compoundlab.errors import InputError

# Names are in lower case and without their namespace.
_TEXTS = {"text", "wtext", "stext", "body", "p", "s"}  # the British National Corpus has wtext and stext
_DOCUMENTS = set("tei tei.2 bncdoc doc document article record item entry page post row".split())
_BLOCKS = _TEXTS | _DOCUMENTS | set("ab cell div h1 h2 h3 h4 head headline l li sentence sp speaker stage td u".split())
# These may stand inside a word. Any other tag divides words.
_INLINE = set(
    "a add am b c choice corr damage em emph ex expan g hi i reg seg span strong sub sup supplied unclear".split()
)
_ASIDES = set("del figdesc fw note rdg script style".split())
_ORIGINALS = {"sic", "orig", "abbr"}  # in a <choice>, its other child is read
_LINE_BREAKS = {"lb", "pb", "cb", "br"}
_HEADER_DATES = {"sourcedesc", "creation"}  # any other date in a TEI header is the electronic edition's
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_PARAGRAPH, _GLUE = "\x01", "\x02"  # XML can't hold these
_CHUNK = 1 << 16


def attributes(tag: str) -> dict[str, str]:
    """Those of a tag in a file that only looks like XML."""
    return {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


@dataclass(eq=False)
class _Element:
    path: str  # such as /tei/text/p
    name: str
    parent: _Element | None = None
    is_text: bool = False
    is_aside: bool = False
    has_text: bool = False
    facts: dict[str, str] = field(default_factory=dict)  # its date and its title
    role: str | None = None  # the fact that its content states
    content: list[str] | None = None

    def fact(self, name: str) -> str | None:
        element: _Element | None = self
        while element and name not in element.facts:
            element = element.parent
        return element.facts[name] if element else None


def read_xml(file: File, size: int, passed: PassedOver) -> Iterator[Passage]:
    reader = _Reader(file, passed)
    # Unless the user says otherwise, the file declares its own encoding.
    with file.open("r" if file.encoding else "rb") as stream:
        chunk = stream.read(_CHUNK)
        chunk = chunk.lstrip(BOM) if file.encoding else chunk.removeprefix(BOM.encode())
        start = chunk[:100] if file.encoding else chunk[:100].decode("latin-1")
        is_bare = bool(re.match(r"\s*<\w", start))  # then it may be a row of documents without a root
        reader.feed("<_>" * is_bare, chunk)
        while chunk := stream.read(_CHUNK):
            reader.feed("", chunk)
            yield from reader.passages(size) if reader.size > 2 * size else ()
        reader.feed("</_>" * is_bare, chunk, final=True)
    yield from reader.passages(0)
    reader.check()


class _Reader:
    def __init__(self, file: File, passed: PassedOver) -> None:
        self.file, self.passed, self.size = file, passed, 0
        self._top = self._root = _Element("", "")
        self._texts = {file.text_field.lower()} if file.text_field else _TEXTS
        self._dates = [name.lower() for name in file.date_fields]
        self._waiting: list[tuple[_Element, list[str]]] = []  # a document's date may follow its text
        self._outside: dict[str, None] = {}  # the elements with words that were not read
        self._has_date = self._has_edition_date = False
        self._counted: _Element | None = None
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._characters, self._entity
        parser.ExternalEntityRefHandler = lambda *entity: 0  # refuses it

    def feed(self, tag: str, chunk: str | bytes, final: bool = False) -> None:
        try:
            self._parser.Parse(tag + chunk if isinstance(chunk, str) else tag.encode() + chunk, final)
        except expat.ExpatError as error:
            raise InputError(
                f"{self.file.path}, line {error.lineno} can't be read as XML: {expat.ErrorString(error.code)}. "
                "If it is in another encoding or format, such as vertical or wikiextractor, give that."
            ) from error
        except (ValueError, LookupError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{self.file.path} can't be decoded: {error}. Give its encoding.") from error

    def passages(self, keep: int) -> Iterator[Passage]:
        """All but about the last ``keep`` characters."""
        done = 0
        for owner, parts in self._waiting:
            if self.size <= keep:
                break
            text, rest = "".join(parts), ""
            if keep and done == len(self._waiting) - 1:
                text, _, rest = text.rpartition(_PARAGRAPH if _PARAGRAPH in text[-keep:] else " ")
                parts[:] = [rest]
            else:
                done += 1
            self.size -= len(text) + bool(rest)
            if text := _paragraphs(text):
                year = dated([owner.fact("date")], self.passed) or self.file.year
                yield Passage(text, owner.fact("title") or self.file.label, year, self.file)
        del self._waiting[:done]
        self.size = sum(len(part) for _, parts in self._waiting for part in parts)

    def check(self) -> None:
        if not self._root.has_text and self._outside:
            raise InputError(
                f"{self.file.path} has no element <{self.file.text_field or 'text'}>. Name the one that holds its text "
                f"as text_field: {', '.join(list(self._outside)[:30])}."
            )
        if self.file.year_field in self.file.date_fields and not self._has_date:
            raise InputError(f"{self.file.path} has no element or attribute {self.file.year_field}, the year_field.")
        if self._has_edition_date and not self._has_date:
            self.passed['dates of electronic editions, which year_field="publicationStmt/date" takes'] += 1

    def _start(self, tag: str, given: dict[str, str]) -> None:
        parent, name = self._top, tag.rpartition(":")[2].lower()
        found = {key.lower(): value for key, value in given.items()}
        self._top = element = _Element(f"{parent.path}/{name}"[-300:], name, parent, content=parent.content)
        is_aside = name in _ASIDES or name == "teiheader" or (name in _ORIGINALS and parent.name == "choice")
        element.is_aside = name not in self._texts and is_aside or parent.is_aside and not self._is_chosen(element)
        element.is_text = parent.is_text or name in self._texts
        element.has_text = name in self._texts and not element.is_aside
        if date := next(filter(None, map(found.get, self._dates)), None):
            element.facts["date"], self._has_date = date, True
        if "title" in found and (name in _BLOCKS or not parent.is_text):
            element.facts["title"] = found["title"]
        if role := self._role(element, parent):
            element.role, element.content = role, [found.get("when") or found.get("value") or "", " "]
        if name == "w" and found.keys() & {"lemma", "pos", "hw"}:
            self.passed["tags of <w> elements"] += 1
        if name in _LINE_BREAKS:
            self._add(_GLUE if found.get("break") == "no" else "\n")
        else:
            self._add(_PARAGRAPH if name in _BLOCKS or element.has_text else "" if name in _INLINE | {"pc"} else " ")

    def _is_chosen(self, element: _Element) -> bool:
        return self.file.text_field is not None and element.name in self._texts

    def _role(self, element: _Element, parent: _Element) -> str | None:
        """Within the text, a title or a date is only words."""
        is_field = not parent.is_text and element.name not in self._texts
        if any(element.path.endswith(f"/{name}") for name in self._dates):
            if self.file.year_field or element.name == "year":
                return "date"
            if "/teiheader/" in element.path and not _HEADER_DATES & set(element.path.split("/")):
                self._has_edition_date |= parent.name == "publicationstmt"
            elif is_field:
                return "date"
        return "title" if is_field and element.name == "title" else None

    def _end(self, tag: str) -> None:
        element = self._top
        assert element.parent is not None
        is_block = element.name in _BLOCKS or element.name in self._texts
        self._add(_PARAGRAPH if is_block else "")
        self._top = parent = element.parent
        parent.has_text |= element.has_text
        if element.role and (value := " ".join("".join(element.content or ()).split())):
            parent.facts.setdefault(element.role, value)
            self._has_date |= element.role == "date"
        elif not (element.has_text or element.is_text or element.name in _DOCUMENTS):
            parent.facts.update(element.facts | parent.facts)  # a header speaks of the element that it is in

    def _characters(self, text: str) -> None:
        element = self._top
        if element.content is not None:
            element.content.append(text)
            if not element.is_text or element.name == "year":
                return
        if element.is_text and not element.is_aside:
            self._add("" if element.name == "choice" else text)
        elif not text.isspace() and "/teiheader" not in element.path and element is not self._counted:
            self._outside[element.name], self._counted = None, element
            self.passed[
                "notes, deletions and page headings" if element.is_text else "XML elements outside the text"
            ] += 1

    def _entity(self, name: str, is_parameter: bool) -> None:
        """One that a DTD defines, which is not loaded. Those of HTML are known."""
        if not is_parameter:
            if f"{name};" not in html5:
                line = self._parser.CurrentLineNumber
                raise InputError(
                    f"{self.file.path}, line {line}: &{name}; is defined in another file, which isn't read."
                )
            self._characters(html5[f"{name};"])

    def _add(self, text: str) -> None:
        if not text or not (owner := self._top).is_text or owner.is_aside:
            return
        while owner.parent and not owner.facts and (owner.parent.is_text or owner.name in ("p", "s")):
            owner = owner.parent
        if not self._waiting or self._waiting[-1][0] is not owner:
            self._waiting.append((owner, []))
        self._waiting[-1][1].append(text)
        self.size += len(text)


def _paragraphs(text: str) -> str:
    """With empty lines between them, and only there. The other line breaks may yet follow a hyphen."""
    if _GLUE in text:
        text = re.sub(rf"[-¬\xad]?\s*{_GLUE}\s*", "", text)
    lines = ("\n".join(filter(None, map(str.strip, part.split("\n")))) for part in text.split(_PARAGRAPH))
    return "\n\n".join(filter(None, lines))
