"""Optional outside services: DBpedia Spotlight, the DBpedia endpoint and DBpedia Lookup."""
