"""Common German words that the lexicon's regular endings get wrong. The lists are model-labelled."""

# Each lemma is followed by its other forms.
_VERBS = """
    sein bin bist ist sind seid war waren sei wäre wären gewesen;
    haben habe hast hat hatte hatten hätte hätten gehabt;
    werden werde wird wurde wurden würde würden worden geworden; können kann konnte konnten könnte könnten;
    müssen muss musste mussten müsste; sollen soll sollte sollten; wollen will wollte wollten;
    dürfen darf durfte durften; kommen komme kommt kam kamen gekommen; lassen lässt ließ ließen;
    bringen bringt brachte brachten gebracht; stehen stand standen; entstehen entstand entstanden;
    fallen fällt fiel fielen; führen führte führten; denken dachte dachten; wissen wusste wussten;
    nennen nannte nannten; geben gibt gab gaben; gehen ging gingen"""
_ADJECTIVES = """
    groß größer größere größeren größte größten größter; letzt letzte letzten letzter letztes;
    wichtig wichtigste wichtigsten; erst erste ersten erster erstes"""
_OTHERS = """
    der; des; deren; unter; hinter; während; indem; schon; meist meiste meisten; laut; acht; sieben;
    ein eine einem einen einer eines; kein keine keinem keinen keiner keines; seine seinem seinen seiner seines;
    ihr ihre ihrem ihren ihrer ihres; dies diese diesem diesen dieser dieses; alle allem allen aller alles;
    jede jedem jeden jeder jedes; welche welchem welchen welcher welches; beide beiden beider;
    mehrere mehreren mehrerer; einige einigen einiger; manche manchen mancher; solche solchen solcher;
    andere anderem anderen anderer anderes"""

IRREGULAR = {
    form: (forms[0], pos)
    for pos, text in {"verb": _VERBS, "adjective": _ADJECTIVES, "other": _OTHERS}.items()
    for forms in map(str.split, text.split(";"))
    for form in forms
}
