"""Words and compounds as they are written: spelling, languages, WordNet and the splitters."""
