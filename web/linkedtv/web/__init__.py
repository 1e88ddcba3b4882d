"""The JSON API, the SPARQL endpoint and the pages."""
