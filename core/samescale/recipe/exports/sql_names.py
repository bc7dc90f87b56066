"""What each database calls a table or a column."""

import re
import string
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from sqlglot import exp

from samescale.notes import InputError, Note, listed, quoted
from samescale.recipe.exports.dialects import DIALECTS
from samescale.recipe.parts import FileRules

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# Names that need no quotes, and so are stored in the database's own case.
_PLAIN = {"postgres": re.compile(r"[^\W\d][\w$]*"), "snowflake": re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")}
_LONGEST = {"postgres": 63, "snowflake": 255, "bigquery": 300}  # PostgreSQL counts bytes
# From cloud.google.com/bigquery/docs/schemas, under "Column names".
_BIGQUERY_ALLOWS = "&%=+:'<>#|"
_BIGQUERY_PREFIXES = re.compile(
    r"(?i)_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(SEQUENCE_NUMBER|TYPE|TIMESTAMP)"
)
_PART = r'"(?:[^"]|"")+"|[^.]+'


@dataclass(frozen=True)
class DatabaseNames:
    """With `exact`, names keep their capitals in a database that would fold them."""

    dialect: str
    exact: bool = False

    def spelt(self, name: str) -> str:
        """As the database stores it. Quoted in that form, it is safe even if it is a reserved word."""
        if self.dialect == "bigquery":
            name = "".join(char if _bigquery_allows(char) else "_" for char in name)
            name = f"c{name}" if _BIGQUERY_PREFIXES.match(name) else name
        return self._cut(name if self.exact else self.folded(name))

    def folded(self, name: str) -> str:
        if self.dialect not in _PLAIN or not _PLAIN[self.dialect].fullmatch(name):
            return name
        return name.upper() if self.dialect == "snowflake" else name.translate(_ASCII_LOWER)

    def _cut(self, name: str, ending: str = "") -> str:
        room = _LONGEST.get(self.dialect, len(name + ending)) - len(ending)
        return (name.encode()[:room].decode(errors="ignore") if self.dialect == "postgres" else name[:room]) + ending

    def key(self, spelt: str) -> str:
        """Equal for two names that the database cannot tell apart."""
        if self.dialect in _PLAIN:
            return spelt
        return spelt.translate(_ASCII_LOWER) if self.dialect == "duckdb" else spelt.lower()

    def marked(self, spelt: str, word: str) -> str:
        """With a word after it, which is never what is cut off."""
        return self._cut(spelt, f"_{word}" if self.dialect == "bigquery" else f" ({word})")

    def unused(self, spelt: str, taken: set[str]) -> str:
        """`taken` has keys, and gains this name's."""
        chosen = spelt
        for copy in count(1):
            if self.key(chosen) not in taken:
                break
            chosen = self.marked(spelt, "new" if copy == 1 else f"new {copy}")
        taken.add(self.key(chosen))
        return chosen

    def sources(self, names: Iterable[str], file: FileRules) -> dict[str, str]:
        """What each of a file's columns is expected to be called in the table.

        Of names that the database takes for one, the first in the file is left alone. DuckDB loads the next as NAME_1.
        """
        twins = file.twins
        found = {}
        taken: set[str] = set()
        for name in sorted(names, key=lambda name: twins.get(name, 0)):
            spelt = self.spelt(file.headings.get(name, name).strip())
            copy = twins.get(name, 0)
            if self.dialect in _PLAIN and (copy or spelt in taken):
                spelt, copy = self._cut(name), 0  # only quotes can have told them apart
            while self.key(chosen := self._cut(spelt, f"_{copy}" if copy else "")) in taken:
                copy += 1
            taken.add(self.key(chosen))
            found[name] = chosen
        return found


def _bigquery_allows(char: str) -> bool:
    kind = unicodedata.category(char)
    return kind[0] in "LNM" or kind in ("Pc", "Pd") or char in _BIGQUERY_ALLOWS or char.isspace()


def table_and_naming(typed: str, dialect: str) -> tuple[exp.Table, DatabaseNames]:
    """A part in double quotes is taken exactly. If that is the table's own name, so are its columns."""
    parts = re.findall(rf"({_PART})(?:\.|\Z)", typed)
    if not 0 < len(parts) <= 3 or ".".join(parts) != typed:
        message = f"{quoted(typed)} is not a table's name."
        raise InputError.of("bad-table", message, "Use table, schema.table or one more part.")
    in_quotes = [bool(re.fullmatch(r'"(?:[^"]|"")+"', part)) for part in parts]
    naming = DatabaseNames(dialect, exact=in_quotes[-1])
    names = [p[1:-1].replace('""', '"') if q else naming.folded(p) for p, q in zip(parts, in_quotes, strict=True)]
    catalogue, schema, name = ["", "", *names][-3:]
    return exp.table_(name, schema or None, catalogue or None, quoted=True), naming


def naming_notes(naming: DatabaseNames, sources: Mapping[str, str]) -> list[Note]:
    database = DIALECTS[naming.dialect]
    changed = {name: own for name, own in sources.items() if own != name}
    folded = [name for name, own in changed.items() if own == naming.folded(name)]
    notes = []
    if folded:
        name = folded[0]
        message = f"The query reads {quoted(name)} as {quoted(sources[name])}, which is how {database} stores it."
        remedy = "If your columns were made with quotes and keep their capitals, put the table's name in double quotes."
        notes.append(Note("names-folded", message, remedy))
    if renamed := [f"{quoted(name)} as {quoted(own)}" for name, own in changed.items() if name not in folded]:
        message = f"{database} cannot hold every name as the file has it, so the query reads {listed(renamed, 20)}."
        notes.append(Note("names-changed", message, "Check that the table has these names.", "warning"))
    return notes
