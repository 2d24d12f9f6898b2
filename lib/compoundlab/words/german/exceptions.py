"""Common words that spell two others too well for the splitter's counts: *Inn-ovation*, *Tee-nager*.

The list is model-labelled, from the splitter's own least certain cuts of frequent nouns. No gold set went into it.
"""

NOT_COMPOUNDS = frozenset(
    "Aberration Abstraktion Abtreibung Allergen Allgemeinheit Alternative Arbeitsloser Atmosphäre Attraktion "
    "Attraktivität Avantgarde Backstage Begehrlichkeit Beibehaltung Bekanntwerd Besteck Botschafter Charakteristik "
    "Chateaubriand Controller Darmstädter Dekoration Delikatesse Demoskopie Diagramm Dialekt Diathese "
    "Dienstleistungs Dreizehn Erwerbsloser Eulenspiegel Exploration Fahrlässigkeit Faszination Friedensreich "
    "Frustration Fundamentalismus Garderobe Gehörloser Gesellschafter Gesetzloser Gutachter Halogen Herausforderung "
    "Heringsdorf Hunderttausende Hundertwasser Industrieller Ingolstädter Innovation Israelitisch Jonglage "
    "Jugendlicher Karnische Karosserie Kartusche Katarakt Kommunion Landloser Manchester Manifest Manifestation "
    "Manuskript Markomanne Mikroskopie Moderation Muskateller Naturalien Neuapostolische Niederrheinisch "
    "Obdachloser Oppositioneller Parzelle Petersburger Philharmonie Philosophieren Portfolio Proletarier "
    "Psychologin Redakteur Redakteurin Redaktion Sanitäter Saturnalien Schnecke Spielberg Staatenloser Stagnation "
    "Support Säkularisierung Tangente Tausender Teenager Transliteration Transport Trendsetter Uniform "
    "Verantwortlicher Verbleib Verunsicherung Vielfaches Vierzehn Watergate Westernhagen Wiesbadener Wissenschafter "
    "Zehnfaches Zehntausend Zugehörigkeit".split()
)
