# To which ontology classes does an entity belong?
# Those that it is mapped to itself, and those of the nearest mapped class at or above each specific type.
# Runs on the workbench. Parameters: ?entity
PREFIX ltv: <https://w3id.org/linkedtv/ns#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>

INSERT { ?type ltv:nearestMapping ?class }
WHERE {
  { SELECT DISTINCT ?type WHERE { VALUES ?entity { UNDEF } ?entity ltv:specificType ?type } }
  ?type rdfs:subClassOf* ?mapped .
  ?mapped ltv:mapsTo ?class .
  FILTER NOT EXISTS {
    ?type rdfs:subClassOf* ?nearer .
    FILTER(?nearer != ?mapped && EXISTS { ?nearer ltv:mapsTo ?any } && EXISTS { ?nearer rdfs:subClassOf+ ?mapped })
  }
} ;

INSERT { ?entity ltv:inClass ?class }
WHERE {
  { VALUES ?entity { UNDEF } ?entity ltv:specificType ?type . ?type ltv:nearestMapping ?class }
  UNION
  { VALUES ?entity { UNDEF } ?entity ltv:mapsTo ?class }
  UNION
  # An annotation may name a class itself.
  { VALUES ?entity { UNDEF } ?entity a owl:Class . BIND(?entity AS ?class) }
  FILTER NOT EXISTS { ?entity ltv:unrelatedTo ?class }
} ;

INSERT { ?entity ltv:sensitive true }
WHERE {
  VALUES ?entity { UNDEF }
  ?entity ltv:inClass ?class .
  FILTER EXISTS { ?class ltv:sensitive true }
}
