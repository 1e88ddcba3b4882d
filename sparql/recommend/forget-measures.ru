# Remove the numbers that the index wrote about these items.
# Parameters: ?item
PREFIX graph: <urn:linkedtv:graph:>
PREFIX ltv: <https://w3id.org/linkedtv/ns#>

DELETE { GRAPH graph:inferred { ?item ?measure ?value } }
WHERE {
  VALUES ?item { UNDEF }
  GRAPH graph:inferred { ?item ?measure ?value }
  FILTER(?measure IN (ltv:focus, ltv:publishedSeconds, ltv:expiresSeconds))
}
