# Which stored conclusions say what these entities reach?
# Parameters: ?entity
PREFIX graph: <urn:linkedtv:graph:>
PREFIX ltv: <https://w3id.org/linkedtv/ns#>

DELETE { GRAPH graph:inferred { ?entity ltv:reach ?reach . ?reach ?predicate ?value } }
WHERE {
  VALUES ?entity { UNDEF }
  GRAPH graph:inferred { ?entity ltv:reach ?reach . ?reach ?predicate ?value }
}
