# Which types of an entity are its most specific? Generic ones, such as Agent beside Politician, are dropped.
# Runs on the workbench. Parameters: ?entity
PREFIX ltv: <https://w3id.org/linkedtv/ns#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>

INSERT { ?entity ltv:specificType ?type }
WHERE {
  VALUES ?entity { UNDEF }
  ?entity ltv:acceptedType ?type .
  FILTER(?type != owl:Thing)
  FILTER NOT EXISTS {
    ?entity ltv:acceptedType ?narrower .
    FILTER(?narrower != ?type)
    FILTER EXISTS { ?narrower rdfs:subClassOf+ ?type }
  }
}
