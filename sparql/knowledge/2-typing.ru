# Which of an entity's types hold?
# An editor's correction replaces them all, and so does a mapping of the entity itself, since DBpedia
# mistypes common concepts (Politics as a MusicGenre).
# Of two conflicting types, the one that outranks the other stays.
# Runs on the workbench. Parameters: ?entity
PREFIX ltv: <https://w3id.org/linkedtv/ns#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>

INSERT { ?entity ltv:acceptedType ?type }
WHERE {
  VALUES ?entity { UNDEF }
  ?entity ltv:correctedType ?type .
} ;

INSERT { ?entity ltv:acceptedType ?type }
WHERE {
  VALUES ?entity { UNDEF }
  ?entity a ?type .
  FILTER(?type != owl:Class)
  FILTER NOT EXISTS { ?entity ltv:correctedType|ltv:mapsTo ?any }
  FILTER NOT EXISTS {
    ?entity a ?rival .
    FILTER(?rival != ?type)
    FILTER EXISTS {
      ?rival rdfs:subClassOf*/ltv:outranks ?loser .
      FILTER EXISTS { ?type rdfs:subClassOf* ?loser }
    }
  }
}
