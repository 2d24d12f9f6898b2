"""The few German ratings that Schulte im Walde's slides of 2022 print. The whole sets are not public."""

import polars as pl

from compoundlab.words.german.splitting import split_compound

SLIDES = "as printed in Schulte im Walde 2022"
# Compound, modifier, head, and the ratings of all three from 1 to 7.
_CONCRETE = """
    Ahornblatt Ahorn Blatt 6.03 5.64 5.71; Postbote Post Bote 6.33 5.87 5.10; Seezunge See Zunge 1.85 3.57 3.27;
    Windlicht Wind Licht 3.52 3.07 4.27; Löwenzahn Löwe Zahn 1.66 2.10 2.23; Maulwurf Maul Wurf 1.58 2.21 2.76;
    Fliegenpilz Fliege Pilz 2.00 1.93 6.55; Flohmarkt Floh Markt 2.31 1.50 6.03;
    Feuerzeug Feuer Zeug 4.58 5.87 1.90; Fleischwolf Fleisch Wolf 1.70 6.00 1.90"""
# Compound, modifier, head, the ratings of modifier and head from 1 to 6, and the relation.
_GHOST = """
    Sonnenenergie Sonne Energie 4.58 5.44 INST; Sonnenkönig Sonne König 1.94 5.50 LEX;
    Sonnenscheibe Sonne Scheibe 4.56 3.75 BE; Sonnenseite Sonne Seite 4.00 4.31 IN;
    Sonnenstrahl Sonne Strahl 5.13 4.69 HAVE; Sonnenuhr Sonne Uhr 3.75 5.31 INST;
    Kirchspiel Kirche Spiel 4.44 3.13 LEX; Machtspiel Macht Spiel 4.63 3.44 ABOUT;
    Ritterspiel Ritter Spiel 3.94 4.75 ACTOR; Testspiel Test Spiel 4.25 5.19 BE;
    Windspiel Wind Spiel 4.31 2.94 INST; Winterspiel Winter Spiel 4.43 5.14 IN;
    Würfelspiel Würfel Spiel 4.94 5.56 INST"""
# How far each compound is a kind of Spiel, from 0 to 5.
_HYPERNYMY = """
    0.8 Kirch; 1.6 Gedanken; 2.2 Glocken Hand; 2.6 Liebes Wind; 2.8 Licht; 2.9 Trauer; 3.0 Farben Krippen;
    3.2 Angriffs Gedulds Macht Wort; 3.4 Sprach Wasser Winter;
    3.6 Ferien Gast Gitarren Kammer Klavier Puppen Kinder; 3.7 Heim; 3.8 Fest;
    4.0 Familien Fernseh Orgel Passions Pass Ritter Saison Schau;
    4.2 Finger Gewinn Jugend Kombinations Schatten Sommer Stellungs;
    4.4 Auftakt Glücks Golf Lieblings Meisterschafts Pflicht Pokal Puzzle Sonntags;
    4.6 Abschieds Freundschafts Kriegs Mannschafts Punkt Relegations Test Trainings Zahlen;
    4.8 Ball Computer End Kampf Konsolen Länder Liga Poker Qualifikations Sport Video Gruppen Schach;
    5.0 Gesellschafts Karten Würfel"""
# How concrete each compound of Zug, its modifier and its head are, from 0 to 5.
_CONCRETENESS = """
    Charakter 0.6 0.4 2.6; Wesens 1.0 1.8 2.4; Schach 1.5 2.8 3.3; Beute 1.6 3.4 2.6; Feld 1.6 4.4 2.8;
    Sieges 1.6 1.8 3.0; Kreuz 1.8 4.2 3.0; Kriegs 2.0 0.8 3.2; Luft 2.4 4.4 2.6; Triumph 2.8 0.8 3.4;
    Protest 3.0 1.0 3.2; Trauer 3.0 0.4 4.0; Schrift 3.2 2.2 3.8; Vogel 3.2 4.6 2.8; Atem 3.4 2.0 2.2;
    Fackel 3.6 4.8 3.6; Gebirgs 4.4 4.6 2.8; Gummi 4.6 4.4 4.2; Reise 4.6 1.4 4.4; Seil 4.6 4.6 4.0;
    Dampf 5.0 4.0 5.0; Last 5.0 3.4 4.6; Nacht 5.0 3.2 5.0; Personen 5.0 4.4 5.0; Trieb 5.0 0.4 5.0"""


def concrete_nn() -> pl.DataFrame:
    return _table(_rows(_CONCRETE), compound_rating=float, modifier_rating=float, head_rating=float)


def ghost_nn() -> pl.DataFrame:
    return _table(_rows(_GHOST), modifier_rating=float, head_rating=float, relation=str)


def hypernymy() -> pl.DataFrame:
    rows = [[*_parts(form, "Spiel"), rating] for rating, *forms in _rows(_HYPERNYMY) for form in forms]
    return _table(rows, hypernymy=float).with_columns(rated_by=pl.lit(f"Feature-NN, {SLIDES}"))


def concreteness() -> pl.DataFrame:
    rows = [[*_parts(form, "Zug"), *ratings] for form, *ratings in _rows(_CONCRETENESS)]
    return _table(rows, concreteness=float, modifier_concreteness=float, head_concreteness=float)


def _rows(text: str) -> list[list[str]]:
    return [row.split() for row in text.split(";")]


def _parts(form: str, head: str) -> list[str]:
    """The slides give only the compound, so the splitter finds the modifier's lemma."""
    parts = split_compound(word := form + head.lower())
    return [word, parts[0] if parts and parts[1] == head else form, head]


def _table(rows: list[list[str]], **columns: type) -> pl.DataFrame:
    table = pl.DataFrame(rows, ["compound", "modifier", "head", *columns], orient="row")
    return table.select("modifier", "head", "compound", *(pl.col(name).cast(kind) for name, kind in columns.items()))
